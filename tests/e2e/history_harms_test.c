/* Ways of being down that break no bound of a rollout, and where a dip becomes harm. */
#include "support/scene.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(history_harms, .timeout = 120);

#define RECREATE "{'replicas': 1, 'strategy': {'type': 'Recreate', 'rollingUpdate': null}}"
#define PROBE "'readinessProbe': {'tcpSocket': {'port': 80}}"
#define PORT(name) "'ports': [{'name': '" name "', 'containerPort': 80}]"
#define WITH_PORT(name)                                                                            \
    "{'template': {'spec': {'containers': [{'name': 'app', 'image': 'web:1', " PROBE               \
    ", " PORT(name) "}]}}}"
#define OVER_QUOTA "Error creating: pods \\\"web-1\\\" is forbidden: exceeded quota: team"

static json_t *first_pod(struct scene *scene)
{
    return scene_pod(scene, scene->current_set, 0);
}

static void lose_pods(struct scene *scene, int count, double seconds)
{
    for (int i = 0; i < count; i++)
        scene_delete(scene, ADMIN, first_pod(scene), 0);
    scene_wait(scene, seconds);
    for (int i = 0; i < count; i++)
        scene_add_ready_pod(scene, scene->current_set);
}

static const char *after_losing(int count, double seconds)
{
    struct scene *scene = scene_start(NULL);
    lose_pods(scene, count, seconds);
    return history_verdict(scene_check(scene));
}

Test(history_harms, a_dip_is_a_warning_once_it_is_long_or_deep)
{
    assert_text(after_losing(1, 55), "note unavailable-exceeded (deleted)");
    assert_text(after_losing(1, 61), "warning unavailable-exceeded (deleted)");
    assert_text(after_losing(2, 7), "note unavailable-exceeded (deleted)");
    assert_text(after_losing(2, 11), "warning unavailable-exceeded (deleted)");
}

Test(history_harms, dips_under_a_minute_apart_are_one_finding)
{
    struct scene *scene = scene_start(NULL);
    lose_pods(scene, 1, 4);
    scene_wait(scene, 50);
    lose_pods(scene, 1, 4);
    json_t *report = scene_check(scene);
    assert_verdict(report, "note unavailable-exceeded (deleted)");
    assert_contains(text_at(finding_of(report, "unavailable-exceeded"), "message"),
                    "2 times, for 10 s in all");

    scene_wait(scene, 70);
    lose_pods(scene, 1, 4);
    cr_assert_eq(findings_of(scene_check(scene), "unavailable-exceeded"), 2);
}

Test(history_harms, an_hour_of_crashing_is_one_finding)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    for (int i = 0; i < 12; i++) {
        scene_pod_exits(scene, first_pod(scene), 1, "Error");
        scene_wait(scene, 120);
        scene_pod_runs(scene, first_pod(scene), true);
        scene_wait(scene, 180);
    }
    json_t *report = scene_check(scene);
    assert_verdict(report, "error outage (crashed)");
    assert_contains(text_at(finding_of(report, "outage"), "message"), "12 times, for 24 min");
}

static const char *drain(const char *app, bool is_replaced)
{
    struct scene *scene = scene_start(NULL);
    scene_create(scene, PIPELINE,
                 "{'apiVersion': 'policy/v1', 'kind': 'PodDisruptionBudget', 'metadata': {'name': "
                 "'b'}, 'spec': {'maxUnavailable': 1, 'selector': {'matchLabels': {'app': '%s'}}}}",
                 app);
    scene_evict(scene, ADMIN, first_pod(scene));
    scene_wait(scene, 70);
    json_t *pod = scene_add_pod(scene, scene->current_set);
    scene_pod_runs(scene, pod, is_replaced);
    return history_verdict(scene_check(scene));
}

