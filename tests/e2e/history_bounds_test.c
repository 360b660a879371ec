/* The rules on a Deployment's ceiling and floor. */
#include "support/scene.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(history_bounds, .timeout = 120);

#define BOUNDS(surge, unavailable)                                                                 \
    "'strategy': {'rollingUpdate': {'maxSurge': " #surge ", 'maxUnavailable': " #unavailable "}}"
#define RECREATE "{'replicas': 1, 'strategy': {'type': 'Recreate', 'rollingUpdate': null}}"

Test(history_bounds, a_sound_rollout_has_no_finding_and_no_unknown)
{
    struct scene *scene = scene_start(NULL);
    scene_release(scene, PIPELINE, "2");
    scene_roll(scene);
    json_t *report = scene_check(scene);
    assert_verdict(report, "");
    cr_assert(!is_unknown(report, "outage") && !is_unknown(report, "surge-exceeded"));
}

Test(history_bounds, the_controller_passes_the_ceiling)
{
    struct scene *scene = scene_start(NULL);
    json_t *new = scene_release(scene, PIPELINE, "2");
    scene_resize(scene, DEPLOYMENT_CONTROLLER, new, 2);
    scene_resize(scene, DEPLOYMENT_CONTROLLER, new, 3);
    scene_wait(scene, 5);
    scene_resize(scene, DEPLOYMENT_CONTROLLER, new, 1);
    json_t *report = scene_check(scene);
    assert_verdict(report, "error surge-exceeded (rollout)");
    assert_field(report, "surge-exceeded", "actor", PIPELINE);
    assert_field(report, "surge-exceeded", "message",
                 "Deployment shop/web requested 6 pods, over its ceiling of 4 (replicas plus "
                 "maxSurge), for 5 s");
}

Test(history_bounds, a_person_passes_the_ceiling)
{
    struct scene *scene = scene_start(NULL);
    scene_resize(scene, ADMIN, scene->current_set, 5);
    json_t *report = scene_check(scene);
    assert_verdict(report, "error surge-exceeded (replicaset-edited), warning replicaset-edited");
    assert_field(report, "surge-exceeded", "actor", ADMIN);
}

Test(history_bounds, lowering_replicas_is_no_surge)
{
    struct scene *scene = scene_start(NULL);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 1}}");
    scene_shrink(scene, scene->current_set);
    scene_shrink(scene, scene->current_set);
    assert_verdict(scene_check(scene), "");
}

static const char *act_on_wide_bounds(bool has_caught_up)
{
    struct scene *scene = scene_start("{" BOUNDS(3, 1) "}");
    json_t *old = scene->current_set, *new = scene_release(scene, PIPELINE, "2");
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {" BOUNDS(1, 0) "}}");
    if (has_caught_up)
        scene_sync(scene);
    scene_resize(scene, DEPLOYMENT_CONTROLLER, new, 3);
    scene_shrink(scene, old);
    return history_verdict(scene_check(scene));
}

Test(history_bounds, the_controller_may_act_on_a_spec_that_has_just_changed)
{
    assert_text(act_on_wide_bounds(false), "");
    assert_text(act_on_wide_bounds(true),
                "error surge-exceeded (rollout), error unavailable-exceeded (rollout)");
}

Test(history_bounds, the_controller_may_cut_a_pod_that_it_saw_unready)
{
    struct scene *scene = scene_start(NULL);
    json_t *set = scene->current_set;
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 6}}");
    json_t *pod = scene_surge(scene, set);
    scene_resize(scene, DEPLOYMENT_CONTROLLER, set, 3);
    scene_pod_runs(scene, pod, true);
    scene_stop_pod(scene, SET_CONTROLLER, pod);
    assert_verdict(scene_check(scene), "");
}

Test(history_bounds, a_loss_that_the_controller_could_not_foresee_takes_the_blame)
{
    struct scene *scene = scene_start("{" BOUNDS(1, 1) "}");
    json_t *old = scene->current_set;
    scene_release(scene, PIPELINE, "2");
    scene_resize(scene, DEPLOYMENT_CONTROLLER, old, 2);
    scene_stop_pod(scene, ADMIN, scene_pod(scene, old, 0));
    scene_stop_pod(scene, SET_CONTROLLER, scene_pod(scene, old, 0));
    assert_verdict(scene_check(scene), "warning unavailable-exceeded (deleted)");
}

