/* The rules on revisions, ownership and writers. */
#include "support/scene.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(history_rules, .timeout = 120);

#define BUDGET_SAYS_NO "Cannot evict pod as it would violate the disruption budget."

static json_t *crash_after_rollout(const char *probe, double seconds)
{
    struct scene *scene = scene_start(NULL);
    scene_set_container(scene, PIPELINE, "2", probe);
    scene_begin_revision(scene, 0);
    scene_roll(scene);
    scene_wait(scene, seconds);
    scene_pod_exits(scene, scene_pod(scene, scene->current_set, 0), 1, "Error");
    return scene_check(scene);
}

Test(history_rules, unguarded_needs_no_probe_and_an_early_failure)
{
    json_t *report = crash_after_rollout("", 590);
    assert_verdict(report,
                   "note unavailable-exceeded (crashed), warning rollout-unguarded (crashed)");
    assert_text(prevented_by(report, "unavailable-exceeded"), "readiness-probe-missing");

    report = crash_after_rollout("", 610);
    assert_verdict(report, "note unavailable-exceeded (crashed)");
    assert_text(prevented_by(report, "unavailable-exceeded"), "");
    assert_verdict(crash_after_rollout("'readinessProbe': {'tcpSocket': {'port': 80}}", 5),
                   "note unavailable-exceeded (crashed)");
}

Test(history_rules, a_second_undo_returns_to_the_failure)
{
    struct scene *scene = scene_start(NULL);
    json_t *bad = scene_release(scene, PIPELINE, "2");
    scene_pod_waits(scene, scene_surge(scene, bad), "ErrImagePull");
    scene_stall(scene);
    scene_wait(scene, 5);
    scene_release(scene, ADMIN, "1");
    scene_roll(scene);
    json_t *report = scene_check(scene);
    assert_verdict(report, "error rollout-stalled (image-pull)");
    cr_assert(json_is_false(at(finding_of(report, "rollout-stalled"), "ongoing")));

    scene_wait(scene, 5);
    scene_release(scene, ADMIN, "2");
    report = scene_check(scene);
    assert_verdict(report, "error rollout-stalled (image-pull), warning rollback-to-failed");
    assert_field(report, "rollback-to-failed", "actor", ADMIN);
    cr_assert(is_unknown(scene_check_dump(scene), "rollback-to-failed"));
}

Test(history_rules, a_pause_matters_once_a_change_waits)
{
    struct scene *scene = scene_start(NULL);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'paused': true}}");
    assert_verdict(scene_check(scene), "");

    scene_set_container(scene, PIPELINE, "2", "");
    scene_sync(scene);
    scene_wait(scene, 60);
    json_t *report = scene_check(scene);
    assert_verdict(report, "warning left-paused");
    assert_field(report, "left-paused", "actor", ADMIN);
    assert_text(prevented_by(report, "left-paused"), "will-not-roll");
    assert_field(scene_check_dump(scene), "left-paused", "fingerprint",
                 text_at(finding_of(report, "left-paused"), "fingerprint"));
}

Test(history_rules, a_rollout_is_left_half_done)
{
    struct scene *scene = scene_start(NULL);
    scene_pod_runs(scene, scene_surge(scene, scene_release(scene, PIPELINE, "2")), true);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'paused': true}}");
    assert_field(scene_check(scene), "left-paused", "message",
                 "Deployment shop/web is left paused in mid-rollout, with 1 new and 3 old pods");
}

Test(history_rules, only_what_belongs_to_the_controller_counts_as_an_edit)
{
    struct scene *scene = scene_start(NULL);
    json_t *old = scene->current_set, *new = scene_release(scene, PIPELINE, "2");
    scene_roll(scene);
    scene_patch(scene, ADMIN, new, "{'metadata': {'annotations': {'note': 'mine'}}}");
    scene_delete(scene, ADMIN, old, 0);
    assert_verdict(scene_check(scene), "");

    scene_patch(scene, ADMIN, new, "{'spec': {'template': {'spec': {'hostname': 'a'}}}}");
    assert_field(scene_check(scene), "replicaset-edited", "detail", "its pod template was changed");
}

