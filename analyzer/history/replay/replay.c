/* Plays one object's records in order. Wherever a change could have gone unrecorded between two of
 * them, a state that knows less says so. */
#include "history/replay/replay.h"
#include "history/logged.h"
#include "history/order/order.h"

struct replay {
    struct builder *builder;
    struct tracked_object *tracked;
    struct state state;
    const struct life_entry *previous;
    uint64_t version; /* of `state`, if it is known */
};

static bool is_fully_known(const struct life *life, const struct state *state)
{
    if (life->kind == KIND_POD)
        return state->standing.active && state->standing.ready && state_knows(state, FACT_OWNER);
    return state->is_gone || (state->proof->body == BODY_STORED && state_knows(state, FACT_SPEC));
}

static void push(struct replay *replay)
{
    struct life *life = &replay->tracked->life;
    LIST_PUSH(&replay->builder->scratch, life->states, replay->state);
    replay->tracked->working->is_exact &= is_fully_known(life, &replay->state);
}

static void push_inferred(struct replay *replay, moment at)
{
    replay->state.at = at;
    replay->state.write = NULL;
    replay->state.is_inferred = true;
    replay->tracked->working->is_exact = false;
    push(replay);
}

/* What may have changed unseen before `next`, which may be NULL. */
static unsigned open_to_change(const struct replay *replay, const struct observation *next)
{
    const struct facts *known = replay->state.facts, *later = next ? next->facts : NULL;
    enum kind kind = replay->tracked->life.kind;
    unsigned open = FACTS_OF_STATUS | (replay->state.is_deleting ? 0U : FACT_DELETING);
    bool has_same_spec = later && (later->known & known->known & FACT_GENERATION) &&
                         known->generation && known->generation == later->generation;
    if (kind == KIND_POD || has_same_spec)
        return open;
    return open | FACT_ANNOTATIONS | FACT_REPLICAS | FACT_GENERATION |
           (kind == KIND_REPLICA_SET ? 0U : FACT_SPEC);
}

static void forget_unseen(struct replay *replay, moment at, const struct observation *next)
{
    const struct life *life = &replay->tracked->life;
    if (pod_is_finished(state_pod_status(life, &replay->state)))
        return;
    state_forget(replay->builder, life, &replay->state, open_to_change(replay, next));
    replay->version = 0;
    push_inferred(replay, at);
}

/* Until when the state after `entry` is known to hold. */
static moment vouched_until(const struct replay *replay, const struct life_entry *entry)
{
    struct interval logged = logged_around(replay->builder, replay->tracked->life.kind, entry->at);
    return GREATER(logged.until, entry->at);
}

static bool follows_in_stream(const struct life_entry *previous, const struct life_entry *next)
{
    const struct dump_view *snapshot = next->snapshot;
    return snapshot && snapshot == previous->snapshot &&
           (snapshot->is_stream || snapshot->has_repeats);
}

/* A dump with a newer version may just be later than the log, unless that is known to lose some. */
static bool has_lost_write(const struct replay *replay, const struct life_entry *next)
{
    if (next->snapshot)
        return replay->builder->loses_records && kind_keeps_pods(replay->tracked->life.kind) &&
               replay->version && next->observation->version > replay->version;
    return replay->tracked->working->skips_writes &&
           skips_a_write(replay->builder, replay->previous->observation, next->observation);
}

static void bridge(struct replay *replay, const struct life_entry *next)
{
    const struct life_entry *previous = replay->previous;
    enum kind kind = replay->tracked->life.kind;
    if (!previous || !kind_is_counted(kind) || follows_in_stream(previous, next) ||
        (replay->version && replay->version == replaced_version(next->observation)))
        return;
    moment until = vouched_until(replay, previous);
    if (until < next->at) {
        forget_unseen(replay, until + 1, next->observation);
        moment resumed = logged_around(replay->builder, kind, next->at).from;
        if (resumed > until + 1 && resumed < next->at)
            push_inferred(replay, resumed);
    } else if (previous->at < next->at && has_lost_write(replay, next)) {
        replay->state.marks_loss = true;
        forget_unseen(replay, previous->at + 1, next->observation);
        replay->state.marks_loss = false;
    }
}

/* The garbage collector writes to an object that is being deleted only to let it go. */
static bool lifts_finalizer(const struct replay *replay, const struct observation *write)
{
    return replay->state.is_deleting && replay->tracked->life.kind != KIND_POD &&
           (actor_role(write->actor) == ROLE_GARBAGE_COLLECTOR ||
            write->subresource == SUBRESOURCE_FINALIZE);
}

