/* Runs manifest rules on YAML text, and has the parts that such tests are written from. */
#ifndef ROLLAUDIT_TESTS_MANIFESTS_H
#define ROLLAUDIT_TESTS_MANIFESTS_H

#include "rules/rule.h"

/* Each document is an object. A top-level `from: dump` or `from: log` sets its origin, and `file:`
 * the file that it is in. */
object_list manifest_objects(const char *yaml);

/* The same for one tree, which it borrows. */
struct object manifest_object(const struct node *root);

/* What one rule says; every rule, if `rule_id` is NULL. */
struct verdicts manifest_verdicts(const char *rule_id, const char *yaml,
                                  struct rule_settings settings);

/* `expected` is QUIET, UNKNOWN, or a part of "SEVERITY: MESSAGE" of the only finding. */
struct manifest_case {
    const char *expected, *yaml;
};

#define QUIET ""
#define UNKNOWN "?"

void manifest_cases(const char *rule_id, const struct manifest_case *cases, size_t count);

#define CASES(rule_id, ...)                                                                        \
    do {                                                                                           \
        const struct manifest_case cases[] = {__VA_ARGS__};                                        \
        manifest_cases((rule_id), cases, COUNT_OF(cases));                                         \
    } while (0)

/* Each argument that holds fields is empty or ends in a comma. `top` may hold `from` and `file`. */
// clang-format off
#define OBJECT(api, kind, name, top, spec) \
    "---\n{apiVersion: " api ", kind: " kind ", metadata: {name: " name "}, " top " spec: {" spec "}}\n"
#define TEMPLATE(labels, pod) "template: {metadata: {labels: {" labels "}}, spec: {" pod "}},"
#define APP(fields) "containers: [{name: app, image: 'web:1', " fields "}],"
#define SELECTS(labels) "selector: {matchLabels: {" labels "}},"
#define PODS(labels) SELECTS(labels) TEMPLATE(labels, APP(""))
#define DEPLOYMENT_IN(top, spec, pod) \
    OBJECT("apps/v1", "Deployment", "web", top, spec SELECTS("app: web") TEMPLATE("app: web", pod))
#define DEPLOYMENT(spec, pod) DEPLOYMENT_IN("", spec, pod)
#define WEB(spec) DEPLOYMENT(spec, APP(""))
#define CONTAINER(fields) DEPLOYMENT("", APP(fields))
#define WORKLOAD(kind, name, spec) OBJECT("apps/v1", kind, name, "", spec)
#define ROLLOUT(spec) OBJECT("argoproj.io/v1alpha1", "Rollout", "web", "", spec)
#define ROLLOUT_OF_WEB(spec) ROLLOUT(spec "workloadRef: {kind: Deployment, name: web},")
#define SERVICE(labels, ports) \
    OBJECT("v1", "Service", "web", "", "selector: {" labels "}, ports: [" ports "]")
#define WEB_SERVICE SERVICE("app: web", "{port: 80}")
#define BUDGET_IN(top, name, spec) OBJECT("policy/v1", "PodDisruptionBudget", name, top, spec)
#define BUDGET(name, spec) BUDGET_IN("", name, spec)
#define TARGETS(kind, name) "scaleTargetRef: {kind: " kind ", name: " name "},"
#define AUTOSCALER_IN(top, spec) OBJECT("autoscaling/v2", "HorizontalPodAutoscaler", "web", top, spec)
// NOLINTNEXTLINE(bugprone-macro-parentheses): adjacent string literals cannot take them
#define AUTOSCALER(spec) AUTOSCALER_IN("", TARGETS("Deployment", "web") spec)
#define KEDA(spec) \
    OBJECT("keda.sh/v1alpha1", "ScaledObject", "web", "", "scaleTargetRef: {name: web}, " spec)
#define ROLLING(bounds) "strategy: {rollingUpdate: {" bounds "}},"
// clang-format on

#endif
