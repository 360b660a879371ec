/* Sorting in batches takes half the memory of a hash table, and spares its cache misses. */
#include "distinct.h"

#include "base/bisect.h"
#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>

enum { LEAST_BATCH = 4096, MOST_BATCH = 128 * 1024, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

enum { SAMPLE_SHARE = 4 };

uint64_t distinct_digest(struct span text)
{
    return hash_unkeyed(text.data, text.length);
}

static bool is_sorted(const uint64_t *digests, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (digests[i - 1] > digests[i])
            return false;
    return true;
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, unsigned shift)
{
    size_t places[DIGITS] = {0};
    for (size_t i = 0; i < count; i++)
        places[from[i] >> shift & (DIGITS - 1)]++;
    for (size_t digit = 0, sum = 0; digit < DIGITS; digit++) {
        sum += places[digit];
        places[digit] = sum - places[digit];
    }
    for (size_t i = 0; i < count; i++)
        to[places[from[i] >> shift & (DIGITS - 1)]++] = from[i];
}

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Digests are spread evenly, so their first digits leave few in doubt. */
static void sort_into(uint64_t *from, uint64_t *to, size_t count, unsigned sample_bits)
{
    unsigned shift = 64 - sample_bits - 3 * DIGIT_BITS;
    sort_by_digit(from, to, count, shift);
    sort_by_digit(to, from, count, shift + DIGIT_BITS);
    sort_by_digit(from, to, count, shift + 2 * DIGIT_BITS);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && to[end] >> shift == to[first] >> shift)
            end++;
        if (end - first > 1)
            list_sort(to + first, end - first, sizeof *to, by_value);
    }
}

/* Sorts what follows the first `settled`, and merges the two from their ends. */
static void sort_in(uint64_t *digests, size_t settled, size_t count, unsigned sample_bits)
{
    size_t added = count - settled;
    uint64_t *batch = memory_resize(NULL, added, sizeof *batch);
    sort_into(digests + settled, batch, added, sample_bits);
    while (added && settled) {
        bool is_older = digests[settled - 1] > batch[added - 1];
        digests[--count] = is_older ? digests[settled - 1] : batch[added - 1];
        settled -= is_older;
        added -= !is_older;
    }
    memcpy(digests, batch, added * sizeof *batch);
    free(batch);
}

static void drop_beyond_sample(struct distinct *distinct)
{
    while (distinct->digests.count &&
           !is_in_sample(LIST_LAST(distinct->digests), distinct->sample_bits))
        distinct->digests.count--;
    distinct->settled = distinct->digests.count;
}

/* A sample need not be as large as what is counted exactly, and every extract holds one. */
static size_t most_held(const struct distinct *distinct)
{
    if (!distinct->limit)
        return SIZE_MAX;
    return distinct->sample_bits ? distinct->limit / SAMPLE_SHARE : distinct->limit;
}

static void thin_out(struct distinct *distinct)
{
    drop_beyond_sample(distinct);
    while (distinct->settled > most_held(distinct) &&
           distinct->sample_bits < DISTINCT_MOST_SAMPLE_BITS) {
        distinct->sample_bits++;
        drop_beyond_sample(distinct);
    }
}

void distinct_settle(struct distinct *distinct)
{
    uint64_t *digests = distinct->digests.items;
    size_t count = distinct->digests.count, kept = distinct->settled ? distinct->settled - 1 : 0;
    if (count == distinct->settled)
        return;
    if (!is_sorted(digests + kept, count - kept)) {
        sort_in(digests, distinct->settled, count, distinct->sample_bits);
        kept = 0;
    }
    for (size_t i = kept + 1; i < count; i++) {
        kept += digests[i] != digests[kept];
        digests[kept] = digests[i];
    }
    distinct->settled = distinct->digests.count = kept + 1;
    thin_out(distinct);
}

void distinct_add(struct distinct *distinct, uint64_t digest)
{
    if (!is_in_sample(digest, distinct->sample_bits))
        return;
    LIST_PUSH(NULL, distinct->digests, digest);
    size_t batch = GREATER(LESSER(4 * distinct->settled, MOST_BATCH), LEAST_BATCH);
    if (distinct->digests.count - distinct->settled >= GREATER(batch, distinct->settled / 4))
        distinct_settle(distinct);
}

void distinct_add_all(struct distinct *distinct, const uint64_t *digests, size_t count)
{
    size_t held = distinct->digests.count, place;
    BISECT(place, distinct->settled, distinct->digests.items[place] < digests[0]);
    bool fits = held == distinct->settled && held - place <= MOST_BATCH &&
                held + count <= most_held(distinct) &&
                is_in_sample(digests[count - 1], distinct->sample_bits) &&
                (place == held || digests[count - 1] < distinct->digests.items[place]);
    for (size_t i = 1; fits && i < count; i++)
        fits = digests[i - 1] < digests[i];
    for (size_t i = 0; i < count; i++) {
        if (fits)
            LIST_PUSH(NULL, distinct->digests, 0);
        else
            distinct_add(distinct, digests[i]);
    }
    if (!fits)
        return;
    uint64_t *at = distinct->digests.items + place;
    memmove(at + count, at, (held - place) * sizeof *at);
    memcpy(at, digests, count * sizeof *at);
    distinct->settled += count;
}

void distinct_narrow(struct distinct *distinct, unsigned sample_bits)
{
    if (sample_bits <= distinct->sample_bits)
        return;
    distinct_settle(distinct);
    distinct->sample_bits = GREATER(distinct->sample_bits, sample_bits);
    thin_out(distinct);
}

uint64_t distinct_count(const struct distinct *distinct)
{
    uint64_t count = (uint64_t)distinct->settled << distinct->sample_bits;
    return distinct_is_estimate(distinct) ? GREATER(count, (uint64_t)distinct->limit + 1) : count;
}

uint64_t distinct_count_except(const struct distinct *these, const struct distinct *others)
{
    unsigned sample_bits = GREATER(these->sample_bits, others->sample_bits);
    uint64_t count = 0;
    for (size_t i = 0, other = 0; i < these->settled; i++) {
        uint64_t digest = these->digests.items[i];
        while (other < others->settled && others->digests.items[other] < digest)
            other++;
        count += is_in_sample(digest, sample_bits) &&
                 (other == others->settled || others->digests.items[other] != digest);
    }
    return count << sample_bits;
}

void distinct_free(struct distinct *distinct)
{
    free(distinct->digests.items);
    *distinct = (struct distinct){0};
}
