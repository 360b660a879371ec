/* The reconstruction's parts: clocks, intervals, and the editing and summing of states. */
#include "history/infer/track.h"
#include "history/order/clocks.h"
#include "history/order/order.h"
#include "history/replay/replay.h"
#include "support/program.h"

#include <criterion/criterion.h>

static clock_link_list both_ways(const struct clock_link *links, size_t count, uint32_t clocks)
{
    clock_link_list all = {0};
    for (uint32_t clock = 0; clock < clocks; clock++) {
        for (const struct clock_link *link = links; link < links + count; link++) {
            if (link->clock == clock)
                LIST_PUSH(test_arena(), all, *link);
            if (link->other == clock)
                LIST_PUSH(
                    test_arena(), all,
                    (struct clock_link){clock, link->clock, {-link->lead.most, -link->lead.least}});
        }
    }
    return all;
}

#define MS MILLISECOND

Test(history, a_clock_is_taken_for_right_unless_its_links_rule_that_out)
{
    static const struct clock_link links[] = {
        {0, 1, {-5 * MS, 8 * MS}},       {0, 2, {-NO_BOUND, 60 * SECOND}},
        {0, 3, {3990 * MS, 4010 * MS}},  {0, 4, {-NO_BOUND, -2 * SECOND}},
        {3, 5, {-2 * SECOND, NO_BOUND}}, {3, 6, {-4005 * MS, -3990 * MS}},
    };
    clock_link_list all = both_ways(links, COUNT_OF(links), 8);
    struct clock_set set = {0};
    for (size_t i = 0; i < 8; i++)
        LIST_PUSH(test_arena(), set.clocks, ARENA_NEW(test_arena(), struct clock));
    clocks_read(test_arena(), &all, &set, 0);
    const struct clock_reading *readings = set.readings;
    cr_expect(readings[1].ahead == 0 && readings[1].is_measured);
    cr_expect(readings[2].ahead == 0 && !readings[2].is_measured);
    cr_expect_eq(readings[3].ahead, 4 * SECOND);
    cr_expect_eq(readings[4].ahead, -2 * SECOND - LEAST_SKEW);
    cr_expect_eq(readings[5].ahead, 4 * SECOND, "the rotation of a fast server's log");
    cr_expect_eq(readings[6].ahead, 0);
    cr_expect(readings[7].ahead == 0 && !readings[7].is_measured);
}

Test(history, intervals_join_where_they_touch)
{
    struct interval items[] = {{50 * SECOND, 60 * SECOND},
                               {0, 10 * SECOND},
                               {11 * SECOND, 20 * SECOND},
                               {2 * SECOND, 3 * SECOND}};
    interval_list intervals = {items, COUNT_OF(items), COUNT_OF(items)};
    intervals_merge(&intervals);
    cr_assert_eq(intervals.count, 2);
    cr_expect(items[0].from == 0 && items[0].until == 20 * SECOND && items[1].from == 50 * SECOND);
}

Test(history, a_gap_breaks_the_log_and_a_restore_begins_an_epoch)
{
    struct interval gap = {100, 200};
    struct cluster_coverage coverage = {
        .log = {0, 300}, .gaps = {&gap, 1, 1}, .restores = {&gap, 1, 1}};
    cr_expect(coverage_is_logged(&coverage, 0, 100) && coverage_is_logged(&coverage, 200, 300));
    cr_expect(!coverage_is_logged(&coverage, 50, 250) && !coverage_is_logged(&coverage, 150, 160));
    cr_expect_not(coverage_is_logged(&coverage, 250, 301));
    cr_expect(coverage_epoch_at(&coverage, 104) == 0 && coverage_epoch_at(&coverage, 196) == 1);
}

static struct history history = {.end = 1000};
static struct builder builder = {.history = &history};
static const struct details no_details;
static const struct observation proof = {.details = &no_details};

static void free_builder(void)
{
    arena_free(&builder.scratch);
}

static struct life *new_life(enum kind kind, const char *name, moment born, struct life *owner)
{
    builder.arena = &builder.scratch;
    struct life *life = &tracked_new(&builder, kind, name, NULL, born)->life;
    struct state first = state_blank(born, &proof);
    first.owner = owner;
    LIST_PUSH(&builder.scratch, life->states, first);
    if (owner)
        LIST_PUSH(&builder.scratch, owner->owned, life);
    return life;
}

static amount value_at(const struct life *life, moment at, enum track_field field)
{
    return field_value(life_state_at(life, at), field);
}

