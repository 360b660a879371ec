/* Each recording has innocent changes by dev@example.com beside the guilty one. */
#include "base/list.h"
#include "base/text.h"
#include "support/incidents.h"

#include <criterion/criterion.h>

TestSuite(origins, .timeout = 600);

#define RELEASE "Deployment web deployer"

struct known_case {
    const char *name, *workload, *origins;
};

static const struct known_case own_templates[] = {
    {"config-innocent", "web", "fault " RELEASE},
    {"config-beside-bad-image", "web", "fault " RELEASE},
    {"config-cleared-later", "web", "fault " RELEASE},
    {"nobody-did-it", "web", "fault " RELEASE},
    {"change-on-top", "web", "fault " RELEASE},
    {"release-outgrows-quota", "web", "fault " RELEASE},
    {"release-names-missing", "web", "fault " RELEASE},
};

static const struct known_case readings[] = {
    {"config-then-drain", "web", "fault ConfigMap settings platform; trigger Node node-c oncall"},
    {"config-and-good-image", "web", "fault ConfigMap settings platform; trigger " RELEASE},
    {"sidecar-config", "web", "fault ConfigMap settings platform; trigger " RELEASE},
    {"helm-atomic", "cart", "fault ConfigMap settings deployer; trigger Deployment cart deployer"},
    {"key-removed", "web", "fault ConfigMap settings platform; trigger " RELEASE},
    {"volume-key-removed", "web", "fault ConfigMap files platform; trigger Pod * oncall"},
};

static const struct known_case refusals[] = {
    {"account-deleted", "web", "fault ServiceAccount web platform; trigger Pod * oncall"},
    {"daemon-account", "agent",
     "fault ServiceAccount agent platform; trigger DaemonSet agent deployer"},
    {"quota-must-specify", "web", "fault ResourceQuota compute platform; trigger " RELEASE},
    {"quota-mended", "web", "fault ResourceQuota pods platform; trigger " RELEASE},
    {"limit-range", "web", "fault LimitRange bounds platform; trigger " RELEASE},
    {"pod-security-label", "web", "fault Namespace pod-security-label platform; trigger " RELEASE},
    {"policy-denies", "web",
     "fault ValidatingAdmissionPolicyBinding policy-denies-bind platform; trigger " RELEASE},
    {"webhook-denies", "web",
     "fault ValidatingWebhookConfiguration webhook-denies-policy platform; trigger " RELEASE},
    {"webhook-down", "web", "fault Deployment policy platform; trigger " RELEASE},
};

static const struct known_case nodes[] = {
    {"cordoned", "web", "fault Node node-c platform; trigger " RELEASE},
    {"node-label-removed", "web", "fault Node node-b platform; trigger " RELEASE},
    {"node-tainted", "cart", "fault Node node-d platform"},
    {"tolerated-taint", "web", "fault Node node-d platform"},
    {"node-deleted", "web", "fault Node node-e platform"},
    {"preempted", "web", "fault Deployment trainer platform"},
};

static const struct known_case callees[] = {
    {"database-down", "web", "fault StatefulSet db platform"},
    {"chain", "web", "fault Deployment shared-cache platform"},
    {"liveness-callee", "web", "fault Deployment api platform"},
    {"service-repointed", "web", "fault Service api platform"},
    {"network-cut", "web", "fault NetworkPolicy api-closed platform"},
};

static json_t *report_on(const char *name, const char *filter)
{
    return shell_json("rollaudit check -o json %s", incident_log(name, filter));
}

/* Logs with bodies give each origin, and no log blames the innocent. */
static void check_cases(const struct known_case *cases, size_t count)
{
    static const char *const filters[] = {AS_RECORDED, WITHOUT_EVENTS, WITHOUT_ANSWERS,
                                          WITHOUT_BODIES};
    for (const struct known_case *each = cases; each < cases + count; each++) {
        const char *log = incident_log(each->name, AS_RECORDED);
        for (size_t i = 0; i < COUNT_OF(filters); i++) {
            json_t *report =
                shell_json("jq -c '%s' %s | rollaudit check -o json -", filters[i], log);
            const char *named = origins_named(report, each->workload);
            cr_expect(!text_contains(origins_named(report, NULL), " dev"), "%s, %s: %s", each->name,
                      filters[i], origins_named(report, NULL));
            if (!text_equal(filters[i], WITHOUT_BODIES))
                cr_expect_str_eq(named, each->origins, "%s, %s: %s", each->name, filters[i], named);
        }
    }
}

