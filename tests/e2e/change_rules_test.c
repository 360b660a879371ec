#include "rules/rule.h"
#include "support/verdict.h"
#include "support/workloads.h"

#include <criterion/criterion.h>

TestSuite(change_rules, .timeout = 120);

#define APPLIED_WITH(spec) "annotations: {" LAST_APPLIED_ANNOTATION ": '{\"spec\":{" spec "}}'}"

/* "fires", "unknown" or "quiet". */
static const char *verdict(const char *rule, const char *old, const char *new)
{
    json_t *report = run_against("lint", old, new);
    if (is_unknown(report, rule))
        return "unknown";
    return finding_of(report, rule) ? "fires" : "quiet";
}

static const char *service(const char *selector)
{
    return arena_format(
        test_arena(),
        "---\napiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {selector: {%s}}\n",
        selector);
}

Test(change_rules, each_fires_on_its_bad_example_and_not_on_its_good_one)
{
    size_t tried = 0;
    for (size_t i = 0; i < rule_count(); i++) {
        const struct rule *rule = rule_at(i);
        if (rule->group != GROUP_CHANGE)
            continue;
        cr_expect_str_eq(verdict(rule->id, rule->running, rule->bad), "fires", "%s", rule->id);
        cr_expect_str_eq(verdict(rule->id, rule->running, rule->good), "quiet", "%s", rule->id);
        tried++;
    }
    cr_expect_geq(tried, 5);
}

Test(change_rules, a_finding_cites_the_new_field_and_then_the_old)
{
    json_t *report =
        run_against("lint", joined("\n", WORKLOAD(0)), WORKLOAD(.labels = "app: shop"));
    json_t *finding = finding_of(report, "selector-changed");
    assert_contains(text_at(finding, "message"), "from app=web to app=shop");
    cr_expect_str_eq(text_at(finding, "evidence.0.file"), "new.yaml");
    cr_expect_eq(json_integer_value(at(finding, "evidence.0.line")), 6);
    cr_expect_str_eq(text_at(finding, "evidence.1.file"), "old.yaml");
    cr_expect_eq(json_integer_value(at(finding, "evidence.1.line")), 7);
}

Test(change_rules, a_selector_s_label_that_only_a_bare_dump_has_is_open)
{
    const char *rule = "selector-changed", *two = "app: web, tier: a";
    cr_expect_str_eq(verdict(rule, WORKLOAD(.labels = two), WORKLOAD(0)), "fires");
    cr_expect_str_eq(verdict(rule, WORKLOAD(.labels = two, .status = ""), WORKLOAD(0)), "unknown");
    cr_expect_str_eq(verdict(rule, WORKLOAD(.status = ""), WORKLOAD(.labels = two)), "fires");
    cr_expect_str_eq(
        verdict(rule, WORKLOAD(.labels = two), WORKLOAD(.labels = "tier: a, app: web")), "quiet");
    cr_expect_str_eq(verdict(rule, WORKLOAD(0), WORKLOAD(.labels = "app: '${APP}'")), "quiet");
}

Test(change_rules, removing_replicas_drops_them_only_if_they_were_applied)
{
    const char *rule = "replicas-will-drop", *new = WORKLOAD(0);
    const char *applied =
        WORKLOAD(.spec = "replicas: 8", .status = "", .metadata = APPLIED_WITH("\"replicas\":2"));
    const char *scaled =
        WORKLOAD(.spec = "replicas: 8", .status = "", .metadata = APPLIED_WITH(""));
    assert_contains(text_at(finding_of(run_against("lint", applied, new), rule), "message"),
                    "from 8 replicas to 1");
    cr_expect_str_eq(verdict(rule, scaled, new), "quiet");
    cr_expect_str_eq(verdict(rule, WORKLOAD(.spec = "replicas: 8", .status = ""), new), "unknown");
    cr_expect_str_eq(verdict(rule, WORKLOAD(.spec = "replicas: 1"), new), "quiet");
    cr_expect_str_eq(verdict(rule, applied, WORKLOAD(.spec = "replicas: 1")), "quiet");
}

