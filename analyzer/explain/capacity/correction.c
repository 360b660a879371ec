/* How soon someone answered harm. */
#include "stages.h"

#include "history/actor.h"

typedef LIST(struct correction) correction_list;

static int compare_corrections(const void *left, const void *right)
{
    const struct correction *a = left, *b = right;
    if (a->at != b->at)
        return COMPARE(a->at, b->at);
    return COMPARE((uintptr_t)b->rollout, (uintptr_t)a->rollout);
}

static void add_spec_changes(struct arena *arena, const struct life *life, correction_list *list)
{
    amount replicas = AMOUNT_UNKNOWN;
    const struct spec *spec = NULL;
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        bool has_spec = state->spec && state->spec->root;
        bool grows = amount_known(replicas) && state->replicas > replicas &&
                     actor_role(state_actor(state)) != ROLE_AUTOSCALER;
        if (grows || (spec && has_spec && spec->strategy.paused != state->spec->strategy.paused))
            LIST_PUSH(arena, *list, (struct correction){state->at, state->write, NULL});
        if (state_is_leaving(state))
            break;
        replicas = amount_known(state->replicas) ? state->replicas : replicas;
        spec = has_spec ? state->spec : spec;
    }
}

static correction_list gather(struct arena *arena, const struct workload *workload)
{
    correction_list list = {0};
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        if (rollout->trigger != TRIGGER_CREATE)
            LIST_PUSH(arena, list,
                      (struct correction){rollout->started_at, rollout->write, rollout});
    }
    add_spec_changes(arena, workload->life, &list);
    LIST_SORT(list, compare_corrections);
    return list;
}

/* Pods that crash by turns are often all ready just when someone replaces their revision. */
static bool answers(const struct capacity *capacity, const struct correction *correction,
                    const struct impact *impact)
{
    return capacity_dip_at(capacity, correction->at - 1) ||
           (correction->rollout && cause_is_fault_of_pods(impact->shortfall->loss.cause));
}

void find_corrections(struct arena *arena, struct capacity *capacity)
{
    const struct history *history = capacity->workload->history;
    correction_list list = gather(arena, capacity->workload);
    size_t next = 0;
    for (size_t i = 0; i < capacity->impacts.count; i++) {
        struct impact *impact = &capacity->impacts.items[i];
        bool has_end = moment_known(impact->ended_at);
        moment limit = has_end ? impact->ended_at + EPISODE_GAP : MOMENT_NEVER;
        if (i + 1 < capacity->impacts.count)
            limit = LESSER(limit, impact[1].started_at);
        for (; next < list.count && list.items[next].at < limit; next++) {
            const struct correction *correction = &list.items[next];
            if (correction->at > impact->started_at && !impact->correction && !impact->is_planned &&
                answers(capacity, correction, impact))
                impact->correction = correction;
        }
        impact->is_correction_known =
            impact->correction || coverage_is_logged(history->coverage, impact->started_at,
                                                     has_end ? impact->ended_at : history->end);
    }
}
