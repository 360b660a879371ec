/* What the second release stores must open whole in every later one. */
#include "support/archive.h"

#include <criterion/criterion.h>

#define STORED "fixtures/stored/v2"
#define COPIED "cp -R " STORED "/. $T && cd $T && mkdir -p archive && "
#define FROM_RESULTS COPIED "rollaudit batch -o json --strict --results results archive"

TestSuite(stored_files, .timeout = 120);

static json_int_t number_at(json_t *report, const char *path)
{
    return json_integer_value(at(report, path));
}

Test(stored_files, a_baseline_of_version_2_hides_its_faults_and_no_other)
{
    const char *lint = "rollaudit lint -o json --baseline baseline.json manifests";
    assert_conforms("baseline", "cat " STORED "/baseline.json");
    json_t *report = shell_json(COPIED "%s", lint);
    cr_expect_eq(number_at(report, "summary.baselined"), 10);
    cr_expect_eq(json_array_size(at(report, "stale")), 0);

    report = shell_json("cd $T && sed -i.old 's/web:latest/web:1/; s/proxy:1.0/proxy:latest/' "
                        "manifests/prod/web.yaml && rm manifests/prod/*.old && %s",
                        lint);
    cr_assert_eq(findings_of(report, "image-tag-mutable"), 1);
    cr_expect_str_eq(text_at(finding_of(report, "image-tag-mutable"), "scope"), "manifests/prod");
}

Test(stored_files, results_keep_origins_and_every_kind_of_workload)
{
    json_t *report = shell_json(FROM_RESULTS);
    cr_assert_eq(json_array_size(at(report, "snapshots")), 4);
    json_t *outage = track_of(report, "outage", "web");
    cr_expect_str_eq(text_at(outage, "cluster"), "test");
    cr_expect_str_eq(text_at(outage, "origins.0.kind"), "ConfigMap");
    cr_expect_str_eq(text_at(outage, "origins.0.actor"), "platform@example.com");
    cr_expect_str_eq(text_at(outage, "origins.1.role"), "trigger");
    cr_expect_str_eq(text_at(track_of(report, "rollout-stalled", "db"), "kind"), "StatefulSet");
    cr_expect_str_eq(text_at(track_of(report, "rollout-failing", "db"), "state"), "unknown");
    cr_expect_eq(number_at(report, "statefulSets.0.rollbacks"), 1);
}

Test(stored_files, results_keep_what_a_baseline_matches)
{
    const char *command = FROM_RESULTS " --baseline";
    assert_lacks(shell("%s cluster-baseline.json", command).out, "\"rule\": \"outage\"");
    shell("sed 's/\"test\"/\"prod\"/' $T/cluster-baseline.json >$T/other.json");
    assert_contains(shell("%s other.json", command).out, "\"rule\": \"outage\"");

    const char *tag = "\"rule\": \"image-tag-mutable\"";
    shell("cd $T && rollaudit lint --write-baseline own.json manifests/prod && "
          "sed 's/\\[app]/[proxy]/' own.json >sidecar.json");
    assert_lacks(shell("%s own.json", command).out, tag);
    assert_contains(shell("%s sidecar.json", command).out, tag);
}