Test(change_rules, overriding_an_autoscaler_fires_from_half)
{
    const char *rule = "replicas-will-drop", *scaler = autoscaler_yaml(2, 20);
    const char *dump = WORKLOAD(.spec = "replicas: 8", .status = "");
    const char *four = joined(WORKLOAD(.spec = "replicas: 4"), scaler);
    cr_expect_str_eq(verdict(rule, dump, four), "fires");
    cr_expect_str_eq(verdict(rule, dump, joined(WORKLOAD(.spec = "replicas: 5"), scaler)), "quiet");
    cr_expect_str_eq(verdict(rule, four, four), "unknown");

    const char *under = joined(WORKLOAD(.spec = "replicas: 1"), scaler),
               *unset = joined(WORKLOAD(0), scaler);
    cr_expect_str_eq(verdict(rule, under, under), "fires");
    cr_expect_str_eq(verdict(rule, unset, unset), "quiet");
}

Test(change_rules, a_service_starves_only_if_it_had_pods)
{
    const char *rule = "service-will-starve", *old = service("app: web"),
               *new = service("app: shop");
    cr_expect_str_eq(verdict(rule, joined(old, WORKLOAD(0)), new), "fires");
    cr_expect_str_eq(verdict(rule, joined(old, WORKLOAD(.spec = "replicas: 0")), new), "quiet");
    cr_expect_str_eq(verdict(rule, joined(old, WORKLOAD(.labels = "app: other")), new), "quiet");
    cr_expect_str_eq(verdict(rule, joined(old, WORKLOAD(0)), service("")), "quiet");
    cr_expect_str_eq(verdict(rule, old, new), "unknown");
}

Test(change_rules, a_service_is_held_against_the_pods_of_a_real_dump)
{
    static const char command[] =
        "rollaudit lint -o json --default-namespace rolling-clean --against "
        "fixtures/recordings/rolling-clean/dump-before.json.gz %s";
    const char *path = scratch_file("new.yaml", service("app: web, track: stable"));
    cr_expect_eq(findings_of(shell_json(command, path), "service-will-starve"), 1);
    scratch_file("new.yaml", service("app: web"));
    cr_expect_eq(findings_of(shell_json(command, path), "service-will-starve"), 0);
}

Test(change_rules, adoption_goes_by_the_replica_set_s_own_labels_and_template)
{
    const char *rule = "will-adopt", *new = WORKLOAD(.image = "web:2"),
               *labels = "labels: {app: web}";
    const char *bare = WORKLOAD(.kind = "ReplicaSet", .metadata = labels);
    cr_expect_str_eq(verdict(rule, bare, new), "fires");
    cr_expect_str_eq(verdict(rule, bare, WORKLOAD(0)), "quiet");
    cr_expect_str_eq(verdict(rule, WORKLOAD(.kind = "ReplicaSet"), new), "quiet");
    cr_expect_str_eq(
        verdict(rule, WORKLOAD(.kind = "ReplicaSet", .metadata = labels, .spec = "replicas: 0"),
                new),
        "quiet");
}

Test(change_rules, a_pause_outlives_an_apply_that_does_not_mention_it)
{
    const char *rule = "will-not-roll", *new = WORKLOAD(.image = "web:2");
    const char *paused =
        WORKLOAD(.spec = "paused: true", .status = "", .metadata = APPLIED_WITH(""));
    json_t *finding = finding_of(run_against("lint", paused, new), rule);
    cr_expect_eq(json_integer_value(at(finding, "evidence.0.line")), 8);
    cr_expect_str_eq(verdict(rule, paused, WORKLOAD(0)), "quiet");
    cr_expect_str_eq(verdict(rule, WORKLOAD(.spec = "paused: true"), new), "quiet");
}

