#include "history/life.h"

#include "base/bisect.h"

size_t life_states_until(const struct life *life, moment at)
{
    size_t leading;
    BISECT(leading, life->states.count, life->states.items[leading].at <= at);
    return leading;
}

const struct state *life_state_at(const struct life *life, moment at)
{
    size_t count = life_states_until(life, at);
    return count ? &life->states.items[count - 1] : NULL;
}

const struct state *life_state_before(const struct life *life, const struct state *state)
{
    return state > life->states.items ? state - 1 : NULL;
}

const struct state *life_last_state(const struct life *life)
{
    return &LIST_LAST(life->states);
}

const struct state *life_last_with_spec(const struct life *life)
{
    for (size_t i = life->states.count - life->specless_tail; i-- > 0;) {
        const struct state *state = &life->states.items[i];
        if (state->spec && state->spec->root)
            return state;
    }
    return NULL;
}

const struct node *life_pod_spec(const struct life *pod, const struct life *owner)
{
    const struct state *own = life_last_with_spec(pod);
    if (own)
        return own->spec->root;
    const struct state *set = owner ? life_last_with_spec(owner) : NULL;
    return set ? node_get(set->spec->template, "spec") : NULL;
}

const char *state_annotation(const struct state *state, const char *key)
{
    return state ? node_string(node_get(state->annotations, key)) : NULL;
}

const struct actor *state_actor(const struct state *state)
{
    return state && state->write ? state->write->actor : NULL;
}

const struct workload_status *state_workload_status(const struct life *life,
                                                    const struct state *state)
{
    bool has_one = kind_keeps_pods(life->kind);
    return has_one && state && state_knows(state, FACT_STATUS) ? state->facts->workload : NULL;
}

bool state_is_observed(const struct life *life, const struct state *state)
{
    const struct workload_status *status = state_workload_status(life, state);
    return status && state_knows(state, FACT_GENERATION) &&
           status->observed_generation >= state->facts->generation;
}

const struct pod_status *state_pod_status(const struct life *life, const struct state *state)
{
    return life->kind == KIND_POD && state ? state->facts->pod : NULL;
}

const char *phase_name(enum phase phase)
{
    static const char *const names[] = {NULL, "Pending", "Running", "Succeeded", "Failed"};
    return names[phase];
}

moment life_gone_at(const struct life *life)
{
    const struct state *last = life_last_state(life);
    return last->is_gone ? last->at : MOMENT_NEVER;
}
