#include "support/manifests.h"

#include <criterion/criterion.h>

TestSuite(manifest_relations, .timeout = 60);

// clang-format off
#define OWNED(name, kind) name ", ownerReferences: [{kind: " kind ", name: web}]"
#define POD(metadata) OBJECT("v1", "Pod", metadata ", labels: {app: web}", "", APP(""))
#define EXPRESSION(text) "selector: {matchExpressions: [{" text "}]},"
#define DATABASE WORKLOAD("StatefulSet", "db", "replicas: 2," PODS("app: db"))
#define COVERS_WEB SELECTS("app: web")

Test(manifest_relations, selector_mismatch)
{
    CASES("selector-mismatch",
        {"has no selector", WORKLOAD("Deployment", "a", TEMPLATE("app: a", ""))},
        {"empty selector", WORKLOAD("DaemonSet", "a", "selector: {}," TEMPLATE("app: a", ""))},
        {"malformed", WORKLOAD("Deployment", "a", "selector: {app: a}," TEMPLATE("app: a", ""))},
        {"malformed", WORKLOAD("Deployment", "a", EXPRESSION("key: app, operator: In") TEMPLATE("app: a", ""))},
        {"wants app=a, but its pod template has app=b", WORKLOAD("StatefulSet", "a", SELECTS("app: a") TEMPLATE("app: b", ""))},
        {"wants tier, but its pod template has no such label", WORKLOAD("ReplicaSet", "a", EXPRESSION("key: tier, operator: Exists") TEMPLATE("app: a", ""))},
        {"Rollout default/web", WEB("") ROLLOUT_OF_WEB(SELECTS("app: other"))},
        {"(unnamed)", "{apiVersion: apps/v1, kind: Deployment}"},
        {QUIET, WEB("") ROLLOUT_OF_WEB("")},
        {QUIET, ROLLOUT_OF_WEB(COVERS_WEB)},
        {QUIET, WORKLOAD("Deployment", "a", SELECTS("app: '${APP}'") TEMPLATE("app: b", ""))},
        {QUIET, WORKLOAD("Deployment", "a", SELECTS("app: a") TEMPLATE("app: '${APP}'", ""))},
        {QUIET, OBJECT("v1", "ReplicationController", "a", "", TEMPLATE("app: a", ""))},
        {QUIET, OBJECT("apps/v1beta1", "Deployment", "a", "", TEMPLATE("app: a", ""))},
        {QUIET, "{apiVersion: apps/v1, kind: Deployment, from: log}"});
}

#define CANARY WORKLOAD("Deployment", "canary", PODS("app: web, track: canary"))

Test(manifest_relations, selector_overlap)
{
    CASES("selector-overlap",
        {"web selects app=web, which also matches the pods of Deployment canary, StatefulSet db\n",
            WEB("") CANARY CANARY WORKLOAD("StatefulSet", "db", PODS("app: web, role: db"))},
        {"selects app!=a", WEB("") WORKLOAD("DaemonSet", "d", EXPRESSION("key: app, operator: NotIn, values: [a]") TEMPLATE("", ""))},
        {QUIET, WEB("") WEB("")},
        {QUIET, WEB("") ROLLOUT_OF_WEB(COVERS_WEB)},
        {QUIET, WEB("") WORKLOAD("ReplicaSet", OWNED("web-1", "Deployment"), PODS("app: web"))},
        {QUIET, WEB("") OBJECT("batch/v1", "Job", "migrate", "", TEMPLATE("app: web", ""))},
        {QUIET, WEB("") WORKLOAD("Deployment", "b, namespace: other", PODS("app: web"))},
        {QUIET, WORKLOAD("Deployment", "a", PODS("app: '${APP}'")) WORKLOAD("Deployment", "b", PODS("app: '${APP}'"))});
}

Test(manifest_relations, hash_label_set)
{
    CASES("hash-label-set",
        {"its pod template and its selector", WORKLOAD("Deployment", "a", PODS("pod-template-hash: abc"))},
        {QUIET, WORKLOAD("ReplicaSet", "a", PODS("pod-template-hash: abc"))});
}

#define CUSTOM(spec) OBJECT("example.com/v1", "Database", "db", "", spec)
#define POD_NAME "statefulset.kubernetes.io/pod-name"

