#include "manifest/common/check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct node *limit = node_get(member->spec, "revisionHistoryLimit");
    if (node_integer_or(limit, -1) == 0 && !member->maker->partner)
        object_finding(out, member->object, limit,
                       "has revisionHistoryLimit: 0, so a completed rollout cannot be undone");
}

const struct rule rule_history_disabled = {
    .id = "history-disabled",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_NOTE,
    .summary = "There is no revision to roll back to",
    .why = "With revisionHistoryLimit at 0 the old ReplicaSet is deleted as soon as a rollout "
           "completes, and `kubectl rollout undo` has nothing to return to.",
    .fix = "Set revisionHistoryLimit to 2 or more, unless you always roll back by applying an "
           "older manifest.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  revisionHistoryLimit: 0\n"
        EXAMPLE_PODS,
    .good =
        EXAMPLE_DEPLOYMENT
        "  revisionHistoryLimit: 3\n"
        EXAMPLE_PODS,
    // clang-format on
    .on = STRATEGY_KINDS,
    .check_object = check,
};
