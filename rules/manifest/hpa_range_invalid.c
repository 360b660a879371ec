#include "manifest/common/check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct autoscaler *scaler = member->autoscaler;
    if (amount_known(scaler->most) && scaler->least > scaler->most)
        object_finding(
            out, member->object, scaler->least_field ? scaler->least_field : scaler->most_field,
            "will be refused: its minimum of %" PRId64 " is above its maximum of %" PRId64,
            scaler->least, scaler->most)
            ->is_refusal = true;
}

const struct rule rule_hpa_range_invalid = {
    .id = "hpa-range-invalid",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_ERROR,
    .summary = "An autoscaler's minimum is above its maximum",
    .why = "An autoscaler whose range is empty is refused, and the workload is left without one.",
    .fix = "Lower the minimum or raise the maximum.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_AUTOSCALER("web", "10", "2"),
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_AUTOSCALER("web", "2", "10"),
    // clang-format on
    .on = AUTOSCALER_KINDS,
    .check_object = check,
};
