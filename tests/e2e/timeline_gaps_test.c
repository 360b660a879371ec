/* What the reconstruction claims, and refuses to claim, where evidence is missing or misleading. */
#include "support/recording.h"
#include "support/scene.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(timeline_gaps, .timeout = 120);

#define UNKNOWN (-1)

static json_int_t count_in(json_t *sample, const char *name)
{
    return json_is_integer(at(sample, name)) ? json_integer_value(at(sample, name)) : UNKNOWN;
}

static json_int_t count_at(json_t *timeline, const char *time, const char *name)
{
    return count_in(sample_at(at(timeline, "deployments.0"), time), name);
}

static json_t *last_sample(json_t *timeline)
{
    return sample_at(at(timeline, "deployments.0"), "9999-01-01T00:00:00Z");
}

/* The timeline of the scene's log, after a shell filter. */
static json_t *filtered(struct scene *scene, const char *filter)
{
    return shell_json("<%s %s | rollaudit timeline -o json -", scene_log_file(scene), filter);
}

static const char *after(struct scene *scene, double seconds)
{
    scene_wait(scene, seconds);
    const char *time = scene_time(scene);
    scene_wait(scene, 1);
    return time;
}

Test(timeline_gaps, a_pod_is_available_after_min_ready_seconds)
{
    struct scene *scene = scene_new();
    scene_declare(scene, "{'minReadySeconds': 8}");
    scene_patch(scene, DEPLOYMENT_CONTROLLER, scene->current_set,
                "{'spec': {'minReadySeconds': 8}}");
    for (int i = 0; i < 3; i++)
        scene_add_ready_pod(scene, scene->current_set);
    const char *early = after(scene, 2), *late = after(scene, 10);
    json_t *timeline = filtered(scene, "cat");
    cr_assert_eq(count_at(timeline, early, "ready"), 3);
    cr_assert_eq(count_at(timeline, early, "available"), 0);
    cr_assert_eq(count_at(timeline, late, "available"), 3);
}

Test(timeline_gaps, a_missing_rotation_is_unknown_and_what_follows_is_known_again)
{
    struct scene *scene = scene_start(NULL);
    scene->is_muted = true;
    scene_release(scene, PIPELINE, "2");
    scene_roll(scene);
    const char *inside = after(scene, 100);
    scene_wait(scene, 100);
    scene->is_muted = false;
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 4}}");
    scene_pod_runs(scene, scene_surge(scene, scene->current_set), true);
    scene_sync(scene);
    const char *later = after(scene, 5);

    json_t *timeline = filtered(scene, "cat");
    cr_assert_eq(count_at(timeline, inside, "ready"), UNKNOWN);
    cr_assert_eq(count_at(timeline, inside, "desired"), UNKNOWN);
    cr_assert_eq(count_at(timeline, later, "ready"), 4);
    cr_assert_eq(count_at(timeline, later, "desired"), 4);
}

Test(timeline_gaps, a_quiet_hour_is_no_gap)
{
    struct scene *scene = scene_start(NULL);
    const char *inside = after(scene, 1800);
    scene_wait(scene, 1800);
    scene_release(scene, PIPELINE, "2");
    cr_assert_eq(count_at(filtered(scene, "cat"), inside, "ready"), 3);
}

Test(timeline_gaps, pods_that_a_late_log_never_mentions_still_count)
{
    struct scene *scene = scene_start(NULL);
    scene_wait(scene, 600);
    buffer_truncate(&scene->log, 0);
    scene_pod_runs(scene, scene_pod(scene, scene->current_set, 0), false);
    scene_sync(scene);
    const char *then = after(scene, 5);
    json_t *sample = sample_at(at(filtered(scene, "cat"), "deployments.0"), then);
    cr_assert_eq(count_in(sample, "active"), 3);
    cr_assert_eq(count_in(sample, "ready"), 2);
    cr_assert(json_is_true(at(sample, "inferred")));
}

Test(timeline_gaps, a_policy_without_status_writes_leaves_readiness_unknown)
{
    struct scene *scene = scene_start(NULL);
    scene_wait(scene, 5);
    json_t *sample = last_sample(filtered(scene, "grep -v '\"subresource\":\"status\"'"));
    cr_assert_eq(count_in(sample, "active"), 3);
    cr_assert_eq(count_in(sample, "ready"), UNKNOWN);
}

Test(timeline_gaps, a_log_without_updates_of_replica_sets_takes_their_sizes_from_their_pods)
{
    struct scene *scene = scene_start(NULL);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 2}}");
    scene_shrink(scene, scene->current_set);
    const char *then = after(scene, 5);
    json_t *timeline = filtered(scene, "grep -v '\"patch\".*\"resource\":\"replicasets\"'");
    cr_assert_eq(count_at(timeline, then, "requested"), 2);
}

