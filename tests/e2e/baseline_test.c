/* That an accepted fault hides itself, and no other. */
#include "base/list.h"
#include "support/archive.h"

#include <criterion/criterion.h>

#define TAG "image-tag-mutable"
#define LINT "cd $T && rollaudit lint "

TestSuite(baseline, .timeout = 120);

/* `spec` and each container's members are YAML. */
static void write_pair(const char *path, const char *spec, const char *first, const char *second)
{
    scratch_file(path, arena_format(test_arena(),
                                    "apiVersion: apps/v1\nkind: Deployment\n"
                                    "metadata: {namespace: shop, name: web}\n"
                                    "spec: {%s selector: {matchLabels: {app: web}}, template: {\n"
                                    "  metadata: {labels: {app: web}},\n"
                                    "  spec: {containers: [{%s}, {%s}]}}}\n",
                                    spec, first, second));
}

/* How many findings of the rule are new in new.yaml; a baseline and --only-new must agree. */
static size_t new_findings(const char *rule)
{
    cr_assert_eq(shell(LINT "--write-baseline base.json old.yaml").status, 0);
    size_t count = findings_of(shell_json(LINT "-o json --baseline base.json new.yaml"), rule);
    json_t *against = shell_json(LINT "-o json --only-new --against old.yaml new.yaml");
    cr_assert_eq(findings_of(against, rule), count);
    return count;
}

Test(baseline, one_container_does_not_hide_another)
{
    write_pair("old.yaml", "", "name: app, image: 'web:1'", "name: side, image: side");
    write_pair("new.yaml", "", "name: app, image: web", "name: side, image: side");
    cr_assert_eq(new_findings(TAG), 1);
    write_pair("new.yaml", "", "name: app, image: web", "name: side, image: 'side:1'");
    cr_assert_eq(new_findings(TAG), 1);
    write_pair("new.yaml", "", "name: side, image: side", "name: app, image: 'web:2'");
    cr_assert_eq(new_findings(TAG), 0, "the order of containers does not matter");
    assert_contains(shell("cat $T/base.json").out, "spec.template.spec.containers[side].image");
}

Test(baseline, one_field_does_not_hide_another)
{
    const char *first = "name: app, image: 'web:1'", *second = "name: side, image: 'side:1'";
    write_pair("old.yaml", "minReadySecond: 3,", first, second);
    write_pair("new.yaml", "minReadySecond: 3,", first, second);
    cr_assert_eq(new_findings("field-misplaced"), 0);
    write_pair("new.yaml", "minReadySecond: 3, replica: 3,", first, second);
    cr_assert_eq(new_findings("field-misplaced"), 1);
    write_pair("new.yaml", "minReadySecond: 3, replicas: three,", first, second);
    cr_assert_eq(shell(LINT "--baseline base.json new.yaml").status, 1);
}

Test(baseline, mending_a_part_brings_nothing_back)
{
    const char *second = "name: side, image: 'side:1'";
    write_pair("old.yaml", "", "name: app, image: 'web:1'", second);
    write_pair("new.yaml", "", "name: app, image: 'web:1', resources: {requests: {cpu: 1}}",
               second);
    cr_assert_eq(new_findings("requests-missing"), 0);
}

Test(baseline, a_house_rule_is_known_by_container)
{
    scratch_file(
        ".rollaudit.yaml",
        "version: 1\nhouseRules:\n- {id: ours, message: use our registry, kinds: [Deployment],\n"
        "   field: 'spec.template.spec.containers[*].image', mustMatch: '^ours/'}\n");
    write_pair("old.yaml", "", "name: app, image: 'ours/web:1'", "name: side, image: 'side:1'");
    write_pair("new.yaml", "", "name: side, image: 'side:2'", "name: app, image: 'ours/web:1'");
    cr_assert_eq(new_findings("ours"), 0);
    write_pair("new.yaml", "", "name: app, image: 'web:1'", "name: side, image: 'ours/side:1'");
    cr_assert_eq(new_findings("ours"), 1);
}

Test(baseline, version_1_hides_what_it_hid)
{
    write_pair("a.yaml", "", "name: app, image: web", "name: side, image: side");
    const char *fingerprint =
        text_at(finding_of(shell_json(LINT "-o json a.yaml"), TAG), "fingerprint");
    scratch_file("base.json",
                 arena_format(test_arena(),
                              "{\"rollauditBaseline\": 1, \"findings\": [{\"namespace\": \"shop\", "
                              "\"name\": \"web\", \"kind\": \"Deployment\", \"rule\": \"" TAG "\", "
                              "\"severity\": \"warning\", \"count\": 1, \"fingerprint\": \"%s\"}]}",
                              fingerprint));
    cr_assert_eq(findings_of(shell_json(LINT "-o json --baseline base.json a.yaml"), TAG), 0);

    scratch_file("b.yaml", app("mail", "api", "latest", ""));
    cr_assert_eq(shell(LINT "-n mail --write-baseline base.json b.yaml").status, 0);
    cr_assert_eq(findings_of(shell_json(LINT "-o json --baseline base.json a.yaml b.yaml"), TAG),
                 0);
}

Test(baseline, an_entry_of_one_cluster_hides_nothing_in_another)
{
    night("prod", 1, app("shop", "web", "latest", ""), NULL);
    night("staging", 1, app("shop", "web", "latest", ""), NULL);
    shell(LINT "--write-baseline any.json archive/prod");
    cr_assert_eq(shell(BATCH " --baseline $T/any.json").status, 0);
    shell(
        "sed 's/{\"namespace\"/{\"cluster\": \"prod\", \"namespace\"/' $T/any.json >$T/prod.json");
    cr_assert_eq(shell(BATCH " --baseline $T/prod.json --cluster prod").status, 0);
    cr_assert_eq(shell(BATCH " --baseline $T/prod.json --cluster staging").status, 1);
}

Test(baseline, writing_under_a_filter_keeps_the_other_entries)
{
    static const char *const filters[] = {"-n shop", "-d web", "-l team=a", "-l 'team!=b'"};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        scratch_file("in/web.yaml", app("shop", "web", "latest", "labels: {team: a}"));
        scratch_file("in/api.yaml", app("mail", "api", "latest", "labels: {team: b}"));
        cr_assert_eq(shell(LINT "--write-baseline base.json in").status, 0);
        scratch_file("in/web.yaml", app("shop", "web", "1", "labels: {team: a}"));
        cr_assert_eq(shell(LINT "%s --write-baseline base.json in/web.yaml", filters[i]).status, 0);
        json_t *report = shell_json(LINT "-o json --baseline base.json in");
        cr_expect_eq(findings_of(report, TAG), 0, "%s", filters[i]);
        cr_expect_eq(json_array_size(at(report, "stale")), 0, "%s", filters[i]);
    }
    scratch_file("base.json", "{\"rollauditBaseline\": 2, \"findings\": [");
    cr_assert_eq(shell(LINT "-n shop --write-baseline base.json in").status, 2);
}
