/* What each kind's model makes of a history, before any rule or report. */
#include "analysis/analysis.h"
#include "base/buffer.h"
#include "history/chain.h"
#include "history/model.h"
#include "support/cluster.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

static struct analysis analysis;

static void end_analysis(void)
{
    analysis_end(&analysis);
}

TestSuite(workloads, .timeout = 120, .fini = end_analysis);

#define LOG(name) "fixtures/workloads/" name "/audit.jsonl.gz"
#define DB "StatefulSet/db"

/* The last workload of the evidence. */
static const struct workload *rebuild(const char *path)
{
    struct analysis_request request = {.input = {.paths = &path, .path_count = 1}, .jobs = 1};
    struct error error = {0};
    if (analysis.timeline)
        analysis_end(&analysis);
    analysis = (struct analysis){0};
    cr_assert(analysis_read(&analysis, &request, &error), "%s", error.message);
    cr_assert(analysis.timeline->workloads.count);
    return LIST_LAST(analysis.timeline->workloads);
}

/* "2 template @20" for each; "<1" after a rollback to 1, and "?" for what is unknown. */
static const char *rollouts_of(const struct workload *workload)
{
    struct buffer line = {0};
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        moment after = rollout->started_at;
        buffer_join(&line, ", ",
                    TEXT("%d %s", rollout->revision, text_or(trigger_name(rollout->trigger), "?")));
        if (rollout->rollback_of)
            buffer_format(&line, " <%d", rollout->rollback_of);
        if (moment_known(after))
            buffer_format(&line, " @%d", (int)((after - workload->life->created) / SECOND));
    }
    return buffer_finish(&line, test_arena());
}

/* Revisions as "HASH NUMBER CREATED", the newest last. */
struct numbered {
    const char *hash;
    int revision, created;
};

static const char *history_of_dump(const struct numbered *revisions, size_t count, int limit)
{
    const char *hash = revisions[count - 1].hash;
    dump_object(OBJECT(.kind = "StatefulSet", .name = "db", .generation = 9,
                       .body = TEXT("'spec':{'replicas':0,'revisionHistoryLimit':%d,%s},'status':{'"
                                    "observedGeneration':9,'updateRevision':'db-%s'}",
                                    limit, template_of(TEXT("app:%s", hash)), hash)));
    for (size_t i = 0; i < count; i++)
        dump_object(controller_revision(DB, revisions[i].hash, revisions[i].revision,
                                        revisions[i].created));
    return rollouts_of(rebuild(evidence_path()));
}

#define HISTORY(limit, ...)                                                                        \
    history_of_dump((const struct numbered[]){__VA_ARGS__},                                        \
                    COUNT_OF(((const struct numbered[]){__VA_ARGS__})), (limit))

Test(workloads, a_dump_shows_an_undo_by_the_age_of_its_revision)
{
    assert_text(HISTORY(10, {"a", 1, 0}, {"b", 2, 20}), "1 create @0, 2 template @20");
    assert_text(HISTORY(10, {"b", 2, 20}, {"a", 3, 0}),
                "1 create @0, 2 template @20, 3 rollback <1");
    assert_text(HISTORY(10, {"b", 2, 20}, {"a", 3, 0}, {"c", 4, 60}),
                "1 create @0, 2 template @20, 3 rollback <1, 4 template @60");
}

Test(workloads, two_undos_look_like_none_so_their_starts_are_unknown)
{
    assert_text(HISTORY(10, {"a", 3, 0}, {"b", 4, 20}), "3 ?, 4 ?");
    assert_text(HISTORY(10, {"b", 4, 20}, {"a", 5, 0}), "4 ?, 5 rollback");
}

Test(workloads, undos_can_hide_among_pruned_numbers)
{
    assert_text(HISTORY(2, {"g", 7, 70}, {"h", 8, 80}, {"i", 9, 90}), "7 ?, 8 ?, 9 ?");
}

/* How many of its pods the controller removed for that reason. */
static size_t removals(const struct workload *workload, enum removal reason)
{
    size_t count = 0;
    for (size_t i = 0; i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        count += pod_deleted_at(pod) != MOMENT_NEVER &&
                 workload->model->explain_removal(workload, pod, pod_deleted_at(pod)) == reason;
    }
    return count;
}

Test(workloads, a_stateful_set_removes_pods_to_update_them_or_to_shrink)
{
    const struct workload *db = rebuild(LOG("sts-clean"));
    cr_assert_eq(removals(db, REMOVAL_UPDATE), 6);
    cr_assert_eq(removals(db, REMOVAL_SURPLUS), 3);
    cr_assert_eq(removals(rebuild(LOG("sts-parallel")), REMOVAL_HEEDLESS_UPDATE), 4);
}

Test(workloads, ordinals_count_from_their_start)
{
    const struct workload *db = rebuild(LOG("sts-ordinals"));
    assert_text(pod_place(db, db->pods.items[0]), "5");
    cr_assert_eq(removals(db, REMOVAL_UPDATE), 2);
    cr_assert_eq(removals(db, REMOVAL_SURPLUS), 1);
}

Test(workloads, a_daemon_set_leaves_a_node_before_its_status_says_so)
{
    const struct workload *agent = rebuild(LOG("ds-follows-nodes"));
    cr_assert_geq(removals(agent, REMOVAL_SURPLUS), 2);
    cr_assert_eq(LIST_LAST(agent->samples).counts.desired, 3);
    cr_assert_eq(removals(rebuild(LOG("ds-surge")), REMOVAL_HANDOVER), 5);
}

Test(workloads, pods_under_one_name_belong_to_the_revisions_that_made_them)
{
    const struct workload *db = rebuild(LOG("sts-clean"));
    cr_assert_eq(db->groups.count, 2);
    cr_assert_eq(db->groups.items[0]->pods.count, 8);
    cr_assert_eq(db->groups.items[1]->pods.count, 3);
    cr_assert_eq(db->rollouts.items[2].group, db->rollouts.items[0].group);
}

Test(workloads, the_next_owner_adopts_pods_and_revisions)
{
    const struct workload *db = rebuild(LOG("sts-adopted"));
    cr_assert_eq(analysis.timeline->workloads.count, 2);
    cr_assert_eq(db->rollouts.count, 3);
    cr_assert_eq(db->pods.count, 4);
    cr_assert_lt(db->pods.items[0]->created, db->life->created);
    cr_assert_eq(LIST_LAST(db->rollouts).outcome, OUTCOME_COMPLETE);
}

Test(workloads, a_partition_holds_a_revision_and_that_is_no_stall)
{
    const struct workload *db = rebuild(LOG("sts-partition"));
    cr_assert_eq(db->hold.reason, HOLD_PARTITION);
    cr_assert_eq(db->hold.updated, 2);
    cr_assert_gt(db->hold.since, LIST_LAST(db->rollouts).started_at);
    cr_assert_eq(LIST_LAST(db->rollouts).outcome, OUTCOME_IN_PROGRESS);
}

Test(workloads, an_undo_stalls_a_minute_after_it_meets_the_stuck_pod)
{
    const struct workload *db = rebuild(LOG("sts-undo-stuck"));
    const struct rollout *undo = &LIST_LAST(db->rollouts);
    assert_text(undo->stuck_pod->name, "db-2");
    cr_assert_eq(undo->stalled_at, undo->started_at + MINUTE);
    cr_assert_eq(undo->outcome, OUTCOME_STALLED);
}
