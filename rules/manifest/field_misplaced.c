#include "manifest/common/check.h"
#include "manifest/common/violations.h"

static void check(struct verdicts *out, const struct object *object,
                  const violation_list *violations)
{
    violations_report(out, object, violations, TOPIC_SLIP);
}

const struct rule rule_field_misplaced = {
    .id = "field-misplaced",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "A field that matters to rollouts is misspelt, misplaced or of the wrong type",
    .why = "Depending on how the manifest is applied, a field that Kubernetes does not know is "
           "refused or dropped without a word, and of a key given twice only the last counts. A "
           "value of the wrong type is always refused, and makes the finding an error.",
    .fix =
        "Correct the field's name, indentation or value; `kubectl explain` shows what is expected.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "      readinessProbe: {tcpSocket: {port: 8080}}\n",
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        readinessProbe: {tcpSocket: {port: 8080}}\n",
    // clang-format on
    .on = WORKLOAD_KINDS,
    .check_violations = check,
};
