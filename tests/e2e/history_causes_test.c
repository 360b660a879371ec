/* Each cause of a loss and of a stall, beside the one that it is most easily taken for. */
#include "support/scene.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(history_causes, .timeout = 120);

#define LIVENESS "'livenessProbe': {'tcpSocket': {'port': 80}, 'periodSeconds': 5}"
#define WITH_LIVENESS                                                                              \
    "'template': {'spec': {'containers': [{'name': 'app', 'image': 'web:1', " LIVENESS "}]}}"

static struct scene *scene;
static json_t *pod;

static void serve_from_one_pod(const char *changes)
{
    scene = scene_start(arena_format(test_arena(), "{'replicas': 1%s%s}", changes ? ", " : "",
                                     text_or(changes, "")));
    pod = scene_pod(scene, scene->current_set, 0);
}

static json_t *expect_outage(const char *cause, const char *actor)
{
    json_t *report = scene_check(scene);
    cr_assert_eq(findings_of(report, "outage"), 1, "%s", history_verdict(report));
    assert_field(report, "outage", "cause", cause);
    assert_field(report, "outage", "actor", text_or(actor, "(none)"));
    return finding_of(report, "outage");
}

Test(history_causes, deleted)
{
    serve_from_one_pod(NULL);
    scene_delete(scene, ADMIN, pod, 0);
    expect_outage("deleted", ADMIN);
}

Test(history_causes, a_refused_eviction_is_no_loss)
{
    serve_from_one_pod(NULL);
    scene_refuse(scene, ADMIN, "create", pod, "eviction", 403, "forbidden");
    assert_verdict(scene_check(scene), "");
}

Test(history_causes, evicted_by_the_kubelet_is_beyond_a_budget)
{
    scene = scene_start("{'replicas': 2}");
    for (size_t i = 0; i < 2; i++)
        scene_patch(scene, KUBELET, scene_pod(scene, scene->current_set, i),
                    "{'status': {'phase': 'Failed', 'reason': 'Evicted'}}");
    expect_outage("evicted", NULL);
    assert_text(prevented_by(scene_check(scene), "outage"), "replicas-not-spread");
}

Test(history_causes, preempted)
{
    serve_from_one_pod(NULL);
    scene_stop_pod(scene, SCHEDULER, pod);
    expect_outage("preempted", NULL);
}

Test(history_causes, released)
{
    serve_from_one_pod(NULL);
    scene_patch(scene, ADMIN, pod, "{'metadata': {'labels': {'app': 'debug'}}}");
    scene_patch(scene, SET_CONTROLLER, pod, "{'metadata': {'ownerReferences': null}}");
    expect_outage("released", ADMIN);
}

Test(history_causes, replica_set_scaled_down_by_hand)
{
    serve_from_one_pod(NULL);
    scene_resize(scene, ADMIN, scene->current_set, 0);
    scene_stop_pod(scene, SET_CONTROLLER, pod);
    expect_outage("replicaset-edited", ADMIN);
}

Test(history_causes, replica_set_deleted_by_hand)
{
    serve_from_one_pod(NULL);
    scene_delete(scene, ADMIN, scene->current_set, 0);
    scene_stop_pod(scene, GARBAGE_COLLECTOR, pod);
    expect_outage("replicaset-edited", ADMIN);
}

Test(history_causes, node_lost_says_when_it_was_last_heard)
{
    serve_from_one_pod(NULL);
    scene_patch(scene, NODE_CONTROLLER, pod,
                "{'status': {'conditions': [{'type': 'Ready', 'status': 'False'}]}}");
    json_t *outage = expect_outage("node-lost", NULL);
    assert_contains(text_at(outage, "nodeLastHeard"), "10:00:01");
    assert_contains(text_at(outage, "detail"), "last heard 30 s before");
}

Test(history_causes, a_taint_by_hand_is_no_lost_node)
{
    serve_from_one_pod(NULL);
    json_t *node =
        scene_create(scene, KUBELET,
                     "{'apiVersion': 'v1', 'kind': 'Node', 'metadata': {'name': 'node-a'},"
                     " 'spec': {}}");
    scene_patch(scene, ADMIN, node, "{'spec': {'taints': [{'key': 'a', 'effect': 'NoExecute'}]}}");
    scene_stop_pod(scene, NODE_CONTROLLER, pod);
    expect_outage("evicted", ADMIN);
}

