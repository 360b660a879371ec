#include "manifest/common/check.h"
#include "manifest/common/violations.h"

static void check(struct verdicts *out, const struct object *object,
                  const violation_list *violations)
{
    violations_report(out, object, violations, TOPIC_STRATEGY);
}

const struct rule rule_strategy_invalid = {
    .id = "strategy-invalid",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_ERROR,
    .summary = "The API server refuses this strategy",
    .why = "The API server validates the strategy's type, both bounds and the progress deadline, "
           "and refuses the whole workload if one of them is wrong. A server-side apply that "
           "switches to "
           "Recreate is refused too, since it leaves the default rollingUpdate behind.",
    .fix = "Write each bound as a whole number or a percentage, such as 1 or 25%, with "
           "maxUnavailable at 100% or less.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}\n"
        EXAMPLE_PODS,
    .good =
        EXAMPLE_DEPLOYMENT
        "  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}\n"
        EXAMPLE_PODS,
    // clang-format on
    .on = WORKLOAD_KINDS,
    .check_violations = check,
};
