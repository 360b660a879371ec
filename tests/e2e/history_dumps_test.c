/* What a dump alone says of causes, and of harm that is over. */
#include "support/scene.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(history_dumps, .timeout = 120);

static json_t *pod_at(struct scene *scene, size_t index)
{
    return scene_pod(scene, scene->current_set, index);
}

/* The first `count` pods fail their probes for 40 s, and are ready again. */
static struct scene *relapse(size_t count)
{
    struct scene *scene = scene_start(NULL);
    scene_wait(scene, 300);
    for (size_t i = 0; i < count; i++) {
        scene_pod_runs(scene, pod_at(scene, i), false);
        scene_event(scene, pod_at(scene, i), "app", "Unhealthy", "Readiness probe failed: 503");
    }
    scene_wait(scene, 40);
    for (size_t i = 0; i < count; i++)
        scene_pod_runs(scene, pod_at(scene, i), true);
    return scene;
}

Test(history_dumps, pods_that_came_back_together_had_been_down_together)
{
    json_t *report = scene_check_dump(relapse(3));
    cr_assert_eq(findings_of(report, "outage"), 1, "%s", history_verdict(report));
    assert_field(report, "outage", "severity", "error");
    assert_contains(text_at(finding_of(report, "outage"), "message"), "inferred");
    cr_assert_eq(findings_of(scene_check_dump(relapse(2)), "outage"), 0);
    assert_verdict(scene_check_dump(relapse(0)), "");
}

Test(history_dumps, an_outage_that_is_long_past_is_a_note)
{
    struct scene *scene = relapse(3);
    scene_wait(scene, 3 * 24 * 3600);
    scene_create(scene, ADMIN,
                 "{'apiVersion': 'v1', 'kind': 'Service', 'metadata': {'name': 'x'}}");
    assert_field(scene_check_dump(scene), "outage", "severity", "note");
}

static json_t *stall_with(const char *status)
{
    struct scene *scene = scene_start(NULL);
    json_t *pod = scene_surge(scene, scene_release(scene, PIPELINE, "2"));
    scene_patch(scene, KUBELET, pod, "{'status': {%s}}", status);
    scene_stall(scene);
    return finding_of(scene_check_dump(scene), "rollout-stalled");
}

#define STATE(state) "'containerStatuses': [{'name': 'app', 'state': {" state "}}]"

Test(history_dumps, a_pods_error_is_quoted_even_where_it_has_no_cause)
{
    static const struct {
        const char *status, *says, *cause;
    } cases[] = {
        {STATE("'waiting': {'reason': 'PostStartHookError'}"), "PostStartHookError", "(none)"},
        {STATE("'waiting': {'reason': 'CrashLoopBackOff'}"), "CrashLoopBackOff", "crashed"},
        {STATE("'terminated': {'reason': 'ContainerStatusUnknown', 'exitCode': 137}"),
         "ContainerStatusUnknown, exit 137", "(none)"},
        {"'conditions': [{'type': 'PodScheduled', 'status': 'False', 'reason': 'SchedulingGated'}]",
         "SchedulingGated", "(none)"},
        {"'initContainerStatuses': [{'name': 'wait', 'state': {'running': {'startedAt': "
         "'2025-03-01T10:00:30Z'}}}]",
         "init container wait is still running", "(none)"},
        {STATE("'waiting': {'reason': 'ContainerCreating'}"), "does not show why", "(none)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *stall = stall_with(cases[i].status);
        assert_contains(text_at(stall, "detail"), cases[i].says);
        assert_text(text_at(stall, "cause"), cases[i].cause);
    }
}

static const char *without_progressing(double seconds)
{
    struct scene *scene = scene_start("{'strategy': {'rollingUpdate': {'maxUnavailable': 1}}}");
    scene_wait(scene, seconds);
    scene_pod_exits(scene, pod_at(scene, 0), 1, "Error");
    return history_verdict(
        shell_json("python3 -c 'import json, sys\n"
                   "dump = json.load(sys.stdin)\n"
                   "for item in dump[\"items\"]:\n"
                   "    if item[\"kind\"] == \"Deployment\": del item[\"status\"][\"conditions\"]\n"
                   "print(json.dumps(dump))' <%s | rollaudit check -o json -",
                   scene_dump_file(scene)));
}

Test(history_dumps, pods_that_have_long_been_ready_end_a_rollout_that_has_no_condition)
{
    assert_text(without_progressing(3600), "");
    assert_text(without_progressing(10), "warning rollout-failing (crashed)");
}
