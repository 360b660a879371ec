/* API servers whose clocks differ, a restore of etcd, and logs of more than one cluster. */
#include "support/recording.h"
#include "support/scene.h"
#include "support/verdict.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(timeline_clocks, .timeout = 120);

static json_t *timeline_of(const char *folder, struct mishap mishap)
{
    return shell_json("rollaudit timeline -o json %s", recording_evidence(folder, mishap));
}

static void assert_exact(const char *folder, json_t *timeline)
{
    struct marks marks = {0};
    recording_mark(folder, timeline, 1, true, &marks);
    cr_assert(marks.right && !marks.unknown && !marks.wrong, "%u unknown, %u wrong", marks.unknown,
              marks.wrong);
}

static void assert_skew(json_t *timeline, size_t index, json_int_t milliseconds)
{
    json_t *skew = json_array_get(at(timeline, "coverage.0.clockSkews"), index);
    json_int_t found = json_integer_value(at(skew, "aheadMilliseconds"));
    cr_assert(llabs(found - milliseconds) <= 50, "%lld ms", found);
}

Test(timeline_clocks, a_clock_that_is_off_is_corrected_whichever_clients_it_serves)
{
    static const double leads[] = {4, -7, 0.5, 3600};
    for (unsigned i = 0; i < 3 * COUNT_OF(leads); i++) {
        struct mishap mishap = {.servers = 3, .ahead_seconds = {leads[i / 3]}, .seed = i};
        json_t *timeline = timeline_of(RECORDING("crashloop-undo"), mishap);
        cr_assert_eq(json_array_size(at(timeline, "coverage.0.clockSkews")), 1, "case %u", i);
        assert_skew(timeline, 0, (json_int_t)(leads[i / 3] * 1000));
        assert_exact(RECORDING("crashloop-undo"), timeline);
        assert_text(text_at(timeline, "deployments.0.rollouts.2.actor"), "oncall@example.com");
    }
}

Test(timeline_clocks, two_of_five_clocks_can_be_off)
{
    struct mishap mishap = {.servers = 5, .ahead_seconds = {2, 0, 0, 0, -9}};
    json_t *timeline = timeline_of(RECORDING("long-rollout"), mishap);
    assert_skew(timeline, 0, -9000);
    assert_skew(timeline, 1, 2000);
    assert_exact(RECORDING("long-rollout"), timeline);
}

Test(timeline_clocks, between_two_servers_the_clients_clocks_decide)
{
    for (unsigned seed = 0; seed < 2; seed++) {
        struct mishap mishap = {.servers = 2, .ahead_seconds = {5}, .seed = seed};
        assert_exact(RECORDING("rolling-clean"), timeline_of(RECORDING("rolling-clean"), mishap));
    }
}

Test(timeline_clocks, causes_show_the_skew_where_kubelets_writes_have_no_version)
{
    for (unsigned seed = 0; seed < 3; seed++) {
        struct mishap mishap = {CUT_KUBELETS_ANSWERS, .servers = 3, .ahead_seconds = {4},
                                .seed = seed};
        assert_exact(RECORDING("rolling-defaults"),
                     timeline_of(RECORDING("rolling-defaults"), mishap));
    }
}

Test(timeline_clocks, without_bodies_a_fast_server_shows_in_its_kubelets_lateness)
{
    struct mishap mishap = {CUT_BODIES, .servers = 3, .ahead_seconds = {0, 4}};
    json_t *timeline = timeline_of(RECORDING("rolling-defaults"), mishap);
    cr_assert_eq(json_array_size(at(timeline, "coverage.0.clockSkews")), 1);
    assert_skew(timeline, 0, 4000);
}

Test(timeline_clocks, without_responses_the_controllers_answers_show_the_skew)
{
    for (unsigned i = 0; i < 12; i++) {
        struct mishap mishap = {i % 2 ? CUT_BODIES : CUT_ANSWERS, .servers = 3,
                                .ahead_seconds = {i % 4 < 2 ? 4 : -7}, .seed = i / 4};
        json_t *timeline = timeline_of(RECORDING("long-rollout"), mishap);
        cr_assert_eq(json_array_size(at(timeline, "coverage.0.clockSkews")), 1, "case %u", i);
        assert_skew(timeline, 0, i % 4 < 2 ? 4000 : -7000);
    }
}

/* Writes the log without bodies. That user has a server of their own, which is 4 s fast. */
static void write_apart(const char *log, const char *user)
{
    shell("mkdir $T/in && gzip -dcf %s | jq -c 'del(.requestObject, .responseObject)' >$T/all"
          " && cd $T/in && grep -v %s ../all >a.log && grep %s ../all | jq -c '(.stageTimestamp,"
          " .requestReceivedTimestamp) |= (.[:19] + \"Z\" | fromdate + 4 | todate[:19]) + .[19:]'"
          " >b.log",
          log, user, user);
}