Test(change_rules, each_environment_is_held_against_its_own_previous_render)
{
    scratch_file("old/dev/web.yaml", WORKLOAD(.labels = "app: dev"));
    scratch_file("old/prod/web.yaml", WORKLOAD(.labels = "app: prod"));
    scratch_file("new/dev/web.yaml", WORKLOAD(.labels = "app: dev"));
    scratch_file("new/prod/web.yaml", WORKLOAD(.labels = "app: dev"));
    json_t *report = shell_json("cd $T && rollaudit lint -o json --against old new");
    cr_expect_eq(findings_of(report, "selector-changed"), 1);
    cr_expect_str_eq(text_at(finding_of(report, "selector-changed"), "evidence.0.file"),
                     "new/prod/web.yaml");
}

Test(change_rules, replicas_that_an_argo_sync_leaves_alone_do_not_drop)
{
    const char *application =
        "---\n"
        "apiVersion: argoproj.io/v1alpha1\n"
        "kind: Application\n"
        "metadata: {name: shop}\n"
        "spec:\n"
        "  destination: {namespace: default}\n"
        "  syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}\n"
        "  ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}]\n";
    const char *new = joined(WORKLOAD(.spec = "replicas: 2"), autoscaler_yaml(2, 20));
    const char *dump = WORKLOAD(.spec = "replicas: 8", .status = "");
    cr_expect_str_eq(verdict("replicas-will-drop", dump, joined(new, application)), "quiet");
}

static const char *object(const char *api_version, const char *kind, const char *metadata,
                          const char *rest)
{
    return arena_format(test_arena(),
                        "---\n{apiVersion: %s, kind: %s, metadata: {name: web, %s}, %s}\n",
                        api_version, kind, metadata, rest);
}

#define STORED "namespace: default, uid: u2, resourceVersion: '7',"
#define SERVICE(metadata, spec) object("v1", "Service", metadata, "spec: {" spec "}")
#define CLAIM(size, spec)                                                                          \
    object("v1", "PersistentVolumeClaim", "",                                                      \
           "spec: {resources: {requests: {storage: " size "}}, " spec "}")
#define JOB(metadata, spec, pod)                                                                   \
    object("batch/v1", "Job", metadata, "spec: {" spec "template: {spec: {" pod "}}}")
#define DATA(kind, rest) object("v1", kind, "", rest)

struct change_case {
    const char *expected, *old, *new;
};

static void expect_verdicts(const char *rule, const struct change_case *cases, size_t count)
{
    for (const struct change_case *each = cases; each < cases + count; each++)
        cr_expect_str_eq(verdict(rule, each->old, each->new), each->expected, "%s from\n%s to\n%s",
                         each->expected, each->old, each->new);
}