Test(history_harms, an_eviction_that_a_budget_allowed_is_no_harm_once_replaced)
{
    assert_text(drain("web", true), "");
    assert_text(drain("web", false), "warning unavailable-exceeded (evicted)");
    assert_text(drain("other", true), "warning unavailable-exceeded (evicted)");
}

Test(history_harms, the_name_of_a_node_does_not_change_what_would_have_prevented_it)
{
    struct scene *scene = scene_start("{'replicas': 2}");
    for (int i = 0; i < 2; i++) {
        scene_patch(scene, SCHEDULER, first_pod(scene), "{'spec': {'nodeName': 'tainted-pool-1'}}");
        scene_evict(scene, ADMIN, first_pod(scene));
    }
    json_t *report = scene_check(scene);
    assert_field(report, "outage", "node", "tainted-pool-1");
    assert_text(prevented_by(report, "outage"), "pdb-missing replicas-not-spread");
}

static json_t *evict_by_taint(const char *taints)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    scene_create(scene, KUBELET,
                 "{'apiVersion': 'v1', 'kind': 'Node', 'metadata': {'name': 'node-a'},"
                 " 'spec': {'taints': [%s]}}",
                 taints);
    scene_stop_pod(scene, NODE_CONTROLLER, first_pod(scene));
    return scene_check(scene);
}

Test(history_harms, a_taint_is_a_lost_node_only_where_the_node_shows_it)
{
    assert_verdict(evict_by_taint("{'key': 'node.kubernetes.io/unreachable'}"),
                   "error outage (node-lost)");
    json_t *report = evict_by_taint("");
    assert_verdict(report, "error outage (evicted)");
    assert_lacks(text_at(finding_of(report, "outage"), "fix"), "Add a PodDisruptionBudget");
}

static json_t *stop_for_recreate(struct scene *scene)
{
    scene_set_container(scene, PIPELINE, "2", PROBE);
    return scene_shrink(scene, scene->current_set);
}

Test(history_harms, a_recreate_gap_that_outlasts_the_deadline_is_an_outage)
{
    struct scene *scene = scene_start(RECREATE);
    json_t *old = stop_for_recreate(scene);
    scene_wait(scene, 50);
    scene_sync(scene);
    assert_verdict(scene_check(scene), "note recreate-downtime");

    scene_wait(scene, 20);
    scene_event(scene, old, "app", "Killing", "Stopping container app");
    json_t *report = scene_check(scene);
    assert_verdict(report, "error outage (rollout)");
    assert_contains(text_at(finding_of(report, "outage"), "detail"), "terminating after 1 min");
}

Test(history_harms, a_recreate_gap_behind_a_lost_node_is_an_outage_at_once)
{
    struct scene *scene = scene_start(RECREATE);
    scene_event(scene, stop_for_recreate(scene), NULL, "NodeNotReady", "Node is not ready");
    json_t *report = scene_check(scene);
    assert_verdict(report, "error outage (rollout)");
    assert_contains(text_at(finding_of(report, "outage"), "detail"), "since its node was lost");
}

Test(history_harms, a_deep_dip_whose_replacements_are_refused_is_a_warning_at_once)
{
    struct scene *scene = scene_start(NULL);
    for (int i = 0; i < 2; i++)
        scene_delete(scene, ADMIN, first_pod(scene), 0);
    assert_verdict(scene_check(scene), "note unavailable-exceeded (deleted)");
    scene_event(scene, scene->current_set, NULL, "FailedCreate", OVER_QUOTA);
    assert_verdict(scene_check(scene), "warning unavailable-exceeded (deleted)");
}

Test(history_harms, a_recreate_gap_whose_new_pod_fails_is_an_outage)
{
    struct scene *scene = scene_start(RECREATE);
    scene_finish_pod(scene, stop_for_recreate(scene), 0);
    scene_pod_waits(scene, scene_add_pod(scene, scene_begin_revision(scene, 1)), "ErrImagePull");
    assert_verdict(scene_check(scene),
                   "error outage (rollout), warning rollout-failing (image-pull)");
}