Test(history_bounds, a_loss_is_a_note_outside_a_rollout_and_nothing_within_the_floor)
{
    struct scene *scene = scene_start("{" BOUNDS(1, 1) "}");
    scene_stop_pod(scene, ADMIN, scene_pod(scene, scene->current_set, 0));
    assert_verdict(scene_check(scene), "");

    scene_stop_pod(scene, ADMIN, scene_pod(scene, scene->current_set, 0));
    scene_wait(scene, 6);
    scene_add_ready_pod(scene, scene->current_set);
    json_t *report = scene_check(scene);
    assert_verdict(report, "note unavailable-exceeded (deleted)");
    assert_field(report, "unavailable-exceeded", "message",
                 "Deployment shop/web fell to 1 of 3 ready pods, and was under its floor of 2 (the "
                 "fewest that its strategy allows) for 7 s");
    assert_field(report, "unavailable-exceeded", "detail", "2 pods of revision 1 were deleted");
}

Test(history_bounds, a_scale_up_is_no_loss)
{
    struct scene *scene = scene_start(NULL);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 4}}");
    scene_sync(scene);
    scene_pod_runs(scene, scene_surge(scene, scene->current_set), false);
    scene_wait(scene, 20);
    assert_verdict(scene_check(scene), "");
    assert_verdict(scene_check_dump(scene), "");
}

Test(history_bounds, an_outage_stands_in_for_the_floor)
{
    struct scene *scene = scene_start(NULL);
    for (int i = 0; i < 3; i++)
        scene_evict(scene, ADMIN, scene_pod(scene, scene->current_set, 0));
    scene_wait(scene, 10);
    scene_add_ready_pod(scene, scene->current_set);
    json_t *report = scene_check(scene);
    assert_verdict(report, "error outage (evicted)");
    assert_field(report, "outage", "message", "Deployment shop/web had no ready pod for 11 s");
    assert_field(report, "outage", "detail", "3 pods of revision 1 on node-a were evicted");
    assert_field(report, "outage", "actor", ADMIN);
    assert_text(prevented_by(report, "outage"), "pdb-missing replicas-not-spread");
}

Test(history_bounds, scaling_to_zero_is_no_outage_even_if_taken_back_at_once)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 0}}");
    scene_resize(scene, DEPLOYMENT_CONTROLLER, scene->current_set, 0);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 1}}");
    scene_stop_pod(scene, SET_CONTROLLER, scene_pod(scene, scene->current_set, 0));
    assert_verdict(scene_check(scene), "note taken-down");
}

Test(history_bounds, a_floor_of_zero_allows_an_outage)
{
    struct scene *scene = scene_start("{'replicas': 1, " BOUNDS(0, 1) "}");
    json_t *old = scene->current_set;
    scene_release(scene, PIPELINE, "2");
    scene_shrink(scene, old);
    json_t *report = scene_check(scene);
    assert_verdict(report, "error outage (rollout)");
    cr_assert(json_is_true(at(finding_of(report, "outage"), "ongoing")));
    assert_text(prevented_by(report, "outage"), "rollout-drops-all");
}

Test(history_bounds, a_deployment_that_is_being_deleted_has_no_bounds)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    scene_stop_pod(scene, ADMIN, scene_pod(scene, scene->current_set, 0));
    scene_delete(scene, ADMIN, scene->deployment, 0);
    scene_delete(scene, ADMIN, scene->current_set, 0);
    assert_verdict(scene_check(scene), "note taken-down");
}

Test(history_bounds, a_namespace_takes_its_deployments_along)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    json_t *space = scene_create(
        scene, ADMIN, "{'apiVersion': 'v1', 'kind': 'Namespace', 'metadata': {'name': 'shop'}}");
    json_t *empty = scene_create(
        scene, ADMIN, "{'apiVersion': 'v1', 'kind': 'Namespace', 'metadata': {'name': 'empty'}}");
    scene_delete(scene, ADMIN, empty, 30);
    assert_verdict(scene_check(scene), "");

    scene_delete(scene, ADMIN, space, 30);
    scene_wait(scene, 6);
    scene_stop_pod(scene, CONTROLLER("namespace-controller"),
                   scene_pod(scene, scene->current_set, 0));
    json_t *report = scene_check(scene);
    assert_verdict(report, "note namespace-deleted");
    assert_field(report, "namespace-deleted", "message",
                 "Namespace shop was deleted with 1 workload in it: web");
    assert_field(report, "namespace-deleted", "actor", ADMIN);
}

Test(history_bounds, a_deployment_goes_with_one_deletion_of_its_namespace)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    for (int i = 0; i < 2; i++) {
        json_t *space =
            scene_create(scene, ADMIN,
                         "{'apiVersion': 'v1', 'kind': 'Namespace', 'metadata': {'name': 'shop'}}");
        scene_wait(scene, 60);
        scene_delete(scene, ADMIN, space, 0);
        scene_wait(scene, 60);
    }
    assert_verdict(scene_check(scene), "note namespace-deleted");
}

