/* What a workload's size and strategy promise, in one line. */
#include "telling.h"

#include "history/model.h"

/* A size that the controller works out is 0 until it has done so. */
static bool was_ever_other_size(const struct workload *workload, amount replicas)
{
    const struct life *life = workload->life;
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        if (amount_known(state->replicas) && state->replicas != replicas &&
            (state->replicas || !workload->kind->status.desired))
            return true;
    }
    return false;
}

/* NULL where the bounds are unknown, or there is no pod to bound. */
static const char *bounds_text(const struct telling *telling, const struct state *state)
{
    const struct strategy *strategy = &state->spec->strategy;
    struct bounds bounds = bounds_resolve(strategy, state->replicas);
    if (strategy->type == STRATEGY_RECREATE)
        return "all stop before any start";
    if (strategy->type == STRATEGY_ON_DELETE)
        return "a pod is updated when someone deletes it";
    if (!amount_known(bounds.floor) || state->replicas == 0 ||
        (!amount_known(bounds.ceiling) && !strategy->has_no_ceiling))
        return NULL;
    struct buffer text = {0};
    if (amount_known(bounds.ceiling))
        buffer_format(&text, "at most %lld %s", (long long)bounds.ceiling,
                      telling->workload->kind->revision_kind == KIND_REPLICA_SET ? "requested"
                                                                                 : "active");
    buffer_join(&text, ", ",
                bounds.floor
                    ? arena_format(telling->arena, "at least %lld ready", (long long)bounds.floor)
                    : "none need be ready");
    if (strategy->partition > 0)
        buffer_format(&text, ", partition %lld", (long long)strategy->partition);
    return buffer_finish(&text, telling->arena);
}

const char *promise_text(const struct telling *telling)
{
    const struct workload *workload = telling->workload;
    const struct impact *impact = telling->chapter->impact;
    const struct state *state = life_state_at(
        workload->life, impact ? impact->started_at : telling->view->filter->window.until);
    if (!state || !state->spec || !amount_known(state->replicas))
        state = life_last_with_spec(workload->life);
    if (!state || !amount_known(state->replicas))
        return "replicas and strategy unknown";

    const char *size =
        prose_count(telling->arena, (size_t)state->replicas,
                    workload->kind->status.desired ? workload->model->place_noun : "replica");
    if (was_ever_other_size(workload, state->replicas))
        size = arena_format(telling->arena, "%s %s", size, impact ? "when hit" : "at the end");
    const char *bounds = bounds_text(telling, state);
    return bounds ? arena_format(telling->arena, "%s, %s: %s", size,
                                 strategy_type_name(state->spec->strategy.type), bounds)
                  : size;
}