static bool is_unchanged(const struct state *before, const struct state *after)
{
    const struct facts *a = before->facts, *b = after->facts;
    return a->known == FACT_ALL && b->known == FACT_ALL && a->labels == b->labels &&
           a->annotations == b->annotations && a->spec == b->spec && a->replicas == b->replicas &&
           a->owner == b->owner && a->workload == b->workload;
}

/* Under a policy that leaves out pods/status, what a logged pod says of itself does not last. */
static bool hides_readiness(const struct replay *replay, const struct state *state,
                            const struct observation *observation)
{
    return observation_is_logged(observation) && state->standing.active == TRUTH_YES &&
           !(replay->builder->history->coverage->status_logged & KIND_BIT(KIND_POD));
}

/* False if the record changes nothing. */
static bool play(struct replay *replay, const struct life_entry *entry)
{
    const struct observation *observation = entry->observation;
    struct state state = replay->state;
    state.at = entry->at;
    if (observation_is_removal(observation)) {
        if (!state_delete(replay->builder, replay->tracked, &state, entry))
            return false;
    } else {
        state_absorb(replay->builder, &replay->tracked->life, &state, observation);
        state.is_gone = lifts_finalizer(replay, observation);
        if (observation->body == BODY_PATCH && !state.is_gone &&
            is_unchanged(&replay->state, &state))
            return false;
    }
    if (hides_readiness(replay, &state, observation))
        state_forget(replay->builder, &replay->tracked->life, &state, FACTS_OF_STATUS);
    state.rank = entry->rank;
    state.proof = observation;
    state.write = entry->snapshot ? NULL : observation;

    /* A watch gives the versions, but not their times. */
    const struct life_entry *last = &LIST_LAST(replay->tracked->working->entries);
    state.is_inferred = entry != last && follows_in_stream(entry, entry + 1);
    replay->state = state;
    return true;
}

static bool repeats_version(const struct replay *replay, const struct observation *observation)
{
    bool removes = observation->verb == VERB_DELETE && observation->facts &&
                   (observation->facts->grace_seconds == 0 || !observation_is_logged(observation));
    return replay->version && replay->version == stored_version(observation) && !removes &&
           !lifts_finalizer(replay, observation);
}

static void close_life(struct replay *replay)
{
    const struct dump_view *missing_from = replay->tracked->working->missing_from;
    const struct life_entry *last = replay->previous;
    moment until = vouched_until(replay, last);
    moment end = missing_from ? missing_from->at : replay->builder->history->end - CLOCK_SLACK;
    bool is_outdated = replay->tracked->working->is_outdated ||
                       (last->snapshot && replay->tracked->working->may_be_deleted);
    bool outlives_evidence = !missing_from && !is_outdated && last->snapshot && until == last->at;
    if (until >= end && !(is_outdated && until == last->at)) {
        replay->tracked->working->is_missed_after_log = missing_from != NULL;
        replay->tracked->working->missing_from = NULL;
    } else if (!outlives_evidence) {
        replay->tracked->working->is_exact = false;
        if (kind_is_counted(replay->tracked->life.kind))
            forget_unseen(replay, until + 1, NULL);
    }
}

void replay_life(struct builder *builder, struct tracked_object *tracked)
{
    struct working_state *working = tracked->working;
    struct replay replay = {builder, tracked, state_blank(MOMENT_UNKNOWN, NULL), NULL, 0};
    tracked->life.states.capacity = working->entries.count + 2;
    tracked->life.states.items =
        ARENA_ARRAY(&builder->scratch, struct state, tracked->life.states.capacity);
    working->is_exact =
        working->entries.count && is_creation(working->entries.items[0].observation);

    for (size_t i = 0; i < working->entries.count && !replay.state.is_gone; i++) {
        const struct life_entry *entry = &working->entries.items[i];
        const struct observation *observation = entry->observation;
        if (!repeats_version(&replay, observation)) {
            bridge(&replay, entry);
            if (!play(&replay, entry))
                continue;
            push(&replay);
            replay.version = stored_version(observation);
            tracked->last_dumped = NULL;
        }
        if (entry->snapshot && (!tracked->last_dumped || observation->details->tree))
            tracked->last_dumped = observation;
        replay.previous = entry;
    }
    if (replay.previous && !replay.state.is_gone)
        close_life(&replay);
}
