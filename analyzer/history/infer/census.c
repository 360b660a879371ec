/* Whether the evidence knows all that an owner owns. A quiet pod leaves no trace in a log, so a
 * count of the known ones means nothing until something shows that there are no others: the owner
 * was watched from its birth, or its own status counters agree. That then holds for as long as
 * every arrival and departure is on record. */
#include "history/infer/infer.h"
#include "history/infer/track.h"
#include "history/logged.h"
#include "kube/termination.h"

static enum kind owned_kind(const struct life *owner)
{
    return kind_owned_by(owner->kind);
}

static const interval_list *watched_times(struct builder *builder, enum kind kind)
{
    interval_list *watched = &builder->watched[kind == KIND_REPLICA_SET];
    if (watched->count)
        return watched;
    const struct cluster_coverage *coverage = builder->history->coverage;
    for (size_t i = 0; i <= coverage->gaps.count; i++) {
        struct interval logged = births_logged_around(
            builder, kind, i ? coverage->gaps.items[i - 1].until : coverage->log.from);
        if (moment_known(logged.from))
            LIST_PUSH(&builder->scratch, *watched, logged);
    }
    for (size_t i = 0; i < builder->evented.count; i++) {
        struct interval evented = builder->evented.items[i];
        LIST_PUSH(&builder->scratch, *watched,
                  (struct interval){evented.from - CLOCK_SLACK, evented.until});
    }
    intervals_merge(watched);
    if (watched->count && LIST_LAST(*watched).until >= builder->history->end - CLOCK_SLACK)
        LIST_LAST(*watched).until = MOMENT_NEVER;
    return watched;
}

static amount measure_status(const struct life *set, const struct state *state)
{
    const struct workload_status *status = state_workload_status(set, state);
    return status ? status->replicas : AMOUNT_UNKNOWN;
}

static amount measure_present(const struct life *pod, const struct state *state)
{
    (void)pod;
    const struct standing *standing = &state->standing;
    return standing->active == TRUTH_YES || standing->terminating == TRUTH_YES ||
                   pod_is_finished(state->facts->pod)
               ? 1
               : AMOUNT_UNKNOWN;
}

/* The known pods of a ReplicaSet; or those that a Deployment's known ReplicaSets count. */
static level_list pods_below(struct builder *builder, const struct life *owner)
{
    return levels_of(builder, owner,
                     owned_kind(owner) == KIND_REPLICA_SET   ? measure_status
                     : counted_by(owner) == COUNTED_ALL_PODS ? measure_present
                                                             : measure_active);
}

/* The part of the state's time in which its counter agrees with what is known to be there.
 * It begins at MOMENT_NEVER if there is none. */
static struct interval agreement(const struct life *owner, size_t index, const level_list *levels)
{
    const struct state *state = &owner->states.items[index];
    const struct workload_status *status = state_workload_status(owner, state);
    moment until = track_until(owner, index);
    for (size_t i = level_index_at(levels, state->at);
         status && i < levels->count && levels->items[i].at < until; i++) {
        const struct level *level = &levels->items[i];
        if (!level->unknown && level->sum == status->replicas)
            return (struct interval){GREATER(level->at, state->at), LESSER(level->until, until)};
    }
    return (struct interval){MOMENT_NEVER, MOMENT_NEVER};
}

static bool holds(struct interval interval, moment at)
{
    return moment_known(at) && interval.from <= at && at <= interval.until;
}

/* It had no pod at some time in `watched`, so each of its pods has come or gone on record. */
static bool was_empty(const struct builder *builder, const struct tracked_object *owner,
                      struct interval watched)
{
    const struct working_state *working = owner->working;
    if (holds(watched, owner->life.created))
        return true;
    for (size_t i = 0; i < working->resizes.count; i++) {
        const struct resize *resize = &working->resizes.items[i];
        if (holds(watched, resize->at) &&
            (resize->to == 0 || (!i && rises_from_nothing(builder, owner))))
            return true;
    }
    return !moment_known(owner->life.created) && working->presumed_owner &&
           holds(watched, working->presumed_owner->life.created);
}