Test(manifest_relations, service_selects_nothing)
{
    CASES("service-selects-nothing",
        {"selects app=web,tier=a", WEB("") SERVICE("app: web, tier: a", "")},
        {"other-0", DATABASE SERVICE(POD_NAME ": other-0", "")},
        {"app=web", DATABASE WEB_SERVICE CUSTOM(COVERS_WEB)},
        {"app=web", DATABASE WEB_SERVICE WORKLOAD("ReplicaSet", OWNED("old", "Deployment"), "replicas: 0," PODS("app: web"))},
        {UNKNOWN, WEB_SERVICE},
        {UNKNOWN, DATABASE WEB_SERVICE CUSTOM("podMetadata: {labels: {app: web}}")},
        {UNKNOWN, DATABASE WEB_SERVICE ROLLOUT_OF_WEB(COVERS_WEB)},
        {UNKNOWN, DATABASE SERVICE("app: '${APP}'", "")},
        {UNKNOWN, WORKLOAD("Deployment", "a", PODS("app: '${APP}'")) WEB_SERVICE},
        {UNKNOWN, DEPLOYMENT_IN("from: log,", "", "") SERVICE("app: db", "")},
        {QUIET, DATABASE SERVICE(POD_NAME ": db-1", "")},
        {QUIET, WEB("") SERVICE("app: web, pod-template-hash: abc", "")},
        {QUIET, ROLLOUT(PODS("app: web") "strategy: {canary: {stableMetadata: {labels: {role: stable}}}}") SERVICE("app: web, role: stable", "")},
        {QUIET, POD("p") WEB_SERVICE},
        {QUIET, OBJECT("batch/v1", "CronJob", "c", "", "jobTemplate: {spec: {" TEMPLATE("app: web", "") "}}") WEB_SERVICE},
        {QUIET, DATABASE SERVICE("", "")},
        {QUIET, DATABASE OBJECT("v1", "Service", "web", "", "type: ExternalName, selector: {app: web}")});
}

#define TO_HTTP SERVICE("app: web", "{port: 80, targetPort: http}")
#define HTTP "ports: [{name: http}]"

Test(manifest_relations, service_port_unknown)
{
    CASES("service-port-unknown",
        {"port \"http\", which none", WEB("") TO_HTTP},
        {"\"http\"", DEPLOYMENT("", APP("") "initContainers: [{" HTTP "}]") TO_HTTP},
        {QUIET, DEPLOYMENT("", APP("") "initContainers: [{restartPolicy: Always, " HTTP "}]") TO_HTTP},
        {QUIET, CONTAINER(HTTP) CANARY TO_HTTP},
        {QUIET, WEB("") SERVICE("app: web", "{port: 80, targetPort: 8080}, {port: 1, targetPort: '${PORT}'}")},
        {QUIET, DATABASE TO_HTTP});
}

#define KEEPS(bound) BUDGET("web", COVERS_WEB bound)

Test(manifest_relations, pdb_blocks_eviction)
{
    CASES("pdb-blocks-eviction",
        {"minAvailable is 1, and it covers 1 pod\n", WEB("") KEEPS("minAvailable: 1")},
        {"67%", WEB("replicas: 3,") KEEPS("minAvailable: 67%")},
        {"maxUnavailable is 0%", WEB("replicas: 3,") KEEPS("maxUnavailable: 0%")},
        {"2 pods at the autoscaler's minimum", WEB("replicas: 9,") AUTOSCALER("minReplicas: 2, maxReplicas: 9") KEEPS("minAvailable: 2")},
        {"2 pods", WEB("replicas: 2,") WEB("replicas: 2,") KEEPS("minAvailable: 2")},
        {"1 pod", WEB("") POD(OWNED("p", "ReplicaSet")) KEEPS("minAvailable: 1")},
        {"3 pods", WEB("replicas: 0,") ROLLOUT_OF_WEB("replicas: 3,") KEEPS("minAvailable: 3")},
        {"maxUnavailable is 0\n", WORKLOAD("DaemonSet", "d", PODS("app: web")) KEEPS("maxUnavailable: 0")},
        {"2 pods", DATABASE BUDGET("all", "selector: {}, minAvailable: 2")},
        {QUIET, WEB("replicas: 3,") KEEPS("minAvailable: 66%")},
        {QUIET, WEB("") KEEPS("maxUnavailable: 1%")},
        {QUIET, WEB("") CANARY KEEPS("minAvailable: 1")},
        {QUIET, WEB("replicas: 0,") KEEPS("maxUnavailable: 0")},
        {QUIET, WEB("replicas: '${N}',") KEEPS("minAvailable: 1")},
        {QUIET, WEB("") KEEPS("minAvailable: '${N}'")},
        {QUIET, WORKLOAD("DaemonSet", "d", PODS("app: web")) KEEPS("minAvailable: 1")},
        {QUIET, DATABASE KEEPS("maxUnavailable: 0")});
}

