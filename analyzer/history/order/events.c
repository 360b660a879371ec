/* Events: one copy of each version, given to the objects that they concern. */
#include "history/logged.h"
#include "history/order/order.h"

static const struct event_facts *event_of(const struct observation *observation)
{
    return observation->event;
}

static int by_name_and_count(const void *left, const void *right)
{
    const struct observation *a = *(const struct observation *const *)left;
    const struct observation *b = *(const struct observation *const *)right;
    int order = text_compare(a->name, b->name);
    if (!order)
        order = COMPARE(event_of(a)->count, event_of(b)->count);
    if (!order)
        order = COMPARE(b->body, a->body);
    if (!order)
        order = COMPARE(event_of(a)->last, event_of(b)->last);
    return order ? order : source_compare(&a->source, &b->source);
}

static int by_last(const void *left, const void *right)
{
    int order = COMPARE(event_of(*(const struct observation *const *)left)->last,
                        event_of(*(const struct observation *const *)right)->last);
    return order ? order : by_name_and_count(left, right);
}

/* A repeat logged without its answer says only what changed. */
static const struct observation *completed(struct builder *builder,
                                           const struct observation *repeat,
                                           const struct observation *whole)
{
    struct event_facts *event = arena_copy(builder->arena, event_of(whole), sizeof *event);
    event->count = event_of(repeat)->count;
    event->last = GREATER(event->first, event_of(repeat)->last);
    event->message = text_or(event_of(repeat)->message, event->message);
    event->sign = message_meaning(event->reason, event->message).sign;
    struct observation *observation = arena_copy(builder->arena, repeat, sizeof *repeat);
    observation->facts = whole->facts;
    observation->event = event;
    return observation;
}

static bool is_same_version(const struct observation *a, const struct observation *b)
{
    return a->name && a->name == b->name && event_of(a)->count == event_of(b)->count;
}

void order_events(struct builder *builder)
{
    observation_list *events = &builder->events;
    for (size_t i = 0; i < builder->observations.count; i++) {
        const struct observation *observation = builder->observations.items[i];
        if (observation->kind != KIND_EVENT)
            continue;
        if (observation_is_logged(observation))
            count_write(builder->writes, observation);
        if (observation->facts && event_of(observation) && observation->verb != VERB_DELETE &&
            observation_took_effect(observation))
            LIST_PUSH(&builder->scratch, *events, observation);
    }
    LIST_SORT(*events, by_name_and_count);

    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++) {
        const struct observation *event = events->items[i];
        const struct observation *previous = kept ? events->items[kept - 1] : NULL;
        if (previous && is_same_version(previous, event))
            continue;
        if (!event_of(event)->about_name && previous && previous->name == event->name)
            event = completed(builder, event, previous);
        if (event_of(event)->about_name && moment_known(event_of(event)->first))
            events->items[kept++] = event;
    }
    events->count = kept;
    LIST_SORT(*events, by_last);

    builder->event_span = INTERVAL_UNKNOWN;
    if (!kept)
        return;
    builder->event_span =
        (struct interval){event_of(events->items[0])->last, event_of(LIST_LAST(*events))->last};
    builder->history->kinds |= KIND_BIT(KIND_EVENT);
    builder_note_time(builder, builder->event_span.from);
    builder_note_time(builder, builder->event_span.until);
}

struct pattern *resize_message_pattern(void)
{
    return pattern_builtin("Scaled (up|down) (?:replica set|ReplicaSet) (\\S+) "
                           "(?:\\(revision \\d+\\) )?(?:from (\\d{1,9}) )?"
                           "to (\\d{1,9})(?: from (\\d{1,9}))?$");
}

static amount amount_in(struct span text)
{
    int64_t value;
    return span_to_integer(text, &value) ? value : AMOUNT_UNKNOWN;
}

