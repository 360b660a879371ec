#include "kube/transition.h"
#include "manifest/common/faults.h"
#include "rules/examples.h"
#include "rules/rule.h"

static void check(struct verdicts *out, const struct transition *transition)
{
    if (!transition->running)
        return;
    const struct object *object = transition->proposed->object;
    conflict_list conflicts =
        apply_conflicts(transition->scratch, transition->running->object, object);
    struct faults faults = {.separator = "; "};
    for (size_t i = 0; i < conflicts.count; i++) {
        const struct conflict *conflict = &conflicts.items[i];
        faults_add(&faults, conflict->field, "%s was last set by %s", conflict->field->key,
                   conflict->manager);
    }
    struct finding *finding = faults_report(
        &faults, out, object, "will be refused for a conflict, unless the apply is forced: ", "");
    if (finding)
        finding_cite(out, finding, transition->running->object->source, "who owns which field");
}

#define OWNS(manager, operation, fields)                                                           \
    "  - {manager: " manager ", operation: " operation ", fieldsV1: {'f:spec': {" fields "}}}\n"

const struct rule rule_apply_will_conflict = {
    .id = "apply-will-conflict",
    .group = GROUP_CHANGE,
    .severity = SEVERITY_WARNING,
    .summary = "A server-side apply would change a field that another manager owns",
    .why = "An autoscaler, kubectl scale or kubectl set image takes over the field that it writes. "
           "A server-side apply by kubectl or Helm that gives the field another value is then "
           "refused, and with --force-conflicts it undoes that write.",
    .fix = "Leave the field out of the manifest if the other manager should keep it, or apply with "
           "--force-conflicts.",
    // clang-format off
    .running =
        "apiVersion: apps/v1\n"
        "kind: Deployment\n"
        "metadata:\n"
        "  name: web\n"
        "  namespace: default\n"
        "  resourceVersion: '7'\n"
        "  managedFields:\n"
        OWNS("kubectl", "Apply", "'f:selector': {}")
        OWNS("kube-controller-manager", "Update", "'f:replicas': {}")
        "spec:\n"
        "  selector: {matchLabels: {app: web}}\n"
        "  replicas: 4\n"
        EXAMPLE_PODS,
    .bad =
        EXAMPLE_DEPLOYMENT
        "  replicas: 3\n"
        EXAMPLE_PODS,
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS,
    // clang-format on
    .on = WORKLOAD_KINDS | KIND_BIT(KIND_CRON_JOB) | KIND_BIT(KIND_SERVICE) |
          KIND_BIT(KIND_BUDGET) | KIND_BIT(KIND_AUTOSCALER),
    .check_change = check,
};
