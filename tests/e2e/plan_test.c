#include "base/buffer.h"
#include "base/list.h"
#include "support/workloads.h"

#include <criterion/criterion.h>

TestSuite(plan, .timeout = 120);

static json_t *plan_of(const char *manifest)
{
    return at(shell_json("rollaudit plan -o json %s", scratch_file("new.yaml", manifest)),
              "plans.0");
}

static json_t *plan_against(const char *old, const char *new)
{
    return at(run_against("plan", old, new), "plans.0");
}

static json_int_t number(json_t *plan, const char *path)
{
    cr_assert(json_is_integer(at(plan, path)), "%s is no number", path);
    return json_integer_value(at(plan, path));
}

static const char *steps(json_t *plan)
{
    struct buffer text = {0};
    for (size_t i = 0; i < json_array_size(at(plan, "steps")); i++) {
        json_t *step = json_array_get(at(plan, "steps"), i);
        buffer_format(&text, "%lld/%lld ", number(step, "old"), number(step, "new"));
    }
    return buffer_finish(&text, test_arena());
}

Test(plan, the_default_bounds_round_as_the_controller_s_do)
{
    static const int cases[][3] = {{1, 1, 0}, {2, 1, 0}, {4, 1, 1}, {10, 3, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *plan =
            plan_of(WORKLOAD(.spec = arena_format(test_arena(), "replicas: %d", cases[i][0])));
        cr_expect_eq(number(plan, "ceiling"), cases[i][0] + cases[i][1]);
        cr_expect_eq(number(plan, "floor"), cases[i][0] - cases[i][2]);
        cr_expect(json_is_null(at(plan, "restarts")));
    }
}

Test(plan, a_change_gives_its_field_its_peak_and_its_least_duration)
{
    json_t *plan = plan_against(
        WORKLOAD(.spec = "replicas: 10",
                 .container = "resources: {requests: {cpu: 100m, memory: 2Mi}}"),
        WORKLOAD(.spec = "replicas: 10, minReadySeconds: 5",
                 .container = "resources: {requests: {cpu: 1, memory: 1Mi}}, readinessProbe: "
                              "{initialDelaySeconds: 20, tcpSocket: {port: 80}}"));
    cr_expect(json_is_true(at(plan, "restarts")));
    cr_expect_str_eq(text_at(plan, "changes.1.path"),
                     "spec.containers[app].resources.requests.cpu");
    cr_expect_eq(number(plan, "changes.1.source.line"), 7);
    cr_expect_str_eq(steps(plan), "10/3 8/3 8/5 3/5 3/10 0/10 ");
    cr_expect_eq(number(plan, "peak.pods"), 13);
    cr_expect_eq(number(plan, "peak.cpuMillicores"), 10 * 1000 + 3 * 100);
    cr_expect_eq(number(plan, "peak.memoryBytes"), (10 * 2 + 3) << 20);
    cr_expect_eq(number(plan, "leastSeconds"), 2 * 25);
}

Test(plan, each_action_has_its_own_steps)
{
    const char *two = WORKLOAD(.spec = "replicas: 2");
    const char *const cases[][4] = {
        {two, two, "none", ""},
        {two, WORKLOAD(.spec = "replicas: 5"), "scale", "0/5 "},
        {two, WORKLOAD(.spec = "replicas: 1", .image = "web:2"), "roll", "1/0 1/1 0/1 "},
        {two, WORKLOAD(.spec = "replicas: 2, strategy: {type: Recreate}", .image = "web:2"), "roll",
         "0/0 0/2 "},
        {two, WORKLOAD(.spec = "replicas: 2, paused: true", .image = "web:2"), "hold", ""},
        {two, WORKLOAD(.spec = "replicas: 2", .labels = "app: shop"), "refused", ""},
        {two,
         WORKLOAD(.spec = "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}",
                  .image = "web:2"),
         "refused", ""},
        {WORKLOAD(.spec = "replicas: 0"), WORKLOAD(.spec = "replicas: 2", .image = "web:2"),
         "scale", "0/2 "},
        {WORKLOAD(.kind = "StatefulSet"), two, "create", "0/2 "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *plan = plan_against(cases[i][0], cases[i][1]);
        cr_expect_str_eq(text_at(plan, "action"), cases[i][2], "case %zu", i);
        cr_expect_str_eq(steps(plan), cases[i][3], "case %zu", i);
        cr_expect(json_equal(at(plan, "restarts"), json_boolean(text_equal(cases[i][2], "roll"))));
    }
}

Test(plan, the_peak_counts_what_a_limit_range_fills_in)
{
    const char *web =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, "
        "selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: "
        "{containers: [{name: a, image: 'a:1'}]}}}}\n";
    const char *range = "---\n{apiVersion: v1, kind: LimitRange, metadata: {name: usual}, spec: "
                        "{limits: [{type: Container, defaultRequest: {cpu: 2}}]}}\n";
    assert_contains(
        shell("rollaudit plan %s", scratch_file("new.yaml", joined(joined("---\n", web), range)))
            .out,
        "3 pods, requesting cpu 6");
}

Test(plan, a_refusal_is_of_one_definition)
{
    const char *both = joined(WORKLOAD(0), WORKLOAD(.spec = "strategy: {type: Rolling}"));
    json_t *report = shell_json("rollaudit plan -o json %s", scratch_file("new.yaml", both));
    cr_expect(json_is_null(at(report, "plans.0.action")));
    cr_expect_str_eq(text_at(report, "plans.1.action"), "refused");
}

Test(plan, a_field_that_only_a_bare_dump_has_leaves_restarts_unknown)
{
    const char *extra = WORKLOAD(.container = "workingDir: /srv", .status = "");
    json_t *plan = plan_against(extra, WORKLOAD(0));
    cr_expect(json_is_null(at(plan, "restarts")));
    cr_expect(json_is_false(at(plan, "changes.0.certain")));
    cr_expect(json_is_true(at(plan_against(extra, WORKLOAD(.image = "web:2")), "restarts")));

    const char *defaulted = WORKLOAD(.container = "imagePullPolicy: IfNotPresent", .status = "");
    cr_expect(json_is_false(at(plan_against(defaulted, WORKLOAD(0)), "restarts")));
    cr_expect(
        json_is_null(at(plan_against(WORKLOAD(0), WORKLOAD(.image = "web:${TAG}")), "restarts")));
}

Test(plan, resuming_releases_the_change_that_waited)
{
    const char *resumed = WORKLOAD(.spec = "paused: false");
    const char *waiting =
        WORKLOAD(.spec = "paused: true", .status = "observedGeneration: 2, replicas: 1");
    const char *idle = WORKLOAD(.spec = "paused: true",
                                .status = "observedGeneration: 2, replicas: 1, updatedReplicas: 1");
    cr_expect(json_is_true(at(plan_against(waiting, resumed), "restarts")));
    cr_expect(json_is_false(at(plan_against(idle, resumed), "restarts")));
    cr_expect(
        json_is_null(at(plan_against(WORKLOAD(.spec = "paused: true"), resumed), "restarts")));
}

Test(plan, a_manifest_does_not_restart_the_real_dump_that_it_made)
{
    static const char command[] = "cd fixtures/recordings/rolling-clean && rollaudit plan -o json "
                                  "--default-namespace rolling-clean --against %s manifest.yaml";
    json_t *plan = at(shell_json(command, "dump-before.json.gz"), "plans.0");
    cr_expect_str_eq(text_at(plan, "action"), "none");
    cr_expect_str_eq(text_at(plan, "basis"), "last-applied");
    plan = at(shell_json(command, "dump.json.gz"), "plans.0");
    cr_expect_eq(json_array_size(at(plan, "changes")), 1);
    cr_expect_str_eq(text_at(plan, "changes.0.label"), "image");
}

Test(plan, the_largest_replica_count_is_worked_out_and_not_walked)
{
    json_t *plan = plan_of(WORKLOAD(.spec = "replicas: 2147483647, minReadySeconds: 2, strategy: "
                                            "{rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}",
                                    .container = "resources: {requests: {cpu: 1, memory: 1Ti}}"));
    cr_expect_eq(number(plan, "waves"), INT32_MAX);
    cr_expect_eq(number(plan, "leastSeconds"), 2LL * INT32_MAX);
    cr_expect_eq(number(plan, "peak.pods"), 1LL + INT32_MAX);
    cr_expect(json_is_null(at(plan, "peak.memoryBytes")));
    cr_expect(json_is_true(at(plan, "stepsTruncated")));
    assert_contains(shell("rollaudit plan -v $T/new.yaml").out, "and so on, up to wave 2147483647");
}

Test(plan, what_rests_on_a_placeholder_is_unknown)
{
    json_t *plan = plan_of(WORKLOAD(.spec = "replicas: '${COUNT}'"));
    cr_expect(json_is_null(at(plan, "desired")) && json_is_null(at(plan, "leastSeconds")));
    cr_expect_str_eq(steps(plan), "");
}

Test(plan, every_format_masks_credentials_and_keeps_text_as_text)
{
    run_against(
        "plan", WORKLOAD(0),
        WORKLOAD(.container =
                     "env: [{name: DB_PASSWORD, value: hunter2}], workingDir: \"<b>\\e[2J\""));
    static const char *const formats[] = {"text", "json", "markdown"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *out =
            shell("cd $T && rollaudit plan -o %s --against old.yaml new.yaml", formats[i]).out;
        assert_contains(out, "PASSWORD");
        assert_lacks(out, "hunter2");
        assert_lacks(out, "\033");
        if (text_equal(formats[i], "markdown"))
            assert_lacks(out, "<b>");
    }
}

Test(plan, text_folds_what_stays_and_findings_set_the_status)
{
    run_against("plan", WORKLOAD(0), WORKLOAD(0));
    struct result quiet =
        shell("cd $T && rollaudit plan --fail-on error --against old.yaml new.yaml");
    cr_expect_eq(quiet.status, 0);
    assert_contains(quiet.out, "1 Deployment keeps its pods");
    assert_lacks(quiet.out, "web keeps its pods");

    scratch_file("new.yaml", WORKLOAD(.labels = "app: shop"));
    cr_expect_eq(
        shell("cd $T && rollaudit plan --fail-on error --against old.yaml new.yaml").status, 1);
    scratch_file("old.yaml", "kind: [\n");
    cr_expect_eq(shell("cd $T && rollaudit plan --against old.yaml new.yaml").status, 2);
}

Test(plan, json_conforms_to_its_schema)
{
    run_against("plan", WORKLOAD(.container = "workingDir: /srv", .status = ""),
                WORKLOAD(.image = "web:2"));
    assert_conforms("plan", "cd $T && rollaudit plan -o json --against old.yaml new.yaml");
    scratch_file("new.yaml", WORKLOAD(.spec = "replicas: '${N}', strategy: {type: '${S}'}"));
    assert_conforms("plan", "rollaudit plan -o json $T/new.yaml");
}

Test(plan, a_manifest_with_no_namespace_is_not_taken_for_new_beside_another_namespace)
{
    const char *old = WORKLOAD(.metadata = "namespace: shop");
    json_t *report = run_against("plan", old, WORKLOAD(.labels = "app: shop"));
    cr_expect(json_is_null(at(report, "plans.0.restarts")));
    assert_contains(text_at(report, "unknowns.0.needs"), "--default-namespace");
    cr_expect_str_eq(text_at(plan_against(old, WORKLOAD(.metadata = "namespace: cart")), "action"),
                     "create");
}