static json_t *create_bare_set(struct scene *scene, const char *app)
{
    json_t *set = scene_create(
        scene, ADMIN,
        "{'apiVersion': 'apps/v1', 'kind': 'ReplicaSet', 'metadata': {'name': 'legacy', 'labels':"
        " {'app': '%s'}}, 'spec': {'replicas': 1, 'selector': {'matchLabels': {'app': '%s'}},"
        " 'template': {'metadata': {'labels': {'app': '%s'}}, 'spec': {'containers': [{'name':"
        " 'app', 'image': 'old:1'}]}}}}",
        app, app, app);
    scene_add_ready_pod(scene, set);
    return set;
}

static void adopt(struct scene *scene, const char *user, json_t *owner, json_t *object)
{
    scene_patch(scene, user, object, "{'metadata': {%s}}", scene_owned_by(owner));
}

static const char *replace_pod_with_new_image(bool is_old_pod_gone)
{
    struct scene *scene = scene_new();
    json_t *set = create_bare_set(scene, "cache");
    scene_patch(
        scene, ADMIN, set,
        "{'spec': {'template': {'spec': {'containers': [{'name': 'app', 'image': 'old:2'}]}}}}");
    if (is_old_pod_gone)
        scene_stop_pod(scene, ADMIN, scene_pod(scene, set, 0));
    scene_add_ready_pod(scene, set);
    const char *verdict = history_verdict(scene_check(scene));
    assert_verdict(scene_check_dump(scene), verdict);
    return verdict;
}

Test(history_rules, images_are_mixed_only_while_both_run)
{
    assert_text(replace_pod_with_new_image(false), "warning replicaset-mixed");
    assert_text(replace_pod_with_new_image(true), "");
}

Test(history_rules, a_bare_replica_set_is_adopted_and_scaled_away)
{
    struct scene *scene = scene_new();
    json_t *legacy = create_bare_set(scene, "web");
    scene_deploy(scene, NULL);
    adopt(scene, DEPLOYMENT_CONTROLLER, scene->deployment, legacy);
    assert_verdict(scene_check(scene), "");

    scene_shrink(scene, legacy);
    json_t *report = scene_check(scene);
    assert_verdict(report, "warning adopted-and-removed");
    assert_field(report, "adopted-and-removed", "name", "legacy");
    assert_field(report, "adopted-and-removed", "actor", PIPELINE);
    assert_text(prevented_by(report, "adopted-and-removed"), "will-adopt");
}

Test(history_rules, a_bare_pod_is_adopted_and_deleted)
{
    struct scene *scene = scene_start(NULL);
    json_t *pod = scene_create(scene, ADMIN,
                               "{'apiVersion': 'v1', 'kind': 'Pod', 'metadata': {'name': 'debug'},"
                               " 'spec': {}, 'status': {'phase': 'Pending'}}");
    adopt(scene, SET_CONTROLLER, scene->current_set, pod);
    assert_verdict(scene_check(scene), "");

    scene_delete(scene, SET_CONTROLLER, pod, 0);
    json_t *report = scene_check(scene);
    assert_verdict(report, "warning adopted-and-removed");
    assert_field(report, "adopted-and-removed", "actor", ADMIN);
}

Test(history_rules, a_relabelled_pod_runs_on)
{
    struct scene *scene = scene_start("{'strategy': {'rollingUpdate': {'maxUnavailable': 1}}}");
    json_t *pod = scene_pod(scene, scene->current_set, 0);
    scene_patch(scene, PIPELINE, pod, "{'metadata': {'labels': {'team': 'a'}}}");
    assert_verdict(scene_check(scene), "");

    scene_patch(scene, ADMIN, pod, "{'metadata': {'labels': {'app': 'debug'}}}");
    scene_patch(scene, SET_CONTROLLER, pod, "{'metadata': {'ownerReferences': null}}");
    scene_add_ready_pod(scene, scene->current_set);
    json_t *report = scene_check(scene);
    assert_verdict(report, "warning pod-released");
    assert_field(report, "pod-released", "actor", ADMIN);
    report = scene_check_dump(scene);
    assert_verdict(report, "warning pod-released");
    cr_assert(json_is_null(at(finding_of(report, "pod-released"), "at")), "a dump cannot date it");

    scene_stop_pod(scene, ADMIN, pod);
    assert_verdict(scene_check(scene), "");
}