Test(timeline_gaps, between_two_dumps_a_change_has_no_known_time)
{
    struct scene *scene = scene_start(NULL);
    scene_wait(scene, 60);
    shell("mv %s $T/monday.json", scene_dump_file(scene));
    const char *between = after(scene, 40000);
    scene_wait(scene, 40000);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 2}}");
    scene_shrink(scene, scene->current_set);
    scene_sync(scene);
    json_t *timeline =
        shell_json("rollaudit timeline -o json $T/monday.json %s", scene_dump_file(scene));
    cr_assert_eq(count_at(timeline, between, "desired"), UNKNOWN);
    cr_assert_eq(count_in(last_sample(timeline), "desired"), 2);
    cr_assert_eq(count_in(last_sample(timeline), "ready"), 2);
}

Test(timeline_gaps, a_dump_of_something_else_ends_no_life)
{
    struct scene *scene = scene_start(NULL);
    shell("mv %s $T/web.json", scene_dump_file(scene));
    const char *other = scratch_file(
        "other.yaml",
        "{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}, metadata: {name: zoo, "
        "namespace: shop,"
        " uid: z, resourceVersion: '999999', creationTimestamp: '2099-01-01T00:00:00Z'}}");
    cr_assert_eq(
        count_in(last_sample(shell_json("rollaudit timeline -o json $T/web.json %s", other)),
                 "ready"),
        3);
}

Test(timeline_gaps, a_number_that_a_client_writes_on_a_replica_set_is_no_rollout)
{
    struct scene *scene = scene_start(NULL);
    json_t *first = scene->current_set;
    json_t *second = scene_release(scene, PIPELINE, "2");
    scene_roll(scene);
    scene_patch(scene, ADMIN, first,
                "{'metadata': {'annotations': {'deployment.kubernetes.io/revision': '2'}}}");
    json_t *rollouts = at(filtered(scene, "cat"), "deployments.0.rollouts");
    cr_assert_eq(json_array_size(rollouts), 2);
    assert_text(text_at(rollouts, "1.replicaSet"), text_at(second, "metadata.name"));
}

Test(timeline_gaps, whoever_resumes_a_deployment_is_not_its_author)
{
    struct scene *scene = scene_start(NULL);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'paused': true}}");
    scene_set_container(scene, PIPELINE, "2", "");
    scene_wait(scene, 30);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'paused': null}}");
    scene_begin_revision(scene, 1);
    assert_text(text_at(filtered(scene, "cat"), "deployments.0.rollouts.1.actor"), PIPELINE);
    json_t *bodiless =
        filtered(scene, "sed 's/\"requestObject\"/\"a\"/; s/\"responseObject\"/\"b\"/'");
    cr_assert(json_is_null(at(bodiless, "deployments.0.rollouts.1.actor")));
}

Test(timeline_gaps, a_delete_without_a_body_that_the_dump_disproves_was_a_dry_run)
{
    struct scene *scene = scene_start(NULL);
    scene_wait(scene, 5);
    const char *dump = scene_dump_file(scene);
    scene_stop_pod(scene, ADMIN, scene_pod(scene, scene->current_set, 0));
    scene_wait(scene, 3);
    json_t *timeline = shell_json("<%s sed 's/\"requestObject\"/\"a\"/; "
                                  "s/\"responseObject\"/\"b\"/' | rollaudit timeline -o json - %s",
                                  scene_log_file(scene), dump);
    cr_assert_eq(count_in(last_sample(timeline), "active"), 3);
}

Test(timeline_gaps, an_ownership_cycle_and_times_at_the_ends_of_the_calendar_are_handled)
{
    const char *dump = scratch_file(
        "cycle.yaml", "{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 2147483647}, "
                      "metadata: {name: a, namespace: n, uid: d,"
                      " creationTimestamp: '0001-01-01T00:00:00Z', ownerReferences: [{kind: "
                      "ReplicaSet, name: b, uid: r, controller: true}]}}\n---\n"
                      "{apiVersion: apps/v1, kind: ReplicaSet, spec: {replicas: 1}, metadata: "
                      "{name: b, namespace: n, uid: r,"
                      " creationTimestamp: '9999-12-31T23:59:59Z', ownerReferences: [{kind: "
                      "Deployment, name: a, uid: d, controller: true}]}}\n");
    json_t *timeline = shell_json("rollaudit timeline -o json %s", dump);
    /* Go writes the year 1 for a time that was never set. */
    assert_text(text_at(timeline, "deployments.0.samples.0.at"), "9999-12-31T23:59:59Z");
    cr_assert_eq(
        count_in(sample_at(at(timeline, "deployments.0"), "9999-12-31T23:59:59Z"), "ceiling"),
        2684354559);
    cr_assert_eq(shell("rollaudit report --output-file $T/page.html %s", dump).status, 0);
}

