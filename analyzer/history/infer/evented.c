/* The times for which a list of Events is complete, so that having no Event means something. */
#include "history/infer/infer.h"
#include "history/infer/track.h"

struct event_list {
    struct interval span;
    bool has_routine_event; /* a list of warnings alone may have been filtered */
};

/* Events expire by their last repeat, so nothing after the oldest such time has expired. */
static struct table gather_lists(struct builder *builder)
{
    struct table lists = {0};
    for (size_t i = 0; i < builder->observations.count; i++) {
        const struct observation *observation = builder->observations.items[i];
        if (observation->kind != KIND_EVENT || observation_is_logged(observation) ||
            !observation->facts)
            continue;
        const struct event_facts *event = observation->event;
        if (!event || !moment_known(event->last))
            continue;
        void **slot =
            table_slot(&builder->scratch, &lists, TABLE_KEY(observation->details->capture));
        struct event_list *list = *slot;
        if (!list) {
            *slot = list = ARENA_NEW(&builder->scratch, struct event_list);
            list->span = (struct interval){event->last, event->last};
        }
        list->span = (struct interval){LESSER(list->span.from, event->last),
                                       GREATER(list->span.until, event->last)};
        list->has_routine_event |= !event->is_warning;
    }
    return lists;
}

/* A dump soon after the newest Event was taken with the list, unless it shows newer pods. */
static moment taken_with_dump(const struct builder *builder, moment newest)
{
    moment until = newest;
    for (size_t i = 0; i < builder->snapshots.count && until == newest; i++) {
        const struct dump_view *snapshot = builder->snapshots.items[i];
        if (snapshot->at <= newest || snapshot->at > newest + EVENT_LIFETIME)
            continue;
        for (size_t j = 0; j < snapshot->members.count; j++) {
            const struct life *life = &snapshot->members.items[j]->life;
            if ((life->kind == KIND_POD || life->kind == KIND_REPLICA_SET) &&
                life->created > newest + FIRST_TRACE_LAG)
                return newest;
        }
        until = snapshot->at;
    }
    return until;
}

void find_evented(struct builder *builder)
{
    if (!builder->events.count || !builder->history->namespace)
        return;
    struct table lists = gather_lists(builder);
    for (size_t i = 0; i < lists.entries.count; i++) {
        const struct event_list *list = lists.entries.items[i].value;
        if (list->has_routine_event)
            LIST_PUSH(
                &builder->scratch, builder->evented,
                (struct interval){list->span.from, taken_with_dump(builder, list->span.until)});
    }
    intervals_merge(&builder->evented);
}

moment evented_until(const struct builder *builder, moment at)
{
    for (size_t i = 0; i < builder->evented.count; i++) {
        struct interval evented = builder->evented.items[i];
        if (at >= evented.from - CLOCK_SLACK && at <= evented.until)
            return evented.until >= builder->history->end - CLOCK_SLACK ? MOMENT_NEVER
                                                                        : evented.until;
    }
    return MOMENT_UNKNOWN;
}
