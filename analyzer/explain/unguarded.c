#include "explain/unguarded.h"

static bool has_readiness_probe(const struct node *containers)
{
    NODE_EACH (container, containers)
        if (node_is_set(node_get(container, "readinessProbe")))
            return true;
    return false;
}

bool rollout_was_unguarded(const struct rollout *rollout)
{
    if ((rollout->revision < 2 && !rollout->are_changes_known) ||
        rollout->trigger == TRIGGER_CREATE || !rollout->spec ||
        rollout->outcome != OUTCOME_COMPLETE || !moment_known(rollout->ended_at))
        return false;
    const struct node *pod = node_get(rollout->spec->template, "spec");
    return node_count(node_get(pod, "containers")) &&
           !has_readiness_probe(node_get(pod, "containers")) &&
           !has_readiness_probe(node_get(pod, "initContainers")) &&
           !node_count(node_get(pod, "readinessGates"));
}

const struct rollout *unguarded_rollout_at(const struct workload *workload, moment at)
{
    const struct rollout *rollout = workload_rollout_at(workload, at);
    bool is_to_blame =
        rollout && rollout_was_unguarded(rollout) && at <= rollout->ended_at + UNGUARDED_SPAN;
    return is_to_blame ? rollout : NULL;
}
