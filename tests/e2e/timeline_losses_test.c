/* Records that are lost or cut off, and records that say less than they seem to. */
#include "support/recording.h"
#include "support/scene.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(timeline_losses, .timeout = 120);

#define UNKNOWN (-1)

static json_int_t count_at(json_t *timeline, const char *time, const char *name)
{
    json_t *count = at(sample_at(at(timeline, "deployments.0"), time), name);
    return json_is_integer(count) ? json_integer_value(count) : UNKNOWN;
}

/* A moment in the middle of a wait. */
static const char *amid(struct scene *scene, double seconds)
{
    scene_wait(scene, seconds / 2);
    const char *time = scene_time(scene);
    scene_wait(scene, seconds / 2);
    return time;
}

static json_t *timeline_of(struct scene *scene)
{
    return shell_json("rollaudit timeline -o json %s", scene_log_file(scene));
}

/* Takes out the first record that was logged after the log had this length. */
static void lose_record(struct scene *scene, size_t length)
{
    const char *rest =
        arena_format(test_arena(), "%s", strchr(buffer_text(&scene->log) + length, '\n') + 1);
    buffer_truncate(&scene->log, length);
    buffer_add_text(&scene->log, rest);
}

static void set_ready_unlogged(struct scene *scene, json_t *pod, bool is_ready)
{
    size_t length = scene->log.length;
    scene_pod_runs(scene, pod, is_ready);
    lose_record(scene, length);
}

Test(timeline_losses, the_owners_counter_shows_a_recovery_whose_record_is_lost)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    json_t *pod = scene_pod(scene, scene->current_set, 0);
    scene_wait(scene, 5);
    scene_pod_runs(scene, pod, false);
    const char *down = amid(scene, 9);
    set_ready_unlogged(scene, pod, true);
    const char *up = amid(scene, 7200);

    json_t *timeline = timeline_of(scene);
    cr_assert(count_at(timeline, down, "ready") == 0 && count_at(timeline, up, "ready") == 1);
    cr_assert(json_is_true(at(timeline, "coverage.0.lacksWrites")));
    assert_contains(text_at(finding_of(scene_check(scene), "outage"), "message"), " 9 s");
}

Test(timeline_losses, it_also_shows_a_failure_whose_record_is_lost)
{
    struct scene *scene = scene_start(NULL);
    scene_wait(scene, 5);
    set_ready_unlogged(scene, scene_pod(scene, scene->current_set, 1), false);
    const char *down = amid(scene, 100);
    cr_assert_eq(count_at(timeline_of(scene), down, "ready"), 2);
}

/* db-3 got ready at 13:23:14, unlogged. Ten seconds on the counter agrees with the pods again,
 * since it takes in one that is leaving. */
Test(timeline_losses, a_pod_stays_in_doubt_though_the_counter_agrees_again_by_chance)
{
    json_t *timeline = shell_json("rollaudit timeline -o json fixtures/losses/sts-partition");
    json_t *sample = sample_at(at(timeline, "statefulSets.0"), "2026-12-31T13:23:26.470000Z");
    cr_assert_eq(json_integer_value(at(sample, "ready")), 3);
}

Test(timeline_losses, a_controller_that_counts_late_has_lost_nothing)
{
    struct scene *scene = scene_start(NULL);
    json_t *pod = scene_pod(scene, scene->current_set, 0);
    scene_patch(scene, KUBELET, pod,
                "{'status': {'conditions': [{'type': 'Ready', 'status': 'False'}]}}");
    const char *down = amid(scene, 10);
    scene_patch(scene, SET_CONTROLLER, scene->current_set, "{'status': {'availableReplicas': 2}}");
    const char *still = amid(scene, 10);
    scene_sync(scene);

    json_t *timeline = timeline_of(scene);
    cr_assert(count_at(timeline, down, "ready") == 2 && count_at(timeline, still, "ready") == 2);
    cr_assert(json_is_false(at(timeline, "coverage.0.lacksWrites")));
}

