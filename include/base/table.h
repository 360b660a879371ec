/* A hash table from byte keys to pointers, in an arena. Keys are copied. Nothing is removed: set
 * a value to NULL instead. `entries` is in order of insertion, so walking it is deterministic.
 * A zeroed table is empty. An insertion may free the old `entries`. Lookups may run in parallel
 * while nothing is inserted. */
#ifndef ROLLAUDIT_BASE_TABLE_H
#define ROLLAUDIT_BASE_TABLE_H

#include "base/list.h"

#include <stdint.h>

struct table_entry {
    const void *key;
    void *value;
    uint32_t key_size, hash;
};

struct table {
    LIST(struct table_entry) entries;
    uint32_t *slots;
    size_t slot_count;
};

/* The key arguments for a variable: a pointer, a symbol, or an array of them. */
#define TABLE_KEY(variable) &(variable), sizeof(variable)

/* NULL if the key is absent. */
void *table_get(const struct table *table, const void *key, size_t size);

/* The value's place, added as NULL if the key is new. Valid until the next insertion. */
void **table_slot(struct arena *arena, struct table *table, const void *key, size_t size);

#endif