static const char *reject(int count)
{
    struct scene *scene = scene_start(NULL);
    json_t *set = scene_release(scene, PIPELINE, "2");
    scene_resize(scene, DEPLOYMENT_CONTROLLER, set, 1);
    for (int i = 0; i < count; i++)
        scene_patch(scene, KUBELET, scene_add_pod(scene, set),
                    "{'status': {'phase': 'Failed', 'reason': 'OutOfcpu'}}");
    return history_verdict(scene_check(scene));
}

Test(history_harms, the_kubelet_rejects_one_pod_after_another)
{
    assert_text(reject(1), "");
    assert_text(reject(3), "warning rollout-failing (rejected)");
}

static const char *scale_up(double seconds, bool is_refused)
{
    struct scene *scene = scene_start(NULL);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 6}}");
    scene_resize(scene, DEPLOYMENT_CONTROLLER, scene->current_set, 6);
    if (is_refused)
        scene_event(scene, scene->current_set, NULL, "FailedCreate", OVER_QUOTA);
    scene_wait(scene, seconds);
    for (int i = 0; i < 3; i++)
        scene_add_ready_pod(scene, scene->current_set);
    return history_verdict(scene_check(scene));
}

Test(history_harms, a_scale_up_is_blocked_after_a_minute_and_with_a_cause)
{
    assert_text(scale_up(65, true), "warning scale-up-blocked (quota)");
    assert_text(scale_up(50, true), "");
    assert_text(scale_up(65, false), "");
}

static json_t *scale_to_zero(const char *by, const char *back_by)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    scene_patch(scene, by, scene->deployment, "{'spec': {'replicas': 0}}");
    scene_finish_pod(scene, scene_shrink(scene, scene->current_set), 0);
    scene_wait(scene, 20);
    scene_patch(scene, back_by, scene->deployment, "{'spec': {'replicas': 1}}");
    scene_pod_runs(scene, scene_surge(scene, scene->current_set), true);
    return scene_check(scene);
}

Test(history_harms, taken_down_by_a_scaling)
{
    json_t *report = scale_to_zero(ADMIN, ADMIN);
    assert_verdict(report, "note taken-down");
    assert_field(
        report, "taken-down", "message",
        "Deployment shop/web was scaled to 0 while it had 1 ready pod, and was down for 20 s");
    assert_text(text_at(report, "verdict.state"), "removal");
    assert_verdict(scale_to_zero(ADMIN, PIPELINE), "warning taken-down");
    assert_verdict(scale_to_zero(AUTOSCALER, ADMIN), "");
    assert_verdict(scale_to_zero("system:serviceaccount:keda:keda-operator", ADMIN), "");
}

static json_t *delete_pod_then_workload(const char *pod_deleter)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    scene_delete(scene, pod_deleter, first_pod(scene), 0);
    scene_wait(scene, 12);
    scene_delete(scene, ADMIN, scene->deployment, 0);
    return scene_check(scene);
}

Test(history_harms, one_command_that_deletes_the_pods_first_causes_no_outage)
{
    assert_verdict(delete_pod_then_workload(ADMIN), "note taken-down");
    assert_verdict(delete_pod_then_workload(PIPELINE), "error outage (deleted)");
}

Test(history_harms, pods_on_a_lost_node_get_no_advice_on_shutting_down)
{
    json_t *report = shell_json("rollaudit check -o json fixtures/recordings/node-lost");
    assert_contains(text_at(finding_of(report, "footprint-over-ceiling"), "fix"),
                    "delete the Node");
}

Test(history_harms, a_delete_that_orphans_the_pods_takes_nothing_down)
{
    json_t *report = shell_json("rollaudit check -o json fixtures/recordings/same-name-again");
    cr_assert_eq(findings_of(report, "taken-down"), 1);
    assert_contains(text_at(finding_of(report, "taken-down"), "at"), "06:19:56");
    assert_contains(text_at(finding_of(report, "taken-down"), "message"), "gone for 9 s");
}

