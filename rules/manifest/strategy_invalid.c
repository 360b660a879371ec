#include "manifest/common/check.h"

static void check_bound(struct faults *faults, const struct node *bound, struct portion portion)
{
    if (node_is_set(bound) && !node_is_placeholder(bound) && !amount_known(portion.value)) {
        const char *quote = node_is(bound, NODE_STRING) ? "\"" : "";
        faults_add(faults_with_fix(
                       faults, "Write a whole number without quotes, or a percentage such as 25%."),
                   bound, "%s is %s%s%s, which is neither a count nor a percentage", bound->key,
                   quote, text_or(node_scalar(bound), "a list or a map"), quote);
    }
}

static void check_bounds(struct faults *faults, const struct node *rolling,
                         const struct strategy *strategy)
{
    const struct node *unavailable = node_get(rolling, "maxUnavailable");
    check_bound(faults, node_get(rolling, "maxSurge"), strategy->max_surge);
    check_bound(faults, unavailable, strategy->max_unavailable);
    if (strategy->max_surge.value == 0 && strategy->max_unavailable.value == 0)
        faults_add(
            faults_with_fix(
                faults,
                "Set maxSurge to 1, or maxUnavailable to 1 if there is no room for another pod."),
            unavailable, "maxSurge and maxUnavailable are both 0");
    if (strategy->max_unavailable.percent && strategy->max_unavailable.value > 100)
        faults_add(faults_with_fix(faults, "Lower maxUnavailable to less than 100%."), unavailable,
                   "maxUnavailable is %" PRId64 "%%, which is over 100%%",
                   strategy->max_unavailable.value);
}

static void check_deadline(struct faults *faults, const struct node *spec,
                           const struct strategy *strategy)
{
    const struct node *written = node_get(spec, "progressDeadlineSeconds");
    int64_t deadline = strategy->deadline_seconds;
    if (!node_integer(written, &deadline) && !amount_known(deadline))
        return;
    if (amount_known(strategy->min_ready_seconds) && deadline <= strategy->min_ready_seconds)
        faults_add(
            faults_with_fix(faults, "Raise progressDeadlineSeconds above minReadySeconds plus the "
                                    "time that a pod takes to start."),
            written ? written : node_get(spec, "minReadySeconds"),
            "progressDeadlineSeconds (%" PRId64 "%s) is not above minReadySeconds (%" PRId64 ")",
            deadline, written ? "" : " by default", strategy->min_ready_seconds);
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    struct strategy strategy = *member->maker->strategy;
    const struct node *type = node_at(member->spec, "strategy.type");
    const struct node *rolling = node_at(member->spec, "strategy.rollingUpdate");
    struct faults faults = {.separator = "; "};
    if (strategy.type == STRATEGY_UNKNOWN && node_is_set(type) && !node_is_placeholder(type))
        faults_add(faults_with_fix(&faults, "Set strategy.type to RollingUpdate or Recreate."),
                   type, "the strategy's type is %s",
                   text_or(node_scalar(type), "a list or a map"));
    if (strategy.type != STRATEGY_RECREATE)
        check_bounds(&faults, rolling, &strategy);
    else if (node_is_set(rolling) && !node_is_placeholder(rolling))
        faults_add(faults_with_fix(&faults, "Remove rollingUpdate, or set it to null."), rolling,
                   "rollingUpdate is set although the type is Recreate");
    check_deadline(&faults, member->spec, &strategy);
    faults_report(&faults, out, member->object, "will be refused: ", "");
}

const struct rule rule_strategy_invalid = {
    .id = "strategy-invalid",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_ERROR,
    .summary = "The API server refuses this strategy",
    .why = "The API server validates the strategy's type, both bounds and the progress deadline, "
           "and refuses the whole Deployment if one of them is wrong.",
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
    .on = KIND_BIT(KIND_DEPLOYMENT),
    .check_object = check,
};
