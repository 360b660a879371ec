/* Counts distinct things by their 64-bit digests. Past its limit it keeps a sample instead: the
 * digests that begin with some number of zero bits. The result never depends on order, so sets that
 * were gathered apart can be joined. */
#ifndef ROLLAUDIT_DECODE_DISTINCT_H
#define ROLLAUDIT_DECODE_DISTINCT_H

#include "base/list.h"
#include "base/text.h"

/* A sample of one in 2^40 already stands for more than any log holds. */
#define DISTINCT_MOST_SAMPLE_BITS 40

/* A zeroed one is empty, and has no limit. */
struct distinct {
    size_t limit;
    LIST(uint64_t) digests; /* on the heap; rising and distinct up to `settled` */
    size_t settled;
    unsigned sample_bits;
};

/* The same in every run and release, unlike hash_bytes(): extracts store them. */
uint64_t distinct_digest(struct span text);

static inline bool is_in_sample(uint64_t digest, unsigned sample_bits)
{
    return digest <= UINT64_MAX >> sample_bits;
}

void distinct_add(struct distinct *distinct, uint64_t digest);

/* Quick for a rising run that falls between two of those held, as the lines of one extract do in
 * whatever order threads read them. `count` is not 0. */
void distinct_add_all(struct distinct *distinct, const uint64_t *digests, size_t count);

/* Call it before adding the digests of another set that is a sample. */
void distinct_narrow(struct distinct *distinct, unsigned sample_bits);

/* Sorts in what was added. The questions below need that. */
void distinct_settle(struct distinct *distinct);
uint64_t distinct_count(const struct distinct *distinct);

/* How many of `these` are not among `others`. */
uint64_t distinct_count_except(const struct distinct *these, const struct distinct *others);

static inline bool distinct_is_estimate(const struct distinct *distinct)
{
    return distinct->sample_bits > 0;
}

void distinct_free(struct distinct *distinct);

#endif