// clang-format off
Test(change_rules, fields_that_cannot_change)
{
    const char *sets = "StatefulSet";
    const struct change_case cases[] = {
        {"fires", WORKLOAD(.kind = sets, .spec = "serviceName: a"), WORKLOAD(.kind = sets, .spec = "serviceName: b")},
        {"quiet", WORKLOAD(.kind = sets), WORKLOAD(.kind = sets, .spec = "podManagementPolicy: OrderedReady, replicas: 5")},
        {"quiet", WORKLOAD(.kind = sets, .spec = "serviceName: a"), WORKLOAD(.kind = sets, .spec = "serviceName: '${NAME}'")},
        {"fires", JOB("", "", "hostname: a"), JOB("", "", "hostname: b")},
        {"quiet", JOB("", "", "hostname: a"), JOB("annotations: {helm.sh/hook: pre-upgrade}", "", "hostname: b")},
        {"quiet", JOB("", "suspend: true,", ""), JOB("", "", "nodeSelector: {a: b}")},
        {"unknown", JOB("", "suspend: true,", "containers: [{name: a}]"), JOB("", "", "containers: [{name: a, resources: {limits: {cpu: 1}}}]")},
        {"unknown", JOB("", "ttlSecondsAfterFinished: 9,", "hostname: a"), JOB("", "", "hostname: b")},
        {"fires", SERVICE("", "clusterIP: 10.0.0.1"), SERVICE("", "clusterIP: 10.0.0.2")},
        {"unknown", SERVICE("", "type: ClusterIP"), SERVICE("", "clusterIP: 10.0.0.2")},
        {"quiet", SERVICE("", "clusterIP: None"), SERVICE("", "type: ClusterIP")},
        {"quiet", SERVICE("", "type: ExternalName"), SERVICE("", "clusterIP: None")},
        {"fires", CLAIM("2Gi", ""), CLAIM("1Gi", "")},
        {"fires", CLAIM("1Gi", "storageClassName: a"), CLAIM("1Gi", "storageClassName: b")},
        {"quiet", CLAIM("1Gi", ""), CLAIM("2048Mi", "volumeMode: Filesystem")},
        {"fires", DATA("ConfigMap", "immutable: true, data: {a: b}"), DATA("ConfigMap", "immutable: true, data: {a: c}")},
        {"quiet", DATA("ConfigMap", "data: {a: b}"), DATA("ConfigMap", "immutable: true, data: {a: c}")},
        {"quiet", DATA("Secret", "immutable: true, data: {a: Yg==, c: ''}"), DATA("Secret", "immutable: true, stringData: {c: '', a: b}")},
        {"unknown", DATA("Secret", "immutable: true, data: {a: Yg==}"), DATA("Secret", "immutable: true, data: {a: x}, sops: {}")},
        {"fires", DATA("Secret", "data: {}"), DATA("Secret", "type: kubernetes.io/tls")},
    };
    expect_verdicts("immutable-field-changed", cases, COUNT_OF(cases));
}

#define MANAGED(entries) "managedFields: [" entries "]"
#define MANAGER(name, operation, fields) "{manager: " name ", operation: " operation ", fieldsV1: {'f:spec': {" fields "}}},"
#define APPLIER(name) MANAGER(name, "Apply", "'f:selector': {}")
#define SCALER MANAGER("kube-controller-manager", "Update", "'f:replicas': {}")
#define DEFAULT_STRATEGY "strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}"

Test(change_rules, a_switch_to_recreate_depends_on_the_kind_of_apply)
{
    const char *new = WORKLOAD(.spec = "strategy: {type: Recreate}");
    const struct change_case cases[] = {
        {"fires", WORKLOAD(.spec = DEFAULT_STRATEGY, .status = "", .metadata = MANAGED(APPLIER("kubectl"))), new},
        {"quiet", WORKLOAD(.spec = DEFAULT_STRATEGY, .status = "", .metadata = APPLIED_WITH("")), new},
        {"fires", WORKLOAD(.spec = DEFAULT_STRATEGY, .status = "", .metadata = MANAGED(APPLIER("kubectl"))),
         WORKLOAD(.spec = "strategy: {type: Recreate, rollingUpdate: null}")},
        {"unknown", WORKLOAD(.spec = DEFAULT_STRATEGY, .status = ""), new},
        {"quiet", WORKLOAD(.spec = DEFAULT_STRATEGY), new},
    };
    expect_verdicts("strategy-invalid", cases, COUNT_OF(cases));
}

Test(change_rules, the_merged_object_is_validated)
{
    const char *twice = WORKLOAD(.container = "env: [{name: A}, {name: A}]");
    const char *probed = "readinessProbe: {exec: {command: [a]}}";
    const struct change_case cases[] = {
        {"fires", WORKLOAD(.status = "", .metadata = MANAGED(APPLIER("kubectl"))), twice},
        {"quiet", WORKLOAD(.status = "", .metadata = APPLIED_WITH("")), twice},
        {"fires", WORKLOAD(.status = "", .metadata = APPLIED_WITH(""), .container = probed), WORKLOAD(.container = "readinessProbe: {grpc: {port: 1}}")},
        {"fires", WORKLOAD(0), WORKLOAD(.status = "", .container = "imagePullPolicy: always")},
        {"quiet", SERVICE(STORED APPLIED_WITH(""), "type: NodePort, externalTrafficPolicy: Cluster, ports: [{port: 80, nodePort: 30001}]"),
         SERVICE("", "type: ClusterIP, ports: [{port: 80}]")},
    };
    expect_verdicts("invalid-field", cases, COUNT_OF(cases));
}