/* Returns the old pod, which is still terminating. */
static json_t *stop_for_recreate(struct scene *scene)
{
    scene_set_container(scene, PIPELINE, "2", "'readinessProbe': {'tcpSocket': {'port': 80}}");
    return scene_shrink(scene, scene->current_set);
}

Test(history_bounds, recreate_has_a_planned_gap)
{
    struct scene *scene = scene_start(RECREATE);
    scene_finish_pod(scene, stop_for_recreate(scene), 0);
    scene_wait(scene, 4);
    scene_add_ready_pod(scene, scene_begin_revision(scene, 1));
    json_t *report = scene_check(scene);
    assert_verdict(report, "note recreate-downtime");
    assert_contains(text_at(finding_of(report, "recreate-downtime"), "message"), "for 5 s");
}

Test(history_bounds, the_gap_of_a_stalled_recreate_is_an_outage)
{
    struct scene *scene = scene_start(RECREATE);
    scene_finish_pod(scene, stop_for_recreate(scene), 0);
    scene_pod_waits(scene, scene_add_pod(scene, scene_begin_revision(scene, 1)), "ErrImagePull");
    scene_stall(scene);
    const char *expected = "error outage (rollout), error rollout-stalled (image-pull)";
    assert_verdict(scene_check(scene), expected);
    assert_verdict(scene_check_dump(scene), expected);
}

Test(history_bounds, recreate_overlaps_while_the_old_pod_stops)
{
    struct scene *scene = scene_start(RECREATE);
    json_t *old = stop_for_recreate(scene);
    scene_add_ready_pod(scene, scene_begin_revision(scene, 1));
    scene_finish_pod(scene, old, 0);
    json_t *report = scene_check(scene);
    assert_verdict(report, "error recreate-overlap, note recreate-downtime");
    assert_contains(text_at(finding_of(report, "recreate-overlap"), "message"),
                    "revision 1 and revision 2 side by side for 1 s");
}

Test(history_bounds, a_crash_under_recreate_is_not_planned)
{
    struct scene *scene = scene_start(RECREATE);
    scene_pod_exits(scene, scene_pod(scene, scene->current_set, 0), 1, "Error");
    assert_verdict(scene_check(scene), "error outage (crashed)");
}

static const char *stop_slowly(double seconds, int code)
{
    struct scene *scene = scene_start("{'replicas': 2}");
    json_t *old = scene->current_set, *new = scene_release(scene, PIPELINE, "2"), *stopping[2];
    for (size_t i = 0; i < COUNT_OF(stopping); i++) {
        scene_pod_runs(scene, scene_surge(scene, new), true);
        stopping[i] = scene_shrink(scene, old);
    }
    scene_wait(scene, seconds);
    for (size_t i = 0; i < COUNT_OF(stopping); i++)
        scene_finish_pod(scene, stopping[i], code);
    return history_verdict(scene_check(scene));
}

Test(history_bounds, slow_shutdowns_pile_up_and_end_in_kills)
{
    assert_text(stop_slowly(9, 137), "");
    assert_text(stop_slowly(30, 0), "note footprint-over-ceiling");
    assert_text(stop_slowly(30, 137), "note footprint-over-ceiling, warning killed-at-grace");
}

static const char *scale_down_beside_unready_pod(size_t victim)
{
    struct scene *scene = scene_start("{" BOUNDS(1, 2) "}");
    json_t *set = scene->current_set;
    scene_pod_runs(scene, scene_pod(scene, set, 0), false);
    scene_wait(scene, 10);
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 2}}");
    scene_resize(scene, DEPLOYMENT_CONTROLLER, set, 2);
    scene_stop_pod(scene, SET_CONTROLLER, scene_pod(scene, set, victim));
    return history_verdict(scene_check(scene));
}

Test(history_bounds, unready_pods_should_go_first)
{
    assert_text(scale_down_beside_unready_pod(0), "");
    assert_text(scale_down_beside_unready_pod(1), "note victim-order");
}

Test(history_bounds, a_rollout_that_begins_under_the_floor)
{
    struct scene *scene = scene_start(NULL);
    scene_pod_runs(scene, scene_pod(scene, scene->current_set, 0), false);
    scene_wait(scene, 10);
    scene_release(scene, PIPELINE, "2");
    assert_verdict(scene_check(scene),
                   "note started-degraded, note unavailable-exceeded (not-ready)");
}

Test(history_bounds, a_release_that_also_scales_up_does_not_begin_degraded)
{
    struct scene *scene = scene_start(NULL);
    scene_patch(scene, PIPELINE, scene->deployment,
                "{'spec': {'replicas': 6, 'template': {'spec': {'hostname': 'new'}}}}");
    scene_begin_revision(scene, 0);
    assert_verdict(scene_check(scene), "");
}

