/* A ReplicaSet's size where no body shows it: from its Deployment's Events, and from its pods,
 * whose number equals its size once its controller has caught up. */
#include "history/infer/infer.h"
#include "history/infer/track.h"

/* The recorder merges and then drops an object's Events when there are many. */
enum { TOO_MANY_REPEATS = 3 };

/* From when on resizes may be missing from the Deployment's Events. Each ReplicaSet asks. */
static moment resizes_hidden_from(const struct tracked_object *workload)
{
    if (!workload)
        return MOMENT_NEVER;
    moment *from = &workload->working->resizes_hidden_from;
    if (*from)
        return *from;
    *from = MOMENT_NEVER;
    for (size_t i = 0; i < workload->life.events.count; i++) {
        const struct event_facts *event = workload->life.events.items[i]->event;
        if (event->count >= TOO_MANY_REPEATS || event_is_combined(event))
            *from = LESSER(*from, event->first);
    }
    return *from;
}

/* From when on its pods may be fewer than it asks for: they are refused, or being cleared away. */
static moment refused_from(const struct life *set)
{
    moment from = MOMENT_NEVER;
    for (size_t i = 0; i < set->events.count; i++) {
        const struct event_facts *event = set->events.items[i]->event;
        if (text_starts_with(event->reason, "Failed"))
            from = LESSER(from, event->first - CLOCK_SLACK);
    }
    for (size_t i = 0; i < set->owned.count; i++) {
        const observation_list *records = &set->owned.items[i]->records;
        for (size_t j = 0; j < records->count; j++) {
            enum role role = actor_role(records->items[j]->actor);
            if (role == ROLE_GARBAGE_COLLECTOR || role == ROLE_NAMESPACE_CONTROLLER)
                from = LESSER(from, records->items[j]->at);
        }
    }
    moment deleting = deletion_start(set);
    return LESSER(from, deleting);
}

struct size_estimator {
    struct builder *builder;
    const struct life *set;
    level_list levels;
    moment hidden_from, refused_from;
    estimate_list estimates;
};

static struct interval clip(const struct size_estimator *estimator, const struct level *level,
                            struct interval during)
{
    during.until = LESSER(during.until, estimator->refused_from);
    return (struct interval){GREATER(level->at, during.from), LESSER(level->until, during.until)};
}

static bool tells_size(const struct size_estimator *estimator, const struct level *level,
                       struct interval during)
{
    struct interval part = clip(estimator, level, during);
    return !level->unknown && part.from <= part.until - SETTLING_TIME &&
           track_is_whole(estimator->set, part);
}

/* An Event's word stands until the next one, unless the pods say otherwise, or Events were lost
 * and the pods do not confirm it. */
static void reckon(struct size_estimator *estimator, struct interval during, amount claimed,
                   const struct observation *proof)
{
    if (during.from >= during.until)
        return;
    const level_list *levels = &estimator->levels;
    size_t first = level_index_at(levels, during.from), end = first;
    bool is_confirmed = false, is_denied = !amount_known(claimed);
    for (; end < levels->count && levels->items[end].at < during.until; end++) {
        const struct level *level = &levels->items[end];
        if (tells_size(estimator, level, during)) {
            is_confirmed |= level->sum == claimed;
            is_denied |= level->sum != claimed;
        }
    }
    struct arena *scratch = &estimator->builder->scratch;
    if (!is_denied && (is_confirmed || during.until <= estimator->hidden_from)) {
        LIST_PUSH(scratch, estimator->estimates, (struct estimate){during, claimed, proof});
        return;
    }
    for (size_t i = first; i < end; i++) {
        const struct level *level = &levels->items[i];
        if (tells_size(estimator, level, during))
            LIST_PUSH(scratch, estimator->estimates,
                      (struct estimate){clip(estimator, level, during), level->sum, level->proof});
    }
}

static amount first_dumped_size(const struct tracked_object *set)
{
    const life_entry_list *sightings = &set->working->sightings;
    const struct facts *facts = sightings->count ? sightings->items[0].observation->facts : NULL;
    return facts && (facts->known & FACT_REPLICAS) ? facts->replicas : AMOUNT_UNKNOWN;
}

static void reckon_resizes(struct size_estimator *estimator, const struct tracked_object *set)
{
    const struct builder *builder = estimator->builder;
    const struct resize *resizes = set->working->resizes.items;
    size_t count = set->working->resizes.count;
    moment born = set->life.states.items[0].at;
    for (size_t i = 0; i <= count; i++) {
        struct interval during = {i ? resizes[i - 1].at : born,
                                  i < count ? resizes[i].at : MOMENT_NEVER};
        amount after = i ? resizes[i - 1].to : AMOUNT_UNKNOWN;
        amount before = i < count ? resizes[i].from : AMOUNT_UNKNOWN;
        if (!i && rises_from_nothing(builder, set))
            before = 0;
        if (i == count && !amount_known(after))
            after = first_dumped_size(set);
        bool is_consistent = !amount_known(after) || !amount_known(before) || after == before;
        moment on_record = evented_until(builder, during.from);
        moment end = on_record == MOMENT_UNKNOWN ? during.from : LESSER(on_record, during.until);
        reckon(estimator, (struct interval){during.from, end},
               is_consistent ? GREATER(after, before) : AMOUNT_UNKNOWN,
               count ? resizes[i ? i - 1 : 0].proof : NULL);
        reckon(estimator, (struct interval){end, during.until}, AMOUNT_UNKNOWN, NULL);
    }
}

void infer_requested(struct builder *builder, struct tracked_object *replica_set)
{
    struct life *set = &replica_set->life;
    for (size_t i = set->states.count; i-- > 0 && !replica_set->working->is_exact;) {
        struct state state = set->states.items[i];
        if (state_knows(&state, FACT_GENERATION | FACT_REPLICAS) && state.facts->generation == 1) {
            track_fill(builder, set, (struct interval){MOMENT_UNKNOWN, state.at}, FIELD_REPLICAS,
                       state.replicas, state.proof);
            break;
        }
    }
    if (!lacks_replicas(set))
        return;
    struct size_estimator estimator = {builder,
                                       set,
                                       levels_of(builder, set, measure_active),
                                       resizes_hidden_from(replica_set->working->presumed_owner),
                                       refused_from(set),
                                       {0}};
    reckon_resizes(&estimator, replica_set);
    track_apply_estimates(builder, set, &estimator.estimates);
}
