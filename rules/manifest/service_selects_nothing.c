#include "manifest/common/check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    report_if_selects_nothing(out, set, member);
}

const struct rule rule_service_selects_nothing = {
    .id = "service-selects-nothing",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "A Service matches no pod",
    .why = "A Service whose selector matches no pod has no endpoints, and every connection to it "
           "fails. Nothing refuses it or warns of it. The pod of a hook or a test does not count.",
    .fix =
        "Make the selector match the labels of the pod template, not those of the workload itself.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_SERVICE("website", "8080"),
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_SERVICE("web", "8080"),
    // clang-format on
    .on = KIND_BIT(KIND_SERVICE),
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .check_object = check,
};