Test(history_bounds, a_dump_shows_a_loss_that_goes_on)
{
    struct scene *scene = scene_start("{'replicas': 2}");
    json_t *report = scene_check_dump(scene);
    assert_verdict(report, "");
    cr_assert(is_unknown(report, "outage"));

    scene_pod_exits(scene, scene_pod(scene, scene->current_set, 0), 1, "Error");
    scene_wait(scene, 20);
    assert_verdict(scene_check_dump(scene), "note unavailable-exceeded (crashed)");

    const char *start = scene_time(scene);
    scene_pod_exits(scene, scene_pod(scene, scene->current_set, 1), 1, "Error");
    scene_wait(scene, 20);
    report = scene_check_dump(scene);
    assert_verdict(report, "error outage (crashed)");
    assert_field(report, "outage", "at", start);
    cr_assert(json_is_true(at(finding_of(report, "outage"), "ongoing")));

    scene_wait(scene, 86400);
    assert_field(scene_check_dump(scene), "outage", "fingerprint",
                 text_at(finding_of(report, "outage"), "fingerprint"));
}

Test(history_bounds, a_deployment_that_never_served_has_no_outage)
{
    struct scene *scene = scene_new();
    scene_declare(scene, "{'replicas': 1}");
    scene_pod_runs(scene, scene_add_pod(scene, scene->current_set), false);
    scene_wait(scene, 50);
    assert_verdict(scene_check(scene), "");
    assert_verdict(scene_check_dump(scene), "");
}

Test(history_bounds, a_deployment_alone_tells_a_planned_gap_from_an_outage)
{
    for (int is_planned = 0; is_planned <= 1; is_planned++) {
        struct scene *scene = scene_start(RECREATE);
        if (is_planned)
            stop_for_recreate(scene);
        else
            scene_pod_exits(scene, scene_pod(scene, scene->current_set, 0), 1, "Error");
        char *text = json_dumps(scene->deployment, 0);
        json_t *report = shell_json("rollaudit check -o json %s", scratch_file("web.json", text));
        free(text);
        assert_verdict(report, is_planned ? "note recreate-downtime" : "error outage");
    }
}

static json_t *check_dump_without_pods(struct scene *scene)
{
    for (size_t i = json_array_size(scene->objects); i-- > 0;)
        if (text_equal(text_at(json_array_get(scene->objects, i), "kind"), "Pod"))
            json_array_remove(scene->objects, i);
    return scene_check_dump(scene);
}

Test(history_bounds, without_pods_an_outage_owns_that_it_may_be_a_scale_up_until_overdue)
{
    struct scene *scene = scene_start("{'replicas': 0}");
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'replicas': 1}}");
    scene_surge(scene, scene->current_set);
    scene_wait(scene, 5);
    json_t *report = check_dump_without_pods(scene);
    assert_verdict(report, "error outage");
    assert_contains(text_at(report, "findings.0.detail"), "only just scaled up from 0");

    scene_wait(scene, 60);
    report = check_dump_without_pods(scene);
    assert_verdict(report, "error outage");
    cr_assert_not(text_contains(text_at(report, "findings.0.detail"), "scaled up"));
}

Test(history_bounds, without_pods_a_replica_set_that_was_never_resized_rules_out_a_scale_up)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    scene_patch(scene, ADMIN, scene->deployment, "{'spec': {'revisionHistoryLimit': 5}}");
    scene_pod_exits(scene, scene_pod(scene, scene->current_set, 0), 1, "Error");
    json_t *report = check_dump_without_pods(scene);
    assert_verdict(report, "error outage");
    cr_assert_not(text_contains(text_at(report, "findings.0.detail"), "scaled up"));
}

Test(history_bounds, a_pod_that_finishes_with_no_deletion_on_record_is_no_loss)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    scene_patch(scene, KUBELET, scene_pod(scene, scene->current_set, 0),
                "{'status': {'phase': 'Succeeded', 'containerStatuses': [{'name': 'app', 'state':"
                " {'terminated': {'exitCode': 0}}}]}}");
    scene_wait(scene, 5);
    assert_verdict(scene_check(scene), "");
}

Test(history_bounds, a_log_that_lacks_the_deletion_blames_nobody)
{
    struct scene *scene = scene_start("{'replicas': 1}");
    json_t *pod = scene_pod(scene, scene->current_set, 0);
    scene->is_muted = true;
    scene_delete(scene, ADMIN, scene->deployment, 0);
    scene->is_muted = false;
    scene_delete(scene, GARBAGE_COLLECTOR, scene->current_set, 0);
    scene_stop_pod(scene, GARBAGE_COLLECTOR, pod);
    assert_verdict(scene_check(scene), "");
}
