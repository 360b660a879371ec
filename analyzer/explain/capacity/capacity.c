#include "stages.h"

const struct capacity *capacity_measure(struct arena *arena, const struct workload *workload)
{
    struct capacity *capacity = ARENA_NEW(arena, struct capacity);
    capacity->workload = workload;
    capacity->shortfalls = shortfalls_find(arena, workload);
    if (capacity->shortfalls.count) {
        find_dips(arena, capacity);
        measure_impacts(arena, capacity);
        find_corrections(arena, capacity);
    }
    return capacity;
}

const struct rollout *impact_culprit(const struct workload *workload, const struct impact *impact)
{
    enum cause cause = impact->shortfall->loss.cause;
    const struct rollout *rollout = shortfall_rollout(workload, impact->shortfall);
    if (!rollout || !rollout->revision || rollout->trigger == TRIGGER_CREATE ||
        (!cause_is_fault_of_pods(cause) && cause != CAUSE_ROLLOUT))
        return NULL;
    bool is_fresh = cause_is_fault_of_pods(cause) && moment_known(rollout->ended_at) &&
                    impact->started_at - rollout->ended_at <= FRESH_REVISION;
    return is_fresh || rollout_is_under_way(rollout, impact->started_at) ? rollout : NULL;
}