Test(change_rules, only_a_tool_that_does_not_force_meets_a_conflict)
{
    const char *scaled = WORKLOAD(.spec = "replicas: 8", .status = "", .metadata = MANAGED(APPLIER("kubectl") SCALER));
    const char *two = joined(WORKLOAD(.spec = "replicas: 2"), autoscaler_yaml(2, 9));
    const struct change_case cases[] = {
        {"fires", scaled, two},
        {"quiet", scaled, WORKLOAD(.spec = "replicas: 8")},
        {"quiet", WORKLOAD(.spec = "replicas: 8", .status = "", .metadata = MANAGED(APPLIER("argocd-controller") SCALER)), two},
    };
    expect_verdicts("apply-will-conflict", cases, COUNT_OF(cases));
    assert_contains(text_at(finding_of(run_against("lint", scaled, two), "replicas-will-drop"), "detail"), "--force-conflicts");
}

Test(change_rules, any_workload_may_be_taken_to_zero)
{
    const char *sets = "StatefulSet";
    const struct change_case cases[] = {
        {"fires", WORKLOAD(.kind = sets, .spec = "replicas: 1"), WORKLOAD(.kind = sets, .spec = "replicas: 0")},
        {"quiet", WORKLOAD(.kind = sets, .spec = "replicas: 0"), WORKLOAD(.kind = sets, .spec = "replicas: 0")},
        {"quiet", WORKLOAD(.spec = "replicas: 3"), joined(WORKLOAD(.spec = "replicas: 0"),
            object("argoproj.io/v1alpha1", "Rollout", "", "spec: {workloadRef: {kind: Deployment, name: web}}"))},
    };
    expect_verdicts("replicas-will-drop", cases, COUNT_OF(cases));
}

#define LISTENS(name, number) WORKLOAD(.container = "ports: [{name: " name ", containerPort: " number "}]")
#define SENDS(metadata, target) SERVICE(metadata, "selector: {app: web}, ports: [{port: 80, targetPort: " target "}]")

Test(change_rules, a_port_must_be_on_the_old_pods_and_on_the_new)
{
    const char *by_name = joined(LISTENS("http", "8080"), SENDS("", "http"));
    const char *by_number = joined(LISTENS("http", "8080"), SENDS("", "8080"));
    const char *stored = joined(WORKLOAD(.container = "ports: [{name: http, containerPort: 8080}]", .status = "",
        .metadata = APPLIED_WITH("")), SENDS(STORED, "http"));
    const struct change_case cases[] = {
        {"fires", by_name, joined(LISTENS("web", "8080"), SENDS("", "web"))},
        {"fires", by_number, joined(LISTENS("http", "9090"), SENDS("", "9090"))},
        {"fires", by_number, joined(LISTENS("http", "9090"), SENDS("", "8080"))},
        {"fires", stored, LISTENS("web", "8080")},
        {"quiet", stored, LISTENS("http", "8080")},
        {"quiet", by_name, joined(LISTENS("http", "9090"), SENDS("", "http"))},
        {"quiet", by_name, by_number},
        {"quiet", by_number, joined(WORKLOAD(0), SENDS("", "8080"))},
        {"quiet", joined(WORKLOAD(0), SENDS("", "8080")), joined(WORKLOAD(0), SENDS("", "9090"))},
    };
    expect_verdicts("service-will-starve", cases, COUNT_OF(cases));
}