Test(manifest_relations, pdb_selects_nothing)
{
    CASES("pdb-selects-nothing",
        {"selects app=web", DATABASE KEEPS("")},
        {"no selector", DATABASE BUDGET("b", "minAvailable: 1")},
        {"malformed", DATABASE BUDGET("b", "selector: {app: db}")},
        {"empty selector", DATABASE OBJECT("policy/v1beta1", "PodDisruptionBudget", "b", "", "selector: {}")},
        {UNKNOWN, KEEPS("")},
        {QUIET, DATABASE BUDGET("b", "selector: {}")},
        {QUIET, DATABASE BUDGET("b", EXPRESSION("key: app, operator: In, values: [web, db]"))});
}

Test(manifest_relations, pdb_overlap)
{
    CASES("pdb-overlap",
        {"all", WEB("") KEEPS("") BUDGET("all", "selector: {}")},
        {QUIET, WEB("") KEEPS("") KEEPS("")},
        {QUIET, WEB("replicas: 0,") KEEPS("") BUDGET("all", "selector: {}")},
        {QUIET, DATABASE BUDGET("a", SELECTS(POD_NAME ": db-0")) BUDGET("b", SELECTS(POD_NAME ": db-1"))});
}

Test(manifest_relations, pdb_missing)
{
    static const char logged[] = DEPLOYMENT_IN("from: log,", "replicas: 2,", "");
    CASES("pdb-missing",
        {"StatefulSet default/db has 2 replicas", DATABASE KEEPS("")},
        {"3 replicas", WEB("replicas: 0,") ROLLOUT_OF_WEB("replicas: 3,")},
        {"2 replicas", DEPLOYMENT_IN("from: dump,", "replicas: 2,", "") BUDGET_IN("from: dump,", "b, namespace: other", "")},
        {UNKNOWN, DEPLOYMENT_IN("from: dump,", "replicas: 2,", "")},
        {UNKNOWN, logged},
        {QUIET, DATABASE BUDGET("b", SELECTS("app: '${APP}'"))},
        {QUIET, WORKLOAD("DaemonSet", "d", PODS("app: web"))});
    cr_assert_eq(manifest_verdicts("pdb-missing", logged, (struct rule_settings){.is_whole = true}).findings.count, 1);
}

#define APPLIED(json) OBJECT("apps/v1", "Deployment", \
    "web, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{\"spec\": {" json "}}'}", "from: dump,", "replicas: 7")
#define APPLICATION(entry, options) OBJECT("argoproj.io/v1alpha1", "Application", "a, namespace: argocd", "", \
    "ignoreDifferences: [{kind: Deployment, " entry "}], syncPolicy: {syncOptions: [" options "]}")
#define POINTER "jsonPointers: [/spec/replicas]"
#define RESPECT "RespectIgnoreDifferences=true"
#define CONTESTED WEB("replicas: 2,") AUTOSCALER("")

Test(manifest_relations, hpa_replicas_conflict)
{
    CASES("hpa-replicas-conflict",
        {"sets replicas: 2 although ScaledObject web", WEB("replicas: 2,") KEDA("")},
        {"last applied with replicas: 3", APPLIED("\"replicas\": 3") AUTOSCALER("")},
        {"replicas: 2", CONTESTED APPLICATION(POINTER, "")},
        {"replicas: 2", CONTESTED APPLICATION("name: other, " POINTER, RESPECT)},
        {QUIET, CONTESTED APPLICATION(POINTER, RESPECT)},
        {QUIET, CONTESTED APPLICATION("name: web, namespace: shop, jqPathExpressions: [.spec.replicas]", RESPECT)},
        {QUIET, APPLIED("") AUTOSCALER("")},
        {QUIET, DEPLOYMENT_IN("from: dump,", "replicas: 2,", "") AUTOSCALER("")},
        {QUIET, WEB("replicas: 0,") ROLLOUT_OF_WEB("") AUTOSCALER_IN("", TARGETS("Rollout", "web"))});
}

