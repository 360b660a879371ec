/* Plans for the workloads other than Deployments, and for what is no workload. */
#include "base/buffer.h"
#include "support/repository.h"
#include "support/workloads.h"

#include <criterion/criterion.h>

TestSuite(plan_kinds, .timeout = 120);

/* "roll, 3 waves, peak 3: 2/1 1/2 0/3" */
static const char *course_of(const char *old, const char *new)
{
    json_t *plan = at(run_against("plan", old, new), "plans.0"), *step;
    struct buffer text = {0};
    buffer_format(&text, "%s, %lld waves, peak %lld:", text_at(plan, "action"),
                  json_integer_value(at(plan, "waves")), json_integer_value(at(plan, "peak.pods")));
    size_t index;
    json_array_foreach(at(plan, "steps"), index, step)
        buffer_format(&text, " %lld/%lld", json_integer_value(at(step, "old")),
                      json_integer_value(at(step, "new")));
    return buffer_finish(&text, test_arena());
}

#define SET(fields, ...)                                                                           \
    WORKLOAD(.kind = "StatefulSet", .spec = "serviceName: s, " fields, __VA_ARGS__)
#define NEW .image = "web:2"
#define PARTITION(count) ", updateStrategy: {rollingUpdate: {partition: " #count "}}"

Test(plan_kinds, a_stateful_set_adds_its_new_pods_and_then_replaces_the_others)
{
    const char *three = SET("replicas: 3", );
    assert_text(course_of(three, SET("replicas: 3", NEW)), "roll, 3 waves, peak 3: 2/1 1/2 0/3");
    assert_text(course_of(three, SET("replicas: 4", NEW)),
                "roll, 4 waves, peak 4: 3/1 2/2 1/3 0/4");
    assert_text(course_of(three, SET("replicas: 5", )), "scale, 2 waves, peak 5: 0/4 0/5");
    assert_text(course_of(three, SET("replicas: 3" PARTITION(2), NEW)),
                "roll, 1 waves, peak 3: 2/1");
    assert_text(course_of(three, SET("replicas: 3" PARTITION(3), NEW)), "hold, 0 waves, peak 3:");
    assert_text(course_of(three, SET("replicas: 3, updateStrategy: {type: OnDelete}", NEW)),
                "hold, 0 waves, peak 3:");
    assert_text(course_of("{apiVersion: v1, kind: List, items: []}",
                          SET("replicas: 3, podManagementPolicy: Parallel", )),
                "create, 1 waves, peak 3: 0/3");
}

Test(plan_kinds, lowering_a_partition_lets_a_waiting_change_go)
{
    const char *lowered = SET("replicas: 3" PARTITION(0), );
    assert_contains(course_of(SET("replicas: 3" PARTITION(2), ), lowered), "(none), ");
    assert_contains(
        course_of(SET("replicas: 3" PARTITION(2),
                      .status = "observedGeneration: 1, replicas: 3, updatedReplicas: 1"),
                  lowered),
        "roll, ");
}

Test(plan_kinds, a_daemon_set_s_figures_need_the_nodes_of_a_dump)
{
    const char *status =
        "observedGeneration: 1, desiredNumberScheduled: 5, updatedNumberScheduled: 5";
    const char *dump = WORKLOAD(.kind = "DaemonSet", .status = status);
    const char *part = WORKLOAD(.kind = "DaemonSet", NEW,
                                .spec = "updateStrategy: {rollingUpdate: {maxUnavailable: 30%}}");
    assert_text(course_of(dump, part), "roll, 3 waves, peak 5: 3/2 1/4 0/5");
    assert_text(
        course_of(
            dump,
            WORKLOAD(.kind = "DaemonSet", NEW,
                     .spec = "updateStrategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 0}}")),
        "roll, 2 waves, peak 8: 5/3 2/5");
    json_t *plan = at(run_against("plan", WORKLOAD(.kind = "DaemonSet"), part), "plans.0");
    cr_expect(json_is_true(at(plan, "restarts")) && json_is_null(at(plan, "desired")));
    assert_contains(shell("cd $T && rollaudit plan --against old.yaml new.yaml").out,
                    "unavailable 30%");
}