/* A ReplicaSet that was never resized has had the same pods since the youngest of them came. */
static void reach_back(struct builder *builder, struct life *set, moment shown,
                       const level_list *levels)
{
    const struct state *state = life_state_at(set, shown);
    if (set->kind != KIND_REPLICA_SET || !state_knows(state, FACT_GENERATION) ||
        state->facts->generation != 1)
        return;
    const struct level *level = &levels->items[level_index_at(levels, shown)];
    moment born = set->states.items[0].at;
    if (level->at <= born + CLOCK_SLACK) {
        track_set_whole(builder, set, (struct interval){born, shown}, true);
    } else if (state->spec) {
        amount grace = pod_grace_seconds(node_get(state->spec->template, "spec"));
        if (amount_known(grace) && level->at + grace * SECOND < shown)
            track_set_whole(builder, set, (struct interval){level->at + grace * SECOND, shown},
                            true);
    }
}

static bool can_see_owned(const struct builder *builder, const struct life *owner)
{
    return builder->history->coverage->dumped_kinds & KIND_BIT(owned_kind(owner));
}

/* Outside the watched times, a dump vouches only for its own moment. */
static void anchor_unwatched(struct builder *builder, struct life *owner, const level_list *levels)
{
    for (size_t i = 0; can_see_owned(builder, owner) && i < owner->states.count; i++) {
        const struct state *state = &owner->states.items[i];
        if (state->is_whole || observation_is_logged(state->proof))
            continue;
        struct interval agreed = agreement(owner, i, levels);
        if (agreed.from == MOMENT_NEVER)
            continue;
        track_set_whole(builder, owner, agreed, true);
        reach_back(builder, owner, agreed.from, levels);
        i = GREATER(i, life_states_until(owner, agreed.from) - 1);
    }
}

/* Pods that were last seen in a gap are gone once the others make up a settled count. */
static void write_off_lost_pods(struct builder *builder, struct life *set)
{
    level_list levels = levels_of(builder, set, measure_active);
    for (size_t i = 0; i < set->states.count; i++) {
        const struct state *state = &set->states.items[i];
        const struct workload_status *status = state_workload_status(set, state);
        const struct level *level = &levels.items[level_index_at(&levels, state->at)];
        moment until = LESSER(level->until, track_until(set, i));
        if (!status || !state->write || !level->unknown || level->sum != status->replicas ||
            state->at > until - SETTLING_TIME)
            continue;
        bool has_ended_any = false;
        for (size_t j = 0; j < set->owned.count; j++) {
            struct life *pod = set->owned.items[j];
            const struct state *then = life_state_at(pod, state->at);
            if (then == life_last_state(pod) && then->standing.active == TRUTH_UNKNOWN) {
                track_end(builder, pod, state->at, state->proof);
                has_ended_any = true;
            }
        }
        if (has_ended_any)
            levels = levels_of(builder, set, measure_active);
    }
}

void infer_census(struct builder *builder, struct tracked_object *tracked)
{
    struct life *owner = &tracked->life;
    const interval_list *watched = watched_times(builder, owned_kind(owner));
    level_list levels = {0};
    if (owned_kind(owner) == KIND_POD && !tracked->working->is_exact &&
        builder->history->coverage->gaps.count)
        write_off_lost_pods(builder, owner);
    for (size_t w = 0; w < watched->count; w++) {
        struct interval during = watched->items[w];
        const struct state *last = life_last_state(owner);
        if (during.until < owner->states.items[0].at || (last->is_gone && last->at < during.from))
            continue;
        bool is_whole = was_empty(builder, tracked, during);
        if (!is_whole && !levels.count)
            levels = pods_below(builder, owner);
        for (size_t i = life_states_until(owner, during.from - 1);
             !is_whole && i < owner->states.count && owner->states.items[i].at <= during.until; i++)
            is_whole = agreement(owner, i, &levels).from != MOMENT_NEVER;
        if (is_whole)
            track_set_whole(
                builder, owner,
                (struct interval){during.from, during.until + (during.until != MOMENT_NEVER)},
                true);
    }
    if (!tracked->working->sightings.count || track_is_whole(owner, INTERVAL_ALWAYS))
        return;
    if (!levels.count)
        levels = pods_below(builder, owner);
    anchor_unwatched(builder, owner, &levels);
}