Test(timeline_gaps, events_alone_show_a_rollout_in_each_wording_of_a_resize)
{
    static const char *const wordings[][3] = {
        {"up replica set web-a to 2", "up replica set web-b to 1", "down replica set web-a to 1"},
        {"up replica set web-a to 2 from 1", "up replica set web-b to 1",
         "down replica set web-a to 1 from 2"},
        {"up replica set web-a from 1 to 2", "up replica set web-b from 0 to 1",
         "down replica set web-a from 2 to 1"},
    };
    for (size_t i = 0; i < COUNT_OF(wordings); i++) {
        struct buffer events = {0};
        for (size_t j = 0; j < COUNT_OF(wordings[i]); j++)
            buffer_format(&events,
                          "---\n{apiVersion: v1, kind: Event, metadata: {name: e%zu, namespace: "
                          "shop, uid: u%zu}, type: Normal,"
                          " involvedObject: {kind: Deployment, namespace: shop, name: web, uid: "
                          "d}, reason: ScalingReplicaSet,"
                          " message: Scaled %s, firstTimestamp: '2026-01-01T00:0%zu:00Z'}\n",
                          j, j, wordings[i][j], j);
        const char *path = scratch_file("events.yaml", buffer_finish(&events, test_arena()));
        json_t *rollouts =
            at(shell_json("rollaudit timeline -o json %s", path), "deployments.0.rollouts");
        cr_assert_eq(json_array_size(rollouts), 1, "wording %zu", i);
        assert_text(text_at(rollouts, "0.replicaSet"), "web-b");
        assert_text(text_at(rollouts, "0.startedAt"), "2026-01-01T00:01:00Z");
    }
}

Test(timeline_gaps, a_replica_set_saved_without_its_spec_has_no_known_size)
{
    struct scene *scene = scene_new();
    scene_declare(scene, NULL);
    scene_event(scene, scene->current_set, NULL, "FailedCreate", "exceeded quota");
    scene_event(scene, scene->deployment, NULL, "Noted", "a routine Event");
    scene_wait(scene, 10);
    json_object_del(scene->current_set, "spec");
    json_t *timeline = shell_json("rollaudit timeline -o json %s", scene_dump_file(scene));
    cr_assert_eq(count_in(last_sample(timeline), "requested"), UNKNOWN);
}

Test(timeline_gaps, a_replica_set_alone_gives_the_revisions_that_it_had)
{
    const char *dump =
        scratch_file("set.yaml", "{apiVersion: apps/v1, kind: ReplicaSet, spec: {replicas: 1}, "
                                 "metadata: {name: web-a, namespace: shop, uid: r,"
                                 " creationTimestamp: '2026-01-01T00:00:00Z', ownerReferences: "
                                 "[{kind: Deployment, name: web, uid: d, controller: true}],"
                                 " annotations: {deployment.kubernetes.io/revision: '3', "
                                 "deployment.kubernetes.io/revision-history: '1'}}}");
    json_t *rollouts =
        at(shell_json("rollaudit timeline -o json %s", dump), "deployments.0.rollouts");
    cr_assert_eq(json_array_size(rollouts), 2);
    cr_assert_eq(json_integer_value(at(rollouts, "1.rollbackOf")), 1);
}

Test(timeline_gaps, pods_that_a_dying_namespace_cannot_replace_do_not_tell_the_size)
{
    struct scene *scene = scene_new();
    json_t *space = scene_create(
        scene, ADMIN, "{'apiVersion': 'v1', 'kind': 'Namespace', 'metadata': {'name': 'shop'}}");
    scene_deploy(scene, NULL);
    const char *healthy = after(scene, 10);
    scene_wait(scene, 10);
    scene_delete(scene, ADMIN, space, 30);
    json_t *pod = scene_pod(scene, scene->current_set, 0);
    scene_stop_pod(scene, ADMIN, pod);
    scene_finish_pod(scene, pod, 0);
    scene_wait(scene, 600);
    scene_stop_pod(scene, CONTROLLER("namespace-controller"),
                   scene_pod(scene, scene->current_set, 0));

    json_t *timeline =
        filtered(scene, "python3 -c 'import json, sys\n"
                        "for line in sys.stdin:\n"
                        "    print(json.dumps(json.loads(line) | dict("
                        "level=\"Metadata\", requestObject=None, responseObject=None)))'");
    cr_assert_eq(count_at(timeline, healthy, "requested"), 3);
    cr_assert_eq(count_at(timeline, healthy, "desired"), 3);
}

Test(timeline_gaps, a_later_bare_status_may_be_the_one_that_made_the_pod_ready)
{
    struct scene *scene = scene_new();
    scene_declare(scene, "{'replicas': 1}");
    json_t *pod = scene_add_pod(scene, scene->current_set);
    scene_wait(scene, 5);
    scene_event(scene, pod, "app", "Started", "Started container app");
    scene_wait(scene, 1);
    scene_pod_runs(scene, pod, false);
    const char *waiting = after(scene, 20);
    scene_wait(scene, 4);
    scene_pod_runs(scene, pod, true);
    const char *serving = after(scene, 10);
    scene_wait(scene, 30);
    scene_stop_pod(scene, ADMIN, pod);
    scene_finish_pod(scene, pod, 0);

    json_t *timeline = shell_json(
        "jq -c 'del(.requestObject, .responseObject)' %s | rollaudit timeline -o json - %s",
        scene_log_file(scene), scene_dump_file(scene));
    cr_assert_eq(count_at(timeline, waiting, "ready"), UNKNOWN);
    cr_assert_eq(count_at(timeline, serving, "ready"), 1);
}
