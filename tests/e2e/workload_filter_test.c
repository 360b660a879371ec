/* Picking one workload among several kinds, and the documents that list them all. */
#include "support/cluster.h"
#include "support/verdict.h"

#include <criterion/criterion.h>

TestSuite(workload_filter, .timeout = 120);

#define MIXED                                                                                      \
    "fixtures/workloads/sts-partition fixtures/workloads/ds-bad-image "                            \
    "fixtures/recordings/bad-image"

/* A Deployment and a StatefulSet that are both called "app". */
static const char *namesakes(void)
{
    const char *body =
        TEXT("'spec':{'selector':{'matchLabels':{'app':'a'}},%s}", template_of("app:latest"));
    dump_object(OBJECT(.kind = "Deployment", .name = "app", .body = body));
    dump_object(OBJECT(.kind = "StatefulSet", .name = "app", .body = body));
    return evidence_path();
}

Test(workload_filter, a_kind_tells_namesakes_apart)
{
    static const struct {
        const char *flags;
        size_t deployments, stateful_sets;
    } cases[] = {
        {"--workload app", 1, 1},
        {"--workload shop/app", 1, 1},
        {"--workload sts/app", 0, 1},
        {"--workload shop/StatefulSet/app", 0, 1},
        {"--workload deployment/app", 1, 0},
        {"-d app", 1, 0},
    };
    const char *path = namesakes();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        json_t *state = shell_json("rollaudit state -o json %s %s", cases[i].flags, path);
        cr_assert_eq(json_array_size(at(state, "deployments")), cases[i].deployments, "%s",
                     cases[i].flags);
        cr_assert_eq(json_array_size(at(state, "statefulSets")), cases[i].stateful_sets, "%s",
                     cases[i].flags);
        json_t *report = shell_json("rollaudit check -o json %s %s", cases[i].flags, path);
        cr_assert_eq(findings_of(report, "image-tag-mutable"),
                     cases[i].deployments + cases[i].stateful_sets, "%s", cases[i].flags);
    }
}

Test(workload_filter, what_names_no_workload_is_refused)
{
    static const struct {
        const char *flags, *complaint;
    } cases[] = {
        {"-d db", "--workload takes any kind"},
        {"--workload ds/db", "no DaemonSet \"db\""},
        {"--workload sts/", "--workload takes [NAMESPACE/][KIND/]NAME"},
        {"--workload a/b/c", "--workload takes [NAMESPACE/][KIND/]NAME"},
        {"--workload db -d db", "not both"},
        {"--workload shop/db -n other", "two namespaces"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct result result =
            shell("rollaudit history %s fixtures/workloads/sts-clean/dump.json.gz", cases[i].flags);
        cr_assert_eq(result.status, 2, "%s", cases[i].flags);
        assert_contains(result.err, cases[i].complaint);
    }
}

Test(workload_filter, every_document_lists_every_kind_as_its_schema_says)
{
    assert_conforms("timeline", "rollaudit timeline -o json " MIXED);
    assert_conforms("history", "rollaudit history -o json " MIXED);
    assert_conforms("state", "rollaudit state -o json " MIXED);
    assert_conforms("check", "rollaudit check -o json " MIXED);
    assert_contains(shell("rollaudit timeline " MIXED).out, "3 workloads");
}

Test(workload_filter, batch_counts_and_picks_each_kind)
{
    shell("mkdir -p $T/in/prod/2026-12-31 && cd fixtures/workloads && for name in sts-clean "
          "ds-bad-image; do cp $name/dump.json.gz $T/in/prod/2026-12-31/$name.json.gz; done");
    const char *batch =
        "rollaudit batch --layout '{cluster}/{date}' --results $T/results -o json $T/in";
    json_t *trend = shell_json("%s", batch);
    cr_assert_eq(json_integer_value(at(trend, "statefulSets.0.rollbacks")), 1);
    cr_assert_eq(json_integer_value(at(trend, "daemonSets.0.rollouts")), 2);
    assert_conforms("batch", batch);
    json_t *picked = shell_json("%s --workload ds/agent", batch);
    cr_assert_eq(json_array_size(at(picked, "statefulSets")), 0);
    cr_assert_eq(json_array_size(at(picked, "daemonSets")), 1);
}
