/* When a pod was active, and when it was terminating, from its Events and timestamps. */
#include "history/infer/infer.h"
#include "history/infer/track.h"
#include "history/logged.h"
#include "kube/reasons.h"
#include "kube/termination.h"

static void keep_earlier(struct clue *clue, moment at, const struct observation *proof)
{
    if (moment_known(at) && at < clue->at)
        *clue = (struct clue){at, proof};
}

struct clue pod_deletion(const struct tracked_object *pod)
{
    const struct life *life = &pod->life;
    struct clue deletion = {MOMENT_NEVER, NULL};
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        if (!state->is_deleting)
            continue;
        if (i && state[-1].standing.active == TRUTH_YES && state->write)
            return (struct clue){state->at, state->proof};
        keep_earlier(&deletion, state->at, state->proof);
        if (moment_known(state->facts->deleting))
            keep_earlier(&deletion, state->facts->deleting - state->facts->grace_seconds * SECOND,
                         state->proof);
        break;
    }
    /* A timestamp is cut to the second, so an Event within that second is the finer word. */
    struct clue evented = {MOMENT_NEVER, NULL};
    for (size_t i = 0; i < life->events.count; i++) {
        const struct event_facts *event = life->events.items[i]->event;
        if (event->sign == SIGN_STOPPING)
            keep_earlier(&evented, event->first, life->events.items[i]);
    }
    for (size_t i = 0; i < pod->working->mentions.count; i++) {
        const struct observation *mention = pod->working->mentions.items[i];
        if (text_equal(mention->event->reason, REASON_SUCCESSFUL_DELETE))
            keep_earlier(&evented, mention->event->last, mention);
    }
    const life_entry_list *entries = &pod->working->entries;
    bool is_refuted = deletion.at == MOMENT_NEVER && entries->count &&
                      LIST_LAST(*entries).at > evented.at - SECOND &&
                      life_state_at(life, LIST_LAST(*entries).at)->standing.active == TRUTH_YES;
    return !is_refuted && evented.proof && evented.at - SECOND < deletion.at ? evented : deletion;
}

static bool has_event(const struct life *pod, const char *reason)
{
    for (size_t i = 0; i < pod->events.count; i++) {
        if (text_equal(pod->events.items[i]->event->reason, reason))
            return true;
    }
    return false;
}

/* The pod that took its name, if the name is a real one and not just the prefix of one. */
static const struct life *successor_of(const struct tracked_object *pod)
{
    const struct tracked_object *next = pod->working->successor;
    return next && !text_ends_with(pod->life.name, "-") &&
                   next->life.states.items[0].at > pod->life.states.items[0].at
               ? &next->life
               : NULL;
}

void end_before_successor(struct builder *builder, struct tracked_object *pod)
{
    const struct life *next = successor_of(pod);
    const life_entry_list *entries = &pod->working->entries;
    moment last = entries->count ? LIST_LAST(*entries).at : MOMENT_UNKNOWN;
    if (next && life_gone_at(&pod->life) > next->states.items[0].at)
        track_end(builder, &pod->life, GREATER(next->states.items[0].at, last + 1),
                  next->states.items[0].proof);
}

/* When a pod that no record shows deleted was last known to be active. */
static moment last_known_active(const struct builder *builder, const struct tracked_object *pod)
{
    const struct life *life = &pod->life;
    moment until = life->states.items[0].at + 1;
    for (size_t i = 0; i < life->events.count; i++)
        until = GREATER(until, life->events.items[i]->event->last);
    for (size_t i = 0; i < life->states.count; i++) {
        if (life->states.items[i].standing.active == TRUTH_YES)
            until = GREATER(until, life->states.items[i].at);
    }
    if (pod->working->missing_from || pod->working->may_be_deleted || successor_of(pod))
        return until;
    /* Its deletion would have been logged, and the stopping of a running container recorded. */
    moment logged = logged_around(builder, KIND_POD, until).until;
    if (logged >= builder->history->end)
        return MOMENT_NEVER;
    until = GREATER(until, logged);
    moment evented =
        has_event(life, REASON_STARTED) ? evented_until(builder, until) : MOMENT_UNKNOWN;
    return GREATER(until, evented);
}

/* A finished pod stopped being active when its last container did. */
static moment finished_at(const struct life *pod)
{
    moment running = MOMENT_UNKNOWN;
    for (size_t i = 0; i < pod->states.count; i++) {
        const struct state *state = &pod->states.items[i];
        const struct pod_status *status = state->facts->pod;
        running = state->standing.active == TRUTH_YES ? state->at - SECOND : running;
        if (!pod_is_finished(status))
            continue;
        moment finished = MOMENT_UNKNOWN;
        for (size_t j = 0; status->containers && j < status->containers->count; j++) {
            const struct termination *terminated = status->containers->items[j].terminated;
            finished = GREATER(finished, terminated ? terminated->finished : MOMENT_UNKNOWN);
        }
        /* Its containers may have ended long before, if they were waiting to restart. */
        return finished > GREATER(pod->created, running) ? finished
               : state->is_deleting                      ? state->at
                                                         : MOMENT_UNKNOWN;
    }
    return MOMENT_NEVER;
}

/* Once its ReplicaSet is scaled to 0 a pod is no longer active, even if no Event names it. */
static struct clue emptied_after(const struct tracked_object *set, moment at)
{
    for (size_t i = 0; i < set->working->resizes.count; i++) {
        const struct resize *resize = &set->working->resizes.items[i];
        if (resize->to == 0 && resize->at >= at - SECOND)
            return (struct clue){GREATER(resize->at, at) + SECOND, resize->proof};
    }
    return (struct clue){MOMENT_NEVER, NULL};
}

