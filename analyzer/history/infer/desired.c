/* A workload's replicas where no body shows them, from its ReplicaSets. */
#include "history/infer/infer.h"
#include "history/infer/track.h"

static amount measure_replicas(const struct life *set, const struct state *state)
{
    (void)set;
    return state->replicas;
}

struct reading {
    const struct life *workload;
    const struct strategy *strategy; /* the last that is known; NULL if none is */
    level_list levels;
    amount *desired; /* for each level */
};

static struct interval time_of(const struct reading *reading, size_t index)
{
    const struct level *level = &reading->levels.items[index];
    return (struct interval){GREATER(level->at, reading->workload->states.items[0].at),
                             level->until};
}

static bool is_firm(const struct reading *reading, size_t index)
{
    struct interval during = time_of(reading, index);
    return !reading->levels.items[index].unknown && during.from <= during.until - SETTLING_TIME &&
           track_is_whole(reading->workload, during);
}

/* The controller brings a lone ReplicaSet to the Deployment's size. Only Recreate rests at none. */
static amount read_alone(const struct reading *reading, size_t index)
{
    const struct level *level = &reading->levels.items[index];
    if (!is_firm(reading, index))
        return AMOUNT_UNKNOWN;
    bool rests_at_none = !reading->strategy || reading->strategy->type != STRATEGY_ROLLING ||
                         reading->workload->states.items[0].at > level->at;
    return level->nonzero == 1 || (!level->nonzero && !rests_at_none) ? level->sum : AMOUNT_UNKNOWN;
}

static bool fills_ceiling(const struct reading *reading, size_t index, amount desired)
{
    return reading->strategy && amount_known(desired) &&
           bounds_resolve(reading->strategy, desired).ceiling == reading->levels.items[index].sum;
}

/* In mid-rollout the controller asks for the ceiling, which tells a neighbouring size from others.
 */
static amount read_between(const struct reading *reading, size_t index, amount before, amount after)
{
    const struct level *level = &reading->levels.items[index];
    if (level->nonzero > 1) {
        if (fills_ceiling(reading, index, before))
            return before;
        if (fills_ceiling(reading, index, after))
            return after;
    }
    bool is_recreating = reading->strategy && reading->strategy->type == STRATEGY_RECREATE;
    return is_recreating && before == after ? before : AMOUNT_UNKNOWN;
}

static amount last_known_replicas(const struct life *workload)
{
    for (size_t i = workload->states.count; i-- > 0;) {
        if (amount_known(workload->states.items[i].replicas))
            return workload->states.items[i].replicas;
    }
    return AMOUNT_UNKNOWN;
}

static void read_rollouts(struct builder *builder, struct reading *reading)
{
    size_t count = reading->levels.count;
    amount *next = ARENA_ARRAY(&builder->scratch, amount, count);
    amount after = last_known_replicas(reading->workload), before = AMOUNT_UNKNOWN;
    for (size_t i = count; i-- > 0;) {
        next[i] = after;
        after = amount_known(reading->desired[i]) ? reading->desired[i] : after;
    }
    for (size_t i = 0; i < count; i++) {
        if (amount_known(reading->desired[i]))
            before = reading->desired[i];
        else if (is_firm(reading, i))
            reading->desired[i] = read_between(reading, i, before, next[i]);
    }
}

/* The quick steps between two equal readings belong to the same size. */
static void bridge_quick_steps(struct reading *reading)
{
    size_t last = SIZE_MAX;
    for (size_t i = 0; i < reading->levels.count; i++) {
        const struct level *level = &reading->levels.items[i];
        if (amount_known(reading->desired[i])) {
            for (size_t j = last + 1;
                 last != SIZE_MAX && reading->desired[last] == reading->desired[i] && j < i; j++)
                reading->desired[j] = reading->desired[i];
            last = i;
        } else if (level->at <= level->until - (level->unknown ? 2 : 1) * SETTLING_TIME) {
            last = SIZE_MAX;
        }
    }
}

/* Nothing says when a Deployment that a later dump lacks was deleted. */
static moment known_to_exist_until(const struct tracked_object *workload)
{
    const struct working_state *working = workload->working;
    return working->missing_from ? working->last_seen + 1 : MOMENT_NEVER;
}

void infer_desired(struct builder *builder, struct tracked_object *tracked)
{
    struct life *workload = &tracked->life;
    if (!lacks_replicas(workload))
        return;
    const struct state *specified = life_last_with_spec(workload);
    struct reading reading = {workload, specified ? &specified->spec->strategy : NULL,
                              levels_of(builder, workload, measure_replicas), NULL};
    reading.desired = ARENA_ARRAY(&builder->scratch, amount, reading.levels.count);
    for (size_t i = 0; i < reading.levels.count; i++)
        reading.desired[i] = read_alone(&reading, i);
    read_rollouts(builder, &reading);
    bridge_quick_steps(&reading);

    estimate_list estimates = {0};
    for (size_t i = 0; i < reading.levels.count; i++) {
        struct estimate estimate = {time_of(&reading, i), reading.desired[i],
                                    reading.levels.items[i].proof};
        estimate.during.until = LESSER(estimate.during.until, known_to_exist_until(tracked));
        if (!amount_known(estimate.value) || estimate.during.from >= estimate.during.until)
            continue;
        if (estimates.count && LIST_LAST(estimates).value == estimate.value &&
            LIST_LAST(estimates).during.until == estimate.during.from)
            LIST_LAST(estimates).during.until = estimate.during.until;
        else
            LIST_PUSH(&builder->scratch, estimates, estimate);
    }
    track_apply_estimates(builder, workload, &estimates);
}