Test(history_rules, an_orphaned_pod_was_not_relabelled)
{
    struct scene *scene = scene_new();
    json_t *set = create_bare_set(scene, "cache");
    scene_patch(scene, GARBAGE_COLLECTOR, scene_pod(scene, set, 0),
                "{'metadata': {'ownerReferences': null}}");
    scene_delete(scene, ADMIN, set, 0);
    assert_verdict(scene_check(scene), "");
}

static void apply(struct scene *scene, const char *applied_spec, int replicas)
{
    scene_patch(scene, PIPELINE, scene->deployment,
                "{'metadata': {'annotations': {'kubectl.kubernetes.io/last-applied-configuration':"
                " '{\\'spec\\': {%s}}'}}, 'spec': {'replicas': %s}}",
                applied_spec, replicas ? arena_format(test_arena(), "%d", replicas) : "null");
}

Test(history_rules, dropping_replicas_is_not_scaling_to_one)
{
    struct scene *scene = scene_start(NULL);
    apply(scene, "\\'replicas\\': 1", 1);
    apply(scene, "\\'replicas\\': 3", 3);
    assert_verdict(scene_check(scene), "");

    apply(scene, "", 0);
    json_t *report = scene_check(scene);
    assert_verdict(report, "warning replicas-reset");
    assert_text(prevented_by(report, "replicas-reset"), "replicas-will-drop");
}

static void scale(struct scene *scene, const char *user, int replicas)
{
    scene_patch(scene, user, scene->deployment, "{'spec': {'replicas': %d}}", replicas);
}

Test(history_rules, replicas_are_contested_from_the_second_undo)
{
    struct scene *scene = scene_start(NULL);
    scale(scene, AUTOSCALER, 5);
    scale(scene, AUTOSCALER, 7);
    scale(scene, PIPELINE, 3);
    assert_verdict(scene_check(scene), "");

    scale(scene, AUTOSCALER, 5);
    json_t *report = scene_check(scene);
    assert_verdict(report, "warning replicas-contested");
    assert_field(report, "replicas-contested", "actor", PIPELINE);
}

Test(history_rules, one_writer_contests_nothing)
{
    struct scene *scene = scene_start(NULL);
    for (int i = 0; i < 6; i++)
        scale(scene, AUTOSCALER, i % 2 ? 3 : 5);
    assert_verdict(scene_check(scene), "");
}

Test(history_rules, a_selector_runs_ahead_of_its_pods)
{
    struct scene *scene = scene_start(NULL);
    json_t *service = scene_create(scene, PIPELINE,
                                   "{'apiVersion': 'v1', 'kind': 'Service', 'metadata': {'name':"
                                   " 'web'}, 'spec': {'selector': {'app': 'web'}}}");
    scene_patch(scene, ADMIN, service,
                "{'spec': {'selector': {'pod-template-hash': 'bcdfghjk1'}}}");
    assert_verdict(scene_check(scene), "");

    scene_patch(scene, ADMIN, service, "{'spec': {'selector': {'track': 'stable'}}}");
    scene_wait(scene, 8);
    scene_patch(scene, ADMIN, service, "{'spec': {'selector': {'track': null}}}");
    json_t *report = scene_check(scene);
    assert_verdict(report, "error service-starved");
    assert_field(report, "service-starved", "message",
                 "Service shop/web selected no ready pod for 8 s");
    assert_text(prevented_by(report, "service-starved"), "service-will-starve");
}