static json_t *expose(struct scene *scene, const char *app, const char *target)
{
    return scene_create(scene, PIPELINE,
                        "{'apiVersion': 'v1', 'kind': 'Service', 'metadata': {'name': 'web'}, "
                        "'spec': {'selector': {'app': '%s'}, 'ports': [{'port': 80, "
                        "'targetPort': '%s'}]}}",
                        app, target);
}

Test(history_harms, a_service_is_taken_down_only_if_it_had_pods)
{
    struct scene *scene = scene_start(WITH_PORT("http"));
    scene_delete(scene, ADMIN, expose(scene, "other", "http"), 0);
    assert_verdict(scene_check(scene), "");

    json_t *service = expose(scene, "web", "http");
    scene_wait(scene, 5);
    scene_delete(scene, ADMIN, service, 0);
    scene_wait(scene, 20);
    expose(scene, "web", "http");
    json_t *report = scene_check(scene);
    assert_verdict(report, "warning taken-down");
    assert_field(report, "taken-down", "kind", "Service");
}

static json_t *release_with(const char *members)
{
    struct scene *scene = scene_start(WITH_PORT("http"));
    expose(scene, "web", "http");
    scene_set_container(scene, ADMIN, "2", members);
    scene_begin_revision(scene, 0);
    scene_roll(scene);
    return scene_check(scene);
}

Test(history_harms, a_release_drops_the_port_that_a_service_targets)
{
    json_t *report = release_with(PROBE ", " PORT("www"));
    assert_verdict(report, "error service-starved");
    assert_field(report, "service-starved", "actor", ADMIN);
    assert_verdict(release_with(PROBE ", " PORT("http")), "");
}

Test(history_harms, a_service_targets_a_port_that_no_pod_has)
{
    struct scene *scene = scene_start(WITH_PORT("http"));
    json_t *service = expose(scene, "web", "http");
    scene_wait(scene, 5);
    scene_patch(scene, ADMIN, service,
                "{'spec': {'ports': [{'port': 80, 'targetPort': 'http'}, {'port': 90, "
                "'targetPort': 'metrics'}]}}");
    assert_verdict(scene_check(scene), "");

    scene_patch(scene, ADMIN, service, "{'spec': {'ports': [{'port': 80, 'targetPort': 'www'}]}}");
    assert_verdict(scene_check(scene), "error service-starved");
}

Test(history_harms, a_release_drops_the_label_that_a_service_selects)
{
    struct scene *scene = scene_start(NULL);
    scene_create(scene, PIPELINE,
                 "{'apiVersion': 'v1', 'kind': 'Service', 'metadata': {'name': 'web'}, "
                 "'spec': {'selector': {'pod-template-hash': 'bcdfghjk1'}}}");
    scene_release(scene, ADMIN, "2");
    scene_roll(scene);
    json_t *report = scene_check(scene);
    assert_verdict(report, "error service-starved");
    assert_field(report, "service-starved", "actor", ADMIN);
}

static json_t *return_to_revision_2(bool has_crashed)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    scene_release(scene, PIPELINE, "2");
    scene_roll(scene);
    scene_wait(scene, 30);
    if (has_crashed)
        scene_pod_exits(scene, first_pod(scene), 1, "Error");
    scene_wait(scene, 30);
    scene_release(scene, ADMIN, "3");
    scene_roll(scene);
    scene_release(scene, PIPELINE, "2");
    return scene_check(scene);
}

Test(history_harms, a_pipeline_undoes_a_hotfix)
{
    json_t *report = return_to_revision_2(true);
    assert_field(report, "rollback-to-failed", "actor", PIPELINE);
    assert_contains(text_at(finding_of(report, "rollback-to-failed"), "message"),
                    "undid the fix that " ADMIN " had made in revision 3");
    assert_verdict(return_to_revision_2(false), "");
}
