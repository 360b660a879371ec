#include "distinct.h"

#include "base/hash.h"
#include "base/list.h"
#include "base/memory.h"

#include <stdlib.h>

enum { FIRST_SLOT_BITS = 6 };

uint64_t distinct_digest(struct span text)
{
    return hash_unkeyed(text.data, text.length);
}

/* Input can choose its digests, so the slot depends on a key that it cannot know. */
static size_t first_slot(const struct distinct *distinct, uint64_t digest)
{
    return (size_t)(hash_bytes(&digest, sizeof digest) >> (64 - distinct->slot_bits));
}

/* The slot that holds the digest, or would. */
static uint64_t *slot_of(const struct distinct *distinct, uint64_t digest)
{
    size_t slot = first_slot(distinct, digest), mask = ((size_t)1 << distinct->slot_bits) - 1;
    while (distinct->slots[slot] && distinct->slots[slot] != digest)
        slot = (slot + 1) & mask;
    return &distinct->slots[slot];
}

static void place(struct distinct *distinct, uint64_t digest)
{
    if (distinct->sample_bits && digest >> (64 - distinct->sample_bits))
        return;
    uint64_t *slot = slot_of(distinct, digest);
    distinct->count += !*slot;
    *slot = digest;
}

static void rebuild(struct distinct *distinct, unsigned slot_bits)
{
    uint64_t *old = distinct->slots;
    size_t old_count = old ? (size_t)1 << distinct->slot_bits : 0;
    distinct->slots = memory_alloc((size_t)1 << slot_bits, sizeof *distinct->slots);
    distinct->slot_bits = slot_bits;
    distinct->count = 0;
    for (size_t i = 0; i < old_count; i++)
        if (old[i])
            place(distinct, old[i]);
    free(old);
}

void distinct_expect(const struct distinct *distinct, uint64_t digest)
{
    if (distinct->slots)
        __builtin_prefetch(&distinct->slots[first_slot(distinct, digest)]);
}

void distinct_add(struct distinct *distinct, uint64_t digest)
{
    if (!distinct->slots)
        rebuild(distinct, FIRST_SLOT_BITS);
    place(distinct, digest ? digest : 1); /* 0 marks an empty slot */
    while (distinct->limit && distinct->count > distinct->limit) {
        distinct->sample_bits++;
        rebuild(distinct, distinct->slot_bits);
    }
    if (distinct->count > (size_t)3 << (distinct->slot_bits - 2))
        rebuild(distinct, distinct->slot_bits + 1);
}

uint64_t distinct_count(const struct distinct *distinct)
{
    uint64_t count = (uint64_t)distinct->count << distinct->sample_bits;
    return distinct_is_estimate(distinct) ? GREATER(count, (uint64_t)distinct->limit + 1) : count;
}

uint64_t distinct_count_except(const struct distinct *these, const struct distinct *others)
{
    uint64_t count = these->count;
    for (size_t i = 0; these->slots && others->slots && i < (size_t)1 << these->slot_bits; i++)
        count -= these->slots[i] && *slot_of(others, these->slots[i]);
    return count;
}

void distinct_free(struct distinct *distinct)
{
    free(distinct->slots);
    *distinct = (struct distinct){0};
}
