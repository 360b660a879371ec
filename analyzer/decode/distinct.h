/* Counts distinct things by their 64-bit digests. Past its limit it keeps a sample instead: the
 * digests that begin with some number of zero bits. The result never depends on order. */
#ifndef ROLLAUDIT_DECODE_DISTINCT_H
#define ROLLAUDIT_DECODE_DISTINCT_H

#include "base/text.h"

/* A zeroed one is empty, and has no limit. */
struct distinct {
    size_t limit;
    uint64_t *slots;
    size_t count;
    unsigned slot_bits, sample_bits;
};

/* The same in every run, unlike hash_bytes(), so that an estimate is too. */
uint64_t distinct_digest(struct span text);

/* Hints that the digest will be added soon. */
void distinct_expect(const struct distinct *distinct, uint64_t digest);
void distinct_add(struct distinct *distinct, uint64_t digest);
uint64_t distinct_count(const struct distinct *distinct);

/* How many of `these` are not among `others`. Neither may be an estimate. */
uint64_t distinct_count_except(const struct distinct *these, const struct distinct *others);
void distinct_free(struct distinct *distinct);

static inline bool distinct_is_estimate(const struct distinct *distinct)
{
    return distinct->sample_bits > 0;
}

#endif