Test(history, inference_fills_only_what_is_unknown, .fini = free_builder)
{
    struct life *set = new_life(KIND_REPLICA_SET, "web", 0, NULL);
    track_fill(&builder, set, (struct interval){100, 200}, FIELD_REPLICAS, 3, &proof);
    track_fill(&builder, set, (struct interval){150, 300}, FIELD_REPLICAS, 5, &proof);
    cr_expect_eq(value_at(set, 99, FIELD_REPLICAS), AMOUNT_UNKNOWN);
    cr_expect(value_at(set, 199, FIELD_REPLICAS) == 3 && value_at(set, 200, FIELD_REPLICAS) == 5);
    cr_expect_eq(value_at(set, 300, FIELD_REPLICAS), AMOUNT_UNKNOWN);
    cr_expect(life_state_at(set, 100)->is_inferred);
}

Test(history, doubt_takes_only_the_value_in_doubt, .fini = free_builder)
{
    struct life *pod = new_life(KIND_POD, "web-a", 0, NULL);
    track_fill(&builder, pod, INTERVAL_ALWAYS, FIELD_ACTIVE, 1, NULL);
    track_fill(&builder, pod, (struct interval){0, 100}, FIELD_READY, 0, NULL);
    track_fill(&builder, pod, INTERVAL_ALWAYS, FIELD_READY, 1, NULL);
    track_forget(&builder, pod, (struct interval){50, 200}, FIELD_READY, 1);
    cr_expect(value_at(pod, 60, FIELD_READY) == 0 && value_at(pod, 200, FIELD_READY) == 1);
    cr_expect_eq(value_at(pod, 100, FIELD_READY), AMOUNT_UNKNOWN);
    cr_expect_eq(value_at(pod, 100, FIELD_ACTIVE), 1);
}

Test(history, levels_keep_unknown_terms_apart_from_the_sum, .fini = free_builder)
{
    struct life *set = new_life(KIND_REPLICA_SET, "web", 0, NULL);
    struct life *known = new_life(KIND_POD, "web-a", 10, set);
    new_life(KIND_POD, "web-b", 20, set);
    track_fill(&builder, known, INTERVAL_ALWAYS, FIELD_ACTIVE, 1, NULL);
    track_end(&builder, known, 30, &proof);

    level_list levels = levels_of(&builder, set, measure_active);
    static const amount expected[][3] = {{5, 0, 0}, {10, 1, 0}, {29, 1, 1}, {30, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const struct level *level = &levels.items[level_index_at(&levels, expected[i][0])];
        cr_expect(level->sum == expected[i][1] && level->unknown == expected[i][2], "case %zu", i);
    }
}

Test(history, a_name_leads_to_the_life_that_bore_it_then, .fini = free_builder)
{
    static const char name[] = "db-0";
    struct life *third = new_life(KIND_POD, name, 300, NULL);
    struct life *first = new_life(KIND_POD, name, 100, NULL);
    struct life *second = new_life(KIND_POD, name, 200, NULL);
    cr_expect_eq(&tracked_named(&builder, KIND_POD, name, 50)->life, first);
    cr_expect_eq(&tracked_named(&builder, KIND_POD, name, 299)->life, second);
    cr_expect_eq(&tracked_named_after(&builder, KIND_POD, name, 200)->life, third);
    cr_expect_eq(&working_of(first)->successor->life, second);
    cr_expect_null(tracked_named(&builder, KIND_REPLICA_SET, name, 200));
}

Test(history, a_write_reaches_only_what_its_subresource_holds)
{
    static const struct actor actor = {.user = "ann"};
    struct observation write = {.actor = &actor,
                                .details = &no_details,
                                .kind = KIND_REPLICA_SET,
                                .verb = VERB_UPDATE,
                                .subresource = SUBRESOURCE_STATUS,
                                .code = HTTP_OK};
    cr_expect_eq(write_reach(&builder, &write), FACTS_OF_STATUS);
    write.subresource = SUBRESOURCE_SCALE;
    cr_expect_eq(write_reach(&builder, &write), FACT_REPLICAS | FACT_GENERATION);
    write.subresource = SUBRESOURCE_NONE;
    cr_expect_eq(write_reach(&builder, &write) & (FACT_STATUS | FACT_SPEC), FACT_SPEC);
}

Test(history, an_update_shows_a_lost_write_by_the_version_that_it_replaces)
{
    static const struct actor actor = {.user = "ann"};
    struct observation earlier = {.version = 10,
                                  .actor = &actor,
                                  .details = &no_details,
                                  .kind = KIND_REPLICA_SET,
                                  .verb = VERB_UPDATE,
                                  .code = HTTP_OK};
    struct observation later = earlier;
    later.base_version = later.version = 12;
    cr_expect_not(skips_a_write(&builder, &earlier, &later), "a policy may leave out /status");
    builder.status_logged = KIND_BIT(KIND_REPLICA_SET);
    cr_expect(skips_a_write(&builder, &earlier, &later));
    cr_expect_not(surely_stores(&later));
    later.base_version = 10;
    cr_expect(!skips_a_write(&builder, &earlier, &later) && surely_stores(&later));
}