Test(timeline_clocks, a_server_that_served_one_person_is_read_by_the_answer_to_their_request)
{
    write_apart(RECORDING("crashloop-undo") "/audit.jsonl.gz", "oncall@");
    json_t *timeline = shell_json("rollaudit timeline -o json $T/in");
    assert_contains(text_at(timeline, "coverage.0.clockSkews.0.file"), "b.log");
    assert_skew(timeline, 0, 4000);
}

Test(timeline_clocks, where_either_of_two_requests_fits_an_early_answer_no_one_is_named)
{
    struct scene *scene = scene_start(NULL);
    scene_wait(scene, 30);
    scene_patch(scene, PIPELINE, scene->deployment, "{'metadata': {'labels': {'team': 'a'}}}");
    scene_wait(scene, 30);
    scene_release(scene, ADMIN, "2");
    scene_wait(scene, 10);
    scene_patch(scene, ADMIN, scene->deployment, "{'metadata': {'labels': {'team': 'b'}}}");
    write_apart(scene_log_file(scene), ADMIN);
    const char *text = shell("rollaudit timeline $T/in | tr -s '\\n ' ' '").out;
    assert_contains(text, "b.log may be fast");
    assert_contains(text, "The order of the writes is not certain");
    json_t *rollout =
        at(shell_json("rollaudit timeline -o json $T/in"), "deployments.0.rollouts.1");
    cr_assert(json_is_null(at(rollout, "actor")));
}

Test(timeline_clocks, a_skew_can_be_longer_than_a_rotated_file)
{
    for (unsigned seed = 0; seed < 3; seed++) {
        struct mishap mishap = {CUT_KUBELETS_ANSWERS, .servers = 3, .ahead_seconds = {95},
                                .seed = seed, .records_a_rotation = 20};
        assert_exact(RECORDING("rolling-defaults"),
                     timeline_of(RECORDING("rolling-defaults"), mishap));
    }
}

Test(timeline_clocks, what_a_correction_leaves_of_a_skew_breaks_no_bound)
{
    for (unsigned i = 0; i < 12; i++) {
        struct mishap mishap = {CUT_KUBELETS_ANSWERS, .servers = 3, .ahead_seconds = {4},
                                .seed = i / 4, .is_one_file = i % 4 < 2};
        const char *folder = i % 2 ? "fixtures/workloads/sts-clean" : "fixtures/workloads/ds-surge";
        json_t *report =
            shell_json("rollaudit check -o json %s", recording_evidence(folder, mishap));
        cr_expect_null(finding_of(report, "unavailable-exceeded"), "case %u", i);
    }
}

Test(timeline_clocks, a_kubelet_that_comes_back_is_no_fast_server)
{
    for (size_t count = 2; count <= MOST_SERVERS_PLAYED; count++) {
        struct mishap mishap = {CUT_KUBELETS_ANSWERS, .servers = count, .records_a_rotation = 20};
        cr_expect_null(at(timeline_of(RECORDING("node-lost"), mishap), "coverage.0.clockSkews.0"));
    }
}

Test(timeline_clocks, in_one_file_the_clients_stand_for_their_servers)
{
    static const enum cut cuts[] = {CUT_NOTHING, CUT_KUBELETS_ANSWERS};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        struct mishap mishap = {cuts[i], .servers = 3, .ahead_seconds = {0, 4},
                                .is_one_file = true};
        json_t *timeline = timeline_of(RECORDING("rolling-defaults"), mishap);
        cr_assert(json_is_null(at(timeline, "coverage.0.clockSkews.0.file")));
        assert_exact(RECORDING("rolling-defaults"), timeline);
        if (cuts[i] == CUT_NOTHING)
            assert_skew(timeline, 0, 4000);
    }
}

Test(timeline_clocks, rotated_and_lossy_files_show_no_skew_that_is_not_there)
{
    text_list folders = recordings_all();
    static const enum cut cuts[] = {CUT_KUBELETS_ANSWERS, CUT_FIRST_THIRD, CUT_ANSWERS, CUT_BODIES};
    for (unsigned k = 0; k < 2 * folders.count; k++) {
        unsigned i = k / 2;
        struct mishap mishap = {cuts[i % 2 + k % 2 * 2], .lost_percent = i % 3 * 15, .seed = i,
                                .servers = 1 + i % 4, .records_a_rotation = 25};
        json_t *coverage = at(timeline_of(folders.items[i], mishap), "coverage");
        cr_expect(json_array_size(coverage) == 1 && !at(coverage, "0.clockSkews.0") &&
                      !at(coverage, "0.restores.0"),
                  "%s", folders.items[i]);
    }
}

