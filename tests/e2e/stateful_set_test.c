/* StatefulSets through the real binary: their rules, their outputs, and damaged evidence. */
#include "support/cluster.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(stateful_set, .timeout = 120);

#define RECORDED(name) "fixtures/workloads/" name
#define DB "StatefulSet/db"

static json_t *check(const char *path)
{
    return shell_json("rollaudit check -o json %s", path);
}

Test(stateful_set, sound_rollouts_raise_nothing)
{
    static const char *const names[] = {"sts-clean", "sts-parallel", "sts-ordinals", "sts-adopted"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        json_t *report = check(TEXT(RECORDED("%s/audit.jsonl.gz"), names[i]));
        assert_verdict(report, "");
        assert_text(text_at(report, "verdict.state"), "clean");
    }
}

Test(stateful_set, pods_that_all_crash_are_an_outage_in_a_log_and_in_a_dump)
{
    assert_verdict(check(RECORDED("sts-all-crash/audit.jsonl.gz")),
                   "error outage (crashed), warning rollout-unguarded (crashed)");
    assert_verdict(check(RECORDED("sts-all-crash/dump.json.gz")), "error outage (crashed)");
}

Test(stateful_set, the_pod_that_blocks_its_own_rollback_is_named)
{
    json_t *report = check(RECORDED("sts-undo-stuck"));
    assert_verdict(report,
                   "error rollout-stalled (stuck-pod), warning rollout-failing (image-pull)");
    assert_contains(text_at(finding_of(report, "rollout-stalled"), "fix"),
                    "kubectl delete pod db-2");
    assert_verdict(check(RECORDED("sts-undo-stuck/dump.json.gz")),
                   "error rollout-stalled (stuck-pod)");
}

Test(stateful_set, a_refused_pod_is_a_failing_rollout_and_needs_no_surge)
{
    json_t *report = check(RECORDED("sts-quota"));
    assert_verdict(report, "warning rollout-failing (quota)");
    assert_lacks(text_at(finding_of(report, "rollout-failing"), "fix"), "maxSurge");
    assert_contains(shell("rollaudit timeline " RECORDED("sts-quota")).out, "cannot create pods");
}

Test(stateful_set, one_replica_has_a_planned_gap)
{
    assert_verdict(check(RECORDED("sts-single")), "note recreate-downtime");
}

Test(stateful_set, on_delete_allows_one_pod_at_a_time)
{
    json_t *report = check(RECORDED("sts-on-delete"));
    assert_verdict(report, "warning unavailable-exceeded (deleted)");
    assert_field(report, "unavailable-exceeded", "actor", "oncall@example.com");
}

Test(stateful_set, a_partition_that_is_left_is_a_note)
{
    assert_verdict(check(RECORDED("sts-partition")), "note rollout-held");
    assert_verdict(check(RECORDED("sts-partition/dump.json.gz")), "note rollout-held");
}

Test(stateful_set, a_forced_delete_names_its_author)
{
    json_t *report = check(RECORDED("sts-force-deleted"));
    assert_verdict(report, "warning pod-force-deleted");
    assert_field(report, "pod-force-deleted", "actor", "oncall@example.com");
    assert_field(report, "pod-force-deleted", "kind", "StatefulSet");
}

static const char *stateful_set(const char *spec, const char *status)
{
    return OBJECT(
            .kind = "StatefulSet", .name = "db", .generation = 2,
            .body =
                TEXT("'spec':{'replicas':2,%s%s},'status':{'observedGeneration':2,'replicas':2,%s}",
                     spec, template_of("app:b"), status));
}

