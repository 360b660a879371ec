/* The part of a life before its first record, and its end where only a dump's silence shows it. */
#include "history/infer/infer.h"
#include "history/infer/track.h"
#include "history/logged.h"
#include "history/order/order.h"
#include "history/replay/replay.h"
#include "kube/reasons.h"

static moment first_event(const struct life *life)
{
    const struct working_state *working = working_of(life);
    moment first = MOMENT_NEVER;
    for (size_t i = 0; i < life->events.count; i++)
        first = LESSER(first, life->events.items[i]->event->first);
    for (size_t i = 0; i < working->mentions.count; i++)
        first = LESSER(first, working->mentions.items[i]->event->last);
    for (size_t i = 0; i < working->resizes.count; i++)
        first = LESSER(first, working->resizes.items[i].at);
    return first;
}

static bool pod_is_born_on_record(const struct life *pod)
{
    const observation_list *mentions = &working_of(pod)->mentions;
    for (size_t i = 0; i < pod->events.count; i++) {
        if (text_equal(pod->events.items[i]->event->reason, REASON_SCHEDULED))
            return true;
    }
    return mentions->count && text_equal(mentions->items[0]->event->reason, "SuccessfulCreate");
}

static int by_time(const void *left, const void *right)
{
    const struct resize *a = left, *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at)
                          : source_compare(&a->proof->source, &b->proof->source);
}

/* Before it is first raised from 0 a ReplicaSet counts for nothing, so it may as well be new. */
bool rises_from_nothing(const struct builder *builder, const struct tracked_object *set)
{
    const struct working_state *working = set->working;
    if (!working->resizes.count || !working->resizes.items[0].is_up)
        return false;
    const struct resize *first = &working->resizes.items[0];
    const struct life *workload = working->presumed_owner ? &working->presumed_owner->life : NULL;
    if (amount_known(first->from) || builder->resizes_name_origin)
        return first->from <= 0;
    return workload && moment_known(workload->created) &&
           evented_until(builder, workload->created) >= first->at;
}

/* An object whose birth is not on record was there when the log or the Events began. */
static moment start_of(const struct builder *builder, const struct tracked_object *tracked)
{
    const struct life *life = &tracked->life;
    moment seen = tracked->working->first_seen, event = first_event(life);
    if (moment_known(life->created))
        return !kind_is_workload(life->kind) && event > seen && event < seen + SECOND ? event
                                                                                      : seen;
    if (life->kind == KIND_POD ? pod_is_born_on_record(life) : rises_from_nothing(builder, tracked))
        return seen;
    moment logged = logged_around(builder, life->kind, seen).from;
    seen = moment_known(logged) ? logged : seen;
    for (size_t i = 0; i < builder->evented.count; i++) {
        struct interval evented = builder->evented.items[i];
        if (evented.from < seen && seen <= evented.until)
            return evented.from;
    }
    return seen;
}

/* What a pod or a ReplicaSet is made from does not change. */
static void lend_spec(struct life *life)
{
    const struct state *known = NULL;
    for (size_t i = 0; i < life->states.count && !known; i++)
        known = life->states.items[i].spec ? &life->states.items[i] : NULL;
    for (struct state *state = life->states.items; known && state < known; state++) {
        state->spec = known->spec;
        state->labels = state->labels ? state->labels : known->labels;
    }
}

void infer_life_start(struct builder *builder, struct tracked_object *tracked)
{
    struct life *life = &tracked->life;
    struct working_state *working = tracked->working;
    LIST_SORT(working->resizes, by_time);
    const struct state *first = life->states.count ? life->states.items : NULL;
    moment start =
        kind_is_counted(life->kind) || !first ? start_of(builder, tracked) : MOMENT_NEVER;
    if (!first || (start < first->at && !(first->write && is_creation(first->write)))) {
        moment recorded = first ? first->at : builder->history->end;
        struct state blank = state_blank(start, working->first_witness);
        blank.is_inferred = true;
        LIST_PUSH(&builder->scratch, life->states, blank);
        memmove(life->states.items + 1, life->states.items,
                (life->states.count - 1) * sizeof blank);
        life->states.items[0] = blank;
        moment logged = logged_around(builder, life->kind, recorded).from;
        if (logged > start)
            track_split(builder, life, logged, NULL);
    }
    if (life->kind == KIND_POD || life->kind == KIND_REPLICA_SET)
        lend_spec(life);
    if (life->kind != KIND_POD || !working->presumed_owner)
        end_if_missing(builder, tracked);
}
