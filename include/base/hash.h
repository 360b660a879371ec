/* xxHash for tables, and a stable hash for what users store. */
#ifndef ROLLAUDIT_BASE_HASH_H
#define ROLLAUDIT_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Keyed anew in each process, so that no input can be built to collide. Output must never
 * depend on its values. */
uint64_t hash_bytes(const void *bytes, size_t length);

/* Keyed likewise, and long enough to stand for the bytes in a comparison. */
struct long_hash {
    uint64_t low, high;
};

struct long_hash hash_long(const void *bytes, size_t length);

/* The same in every run, for an estimate that must be. Not for a table's slots. */
uint64_t hash_unkeyed(const void *bytes, size_t length);

#define HASH_STABLE_START UINT64_C(0xcbf29ce484222325)

/* 64-bit FNV-1a, continued from `state`. Stored fingerprints depend on it: never change it. */
uint64_t hash_stable(uint64_t state, const void *bytes, size_t length);

/* Adds a string and its terminator, so that ("ab", "c") differs from ("a", "bc"). NULL is "". */
uint64_t hash_stable_text(uint64_t state, const char *text);

#endif
