#include "stages.h"

#include "explain/surroundings.h"

/* Evictions that a budget let through, and that were made up for, are how a drain should go. */
static bool is_allowed(struct surroundings *surroundings, const struct workload *workload,
                       const struct shortfall *dip)
{
    if (dip->kind != SHORTFALL_UNDER_FLOOR || !dip->stretch.has_ended ||
        dip->loss.cause != CAUSE_EVICTED)
        return false;
    for (size_t i = 0; i < dip->losses.count; i++) {
        const struct explanation *loss = &dip->losses.items[i];
        if (loss->cause != CAUSE_ROLLOUT &&
            (loss->cause != CAUSE_EVICTED || loss->meaning.sign != SIGN_NONE))
            return false;
    }
    return surroundings_budget(surroundings, workload, dip->stretch.at) != NULL;
}

static void measure(struct arena *arena, struct surroundings *surroundings,
                    struct capacity *capacity)
{
    const struct workload *workload = capacity->workload;
    shortfall_list parts = shortfalls_find(arena, workload);
    size_t kept = 0;
    for (size_t i = 0; i < parts.count; i++) {
        if (parts.items[i].kind == SHORTFALL_PLANNED)
            judge_planned_gap(arena, workload, &parts.items[i]);
        if (!is_allowed(surroundings, workload, &parts.items[i]))
            parts.items[kept++] = parts.items[i];
    }
    parts.count = kept;
    if (!parts.count)
        return;
    capacity->shortfalls = fold_shortfalls(arena, workload, parts);
    find_dips(arena, capacity, parts);
    measure_impacts(arena, capacity);
    find_corrections(arena, capacity);
}

const struct capacity *capacities_measure(struct arena *arena, const struct history *history)
{
    struct surroundings surroundings = {.arena = arena, .history = history};
    struct capacity *capacities = ARENA_ARRAY(arena, struct capacity, history->workloads.count);
    for (size_t i = 0; i < history->workloads.count; i++) {
        struct capacity *capacity = &capacities[i];
        capacity->workload = history->workloads.items[i];
        const struct life *life = capacity->workload->life;
        const struct life *older = i ? capacities[i - 1].workload->life : NULL;
        if (older && older->kind == life->kind && older->name == life->name)
            capacities[i - 1].successor = capacity->workload;
        measure(arena, &surroundings, capacity);
    }
    return capacities;
}

const struct rollout *impact_culprit(const struct impact *impact)
{
    enum cause cause = impact->shortfall->loss.cause;
    const struct rollout *rollout = impact->shortfall->rollout;
    if (!rollout || !rollout->revision || rollout->trigger == TRIGGER_CREATE ||
        (!cause_is_fault_of_pods(cause) && cause != CAUSE_ROLLOUT))
        return NULL;
    bool is_fresh = cause_is_fault_of_pods(cause) && moment_known(rollout->ended_at) &&
                    impact->started_at - rollout->ended_at <= FRESH_REVISION;
    return is_fresh || rollout_is_under_way(rollout, impact->started_at) ? rollout : NULL;
}
