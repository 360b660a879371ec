/* Runs another program: from the PATH, with no shell, no input and a time limit. Any thread may. */
#ifndef ROLLAUDIT_RENDER_PROGRAM_H
#define ROLLAUDIT_RENDER_PROGRAM_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/list.h"

#define PROGRAM_OUTPUT_LIMIT ((size_t)256 << 20)

struct program_call {
    text_list words;       /* the program's name, then its arguments */
    text_list environment; /* changes to ours: "NAME=VALUE", or "NAME" to take it out */
    unsigned seconds;
};

enum program_end {
    PROGRAM_SUCCEEDED,
    PROGRAM_COMPLAINED, /* it failed, and the error quotes it */
    PROGRAM_FAILED,
    PROGRAM_MISSING,
};

/* Appends what the program prints to `output`. Unless it succeeds, the error says why. */
enum program_end program_run(const struct program_call *call, struct buffer *output,
                             struct error *error);

#define WORDS_ADD(arena, list, ...)                                                                \
    words_add((arena), &(list), (const char *const[]){__VA_ARGS__, NULL})

/* `words` ends with NULL. */
void words_add(struct arena *arena, text_list *list, const char *const *words);

#endif