Test(timeline_losses, a_patch_that_a_status_overtakes_is_no_sign_of_loss)
{
    /* The undo seems to arrive at 06:17:10.935, before the last status of the revision that it
     * ends. */
    const char *paths =
        recording_evidence(RECORDING("crashloop-undo"), (struct mishap){.cut = CUT_ANSWERS});
    shell("sed -i '/\"verb\":\"patch\".*oncall.*\"resource\":\"deployments\"/"
          "s/\\(requestReceivedTimestamp\":\"[-0-9]*T\\)[^Z]*/\\106:17:10.935/' $T/logs/*");
    assert_text(shell("grep -h oncall $T/logs/* | grep -c T06:17:10.935Z").out, "1\n");
    json_t *timeline = shell_json("rollaudit timeline -o json %s", paths);
    cr_assert(json_is_false(at(timeline, "coverage.0.lacksWrites")));
    assert_text(text_at(timeline, "deployments.0.rollouts.2.actor"), "oncall@example.com");
}

Test(timeline_losses, a_later_body_dates_a_deletion_whose_record_is_lost)
{
    struct scene *scene = scene_start(NULL);
    json_t *pod = scene_pod(scene, scene->current_set, 0);
    const char *before = amid(scene, 6);
    size_t length = scene->log.length;
    scene_stop_pod(scene, ADMIN, pod);
    lose_record(scene, length);
    const char *stopping = amid(scene, 8);
    scene_finish_pod(scene, pod, 0);

    json_t *timeline = timeline_of(scene);
    cr_assert_eq(count_at(timeline, before, "active"), 3);
    cr_assert_eq(count_at(timeline, stopping, "active"), 2);
    cr_assert_eq(count_at(timeline, stopping, "terminating"), 1);
}

Test(timeline_losses, a_lost_creation_of_a_replica_set_blames_no_earlier_author)
{
    json_t *timeline = shell_json(
        "gzip -dc %s/audit.jsonl.gz | grep -v '\"verb\":\"create\".*\"resource\":\"replicasets\"' |"
        " rollaudit timeline -o json -",
        RECORDING("rolling-defaults"));
    assert_text(text_at(timeline, "deployments.0.rollouts.2.actor"), "oncall@example.com");
}

Test(timeline_losses, whatever_is_lost_few_counts_are_wrong)
{
    static const char *const folders[] = {RECORDING("rolling-clean"), RECORDING("crashloop-undo"),
                                          RECORDING("scale-mid-rollout")};
    struct marks marks = {0};
    for (unsigned seed = 0; seed < 18; seed++) {
        const char *folder = folders[seed % COUNT_OF(folders)];
        struct mishap mishap = {CUT_KUBELETS_ANSWERS, 2 + seed / 2, seed, .with_dump = true};
        recording_mark(
            folder, shell_json("rollaudit timeline -o json %s", recording_evidence(folder, mishap)),
            3, false, &marks);
    }
    cr_assert(marks.wrong * 100 <= marks.right && marks.unknown * 20 <= marks.right,
              "%u right, %u unknown, %u wrong", marks.right, marks.unknown, marks.wrong);
}

Test(timeline_losses, a_truncated_file_is_named_and_leaves_the_verdict_open)
{
    shell("head -c 9000 %s/audit.jsonl.gz >$T/cut.gz", RECORDING("drain-without-budget"));
    json_t *timeline = shell_json("rollaudit timeline -o json $T/cut.gz");
    assert_contains(text_at(timeline, "coverage.0.cuts.0.file"), "cut.gz");
    assert_text(text_at(timeline, "coverage.0.cuts.0.after"),
                text_at(timeline, "coverage.0.log.until"));
    assert_text(text_at(timeline, "verdict.state"), "inconclusive");
    const char *text = shell("rollaudit timeline $T/cut.gz | tr -s '\\n ' ' '").out;
    assert_contains(text, "1 file cut off");
    assert_contains(text, "cut.gz is cut off, so this says nothing of what the rest held");
    assert_lacks(text, "no gaps");
    assert_conforms("timeline", "rollaudit timeline -o json $T/cut.gz");
}

Test(timeline_losses, a_cut_before_the_next_rotation_is_a_gap)
{
    shell("gzip -dc %s/audit.jsonl.gz >$T/all; mkdir $T/in; head -n 150 $T/all | gzip | "
          "head -c 6000 >$T/in/1.gz; tail -n +151 $T/all >$T/in/2",
          RECORDING("rolling-clean"));
    json_t *timeline = shell_json("rollaudit timeline -o json $T/in");
    assert_text(text_at(timeline, "coverage.0.gaps.0.from"),
                text_at(timeline, "coverage.0.cuts.0.after"));
}