Test(history_causes, crashed_despite_a_liveness_probe)
{
    serve_from_one_pod(WITH_LIVENESS);
    scene_pod_exits(scene, pod, 2, "Error");
    assert_text(text_at(expect_outage("crashed", NULL), "detail"),
                "1 pod of revision 1 crashed (exit 2)");
}

Test(history_causes, out_of_memory)
{
    serve_from_one_pod(WITH_LIVENESS);
    scene_pod_exits(scene, pod, 137, "OOMKilled");
    expect_outage("oom-killed", NULL);
}

Test(history_causes, killed_with_no_probe_is_a_crash)
{
    serve_from_one_pod(NULL);
    scene_pod_exits(scene, pod, 137, "Error");
    expect_outage("crashed", NULL);
}

Test(history_causes, liveness_by_its_event)
{
    serve_from_one_pod(WITH_LIVENESS);
    scene_event(scene, pod, "app", "Killing",
                "Container app failed liveness probe, will be restarted");
    scene_pod_exits(scene, pod, 1, "Error");
    assert_contains(text_at(expect_outage("liveness", NULL), "detail"), "liveness probe failed");
}

Test(history_causes, liveness_with_no_events_is_marked_as_inferred)
{
    serve_from_one_pod(WITH_LIVENESS);
    scene_pod_exits(scene, pod, 143, "Error");
    assert_contains(text_at(expect_outage("liveness", NULL), "detail"), "inferred");
}

Test(history_causes, not_ready_is_not_blamed_on_an_old_crash)
{
    scene = scene_new();
    scene_declare(scene, "{'replicas': 1}");
    pod = scene_add_pod(scene, scene->current_set);
    scene_pod_exits(scene, pod, 1, "Error");
    scene_wait(scene, 2);
    scene_pod_runs(scene, pod, true);
    scene_wait(scene, 2);
    scene_pod_runs(scene, pod, false);
    expect_outage("not-ready", NULL);
}

static void release_one_pod(void)
{
    scene = scene_start(NULL);
    pod = scene_surge(scene, scene_release(scene, PIPELINE, "2"));
}

/* Failing before the deadline, and stalled after it: in the log and in a dump. */
static void expect_holdup(const char *cause)
{
    scene_wait(scene, 10);
    assert_verdict(scene_check(scene),
                   arena_format(test_arena(), "warning rollout-failing (%s)", cause));
    scene_stall(scene);
    const char *stalled = arena_format(test_arena(), "error rollout-stalled (%s)", cause);
    json_t *report = scene_check(scene);
    assert_verdict(report, stalled);
    assert_field(report, "rollout-stalled", "actor", PIPELINE);
    assert_verdict(scene_check_dump(scene), stalled);
}

static void expect_recovery(void)
{
    scene_wait(scene, 5);
    scene_pod_runs(scene, pod, true);
    assert_verdict(scene_check(scene), "");
}

Test(history_causes, image_pull)
{
    release_one_pod();
    scene_pod_waits(scene, pod, "ImagePullBackOff");
    expect_holdup("image-pull");

    release_one_pod();
    scene_pod_waits(scene, pod, "ErrImagePull");
    expect_recovery();
}

Test(history_causes, a_throttled_pull_is_routine)
{
    release_one_pod();
    scene_event(scene, pod, "app", "Failed", "Failed to pull image web:2: pull QPS exceeded");
    assert_verdict(scene_check(scene), "");
}

Test(history_causes, config_error)
{
    release_one_pod();
    scene_pod_waits(scene, pod, "CreateContainerConfigError");
    expect_holdup("config-error");

    release_one_pod();
    scene_pod_waits(scene, pod, "CreateContainerConfigError");
    expect_recovery();
}

Test(history_causes, volume)
{
    release_one_pod();
    scene_event(scene, pod, NULL, "FailedMount", "configmap settings not found");
    expect_holdup("volume");

    release_one_pod();
    scene_event(scene, pod, NULL, "FailedMount", "timed out waiting for the volume");
    assert_verdict(scene_check(scene), "");
    expect_recovery();
}

static void release_unschedulable_pod(const char *message)
{
    scene = scene_start(NULL);
    scene->is_full = true;
    pod = scene_surge(scene, scene_release(scene, PIPELINE, "2"));
    scene_patch(scene, SCHEDULER, pod,
                "{'status': {'conditions': [{'type': 'PodScheduled', 'status': 'False',"
                " 'reason': 'Unschedulable', 'message': '%s'}]}}",
                message);
}