Test(manifest_relations, hpa_target_missing)
{
    CASES("hpa-target-missing",
        {"targets Deployment web", DATABASE AUTOSCALER("")},
        {"ScaledObject", DATABASE KEDA("") AUTOSCALER_IN("", TARGETS("StatefulSet", "db"))},
        {UNKNOWN, AUTOSCALER("")},
        {UNKNOWN, DEPLOYMENT_IN("from: dump,", "", "") AUTOSCALER_IN("from: dump,", TARGETS("StatefulSet", "db"))},
        {QUIET, DATABASE AUTOSCALER_IN("", TARGETS("Kafka", "k"))},
        {QUIET, DATABASE AUTOSCALER_IN("", TARGETS("Deployment", "'${APP}'"))});
}

Test(manifest_relations, hpa_range_invalid)
{
    CASES("hpa-range-invalid",
        {"minimum of 101 is above its maximum of 100", KEDA("minReplicaCount: 101")},
        {"minimum of 1 is above its maximum of 0", AUTOSCALER("maxReplicas: 0")},
        {QUIET, AUTOSCALER("minReplicas: 2, maxReplicas: 2")},
        {QUIET, AUTOSCALER("minReplicas: 2, maxReplicas: '${MAX}'")});
}

Test(manifest_relations, bare_workload)
{
    CASES("bare-workload",
        {"ReplicaSet default/a", WORKLOAD("ReplicaSet", "a", PODS("app: a"))},
        {QUIET, POD(OWNED("p", "ReplicaSet"))},
        {QUIET, POD("p, annotations: {helm.sh/hook: test}")},
        {QUIET, POD("p, annotations: {kubernetes.io/config.mirror: abc}")});
}

#define DEV "file: env/dev/web.yaml,"
#define PROD "file: env/prod/web.yaml,"
#define PROD_EXTRAS "file: env/prod/extras.yaml,"
#define ENVIRONMENTS DEPLOYMENT_IN(DEV, "replicas: 1,", "") DEPLOYMENT_IN(PROD, "replicas: 3,", "")

Test(manifest_relations, a_definition_goes_with_the_objects_nearest_to_it)
{
    CASES("hpa-replicas-conflict",
        {"replicas: 3", ENVIRONMENTS AUTOSCALER_IN(PROD_EXTRAS, TARGETS("Deployment", "web"))});
    CASES("pdb-blocks-eviction",
        {"1 pod", ENVIRONMENTS BUDGET_IN(DEV, "b", COVERS_WEB "minAvailable: 1") BUDGET_IN(PROD, "b", COVERS_WEB "minAvailable: 1")},
        {QUIET, ENVIRONMENTS BUDGET_IN(PROD_EXTRAS, "b", COVERS_WEB "minAvailable: 2")});
    CASES("pdb-overlap",
        {QUIET, ENVIRONMENTS BUDGET_IN(DEV, "dev", COVERS_WEB) BUDGET_IN(PROD_EXTRAS, "prod", COVERS_WEB)});
}

Test(manifest_relations, a_selector_that_matches_nothing_is_shown_its_namesakes_labels)
{
    struct verdicts verdicts = manifest_verdicts("service-selects-nothing", WEB("") SERVICE("app: www", ""), (struct rule_settings){0});
    cr_assert_str_eq(verdicts.findings.items[0]->detail, "the pods of Deployment web have app=web");
}

#define HOOK(name) name ", annotations: {helm.sh/hook: test}"
#define RELEASE(target) OBJECT("helm.toolkit.fluxcd.io/v2", "HelmRelease", "r, namespace: flux", "", "targetNamespace: " target)
#define ROLE(verb) OBJECT("rbac.authorization.k8s.io/v1", "Role", "r", "rules: [{apiGroups: [''], resources: [pods], verbs: [" verb "]}],", "")
#define MESHED(value) OBJECT("v1", "Namespace", "default, labels: {istio-injection: " value "}", "", "")
#define IN_SYSTEM(kind, api, spec) OBJECT(api, kind, "a-" kind ", namespace: kube-system", "", spec)