static const char *rollout(const char *strategy, const char *image)
{
    return arena_format(
        test_arena(),
        "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web}, spec: "
        "{replicas: 4, strategy: {%s}, selector: {matchLabels: {a: b}}, template: {metadata: "
        "{labels: {a: b}}, spec: {containers: [{name: a, image: '%s'}]}}}}",
        strategy, image);
}

Test(plan_kinds, an_argo_rollout_has_the_peak_of_its_strategy_and_says_where_it_waits)
{
    const char *blue = "blueGreen: {activeService: web}";
    assert_text(course_of(rollout(blue, "a:1"), rollout(blue, "a:2")), "roll, 1 waves, peak 8:");
    const char *canary = "canary: {steps: [{setWeight: 20}, {pause: {duration: 5}}, {pause: {}}]}";
    assert_text(course_of(rollout(canary, "a:1"), rollout(canary, "a:2")),
                "roll, 2 waves, peak 5:");
    assert_contains(shell("cd $T && rollaudit plan --against old.yaml new.yaml").out,
                    "At step 3 it waits to be promoted");
}

Test(plan_kinds, only_a_render_shows_what_is_removed)
{
    const char *kept = WORKLOAD(.spec = "replicas: 2");
    json_t *report =
        run_against("plan", joined(kept, joined(SET("replicas: 3", ), service_yaml("db"))),
                    joined(kept, service_yaml("web")));
    assert_text(plans_in(report), "- none Deployment web, - remove StatefulSet web");
    const char *text = shell("cd $T && rollaudit plan --against old.yaml new.yaml").out;
    assert_contains(
        text,
        "Plan: 1 StatefulSet is removed; 1 Deployment keeps its pods; 2 other objects differ.");
    assert_contains(text, "removed   Service default/db\n  created   Service default/web\n");
    assert_contains(shell("cd $T && rollaudit plan -o markdown --against old.yaml new.yaml").out,
                    "### StatefulSet default/web is removed");
    assert_conforms("plan", "cd $T && rollaudit plan -o json --against old.yaml new.yaml");

    report = run_against("plan", SET("replicas: 3", .status = "replicas: 3"),
                         joined(kept, service_yaml("web")));
    assert_text(plans_in(report), "- create Deployment web");
    cr_expect_eq(json_array_size(at(report, "otherChanges")), 0);
}

#define SETTINGS(value)                                                                            \
    "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: " value "}}\n"
#define READS .container = "envFrom: [{configMapRef: {name: settings}}]"

Test(plan_kinds, a_changed_config_map_restarts_nothing)
{
    const char *old = joined(SETTINGS("x"), WORKLOAD(READS));
    json_t *report = run_against("plan", old, joined(SETTINGS("Zq8x41"), WORKLOAD(READS)));
    assert_text(text_at(report, "otherChanges.0.notRestarted.0.uptake"), "at-start");
    const char *text = shell("cd $T && rollaudit plan -v --against old.yaml new.yaml").out;
    assert_contains(text,
                    "ConfigMap default/settings changes, and restarts nothing\n"
                    "  reader    Deployment web keeps the old values until its pods restart\n");
    assert_lacks(text, "Zq8x41");
    assert_conforms("plan", "cd $T && rollaudit plan -o json --against old.yaml new.yaml");

    report = run_against("plan", old, joined(SETTINGS("z"), WORKLOAD(READS, NEW)));
    assert_text(text_at(report, "otherChanges.0.action"), "change");
    cr_expect_eq(json_array_size(at(report, "otherChanges.0.notRestarted")), 0);
    cr_expect_eq(json_array_size(at(run_against("plan", old, old), "otherChanges")), 0);
}

Test(plan_kinds, a_namesake_in_another_namespace_is_neither_created_nor_removed)
{
    const char *in_shop = joined(WORKLOAD(.metadata = "namespace: shop"), service_yaml("other"));
    json_t *report = run_against("plan", in_shop, joined(WORKLOAD(NEW), service_yaml("other")));
    assert_text(plans_in(report), "- unknown Deployment web");
    assert_contains(needs_of(report, "selector-changed"), "a Deployment of that name runs in shop");
    report = report_of("plan", "--against old.yaml --default-namespace shop new.yaml");
    assert_text(plans_in(report), "- roll Deployment web");
    report = run_against("plan", in_shop, WORKLOAD(.metadata = "namespace: next"));
    assert_text(plans_in(report), "- create Deployment web, - remove Deployment web");
}
