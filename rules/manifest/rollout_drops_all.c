#include "manifest/common/check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    struct strategy strategy = member_strategy(member);
    amount replicas = member->maker->least;

    /* A StatefulSet cannot surge, so with one replica no strategy would help. */
    amount fewest = member->object->kind == KIND_STATEFUL_SET ? 2 : 1;
    if (!strategy_is_stepwise(&strategy) || replicas < fewest || strategy.partition != 0 ||
        bounds_resolve(&strategy, replicas).floor != 0)
        return;
    struct portion unavailable = strategy.max_unavailable;
    bool is_fencepost = portion_resolve(unavailable, replicas, false) == 0;
    object_finding(
        out, member->object, bound_field(member, is_fencepost ? "maxSurge" : "maxUnavailable"),
        "may stop all its pods in a rollout: it has %s, and maxUnavailable is %" PRId64 "%s%s",
        replicas_phrase(out->arena, member), unavailable.value, unavailable.percent ? "%" : "",
        is_fencepost ? ", which counts as 1 since maxSurge is 0" : "");
}

const struct rule rule_rollout_drops_all = {
    .id = "rollout-drops-all",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "A rolling update may stop every replica at once",
    .why = "The controller removes maxUnavailable old pods without waiting for a new one. When "
           "that is all of them, nothing serves until a new pod is ready, and nothing at all if "
           "the new version is broken.",
    .fix = "Set maxUnavailable below the replicas: to 0, with a maxSurge of at least 1, where the "
           "kind can surge.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  replicas: 1\n"
        "  strategy: {rollingUpdate: {maxUnavailable: 1}}\n"
        EXAMPLE_PODS,
    .good =
        EXAMPLE_DEPLOYMENT
        "  replicas: 1\n"
        "  strategy: {rollingUpdate: {maxUnavailable: 0}}\n"
        EXAMPLE_PODS,
    // clang-format on
    .on = STRATEGY_KINDS,
    .check_object = check,
};
