#include "manifest/common/check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    const struct pod_maker *maker = member->maker;
    if (maker->least < 2 || maker->may_have_budget || !maker->pod.node ||
        member->object->lacks_context)
        return;
    /* `kubectl get all` leaves budgets out, so a dump with none at all shows nothing. */
    if (set->is_whole || member->object->origin == ORIGIN_MANIFEST ||
        (member->space->cluster->listed_kinds & KIND_BIT(KIND_BUDGET)))
        object_finding(out, member->object, spec_field(member, "replicas"),
                       "has %s and no PodDisruptionBudget", replicas_phrase(out->arena, member));
    else
        verdict_unknown(out, subject_of_object(member->object),
                        "a dump of the PodDisruptionBudgets");
}

const struct rule rule_pdb_missing = {
    .id = "pdb-missing",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_NOTE,
    .summary = "Nothing keeps a drain from evicting every replica",
    .why = "A rollout's bounds do not apply to evictions. Without a PodDisruptionBudget, draining "
           "nodes may take all replicas away at once.",
    .fix = "Add a PodDisruptionBudget with maxUnavailable: 1 and the workload's selector.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  replicas: 3\n"
        EXAMPLE_PODS,
    .good =
        EXAMPLE_DEPLOYMENT
        "  replicas: 3\n"
        EXAMPLE_PODS
        EXAMPLE_BUDGET("web", "web", "maxUnavailable: 1"),
    // clang-format on
    .on = WORKLOAD_KINDS & ~KIND_BIT(KIND_DAEMON_SET),
    .needs = KIND_BIT(KIND_BUDGET),
    .check_object = check,
};