Test(timeline_clocks, a_write_with_no_body_follows_its_servers_clock)
{
    struct mishap mishap = {.servers = 3, .ahead_seconds = {4}};
    const char *paths = recording_evidence(RECORDING("crashloop-undo"), mishap);
    shell("echo '%s' >>$T/logs/server-0.0.log",
          "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"auditID\":\"a\",\"stage\":"
          "\"ResponseComplete\",\"verb\":\"patch\",\"user\":{\"username\":\"ann\"},\"objectRef\":{"
          "\"resource\":\"configmaps\",\"namespace\":\"crashloop-undo\",\"name\":\"settings\"},"
          "\"stageTimestamp\":\"2026-12-25T06:17:24.5Z\"}");
    json_t *changes = at(shell_json("rollaudit changes -o json %s", paths), "changes");
    size_t i = 0;
    while (i < json_array_size(changes) &&
           !text_equal(text_at(json_array_get(changes, i), "actor"), "ann"))
        i++;
    assert_contains(text_at(json_array_get(changes, i), "at"), "T06:17:20.");
    assert_contains(shell("rollaudit timeline %s | tr -s '\\n ' ' '", paths).out,
                    "server-0.0.log is about 4 s fast");
}

/* The release is undone by the restore, and then made again, with an outage. */
static struct scene *restored_scene(void)
{
    struct scene *before = scene_start(NULL);
    scene_release(before, PIPELINE, "2");
    scene_roll(before);

    struct scene *after = scene_start(NULL);
    buffer_truncate(&after->log, 0);
    buffer_add_text(&after->log, buffer_text(&before->log));
    scene_wait(after, 600);
    json_t *old = after->current_set;
    scene_patch(after, DEPLOYMENT_CONTROLLER, after->deployment,
                "{'status': {'collisionCount': 1}}");
    scene_patch(after, SET_CONTROLLER, old, "{'status': {'fullyLabeledReplicas': 1}}");
    scene_wait(after, 5);
    for (size_t i = 0; i < 3; i++)
        scene_pod_exits(after, scene_pod(after, old, i), 1, "Error");
    scene_wait(after, 20);
    for (size_t i = 0; i < 3; i++)
        scene_pod_runs(after, scene_pod(after, old, i), true);
    scene_release(after, ADMIN, "3");
    scene_roll(after);
    return after;
}

Test(timeline_clocks, versions_that_go_back_begin_an_epoch)
{
    json_t *report = scene_check(restored_scene());
    cr_assert_eq(json_array_size(at(report, "coverage.0.restores")), 1);
    cr_assert_eq(findings_of(report, "outage"), 1);
    cr_assert(!finding_of(report, "surge-exceeded") &&
              !finding_of(report, "revision-inconsistent"));
    assert_contains(shell("rollaudit timeline $T/audit.log | tr -s '\\n ' ' '").out,
                    "etcd was restored");
    json_t *state = shell_json("rollaudit state -o json $T/audit.log");
    cr_assert_eq(json_array_size(at(state, "deployments")), 1);
}

Test(timeline_clocks, each_epoch_has_a_chapter_with_its_own_findings)
{
    struct scene *before = scene_start("{'replicas': 1}"), *after = scene_start("{'replicas': 1}");
    json_t *pod = scene_pod(before, before->current_set, 0);
    scene_pod_exits(before, pod, 1, "Error");
    scene_wait(before, 20);
    scene_pod_runs(before, pod, true);
    scene_release(before, PIPELINE, "2");
    scene_roll(before);
    buffer_truncate(&after->log, 0);
    buffer_add_text(&after->log, buffer_text(&before->log));
    scene_wait(after, 600);
    scene_release(after, ADMIN, "3");
    scene_roll(after);
    assert_contains(shell("rollaudit timeline %s", scene_log_file(after)).out,
                    "shop/web (before the restore) had no ready pod");
}

Test(timeline_clocks, a_dump_can_show_a_restore_that_came_after_the_log)
{
    struct scene *before = scene_start(NULL), *after = scene_start(NULL);
    scene_release(before, PIPELINE, "2");
    scene_roll(before);
    scene_wait(after, 600);
    scene_pod_runs(after, scene_surge(after, after->current_set), true);
    json_t *state =
        shell_json("rollaudit state -o json %s %s", scene_log_file(before), scene_dump_file(after));
    cr_assert_eq(json_array_size(at(state, "deployments")), 1);
    cr_assert_eq(json_integer_value(at(state, "deployments.0.counts.requested")), 4);
}