/* As Cloud Logging has it: with no query, and here with no answer. */
static void log_blind_deletecollection(struct scene *scene)
{
    scene_wait(scene, 10);
    buffer_format(&scene->log,
                  "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"auditID\":\"sweep\","
                  "\"stage\":\"ResponseComplete\",\"verb\":\"deletecollection\",\"user\":{"
                  "\"username\":\"cleanup\"},\"objectRef\":{\"resource\":\"pods\",\"namespace\":"
                  "\"shop\"},\"stageTimestamp\":\"%s\"}\n",
                  moment_format(scene->now).text);
}

Test(timeline_losses, a_deletecollection_that_nothing_answers_took_none)
{
    struct scene *scene = scene_start(NULL);
    log_blind_deletecollection(scene);
    const char *later = amid(scene, 100);
    cr_assert_eq(count_at(timeline_of(scene), later, "ready"), 3);
}

Test(timeline_losses, it_took_the_pods_that_their_kubelets_then_remove)
{
    struct scene *scene = scene_start(NULL);
    json_t *pod = scene_pod(scene, scene->current_set, 0);
    log_blind_deletecollection(scene);
    size_t length = scene->log.length;
    scene_stop_pod(scene, "cleanup", pod);
    lose_record(scene, length);
    const char *stopping = amid(scene, 6);
    scene_finish_pod(scene, pod, 0);
    const char *later = amid(scene, 100);

    json_t *timeline = timeline_of(scene);
    cr_assert(count_at(timeline, stopping, "ready") == 2 &&
              count_at(timeline, later, "ready") == 2);
    cr_assert_not(finding_of(scene_check(scene), "outage"));
}

Test(timeline_losses, at_the_end_of_the_log_it_is_no_outage)
{
    struct scene *scene = scene_start(NULL);
    log_blind_deletecollection(scene);
    scene_wait(scene, 1);
    json_t *report = scene_check(scene);
    cr_assert_not(finding_of(report, "outage"));
    assert_text(text_at(report, "verdict.state"), "inconclusive");
}

Test(timeline_losses, a_change_of_template_may_have_changed_the_replicas_too)
{
    struct scene *scene = scene_start(NULL);
    const char *before = amid(scene, 100);
    json_t *old = scene->current_set;
    scene_patch(scene, PIPELINE, scene->deployment,
                "{'spec': {'replicas': 4, 'template': {'spec': {'containers': [{'name': 'app',"
                " 'image': 'web:2'}]}}}}");
    scene_begin_revision(scene, 0);
    scene_pod_runs(scene, scene_surge(scene, old), true);
    scene_roll(scene);
    const char *after = amid(scene, 100);

    json_t *timeline = shell_json("rollaudit timeline -o json %s", scene_dump_file(scene));
    cr_assert_eq(count_at(timeline, before, "desired"), UNKNOWN);
    cr_assert_eq(count_at(timeline, after, "desired"), 4);
}

/* The pod and its owners are saved while it is pending, and the Events some time later. */
static json_t *check_many_moments(const char *reason, const char *message)
{
    struct scene *scene = scene_new();
    scene_declare(scene, "{'replicas': 1, 'progressDeadlineSeconds': 5}");
    json_t *pod = scene_add_pod(scene, scene->current_set);
    scene_pod_waits(scene, pod, "ContainerCreating");
    scene_wait(scene, 20);
    scene_event(scene, pod, "app", reason, message);
    scene_wait(scene, 20);
    return shell_json("rollaudit timeline -o json %s", scene_dump_file(scene));
}

Test(timeline_losses, a_later_event_outranks_an_older_copy_of_a_pod)
{
    const char *end = "9999-01-01T00:00:00Z";
    cr_assert_neq(count_at(check_many_moments("Started", "Started container app"), end, "ready"),
                  0);
    cr_assert_eq(count_at(check_many_moments("Failed", "Error: ErrImagePull"), end, "ready"), 0);
}
