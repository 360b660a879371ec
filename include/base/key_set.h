/* A set of things of which only their presence is asked, in eight bytes each. A key is a keyed
 * hash, so it holds only within this process. A zeroed set is empty, and its keys are on the heap.
 */
#ifndef ROLLAUDIT_BASE_KEY_SET_H
#define ROLLAUDIT_BASE_KEY_SET_H

#include "base/text.h"

struct key_set {
    uint64_t *keys; /* 0 where there is none */
    size_t count, capacity;
};

/* Never 0. */
uint64_t key_of_bytes(const void *bytes, size_t length);

/* False if it was there already. */
bool key_set_add(struct key_set *set, uint64_t key);
bool key_set_has(const struct key_set *set, uint64_t key);

static inline bool key_set_has_text(const struct key_set *set, struct span text)
{
    return key_set_has(set, key_of_bytes(text.data, text.length));
}

void key_set_add_all(struct key_set *set, const struct key_set *more);
void key_set_free(struct key_set *set);

#endif