/* The first dump shows a release. The second is from after a restore that undid it. */
static void dump_across_a_restore(const char *edit)
{
    struct scene *before = scene_start(NULL), *after = scene_start(NULL);
    scene_wait(before, 30);
    scene_release(before, PIPELINE, "2");
    scene_roll(before);
    shell("mkdir $T/in && mv %s $T/in/1.json", scene_dump_file(before));
    scene_wait(after, 600);
    for (size_t i = 0; i < 3; i++)
        scene_pod_exits(after, scene_pod(after, after->current_set, i), 1, "Error");
    shell("jq '%s' %s >$T/in/2.json", edit, scene_dump_file(after));
}

static void assert_restored(void)
{
    json_t *report = shell_json("rollaudit check -o json $T/in");
    cr_assert_eq(json_array_size(at(report, "coverage.0.restores")), 1);
    cr_assert_eq(findings_of(report, "outage"), 1);
    json_t *state = shell_json("rollaudit state -o json $T/in");
    cr_assert_eq(json_array_size(at(state, "deployments")), 1);
    cr_assert_eq(json_integer_value(at(state, "deployments.0.counts.ready")), 0);
}

Test(timeline_clocks, two_dumps_show_a_restore)
{
    dump_across_a_restore(".");
    assert_restored();
}

Test(timeline_clocks, a_restore_that_bumps_the_versions_shows_in_the_generations)
{
    dump_across_a_restore(".items[].metadata.resourceVersion |= \"9000\" + .");
    assert_restored();
}

Test(timeline_clocks, a_log_shows_such_a_restore_too)
{
    struct scene *before = scene_start(NULL), *after = scene_start(NULL);
    scene_release(before, PIPELINE, "2");
    scene_roll(before);
    buffer_truncate(&after->log, 0);
    buffer_add_text(&after->log, buffer_text(&before->log));
    after->serial += 9000;
    scene_wait(after, 600);
    scene_pod_exits(after, scene_pod(after, after->current_set, 0), 1, "Error");
    cr_assert_eq(json_array_size(at(scene_check(after), "coverage.0.restores")), 1);
}

Test(timeline_clocks, a_later_dump_with_only_older_timestamps_is_no_restore)
{
    struct scene *scene = scene_start(NULL);
    scene_wait(scene, 600);
    json_t *pod = scene_surge(scene, scene->current_set);
    shell("mkdir $T/in && mv %s $T/in/1.json", scene_dump_file(scene));
    scene_resize(scene, DEPLOYMENT_CONTROLLER, scene->current_set, 3);
    scene_delete(scene, SET_CONTROLLER, pod, 0);
    shell("jq 'del(.items[] | select(.kind == \"Deployment\"))' %s >$T/in/2.json",
          scene_dump_file(scene));
    cr_assert_null(at(shell_json("rollaudit check -o json $T/in"), "coverage.0.restores.0"));
}

Test(timeline_clocks, a_quiet_time_is_no_restore)
{
    struct scene *scene = scene_start(NULL);
    scene_wait(scene, 600);
    scene_release(scene, PIPELINE, "2");
    cr_assert_eq(json_array_size(at(scene_check(scene), "coverage.0.restores")), 0);
}

/* Writes a log in which the Deployment lives for a minute, `late` seconds after the others. */
static void write_cluster(const char *path, const char *mark, double late, bool crashes)
{
    struct scene *scene = scene_new();
    scene_wait(scene, late);
    scene->serial = (unsigned)late * 10;
    scene_deploy(scene, NULL);
    scene_wait(scene, 60);
    for (size_t i = 0; crashes && i < 3; i++)
        scene_pod_exits(scene, scene_pod(scene, scene->current_set, i), 1, "Error");
    scene_patch(scene, ADMIN, scene->deployment, "{'metadata': {'labels': {'team': 'a'}}}");
    shell("mkdir -p $(dirname $T/%s) && sed 's/uid-/%s-/g' %s >$T/%s && rm $T/audit.log", path,
          mark, scene_log_file(scene), path);
}