Test(history_causes, unschedulable)
{
    release_unschedulable_pod("0/3 nodes are available: 3 Insufficient cpu. preemption: none");
    expect_holdup("unschedulable");
    assert_field(scene_check(scene), "rollout-stalled", "detail",
                 "1 pod of revision 2 found no node (0/3 nodes are available: 3 Insufficient cpu)");

    release_unschedulable_pod("pod has unbound immediate PersistentVolumeClaims");
    expect_holdup("volume");

    release_unschedulable_pod("0/3 nodes are available");
    expect_recovery();
}

Test(history_causes, new_pods_that_die)
{
    release_one_pod();
    scene_pod_exits(scene, pod, 1, "Error");
    expect_holdup("crashed");

    release_one_pod();
    scene_pod_exits(scene, pod, 137, "OOMKilled");
    expect_holdup("oom-killed");

    release_one_pod();
    scene_event(scene, pod, "app", "Killing",
                "Container app failed startup probe, will be restarted");
    scene_pod_exits(scene, pod, 0, "Completed");
    expect_holdup("liveness");
}

Test(history_causes, a_new_pod_that_is_stopped_did_not_crash)
{
    release_one_pod();
    scene_pod_runs(scene, pod, false);
    scene_wait(scene, 5);
    scene_stop_pod(scene, ADMIN, pod);
    scene_finish_pod(scene, pod, 143);
    assert_verdict(scene_check(scene), "");
}

Test(history_causes, not_ready_counts_only_at_the_deadline)
{
    release_one_pod();
    scene_pod_runs(scene, pod, false);
    assert_verdict(scene_check(scene), "");
    scene_stall(scene);
    assert_verdict(scene_check(scene), "error rollout-stalled (not-ready)");
    assert_verdict(scene_check_dump(scene), "error rollout-stalled (not-ready)");
}

Test(history_causes, a_stall_with_no_sign_has_no_cause)
{
    release_one_pod();
    scene_pod_waits(scene, pod, "ContainerCreating");
    scene_stall(scene);
    assert_verdict(scene_check(scene), "error rollout-stalled");
}

static void refuse_pods(const char *message)
{
    scene = scene_start(NULL);
    json_t *set = scene_release(scene, PIPELINE, "2");
    scene_resize(scene, DEPLOYMENT_CONTROLLER, set, 1);
    scene_patch(scene, SET_CONTROLLER, set,
                "{'status': {'conditions': [{'type': 'ReplicaFailure', 'status': 'True',"
                " 'reason': 'FailedCreate', 'message': '%s'}]}}",
                message);
}

Test(history_causes, refused_pods)
{
    refuse_pods("pods is forbidden: exceeded quota: pods");
    expect_holdup("quota");
    refuse_pods("pods is forbidden: violates PodSecurity");
    expect_holdup("create-refused");
    refuse_pods("Operation cannot be fulfilled on resourcequotas");
    assert_verdict(scene_check(scene), "");
}

Test(history_causes, stale_annotation)
{
    scene = scene_start(NULL);
    scene_set_container(scene, PIPELINE, "2", "");
    scene_sync(scene);
    assert_verdict(scene_check(scene), "");

    scene_patch(
        scene, DEPLOYMENT_CONTROLLER, scene->current_set,
        "{'metadata': {'annotations': {'deployment.kubernetes.io/desired-replicas': '7'}}}");
    assert_verdict(scene_check_dump(scene), "error rollout-stalled (stale-annotation)");
    json_t *report = scene_check(scene);
    assert_verdict(report, "error rollout-stalled (stale-annotation)");
    assert_field(report, "rollout-stalled", "actor", PIPELINE);
}

static json_t *check_events(const char *recording)
{
    return shell_json("rollaudit check -o json fixtures/recordings/%s/events.json.gz", recording);
}

Test(history_causes, events_alone_show_a_failing_rollout_but_not_one_that_may_have_completed)
{
    assert_verdict(check_events("crashloop-undo"), "warning rollout-failing (crashed)");
    json_t *report = check_events("no-probe-outage");
    assert_verdict(report, "");
    cr_assert(is_unknown(report, "rollout-failing") && is_unknown(report, "outage"));
}

Test(history_causes, events_in_the_wording_of_older_releases)
{
    json_t *report = shell_json("gzip -dc fixtures/recordings/bad-image/events.json.gz |"
                                " sed -E 's/ from [0-9]+ to / to /' | rollaudit check -o json -");
    assert_verdict(report, "warning rollout-failing (image-pull)");
}
