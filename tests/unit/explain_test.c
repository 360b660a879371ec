/* The typed account of harm, before any rule puts it into words. */
#include "analysis/analysis.h"
#include "explain/removal.h"
#include "explain/steps.h"
#include "support/scene.h"

#include <criterion/criterion.h>

static struct analysis analysis;

static void end_analysis(void)
{
    analysis_end(&analysis);
}

TestSuite(explain, .timeout = 120);

#define LOG(name) "fixtures/recordings/" name "/audit.jsonl.gz"

/* Of the workloads in the namespace of the first. */
static const struct capacity *measure(const char *path)
{
    struct analysis_request request = {.input = {.paths = &path, .path_count = 1}, .jobs = 1};
    struct error error = {0};
    cr_assert(analysis_read(&analysis, &request, &error), "%s", error.message);
    return capacities_measure(test_arena(), analysis.timeline->workloads.items[0]->history);
}

Test(explain, short_means_under_the_floor_or_none_of_those_wanted)
{
    static const struct {
        amount ready, desired, floor;
        enum truth is_short;
    } cases[] = {
        {2, 3, 2, TRUTH_NO},
        {1, 3, 2, TRUTH_YES},
        {0, 1, 0, TRUTH_YES},
        {0, 0, 0, TRUTH_NO},
        {3, 3, AMOUNT_UNKNOWN, TRUTH_NO},
        {2, 3, AMOUNT_UNKNOWN, TRUTH_UNKNOWN},
        {AMOUNT_UNKNOWN, 3, 2, TRUTH_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct counts counts = {
            .ready = cases[i].ready, .desired = cases[i].desired, .floor = cases[i].floor};
        cr_expect_eq(counts_are_short(&counts), cases[i].is_short, "case %zu", i);
    }
}

Test(explain, every_cause_has_a_name_of_its_own_words_and_a_remedy)
{
    for (enum cause cause = CAUSE_UNKNOWN + 1; cause < CAUSE_COUNT; cause++) {
        const struct cause_info *info = cause_info(cause);
        cr_assert(info->name && info->past.of_one && info->present.of_one && info->remedy);
        for (enum cause other = CAUSE_UNKNOWN + 1; other < cause; other++)
            cr_expect_str_neq(info->name, cause_name(other));
    }
}

Test(explain, a_crash_loop_is_one_shortfall_and_one_impact, .fini = end_analysis)
{
    const struct capacity *capacity = measure(LOG("no-probe-outage"));
    cr_assert_eq(capacity->shortfalls.count, 1);
    const struct shortfall *outage = capacity->shortfalls.items;
    cr_expect(outage->kind == SHORTFALL_OUTAGE && outage->loss.cause == CAUSE_CRASHED);
    cr_expect(outage->count == 1 && outage->milder_count == 2);

    cr_assert(capacity->dips.count == 3 && capacity->impacts.count == 1);
    const struct impact *impact = capacity->impacts.items;
    cr_expect(impact->at_zero.is_exact && impact->at_zero.least == outage->total);
    cr_expect_eq(impact_culprit(impact)->revision, 2);
    cr_expect_eq(impact->correction->rollout->revision, 3);
    cr_expect_eq(capacity_dip_at(capacity, outage->stretch.at), &capacity->dips.items[2]);
    cr_expect_null(capacity_dip_at(capacity, impact->ended_at));
}

Test(explain, a_drain_is_no_fault_of_a_revision, .fini = end_analysis)
{
    const struct capacity *capacity = measure(LOG("drain-without-budget"));
    const struct shortfall *outage = capacity->shortfalls.items;
    cr_expect_eq(outage->loss.write->subresource, SUBRESOURCE_EVICTION);
    cr_expect(explanations_share_node(&outage->loss, outage->losses));
    cr_expect_null(impact_culprit(capacity->impacts.items));
}

Test(explain, a_shortfall_says_what_kept_the_replacements_away, .fini = end_analysis)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    scene_delete(scene, ADMIN, scene_pod(scene, scene->current_set, 0), 0);
    scene_event(scene, scene->current_set, NULL, "FailedCreate",
                "Error creating: no PriorityClass with name high was found");
    const struct shortfall *outage = measure(scene_log_file(scene))->shortfalls.items;
    cr_assert_eq(outage->troubles.count, 1);
    cr_expect_eq(outage->troubles.items[0].meaning.sign, SIGN_CLASS_MISSING);
    cr_expect(span_is(outage->troubles.items[0].meaning.name, "high"));
}

Test(explain, a_workload_that_is_created_again_ends_its_takedown, .fini = end_analysis)
{
    const struct capacity *lives = measure(LOG("same-name-again"));
    cr_expect(lives[1].successor == lives[2].workload && !lives[2].successor);
    cr_expect_eq(workload_takedowns(test_arena(), &lives[0]).count, 0, "it orphaned its pods");
    takedown_list takedowns = workload_takedowns(test_arena(), &lives[1]);
    cr_assert_eq(takedowns.count, 1);
    cr_expect(takedowns.items->is_restored && takedown_was_undone_by_another(takedowns.items));
    cr_expect_eq(stretch_length(takedowns.items->stretch) / SECOND, 8);
}