Test(timeline_clocks, namesakes_that_are_alive_at_once_are_of_two_clusters)
{
    write_cluster("in/prod/kube/audit.log", "p", 0, true);
    write_cluster("in/staging/kube/audit.log", "s", 5, false);
    json_t *report = shell_json("rollaudit check -o json $T/in");
    assert_text(text_at(report, "coverage.0.cluster"), "prod/kube");
    assert_text(text_at(report, "coverage.1.cluster"), "staging/kube");
    assert_contains(text_at(report, "coverage.1.log.from"), "T10:00:05");
    cr_assert_eq(findings_of(report, "outage"), 1);
    assert_field(report, "outage", "cluster", "prod/kube");
    assert_contains(shell("rollaudit check $T/in").out, "one of 2 clusters");
}

Test(timeline_clocks, in_one_folder_their_files_name_them)
{
    write_cluster("in/a.log", "a", 0, false);
    write_cluster("in/b.log", "b", 5, false);
    assert_text(text_at(shell_json("rollaudit check -o json $T/in"), "coverage.1.cluster"),
                "b.log");
}

#define BY_TIME "jq -sc 'sort_by(.stageTimestamp)[]' $T/in/* >$T/both.log"
#define OTHER_VERSIONS "sed -i -E 's/(resourceVersion\": ?\")/\\19000/g' $T/in/b.log"

static json_t *check_as_two_clusters(void)
{
    json_t *report = shell_json("rollaudit check -o json $T/both.log");
    cr_assert_eq(json_array_size(at(report, "coverage")), 2);
    assert_contains(text_at(report, "coverage.1.log.from"), "T10:00:05");
    cr_assert_eq(findings_of(report, "outage"), 1);
    assert_field(report, "outage", "cluster", "both.log#2");
    return report;
}

Test(timeline_clocks, logs_that_follow_each_other_in_one_file_are_separated)
{
    write_cluster("in/a.log", "a", 0, false);
    write_cluster("in/b.log", "b", 5, true);
    shell("cat $T/in/* >$T/both.log");
    cr_assert_null(at(check_as_two_clusters(), "inputs.problems.0"));
    assert_contains(shell("rollaudit check $T/both.log").out, "one of 2 clusters");
}

Test(timeline_clocks, logs_that_are_merged_by_time_are_separated_by_their_versions)
{
    write_cluster("in/a.log", "a", 0, false);
    write_cluster("in/b.log", "b", 5, true);
    shell(OTHER_VERSIONS " && " BY_TIME);
    json_t *report = check_as_two_clusters();
    cr_assert_null(at(report, "inputs.problems.0"));
    cr_assert(at(finding_of(report, "outage"), "origins.0"));
}

Test(timeline_clocks, a_write_that_may_be_of_either_cluster_is_a_problem_and_no_one_is_blamed)
{
    write_cluster("in/a.log", "a", 0, false);
    write_cluster("in/b.log", "b", 5, true);
    shell("echo '%s' >>$T/in/a.log && " OTHER_VERSIONS " && " BY_TIME,
          "{\"kind\":\"Event\",\"apiVersion\":\"audit.k8s.io/v1\",\"auditID\":\"a\",\"stage\":"
          "\"ResponseComplete\",\"verb\":\"patch\",\"user\":{\"username\":\"ann\"},\"objectRef\":{"
          "\"resource\":\"configmaps\",\"namespace\":\"shop\",\"name\":\"settings\"},"
          "\"stageTimestamp\":\"2026-03-01T10:00:30.5Z\"}");
    json_t *report = check_as_two_clusters();
    assert_contains(text_at(report, "inputs.problems.0.message"), "either of two clusters");
    cr_assert_null(at(finding_of(report, "outage"), "origins.0"));
}

Test(timeline_clocks, clusters_that_cannot_be_told_apart_are_refused)
{
    write_cluster("in/a.log", "a", 0, false);
    write_cluster("in/b.log", "b", 0, false);
    struct result result = shell(BY_TIME " && rollaudit check $T/both.log");
    cr_assert_eq(result.status, 2);
    assert_contains(result.err, "both.log:1: Deployment shop/web is alive under another uid");
}

Test(timeline_clocks, a_wrong_clock_makes_no_two_clusters_of_a_name_that_is_used_again)
{
    for (unsigned seed = 0; seed < 3; seed++) {
        struct mishap mishap = {.servers = 3, .ahead_seconds = {95}, .seed = seed};
        json_t *timeline = timeline_of(RECORDING("same-name-again"), mishap);
        cr_assert_eq(json_array_size(at(timeline, "coverage")), 1);
        assert_exact(RECORDING("same-name-again"), timeline);
    }
}

Test(timeline_clocks, namesakes_that_follow_each_other_are_of_one)
{
    write_cluster("in/a.log", "a", 0, false);
    write_cluster("in/b.log", "b", 100, false);
    cr_assert_eq(json_array_size(at(shell_json("rollaudit check -o json $T/in"), "coverage")), 1);
}
