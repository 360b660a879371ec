#include "../../analyzer/decode/distinct.h"

#include <criterion/criterion.h>
#include <stdio.h>

TestSuite(distinct, .timeout = 120);

enum { LIMIT = 10000 };

/* Adds each of `count` IDs twice, in an order that `stride` chooses. */
static struct distinct counted(unsigned count, unsigned stride)
{
    struct distinct distinct = {.limit = LIMIT};
    for (unsigned i = 0; i < 2 * count; i++) {
        char id[48];
        snprintf(id, sizeof id, "%08x-aa3d-44a8-aee8-229c44c5773f", i * stride % count);
        distinct_add(&distinct, distinct_digest(span_of(id)));
    }
    distinct_settle(&distinct);
    return distinct;
}

Test(distinct, is_exact_up_to_its_limit)
{
    struct distinct distinct = counted(LIMIT, 1);
    cr_assert_eq(distinct_count(&distinct), LIMIT);
    cr_assert_not(distinct_is_estimate(&distinct));
    distinct_free(&distinct);
}

Test(distinct, past_it_estimates_in_bounded_memory_whatever_the_order)
{
    struct distinct one = counted(100000, 1), other = counted(100000, 7);
    cr_assert(distinct_is_estimate(&one));
    cr_assert_eq(distinct_count(&one), distinct_count(&other));
    cr_assert(distinct_count(&one) > 95000 && distinct_count(&one) < 105000);
    cr_assert_leq(one.settled, LIMIT);
    distinct_free(&one);
    distinct_free(&other);
}

Test(distinct, samples_that_were_taken_apart_join_to_that_of_the_whole)
{
    struct distinct whole = counted(100000, 1), joined = {.limit = LIMIT};
    struct distinct parts[] = {counted(3000, 1), counted(100000, 7), counted(50000, 1)};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        distinct_narrow(&joined, parts[i].sample_bits);
        for (size_t j = 0; j < parts[i].settled; j++)
            distinct_add(&joined, parts[i].digests.items[j]);
        distinct_free(&parts[i]);
    }
    distinct_settle(&joined);
    cr_assert_eq(distinct_count(&joined), distinct_count(&whole));
    cr_assert_eq(distinct_count_except(&whole, &joined), 0);
    distinct_free(&whole);
    distinct_free(&joined);
}

Test(distinct, runs_count_once_whether_they_fit_between_others_or_overlap)
{
    const uint64_t runs[][3] = {{40, 50, 60}, {10, 20, 30}, {70, 80, 90}, {31, 32, 33},
                                {33, 34, 35}, {5, 5, 6},    {3, 2, 1},    {10, 45, 90}};
    const uint64_t counts[] = {3, 6, 9, 12, 14, 16, 19, 20};
    struct distinct distinct = {.limit = LIMIT};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        distinct_add_all(&distinct, runs[i], COUNT_OF(runs[i]));
        distinct_settle(&distinct);
        cr_assert_eq(distinct_count(&distinct), counts[i], "after run %zu", i);
        for (size_t k = 1; k < distinct.settled; k++)
            cr_assert_lt(distinct.digests.items[k - 1], distinct.digests.items[k]);
    }
    distinct_free(&distinct);
}

Test(distinct, digests_that_begin_alike_are_sorted_too)
{
    struct distinct distinct = {0};
    for (uint64_t i = 0; i < 20000; i++)
        distinct_add(&distinct, i * 7919 % 10000);
    distinct_settle(&distinct);
    cr_assert_eq(distinct_count(&distinct), 10000);
    distinct_free(&distinct);
}

Test(distinct, a_digest_never_changes_since_extracts_store_it)
{
    cr_assert_eq(distinct_digest(span_of("")), UINT64_C(0x2d06800538d394c2));
    cr_assert_eq(distinct_digest(span_of("abc")), UINT64_C(0x78af5f94892f3950));
}