Test(change_rules, only_what_a_render_removes_breaks_a_reference)
{
    const char *reads = WORKLOAD(.container = "envFrom: [{secretRef: {name: web}}]");
    const char *old = joined(reads, DATA("Secret", "data: {}"));
    const struct change_case cases[] = {
        {"fires", old, reads},
        {"quiet", old, WORKLOAD(.container = "envFrom: [{secretRef: {name: web, optional: true}}]")},
        {"quiet", old, joined(reads, object("external-secrets.io/v1", "ExternalSecret", "", "spec: {}"))},
        {"quiet", joined(reads, object("v1", "Secret", "annotations: {helm.sh/resource-policy: keep}", "data: {}")), reads},
        {"quiet", joined(reads, object("v1", "Secret", STORED, "data: {}")), reads},
    };
    expect_verdicts("reference-will-break", cases, COUNT_OF(cases));
}
// clang-format on

Test(change_rules, an_object_beside_the_workloads_counts_as_checked_once_it_is_refused)
{
    const char *old = DATA("ConfigMap", "immutable: true, data: {a: b}");
    const char *new = DATA("ConfigMap", "immutable: true, data: {a: c}");
    cr_expect_eq(json_integer_value(at(run_against("lint", old, new), "checked")), 1);
    cr_expect_eq(json_integer_value(at(run_against("lint", old, old), "checked")), 0);
}

Test(change_rules, a_daemon_set_on_no_node_may_roll_with_a_new_template)
{
    const char *idle = WORKLOAD(.kind = "DaemonSet", .metadata = APPLIED_WITH(""),
                                .status = "observedGeneration: 1, desiredNumberScheduled: 0");
    json_t *report = run_against("plan", idle, WORKLOAD(.kind = "DaemonSet", .image = "web:2"));
    cr_expect_str_eq(text_at(report, "plans.0.action"), "roll");
}

static const char *as_rollout(const char *deployment)
{
    static const char head[] = "---\napiVersion: apps/v1\nkind: Deployment\n";
    return joined("---\napiVersion: argoproj.io/v1alpha1\nkind: Rollout\n",
                  deployment + strlen(head));
}

Test(change_rules, a_rollout_pauses_and_adopts_as_a_deployment_does)
{
    const char *paused = as_rollout(WORKLOAD(.spec = "paused: true"));
    const char *new = as_rollout(WORKLOAD(.spec = "paused: true", .image = "web:2"));
    cr_expect_str_eq(verdict("will-not-roll", paused, new), "fires");
    cr_expect_str_eq(verdict("will-not-roll", paused, paused), "quiet");

    const char *bare = WORKLOAD(.kind = "ReplicaSet", .metadata = "labels: {app: web}");
    cr_expect_str_eq(verdict("will-adopt", bare, as_rollout(WORKLOAD(.image = "web:2"))), "fires");
    cr_expect_str_eq(verdict("will-adopt", bare, as_rollout(WORKLOAD(0))), "quiet");
}

#define DNS_PORTS                                                                                  \
    "[{\"containerPort\":53,\"protocol\":\"UDP\"},{\"containerPort\":53,\"protocol\":\"TCP\"}]"

Test(change_rules, a_client_s_patch_of_two_ports_with_one_number_is_not_foreseen)
{
    const char *dump = WORKLOAD(
            .status = "", .container = "ports: " DNS_PORTS,
            .metadata = APPLIED_WITH(
                "\"template\":{\"spec\":{\"containers\":[{\"name\":\"app\",\"ports\":" DNS_PORTS
                "}]}}"));
    const char *terse =
        WORKLOAD(.container = "ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53}]");
    cr_expect(json_is_null(at(run_against("plan", dump, terse), "plans.0.restarts")));
    cr_expect(
        json_is_false(at(run_against("plan", dump, WORKLOAD(.container = "ports: " DNS_PORTS)),
                         "plans.0.restarts")));
}