/* Revision 2 came at 100 s, and has replaced db-1. */
static void dump_half_way(const char *spec, bool is_new_pod_ready)
{
    dump_object(stateful_set(spec, TEXT("'readyReplicas':%d,'updatedReplicas':1,'currentRevision':'"
                                        "db-a','updateRevision':'db-b'",
                                        1 + is_new_pod_ready)));
    dump_object(controller_revision(DB, "a", 1, 0));
    dump_object(POD(.name = "db-0", .owner = DB, .hash = "db-a", .ready_since = 5));
    dump_object(POD(.name = "db-1", .owner = DB, .hash = "db-b", .created = 101,
                    .ready_since = is_new_pod_ready ? 105 : 0));
}

static json_t *check_half_way(const char *spec, bool is_new_pod_ready, int until)
{
    dump_half_way(spec, is_new_pod_ready);
    dump_object(controller_revision(DB, "b", 2, 100));
    evidence_lasts_until(until);
    return check(evidence_path());
}

#define PARTITION "'updateStrategy':{'rollingUpdate':{'partition':1}},"

Test(stateful_set, ten_minutes_without_progress_are_a_stall)
{
    assert_verdict(check_half_way("", false, 705), "error rollout-stalled (not-ready)");
    assert_verdict(check_half_way("", false, 695), "");
}

Test(stateful_set, a_held_rollout_stalls_only_if_its_own_pod_does_not_come_up)
{
    assert_verdict(check_half_way(PARTITION, true, 9000), "note rollout-held");
    assert_verdict(check_half_way(PARTITION, false, 9000),
                   "error rollout-stalled (not-ready), note rollout-held");
}

Test(stateful_set, a_pod_that_is_lost_long_after_the_rollout_is_no_stall)
{
    dump_object(stateful_set(
        "",
        "'readyReplicas':1,'updatedReplicas':2,'currentRevision':'db-b','updateRevision':'db-b'"));
    dump_object(controller_revision(DB, "b", 1, 0));
    dump_object(POD(.name = "db-0", .owner = DB, .hash = "db-b", .ready_since = 5));
    dump_object(
        POD(.name = "db-1", .owner = DB, .hash = "db-b", .created = 6, .unready_since = 5000));
    evidence_lasts_until(9000);
    assert_verdict(check(evidence_path()), "");
}

Test(stateful_set, one_that_never_came_up_is_failing_and_lost_nothing)
{
    dump_object(OBJECT(.kind = "StatefulSet", .name = "db", .generation = 1,
                       .body = TEXT(
                           "'spec':{'replicas':3,%s},'status':{'observedGeneration':1,'replicas':1,"
                           "'updatedReplicas':1,'currentRevision':'db-a','updateRevision':'db-a'}",
                           template_of("app:a"))));
    dump_object(controller_revision(DB, "a", 1, 0));
    dump_object(POD(.name = "db-0", .owner = DB, .hash = "db-a", .waiting = "ImagePullBackOff"));
    evidence_lasts_until(9000);
    assert_verdict(check(evidence_path()), "error rollout-stalled (image-pull)");
}

Test(stateful_set, a_missing_revision_leaves_its_number_unknown_and_says_why)
{
    dump_half_way(PARTITION, true);
    const char *path = evidence_path();
    json_t *newest =
        at(shell_json("rollaudit history -o json %s", path), "statefulSets.0.rollouts.1");
    cr_assert(json_is_null(at(newest, "revision")));
    assert_text(text_at(newest, "controllerRevision"), "db-b");
    assert_text(text_at(newest, "lacks"), "missing");
    assert_contains(shell("rollaudit history %s", path).out, "db-b is not in the evidence");
    assert_verdict(check(path), "note rollout-held");
}

