#include "manifest/common/check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct pod_maker *maker = member->maker;
    if (maker->service && maker->most != 0 && member_strategy(member).type == STRATEGY_RECREATE)
        object_finding(out, member->object, spec_field(member, "strategy.type"),
                       "uses Recreate, so each rollout leaves Service %s without any of its pods",
                       text_or(maker->service->object->name, ""));
}

const struct rule rule_strategy_recreate = {
    .id = "strategy-recreate",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_NOTE,
    .summary = "Every rollout takes a Service down",
    .why = "Recreate stops all old pods, and waits for them to end, before it starts a new one. "
           "The Service has no endpoint from then until a new pod is ready.",
    .fix = "Use RollingUpdate, unless two versions must never run together.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  strategy: {type: Recreate}\n"
        EXAMPLE_PODS
        EXAMPLE_SERVICE("web", "8080"),
    .good =
        EXAMPLE_DEPLOYMENT
        "  strategy: {type: RollingUpdate}\n"
        EXAMPLE_PODS
        EXAMPLE_SERVICE("web", "8080"),
    // clang-format on
    .on = STRATEGY_KINDS,
    .needs = KIND_BIT(KIND_SERVICE),
    .check_object = check,
};