static struct tracked_object *find_named(struct builder *builder, enum kind kind, struct span name,
                                         const struct observation *witness, moment at)
{
    symbol interned = intern_bytes(builder->shared->run->symbols, name.data, name.length);
    struct tracked_object *tracked = tracked_for(builder, kind, interned, NULL, at);
    tracked_note_sighting(tracked, witness, at);
    return tracked;
}

static void note_resize(struct builder *builder, struct tracked_object *workload,
                        const struct observation *observation)
{
    enum { DIRECTION, NAME, FROM, TO, OLD_STYLE_FROM, GROUPS };
    const struct event_facts *event = event_of(observation);
    struct span groups[GROUPS];
    if (pattern_match(builder->shared->resize_message, span_of(event->message), groups, GROUPS) !=
        TRUTH_YES)
        return;
    struct resize resize = {.at = event->last,
                            .from = amount_in(groups[groups[FROM].data ? FROM : OLD_STYLE_FROM]),
                            .to = amount_in(groups[TO]),
                            .is_up = span_is(groups[DIRECTION], "up"),
                            .proof = observation};
    builder->resizes_name_origin |= groups[OLD_STYLE_FROM].data != NULL;
    moment first = event_is_combined(event) ? event->last : event->first;
    struct tracked_object *set =
        find_named(builder, KIND_REPLICA_SET, groups[NAME], observation, first);
    set->working->presumed_owner = workload;
    LIST_PUSH(&builder->scratch, set->working->resizes, resize);
    if (first < event->last) {
        resize.at = first;
        LIST_PUSH(&builder->scratch, set->working->resizes, resize);
    }
}

static void note_pod_mention(struct builder *builder, struct tracked_object *set,
                             const struct observation *observation)
{
    const struct event_facts *event = event_of(observation);
    struct span name = message_meaning(event->reason, event->message).name;
    if (!name.length)
        return;
    struct tracked_object *pod = find_named(builder, KIND_POD, name, observation, event->last);
    pod->working->presumed_owner = set;
    LIST_PUSH(&builder->scratch, pod->working->mentions, observation);
}

/* The rollout's own kinds have a life even where only Events show them. */
static struct tracked_object *subject_of(struct builder *builder, const struct event_facts *event)
{
    enum kind kind = event->about_kind;
    if (kind == KIND_NODE)
        return tracked_for(builder, kind, event->about_name, NULL, event->first);
    if (kind_keeps_pods(kind) || kind == KIND_POD)
        return tracked_for(builder, kind, event->about_name, event->about_uid, event->first);
    return kind > KIND_CUSTOM ? tracked_named(builder, kind, event->about_name, event->first)
                              : NULL;
}

void attach_events(struct builder *builder)
{
    struct tracked_object **subjects =
        ARENA_ARRAY(&builder->scratch, struct tracked_object *, builder->events.count);
    for (size_t i = 0; i < builder->events.count; i++) {
        const struct observation *observation = builder->events.items[i];
        struct tracked_object *subject = subjects[i] = subject_of(builder, event_of(observation));
        if (!subject)
            continue;
        LIST_PUSH(&builder->scratch, subject->life.events, observation);
        tracked_note_sighting(subject, observation, event_of(observation)->first);
        tracked_note_sighting(subject, observation, event_of(observation)->last);
    }
    /* Messages name objects without a uid, so they come once every uid has its life. */
    for (size_t i = 0; i < builder->events.count; i++) {
        const struct observation *observation = builder->events.items[i];
        const char *reason = event_of(observation)->reason;
        enum kind kind = subjects[i] ? subjects[i]->life.kind : KIND_OTHER;
        if (kind_owned_by(kind) == KIND_REPLICA_SET && text_equal(reason, "ScalingReplicaSet"))
            note_resize(builder, subjects[i], observation);
        else if (kind_owned_by(kind) == KIND_POD && text_starts_with(reason, "Successful"))
            note_pod_mention(builder, subjects[i], observation);
    }
}