Test(stateful_set, a_damaged_revision_spoils_only_its_own_part)
{
    static const char *const bodies[] = {"'revision':'two','data':{'spec':{}}",
                                         "'revision':2,'data':'AAAA'", "'revision':-1"};
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
        dump_half_way(PARTITION, true);
        dump_object(OBJECT(.kind = "ControllerRevision", .name = "db-b", .owner = DB,
                           .created = 100, .body = bodies[i]));
        const char *path = evidence_path();
        json_t *rollouts =
            at(shell_json("rollaudit history -o json %s", path), "statefulSets.0.rollouts");
        cr_assert_eq(json_array_size(rollouts), 2, "%s", bodies[i]);
        cr_assert(json_is_null(at(rollouts, "0.lacks")));
        assert_text(text_at(rollouts, "1.lacks"), "damaged");
        assert_contains(shell("rollaudit history %s", path).out, "db-b is damaged");
        assert_verdict(check(path), "note rollout-held");
    }
}

Test(stateful_set, an_owner_that_never_appears_is_unknown_and_not_clean)
{
    dump_object(POD(.name = "db-0", .owner = DB, .hash = "db-a", .ready_since = 5));
    const char *path = evidence_path();
    json_t *state = shell_json("rollaudit state -o json %s", path);
    cr_assert(json_is_null(at(state, "statefulSets.0.counts.desired")));
    assert_text(text_at(state, "statefulSets.0.controllerRevisions.0.pods.0.name"), "db-0");
    json_t *report = check(path);
    assert_text(text_at(report, "verdict.state"), "inconclusive");
    assert_contains(needs_of(report, "rollout-held"), "a dump of the StatefulSet");
}

Test(stateful_set, another_projects_kind_of_that_name_is_not_one)
{
    dump_object(
        OBJECT(.kind = "Pod", .name = "db-0", .body = "'spec':{'containers':[]}",
               .metadata =
                   "'ownerReferences':[{'apiVersion':'apps.kruise.io/"
                   "v1beta1','kind':'StatefulSet','name':'db','uid':'u','controller':true}]"));
    cr_assert_eq(json_array_size(at(shell_json("rollaudit timeline -o json %s", evidence_path()),
                                    "statefulSets")),
                 0);
}

Test(stateful_set, a_log_without_revisions_still_has_the_rollouts_and_their_authors)
{
    json_t *rollouts = at(shell_json("gzip -dc " RECORDED(
                              "sts-clean/audit.jsonl.gz") " | grep -v /controllerrevisions | "
                                                          "rollaudit history -o json -"),
                          "statefulSets.0.rollouts");
    cr_assert_eq(json_array_size(rollouts), 3);
    assert_text(text_at(rollouts, "1.changes.0.label"), "image");
    assert_text(text_at(rollouts, "2.trigger"), "rollback");
    assert_text(text_at(rollouts, "2.actor"), "oncall@example.com");
    cr_assert(json_is_null(at(rollouts, "2.revision")));
}

Test(stateful_set, history_compares_two_revisions)
{
    const char *text =
        shell("rollaudit history --workload sts/db --diff 1,2 " RECORDED("sts-clean")).out;
    assert_contains(text, "StatefulSet sts-clean/db   revision 1 → 2: 1 difference");
    assert_contains(text, "+ registry.example.com/shop/db:1.1.0");
}

Test(stateful_set, state_shows_the_end_unless_asked_for_a_time)
{
    json_t *db =
        at(shell_json("rollaudit state -o json " RECORDED("sts-partition")), "statefulSets.0");
    assert_text(text_at(db, "kind"), "StatefulSet");
    cr_assert(json_is_null(at(db, "counts.requested")));
    cr_assert_eq(json_integer_value(at(db, "controllerRevisions.2.revision")), 3);
    cr_assert_eq(json_integer_value(at(db, "controllerRevisions.2.pods.0.ordinal")), 3);
}

Test(stateful_set, no_text_calls_it_a_deployment)
{
    static const char *const commands[] = {"check -v", "timeline -v", "timeline -o markdown",
                                           "history -v", "state -v"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const char *text = shell("rollaudit %s " RECORDED("sts-all-crash"), commands[i]).out;
        assert_contains(text, "StatefulSet");
        assert_lacks(text, "Deployment");
        assert_lacks(text, "ReplicaSet");
    }
}
