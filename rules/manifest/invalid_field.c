#include "manifest/common/check.h"
#include "manifest/common/violations.h"

/* What is stored was accepted, if only by an older or a differently set up server. */
static void check(struct verdicts *out, const struct object *object,
                  const violation_list *violations)
{
    if (object->origin == ORIGIN_MANIFEST)
        violations_report(out, object, violations, TOPIC_FIELD);
}

const struct rule rule_invalid_field = {
    .id = "invalid-field",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_ERROR,
    .summary = "The API server refuses this object, or its pods",
    .why = "A value of the wrong type, a missing or illegal value, or a clash between fields makes "
           "the apply fail, often with a part of the release already applied. With --against the "
           "object is also judged as the apply would merge it into what runs.",
    .fix = "Correct each field that is named; `kubectl explain` describes it.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        volumeMounts: [{name: cache, mountPath: /cache}]\n"
        "      volumes: [{name: scratch, emptyDir: {}}]\n",
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        volumeMounts: [{name: cache, mountPath: /cache}]\n"
        "      volumes: [{name: cache, emptyDir: {}}]\n",
    // clang-format on
    .on = POD_MAKER_KINDS | KIND_BIT(KIND_SERVICE) | KIND_BIT(KIND_BUDGET) |
          KIND_BIT(KIND_AUTOSCALER) | KIND_BIT(KIND_CLAIM),
    .check_violations = check,
};