Test(history_rules, a_budget_blocks_or_only_paces_a_drain)
{
    struct scene *scene = scene_start("{'strategy': {'rollingUpdate': {'maxUnavailable': 1}}}");
    json_t *pod = scene_pod(scene, scene->current_set, 0);
    json_t *budget = scene_create(
        scene, PIPELINE,
        "{'apiVersion': 'policy/v1', 'kind': 'PodDisruptionBudget', 'metadata': {'name': 'web'},"
        " 'spec': {'minAvailable': 3, 'selector': {'matchLabels': {'app': 'web'}}}}");
    scene_refuse(scene, ADMIN, "create", pod, "eviction", 429, "Too many requests");
    assert_verdict(scene_check(scene), "");

    for (int i = 0; i < 3; i++) {
        scene_refuse(scene, ADMIN, "create", pod, "eviction", 429, BUDGET_SAYS_NO);
        scene_wait(scene, 5);
    }
    scene_patch(scene, ADMIN, budget, "{'spec': {'minAvailable': 2}}");
    json_t *report = scene_check(scene);
    assert_verdict(report, "warning eviction-blocked");
    assert_text(prevented_by(report, "eviction-blocked"), "pdb-blocks-eviction");

    scene_evict(scene, ADMIN, pod);
    assert_verdict(scene_check(scene), "note eviction-blocked");
}

Test(history_rules, two_writers_flip_the_template)
{
    struct scene *scene = scene_start(NULL);
    scene_release(scene, ADMIN, "2");
    scene_release(scene, PIPELINE, "1");
    scene_release(scene, ADMIN, "2");
    assert_verdict(scene_check(scene), "");
    scene_release(scene, PIPELINE, "1");
    assert_verdict(scene_check(scene), "warning replicaset-churn");
}

Test(history_rules, one_collision_is_chance)
{
    struct scene *scene = scene_start(NULL);
    scene_patch(scene, DEPLOYMENT_CONTROLLER, scene->deployment,
                "{'status': {'collisionCount': 1}}");
    assert_verdict(scene_check(scene), "");
    scene_patch(scene, DEPLOYMENT_CONTROLLER, scene->deployment,
                "{'status': {'collisionCount': 2}}");
    assert_verdict(scene_check(scene), "warning replicaset-churn");
}

static void renumber(struct scene *scene, json_t *object, int revision)
{
    scene_patch(scene, DEPLOYMENT_CONTROLLER, object,
                "{'metadata': {'annotations': {'deployment.kubernetes.io/revision': '%d'}}}",
                revision);
}

Test(history_rules, revision_numbers_must_disagree_for_a_while)
{
    for (int is_twin = 0; is_twin <= 1; is_twin++) {
        struct scene *scene = scene_start(NULL);
        json_t *old = scene->current_set;
        scene_release(scene, PIPELINE, "2");
        scene_roll(scene);
        renumber(scene, is_twin ? old : scene->deployment, is_twin ? 2 : 7);
        assert_verdict(scene_check(scene), "");
        scene_wait(scene, 15);
        assert_verdict(scene_check(scene), "warning revision-inconsistent");
        assert_verdict(scene_check_dump(scene), "warning revision-inconsistent");
    }
}

Test(history_rules, refusals_that_clients_expect_are_left_out)
{
    struct scene *scene = scene_start(NULL);
    scene_refuse(scene, ADMIN, "update", scene->deployment, NULL, 409, "has been modified");
    scene_refuse(scene, DEPLOYMENT_CONTROLLER, "update", scene->current_set, NULL, 403, "no");
    assert_verdict(scene_check(scene), "");

    for (int i = 0; i < 2; i++)
        scene_refuse(scene, ADMIN, "patch", scene->deployment, NULL, 422, "field is immutable");
    json_t *report = scene_check(scene);
    assert_verdict(report, "note change-refused");
    assert_field(report, "change-refused", "message",
                 "A request to change Deployment shop/web was refused 2 times (HTTP 422)");
    assert_field(report, "change-refused", "detail", "field is immutable");
}

Test(history_rules, an_unknown_names_the_evidence_that_is_missing)
{
    struct scene *scene = scene_new();
    scene->is_muted = true;
    scene_deploy(scene, NULL);
    scene->is_muted = false;
    scene_release(scene, PIPELINE, "2");
    scene_roll(scene);
    json_t *report = scene_check(scene);
    assert_verdict(report, "");
    assert_contains(needs_of(report, "outage"), "since they were created");

    report = scene_check_dump(scene);
    assert_contains(needs_of(report, "outage"), "with the bodies");
    assert_contains(needs_of(report, "eviction-blocked"), "at any level");
    assert_text(needs_of(report, "left-paused"), "");
}
