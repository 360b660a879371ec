#include "manifest/common/check.h"
#include "manifest/common/shape_check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    /* A log holds what the API server accepted, and no text to correct. */
    if (member->object->origin == ORIGIN_LOG)
        return;
    struct faults faults = {.separator = "; "};
    shape_check(workload_shape(member->object->kind), member->object->root, &faults);
    struct finding *finding =
        faults_report(&faults, out, member->object,
                      faults.fields.count > 1 ? "has fields that will not work as written: "
                                              : "has a field that will not work as written: ",
                      "");
    if (finding && finding->citations.count > 1)
        finding->fix = out->rule->fix;
}

const struct rule rule_field_misplaced = {
    .id = "field-misplaced",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "A field that matters to rollouts is misspelt, misplaced or of the wrong type",
    .why = "Depending on how the manifest is applied, a field that Kubernetes does not know is "
           "refused or dropped without a word, and of a key given twice only the last counts. A "
           "value of the wrong type is refused.",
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
    .check_object = check,
};
