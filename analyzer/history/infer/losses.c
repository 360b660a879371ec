/* Records of pods that the log has lost. A pod's versions cannot show that, since a kubelet's patch
 * has none. But a later body shows what no logged write did, and its timestamps say when. */
#include "history/infer/infer.h"
#include "history/infer/track.h"
#include "history/logged.h"
#include "history/replay/replay.h"

void note_loss(struct builder *builder, const struct life *life)
{
    working_of(life)->skips_writes = true;
    builder->loses_records = true;
}

static const struct condition *readiness_in(const struct state *state)
{
    return state->facts->pod ? state->facts->pod->ready : NULL;
}

/* Puts what `shown` knows into the states from `at` up to it. Returns its new index. */
static size_t backdate(struct builder *builder, struct life *pod, size_t first, size_t shown,
                       moment at, unsigned facts)
{
    struct state later = pod->states.items[shown];
    size_t count = pod->states.count;
    at = GREATER(at, pod->states.items[first].at + 1);
    size_t from = at < later.at ? track_split(builder, pod, at, later.proof) : shown;
    shown += pod->states.count - count;
    for (size_t i = from; i < shown; i++) {
        state_learn(builder, pod, &pod->states.items[i], later.facts, facts);
        pod->states.items[i].is_inferred = true;
    }
    note_loss(builder, pod);
    return shown;
}

/* The first time from `at` on that its owner's count of ready pods changes; else MOMENT_NEVER. */
static moment recounted_at(const struct life *owner, moment at)
{
    for (size_t i = owner ? GREATER(life_states_until(owner, at - 1), 1) : 0;
         owner && i < owner->states.count && owner->states.items[i].at < at + THROTTLING_LIMIT;
         i++) {
        const struct state *state = &owner->states.items[i];
        const struct workload_status *old = state_workload_status(owner, state - 1),
                                     *new = state_workload_status(owner, state);
        if (new && (!old || old->ready != new->ready))
            return state->at;
    }
    return MOMENT_NEVER;
}

/* A kubelet may store a condition well after the time that it writes into it, but before the owner
 * counts it. */
static size_t backdate_flip(struct builder *builder, struct life *pod, size_t first, size_t shown,
                            moment at)
{
    shown = backdate(builder, pod, first, shown, at, FACT_STATUS);
    struct state later = pod->states.items[shown];
    moment counted = recounted_at(later.owner, at);
    size_t count = pod->states.count;
    if (counted < later.at)
        track_forget(builder, pod, (struct interval){at, counted}, FIELD_READY,
                     readiness_in(&later)->status == TRUTH_YES);
    return shown + pod->states.count - count;
}

/* When the deletion that a body shows was asked for, if no logged write did that. */
static moment unlogged_deletion(const struct state *before, const struct state *state)
{
    const struct facts *facts = state->facts;
    if (before->is_deleting || !state_knows(before, FACT_DELETING) ||
        !moment_known(facts->deleting))
        return MOMENT_NEVER;
    moment asked = facts->deleting - facts->grace_seconds * SECOND;
    const struct observation *write = state->write;
    if (write && observation_is_removal(write))
        return actor_role(write->actor) == ROLE_KUBELET && before->owner &&
                       before->standing.active == TRUTH_YES
                   ? asked
                   : MOMENT_NEVER;
    return write || asked < state->at - CLOCK_SLACK ? asked : MOMENT_NEVER;
}

/* When its readiness changed, if a body shows that and no logged write did it. */
static moment unlogged_flip(const struct state *before, const struct state *state)
{
    const struct condition *old = readiness_in(before), *new = readiness_in(state);
    const struct observation *write = state->write;
    if (!new || !moment_known(new->since) || (!old && !state_knows(before, FACT_STATUS)) ||
        (old && old->status == TRUTH_YES) == (new->status == TRUTH_YES) ||
        (old && (old->status == TRUTH_UNKNOWN || new->since < old->since)))
        return MOMENT_NEVER;
    if (write)
        return write->subresource == SUBRESOURCE_STATUS ? MOMENT_NEVER : new->since;
    return new->since < state->at - CLOCK_SLACK ? new->since : MOMENT_NEVER;
}

/* A controller lets go of a pod as soon as a client changes its labels. */
static bool is_released_unlogged(const struct state *before, const struct state *state)
{
    return before->owner && !state->owner && actor_role(state_actor(before)) == ROLE_CLIENT &&
           before->write->subresource == SUBRESOURCE_NONE &&
           !observation_is_removal(before->write) &&
           (!state->write || state->write->subresource == SUBRESOURCE_STATUS);
}

static bool is_logged_from(const struct builder *builder, const struct state *state, moment at)
{
    return at != MOMENT_NEVER &&
           logged_around(builder, KIND_POD, state->at).until >= GREATER(at + SECOND, state->at);
}

void mend_lost_writes(struct builder *builder, struct tracked_object *tracked)
{
    struct life *pod = &tracked->life;
    bool has_statuses = builder->history->coverage->status_logged & KIND_BIT(KIND_POD);
    size_t whole = 0; /* the last state that a whole body showed */
    for (size_t i = 1; builder->is_logged && i < pod->states.count; i++) {
        const struct state *state = &pod->states.items[i];
        if (state->is_inferred || state->proof->body != BODY_STORED ||
            state->proof->is_from_collection)
            continue;
        moment asked = unlogged_deletion(state - 1, state);
        moment flipped = has_statuses ? unlogged_flip(state - 1, state) : MOMENT_NEVER;
        bool was_deleted = is_logged_from(builder, state - 1, asked);
        bool was_released = is_released_unlogged(state - 1, state) &&
                            is_logged_from(builder, state - 1, state[-1].at);
        size_t last_flip = i - 1;
        while (last_flip > whole && readiness_in(&pod->states.items[last_flip]) ==
                                        readiness_in(&pod->states.items[last_flip - 1]))
            last_flip--;
        if (is_logged_from(builder, state - 1, flipped))
            i = backdate_flip(builder, pod, last_flip, i, flipped);
        if (was_released)
            i = backdate(builder, pod, i - 1, i, MOMENT_UNKNOWN, FACT_OWNER);
        if (was_deleted)
            i = backdate(builder, pod, whole, i, asked, FACT_DELETING);
        whole = i;
    }
}

/* In a log that loses records, a pod that outlasts its grace period more likely lost its last. */
void doubt_lingering_pod(struct builder *builder, struct tracked_object *tracked)
{
    struct life *pod = &tracked->life;
    struct state last = *life_last_state(pod);
    if (!builder->loses_records || !last.is_deleting || last.is_gone ||
        !observation_is_logged(last.proof) || !moment_known(last.facts->deleting))
        return;
    if (last.facts->deleting + GRACE_EXTENSION > builder->history->end &&
        !tracked->working->is_missed_after_log)
        return;
    track_forget(builder, pod, (struct interval){last.at + 1, MOMENT_NEVER}, FIELD_TERMINATING, 1);
    if (tracked->working->is_missed_after_log)
        track_end(builder, pod, last.facts->deleting + GRACE_EXTENSION, NULL);
}
