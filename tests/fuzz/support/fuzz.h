/* What the libFuzzer targets share. Each C file in the folder above is one target. */
#ifndef ROLLAUDIT_TESTS_FUZZ_H
#define ROLLAUDIT_TESTS_FUZZ_H

#include "base/arena.h"
#include "base/span.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Ends the run as a crash would, so that the fuzzer keeps the input. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition);                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

static inline struct span fuzz_span(const uint8_t *data, size_t size)
{
    return (struct span){size ? (const char *)data : "", size};
}

/* A folder that is this process's alone, and is removed with its files when the process ends. */
const char *fuzz_folder(void);

/* Writes a file there, and returns its path, which lives in the arena. */
const char *fuzz_file(struct arena *arena, const char *name, struct span content);

#endif