Test(origins, a_template_is_the_fault_where_all_else_is_innocent)
{
    check_cases(own_templates, COUNT_OF(own_templates));
}

Test(origins, what_the_pods_read_or_mount)
{
    check_cases(readings, COUNT_OF(readings));
}

Test(origins, what_refuses_the_pods)
{
    check_cases(refusals, COUNT_OF(refusals));
}

Test(origins, what_takes_their_nodes)
{
    check_cases(nodes, COUNT_OF(nodes));
}

Test(origins, what_they_call)
{
    check_cases(callees, COUNT_OF(callees));
}

Test(origins, the_path_leads_across_namespaces)
{
    json_t *report =
        shell_json("rollaudit check -o json -d chain/web %s", incident_log("chain", AS_RECORDED));
    json_t *origin = at(finding_of(report, "outage"), "origins.0");
    cr_expect_str_eq(text_at(origin, "namespace"), "chain-far");
    cr_expect_str_eq(text_at(origin, "basis"), "likely");
    cr_expect_eq(json_array_size(at(origin, "via")), 3);
    cr_expect_str_eq(text_at(origin, "via.0.name"), "shared-cache");
    cr_expect_str_eq(text_at(origin, "via.1.kind"), "Deployment");
    cr_expect_str_eq(text_at(origin, "via.2.kind"), "Service");
    cr_expect_str_eq(text_at(origin, "undoneBy"), "oncall@example.com");
}

Test(origins, the_deletion_of_a_callees_namespace)
{
    const char *instead_of_scaling =
        "if .user.username == \"platform@example.com\" then .verb = \"delete\" | "
        ".objectRef = {resource: \"namespaces\", name: \"chain-far\"} | " WITHOUT_BODIES
        " else . end";
    const char *until_the_mend = arena_format(
        test_arena(), "select(.stageTimestamp[11:] < \"09:12:00\") | %s", instead_of_scaling);
    cr_expect_str_eq(origins_named(report_on("chain", until_the_mend), "web"),
                     "fault Namespace chain-far platform");

    /* A caller that recovers while the namespace stays deleted did not fail of that. */
    cr_expect_str_eq(origins_named(report_on("chain", instead_of_scaling), "web"), "");
}

Test(origins, workloads_that_call_each_other_make_no_loop)
{
    const char *back_to_web =
        "walk(if . == \"redis://shared-cache.chain-far.svc.cluster.local:6379\" "
        "then \"http://web\" else . end)";
    json_t *report = report_on("chain", back_to_web);
    cr_expect_eq(findings_of(report, "outage"), 2);
    cr_expect_str_eq(origins_named(report, "web"), "");
    cr_expect_str_eq(origins_named(report, "api"), "");
    cr_expect_str_eq(text_at(finding_of(report, "taken-down"), "severity"), "warning");
}

Test(origins, a_takedown_is_a_warning_where_another_workload_failed_of_it)
{
    json_t *report = report_on("webhook-down", AS_RECORDED);
    cr_expect_str_eq(text_at(finding_of(report, "taken-down"), "severity"), "warning");
    report = report_on("webhook-down", "select(tostring | contains(\"failed calling\") | not)");
    cr_expect_str_eq(text_at(finding_of(report, "taken-down"), "severity"), "note");
    cr_expect_str_eq(origins_named(report, "policy"), "");
}

Test(origins, two_candidates_are_both_named)
{
    json_t *finding = finding_of(report_on("two-candidates", AS_RECORDED), "rollout-stalled");
    cr_expect_str_eq(text_at(finding, "origins.0.kind"), "ConfigMap");
    cr_expect_str_eq(text_at(finding, "origins.1.kind"), "Secret");
    cr_expect(json_is_true(at(finding, "origins.0.alternative")));
    cr_expect(json_is_true(at(finding, "origins.1.alternative")));
    cr_expect(json_is_false(at(finding, "origins.2.alternative")));
    assert_contains(text_at(finding, "fix"), "ConfigMap settings or to Secret login");
}

