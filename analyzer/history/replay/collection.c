/* Whether a deletecollection took an object, where its answer does not say. The selector decides
 * if it and the labels are known; else what follows does. */
#include "base/bisect.h"
#include "history/logged.h"
#include "history/order/order.h"
#include "history/replay/replay.h"
#include "kube/selector.h"
#include "kube/termination.h"

static bool matches_text(struct arena *arena, const char *text, const struct node *values)
{
    struct selector selector = {0};
    struct error error = {0};
    bool is_sound = selector_parse(arena, text, &selector, &error);
    error_clear(&error);
    return is_sound && selector_matches(&selector, values);
}

static const struct node *selectable_fields(struct arena *arena, const struct life *life,
                                            const struct state *state)
{
    const struct pod_status *status = state_pod_status(life, state);
    struct node name = node_make(NODE_STRING, text_or(life->name, ""));
    struct node node = node_make(NODE_STRING, text_or(status ? status->node : NULL, ""));
    struct node phase =
        node_make(NODE_STRING, text_or(phase_name(status ? status->phase : PHASE_UNKNOWN), ""));
    const struct node *fields = node_with(arena, NULL, "metadata.name", &name);
    return node_with(arena, node_with(arena, fields, "spec.nodeName", &node), "status.phase",
                     &phase);
}

static bool is_selected(struct arena *arena, const struct life *life, const struct state *state,
                        const struct details *details)
{
    return (text_is_empty(details->label_selector) ||
            matches_text(arena, details->label_selector, state->labels)) &&
           (text_is_empty(details->field_selector) ||
            matches_text(arena, details->field_selector, selectable_fields(arena, life, state)));
}

/* By when the kubelet would have removed the pod; MOMENT_NEVER if that is unknown. */
static moment gone_by(const struct tracked_object *tracked, const struct state *state, moment asked)
{
    amount grace = pod_grace_seconds(state->spec ? state->spec->root : NULL);
    return tracked->life.kind == KIND_POD && amount_known(grace)
               ? asked + grace * SECOND + GRACE_EXTENSION + ANSWER_TIME
               : MOMENT_NEVER;
}

static enum truth told_by_later_records(const struct tracked_object *tracked,
                                        const struct state *state, const struct life_entry *entry)
{
    const life_entry_list *entries = &tracked->working->entries;
    for (const struct life_entry *later = entry + 1; later < entries->items + entries->count;
         later++) {
        const struct observation *record = later->observation;
        const struct facts *facts = record->facts;
        enum role role = actor_role(record->actor);
        if (record->body == BODY_STORED && facts && moment_known(facts->deleting))
            return truth_of(facts->deleting - facts->grace_seconds * SECOND <=
                            entry->at + CLOCK_SLACK);
        if (record->verb == VERB_DELETE_COLLECTION) {
            if (later->at > LESSER(gone_by(tracked, state, entry->at), entry->at + LONG_SILENCE))
                return TRUTH_NO;
        } else if (observation_is_removal(record)) {
            return truth_of(role == ROLE_KUBELET);
        } else if (later->at > entry->at + CLOCK_SLACK &&
                   (record->body == BODY_STORED || role == ROLE_CLIENT)) {
            return TRUTH_NO;
        }
    }
    return tracked->working->missing_from ? TRUTH_YES : TRUTH_UNKNOWN;
}

/* A controller that loses a pod writes its status, and a kubelet removes a pod that has stopped. */
static bool is_met_with_silence(const struct builder *builder, const struct tracked_object *tracked,
                                const struct state *state, moment asked)
{
    const struct tracked_object *owner = tracked->working->presumed_owner;
    moment logged = logged_around(builder, tracked->life.kind, asked).until;
    if (!owner || !(builder->history->coverage->status_logged & KIND_BIT(owner->life.kind)))
        return logged > gone_by(tracked, state, asked);
    const life_entry_list *entries = &owner->working->entries;
    size_t next;
    BISECT(next, entries->count, entries->items[next].at < asked - CLOCK_SLACK);
    bool is_answered = next < entries->count && entries->items[next].at <= asked + ANSWER_TIME;
    return !is_answered && logged > asked + ANSWER_TIME;
}

enum truth is_collected(struct builder *builder, const struct tracked_object *tracked,
                        const struct state *state, const struct life_entry *entry)
{
    const struct observation *write = entry->observation;
    if (takes_whole_collection(write))
        return TRUTH_YES;
    if (!write->details->is_selector_unknown && state_knows(state, FACT_LABELS))
        return truth_of(is_selected(&builder->scratch, &tracked->life, state, write->details));
    enum truth told = told_by_later_records(tracked, state, entry);
    return told == TRUTH_UNKNOWN && is_met_with_silence(builder, tracked, state, entry->at)
               ? TRUTH_NO
               : told;
}