Test(manifest_relations, pods_that_no_template_shows_leave_the_answer_open)
{
    CASES("service-selects-nothing",
        {"app=web", DATABASE POD(HOOK("test")) WEB_SERVICE},
        {"app=web", DATABASE WEB_SERVICE RELEASE("other")},
        {"app=web", DATABASE WEB_SERVICE OBJECT("cert-manager.io/v1", "Certificate", "c", "", "secretName: c")},
        {"app=wbe", WEB("") SERVICE("app: wbe", "") CUSTOM("instances: 3")},
        {UNKNOWN, DATABASE WEB_SERVICE CUSTOM("instances: 3")},
        {UNKNOWN, DATABASE WEB_SERVICE RELEASE("default")},
        {UNKNOWN, IN_SYSTEM("DaemonSet", "apps/v1", PODS("app: d")) IN_SYSTEM("Service", "v1", "selector: {component: etcd}")},
        {UNKNOWN, WEB("") SERVICE("app: web, role: leader", "") ROLE("patch")},
        {"role=leader", WEB("") SERVICE("app: web, role: leader", "") ROLE("get")},
        {"app=wbe", WEB("") SERVICE("app: wbe", "") ROLE("patch")},
        {QUIET, POD(HOOK("test")) OBJECT("v1", "Service", HOOK("web"), "", "selector: {app: web}")});
    CASES("hpa-target-missing",
        {UNKNOWN, DATABASE AUTOSCALER("") RELEASE("default")},
        {"Deployment web", DATABASE AUTOSCALER("") RELEASE("other")});
}

Test(manifest_relations, a_named_port_has_a_protocol_and_may_be_injected)
{
    CASES("service-port-unknown",
        {"\"http\" over UDP", CONTAINER(HTTP) SERVICE("app: web", "{port: 80, protocol: UDP, targetPort: http}")},
        {"\"http\", which", CONTAINER("ports: [{name: http, protocol: UDP}]") TO_HTTP},
        {UNKNOWN, WEB("") TO_HTTP MESHED("enabled")},
        {"\"http\", which", WEB("") TO_HTTP MESHED("disabled")},
        {QUIET, CONTAINER("ports: [{name: http, protocol: '${P}'}]") TO_HTTP},
        {QUIET, CONTAINER("ports: [{name: http, protocol: TCP}]") TO_HTTP});
}

#define MIGRATION(name) OBJECT("batch/v1", "Job", name, "", TEMPLATE("app: web", ""))

Test(manifest_relations, a_budget_needs_a_bound_and_may_need_a_scale)
{
    CASES("pdb-blocks-eviction",
        {"neither minAvailable nor maxUnavailable", WEB("replicas: 3,") KEEPS("")},
        {"warning: PodDisruptionBudget default/b allows no eviction while it covers a pod of Job m", WEB("replicas: 3,") MIGRATION("m") BUDGET("b", COVERS_WEB "maxUnavailable: 1")},
        {"note: ", WEB("replicas: 3,") MIGRATION(HOOK("m")) KEEPS("minAvailable: 50%")},
        {"a pod of DaemonSet", POD(OWNED("p", "DaemonSet")) KEEPS("maxUnavailable: 1")},
        {"only bare pods", POD("p") POD("q") KEEPS("maxUnavailable: 1")},
        {"covers 1 pod", WEB("") POD(HOOK("test")) KEEPS("minAvailable: 1")},
        {QUIET, WEB("replicas: 3,") MIGRATION("m") KEEPS("minAvailable: 1")},
        {QUIET, WEB("replicas: 3,") POD("p") KEEPS("maxUnavailable: 1")},
        {QUIET, DATABASE KEEPS("")});
}

Test(manifest_relations, a_rollout_needs_its_services)
{
    CASES("reference-missing",
        {"Service preview\n", ROLLOUT("strategy: {blueGreen: {activeService: web, previewService: preview}}") WEB_SERVICE},
        {QUIET, ROLLOUT("strategy: {canary: {stableService: web}}") WEB_SERVICE});
}

Test(manifest_relations, an_api_version_is_removed_kind_by_kind)
{
    CASES("api-version-removed",
        {"1.22", OBJECT("extensions/v1beta1", "Ingress", "a", "", "")},
        {"1.16", OBJECT("extensions/v1beta1", "NetworkPolicy", "a", "", "")},
        {"ClusterRole a uses", OBJECT("rbac.authorization.k8s.io/v1beta1", "ClusterRole", "a", "", "")},
        {"1.27", OBJECT("storage.k8s.io/v1beta1", "CSIStorageCapacity", "a", "", "")},
        {QUIET, OBJECT("storage.k8s.io/v1beta1", "VolumeAttributesClass", "a", "", "")},
        {QUIET, OBJECT("gateway.networking.k8s.io/v1beta1", "Gateway", "a", "", "")},
        {QUIET, OBJECT("networking.k8s.io/v1", "Ingress", "a", "", "")});
}