Test(origins, writes_with_no_body_by_two_users_name_no_actor)
{
    const char *twice = "., (select(.user.username == \"platform@example.com\") | "
                        ".user.username = \"eve\" | .auditID += \"x\")";
    cr_expect_str_eq(origins_named(report_on("config-then-drain", twice), "web"),
                     "fault ConfigMap settings -; trigger Node node-c oncall");
}

Test(origins, a_lost_write_is_not_put_down_to_the_next)
{
    const char *lost = "select(.user.username != \"platform@example.com\")";
    assert_lacks(origins_named(report_on("pod-security-label", lost), NULL), " dev");
    assert_lacks(origins_named(report_on("limit-range", lost), NULL), " dev");
}

Test(origins, a_dump_gives_the_time_and_the_field_manager)
{
    const char *log =
        incident_log("quota-must-specify", "select(.objectRef.resource != \"resourcequotas\")");
    const char *stalled =
        "jq -r '.findings[] | select(.rule == \"rollout-stalled\") | .origins[0] | "
        "[.kind, .name, .actor, .manager, .at] | @tsv'";
    cr_expect_str_eq(words_of("rollaudit check -o json %s | %s", log, stalled),
                     "ResourceQuota\tcompute\t\t\t ");

    const char *cut_at = words_of("jq -r 'select(.user.username == \"platform@example.com\") | "
                                  ".stageTimestamp[:19] + \"Z\"' %s",
                                  incident_log("quota-must-specify", AS_RECORDED));
    cut_at = arena_text(test_arena(), cut_at, strcspn(cut_at, " "));
    const char *dump = scratch_file(
        "quota.yaml",
        arena_format(test_arena(),
                     "apiVersion: v1\nkind: ResourceQuota\nspec: {hard: {limits.memory: 8Gi}}\n"
                     "metadata: {name: compute, namespace: quota-must-specify, uid: q1,\n"
                     "  managedFields: [{manager: terraform, time: '%s',\n"
                     "    fieldsV1: {'f:spec': {'f:hard': {'f:limits.memory': {}}}}}]}\n",
                     cut_at));
    log = incident_log("quota-must-specify", "select(.objectRef.resource != \"resourcequotas\")");
    cr_expect_str_eq(
        words_of("rollaudit check -o json %s %s | %s", log, dump, stalled),
        arena_format(test_arena(), "ResourceQuota\tcompute\t\tterraform\t%s ", cut_at));
}

static const char *fix_in(const char *name, const char *rule)
{
    return text_at(finding_of(report_on(name, AS_RECORDED), rule), "fix");
}

Test(origins, the_advice_is_about_the_fault)
{
    assert_contains(fix_in("key-removed", "rollout-stalled"), "Restore ConfigMap settings");
    assert_contains(fix_in("sidecar-config", "rollout-stalled"), "Undoing a rollout will not help");
    assert_contains(fix_in("node-tainted", "outage"), "heeds no PodDisruptionBudget");
    assert_contains(fix_in("webhook-down", "rollout-stalled"), "Bring Deployment policy back");
    assert_contains(fix_in("config-innocent", "rollout-stalled"), "kubectl rollout undo");
    assert_lacks(fix_in("config-cleared-later", "rollout-stalled"), "kubectl rollout undo");
    assert_lacks(fix_in("config-and-good-image", "rollout-stalled"), "kubectl rollout undo");
}

Test(origins, json_conforms_to_its_schemas)
{
    const char *logs = arena_format(test_arena(), "%s %s", incident_log("helm-atomic", AS_RECORDED),
                                    incident_log("chain", AS_RECORDED));
    assert_conforms("check", arena_format(test_arena(), "rollaudit check -o json %s", logs));
    assert_conforms("timeline", arena_format(test_arena(), "rollaudit timeline -o json %s", logs));
    assert_conforms("changes", arena_format(test_arena(), "rollaudit changes -o json %s", logs));
}