static void fill_inactive(struct builder *builder, struct life *pod, struct clue from)
{
    struct interval after = {from.at, MOMENT_NEVER};
    track_fill(builder, pod, after, FIELD_ACTIVE, 0, from.proof);
    track_fill(builder, pod, after, FIELD_READY, 0, from.proof);
    for (size_t i = life_states_until(pod, from.at - 1); i < pod->states.count; i++)
        pod->states.items[i].is_deleting |=
            pod->states.items[i].standing.active == TRUTH_NO && !pod->states.items[i].is_gone;
}

static moment last_seen_terminating(const struct life *pod)
{
    for (size_t i = pod->states.count; i-- > 0;) {
        const struct state *state = &pod->states.items[i];
        if (state->standing.terminating == TRUTH_YES || (state->is_gone && state->write))
            return state->at;
    }
    return MOMENT_UNKNOWN;
}

static int64_t pre_stop_seconds(const struct node *spec)
{
    int64_t longest = 0;
    NODE_EACH (container, node_get(spec, "containers")) {
        int64_t sleep = hook_sleep_seconds(node_at(container, "lifecycle.preStop"));
        longest = GREATER(longest, sleep);
    }
    return longest;
}

/* A pod terminates for at least its preStop sleep and at most its grace period. */
static void infer_termination(struct builder *builder, struct tracked_object *pod,
                              struct clue deletion, bool is_dated)
{
    struct life *life = &pod->life;
    const struct node *spec = life_pod_spec(life, &pod->working->presumed_owner->life);
    amount grace = pod_grace_seconds(spec);
    bool was_placed =
        has_event(life, REASON_SCHEDULED) || !has_event(life, REASON_FAILED_SCHEDULING);
    int64_t least =
        is_dated && has_event(life, REASON_KILLING) ? LESSER(pre_stop_seconds(spec), grace) : 0;
    moment seen = last_seen_terminating(life), slept = deletion.at + GREATER(least, 0) * SECOND;
    track_fill(builder, life, (struct interval){deletion.at, GREATER(seen, slept)},
               FIELD_TERMINATING, 1, deletion.proof);

    moment end = !was_placed           ? deletion.at
                 : amount_known(grace) ? deletion.at + grace * SECOND + GRACE_EXTENSION
                                       : MOMENT_NEVER;
    if (has_event(life, REASON_NODE_NOT_READY))
        end = MOMENT_NEVER;
    /* Had it lasted into the log, the kubelet's last delete would be there. */
    const struct dump_view *missing_from = pod->working->missing_from;
    moment logged = logged_around(builder, KIND_POD, builder->history->coverage->log.from).from;
    if (!pod->working->entries.count && logged > deletion.at && missing_from)
        end = LESSER(end, logged);

    /* A dump that lacks it may be later than it looks, so only a dated one cuts the wait short. */
    bool is_cut_short =
        missing_from && (end == MOMENT_NEVER ||
                         (missing_from->capture && moment_known(missing_from->capture->taken_at)));
    if (is_cut_short)
        end = LESSER(end, GREATER(missing_from->at, pod->working->last_seen));
    if (life_state_at(life, end) && life_state_at(life, end)->standing.terminating == TRUTH_UNKNOWN)
        track_end(builder, life, end, deletion.proof);
}

/* A dump shows a pod without its owner, but not since when. */
static bool is_released_unseen(const struct life *pod)
{
    for (size_t i = 1; i < pod->states.count; i++) {
        const struct state *state = &pod->states.items[i];
        if (state[-1].owner && !state->owner)
            return !state->write;
    }
    return false;
}

/* The kubelet's last status before it removes a pod may well say that the pod has finished. */
static void doubt_last_status(struct builder *builder, struct life *pod)
{
    const struct state *gone = life_last_state(pod), *last = life_state_before(pod, gone);
    if (gone->is_gone && last && last->write && last->write->body == BODY_NONE &&
        last->write->subresource == SUBRESOURCE_STATUS)
        track_forget(builder, pod, (struct interval){last->at, gone->at}, FIELD_TERMINATING, 1);
}

void infer_pod_presence(struct builder *builder, struct tracked_object *pod)
{
    struct life *life = &pod->life;
    if (is_released_unseen(life))
        return;
    struct clue deletion = pod_deletion(pod);
    moment finished = finished_at(life);
    moment until = deletion.proof            ? deletion.at
                   : finished < MOMENT_NEVER ? finished
                                             : last_known_active(builder, pod);
    struct interval alive = {life->states.items[0].at, LESSER(until, finished)};
    track_fill(builder, life, alive, FIELD_ACTIVE, 1, NULL);
    track_fill(builder, life, alive, FIELD_TERMINATING, 0, NULL);

    if (moment_known(finished)) {
        struct interval after = {finished, MOMENT_NEVER};
        track_fill(builder, life, after, FIELD_ACTIVE, 0, NULL);
        track_fill(builder, life, after, FIELD_READY, 0, NULL);
        track_fill(builder, life, after, FIELD_TERMINATING, 0, NULL);
    }
    bool is_dated = deletion.proof != NULL;
    if (!is_dated && moment_known(until) && finished == MOMENT_NEVER)
        deletion = emptied_after(pod->working->presumed_owner, until);
    if (!is_dated)
        deletion.at = deletion.proof ? LESSER(deletion.at, builder->history->end) : deletion.at;
    if (deletion.proof && (is_dated || pod->working->missing_from)) {
        fill_inactive(builder, life, deletion);
        infer_termination(builder, pod, deletion, is_dated);
    } else {
        end_if_missing(builder, pod);
    }
    doubt_last_status(builder, life);
}
