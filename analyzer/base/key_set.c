#include "base/key_set.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

uint64_t key_of_bytes(const void *bytes, size_t length)
{
    return hash_bytes(bytes, length) | UINT64_C(1) << 63;
}

static uint64_t *slot_of(const struct key_set *set, uint64_t key)
{
    size_t slot = key & (set->capacity - 1);
    while (set->keys[slot] && set->keys[slot] != key)
        slot = (slot + 1) & (set->capacity - 1);
    return &set->keys[slot];
}

static void reserve(struct key_set *set, size_t count)
{
    struct key_set old = *set;
    while (count >= set->capacity / 4 * 3)
        set->capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY;
    if (set->capacity == old.capacity)
        return;
    set->keys = memory_alloc(set->capacity, sizeof *set->keys);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.keys[i])
            *slot_of(set, old.keys[i]) = old.keys[i];
    free(old.keys);
}

bool key_set_add(struct key_set *set, uint64_t key)
{
    reserve(set, set->count);
    uint64_t *slot = slot_of(set, key);
    bool is_new = !*slot;
    set->count += is_new;
    *slot = key;
    return is_new;
}

bool key_set_has(const struct key_set *set, uint64_t key)
{
    return set->count && *slot_of(set, key);
}

void key_set_add_all(struct key_set *set, const struct key_set *more)
{
    /* They come in the order of their slots, and would crowd one end of a smaller table. */
    reserve(set, set->count + more->count);
    for (size_t i = 0; i < more->capacity; i++)
        if (more->keys[i])
            key_set_add(set, more->keys[i]);
}

void key_set_free(struct key_set *set)
{
    free(set->keys);
    *set = (struct key_set){0};
}
