/* Objects that were saved at different moments. A dump is dated as a whole, but where a pod's own
 * Events show it in a later state than the dump does, its copy is older than that, and so may its
 * owners' be. */
#include "history/order/order.h"

static bool has_started(const struct container_statuses *containers, symbol name)
{
    for (size_t i = 0; containers && i < containers->count; i++) {
        const struct container_status *container = &containers->items[i];
        if ((!name || container->name == name) &&
            (moment_known(container->running_since) || container->terminated ||
             container->last_terminated || container->restarts))
            return true;
    }
    return false;
}

static bool outdates(const struct observation *record, const struct observation *pod)
{
    const struct event_facts *event = record->event;
    const struct pod_status *status = pod->facts->pod;
    if (!status || event->first <= observation_newest(pod) + CLOCK_SLACK)
        return false;
    if (event->sign == SIGN_STOPPING)
        return !moment_known(pod->facts->deleting) && !pod_is_finished(status) && pod->version &&
               record->version > pod->version;
    return event->sign == SIGN_STARTED && status->phase == PHASE_PENDING &&
           !has_started(status->containers, event->container) &&
           !has_started(status->init_containers, event->container);
}

/* NULL unless a dump has the last word on it, and shows when it last changed. */
static struct life_entry *last_sighting(const struct tracked_object *tracked)
{
    life_entry_list *entries = &tracked->working->entries;
    struct life_entry *last = entries->count ? &LIST_LAST(*entries) : NULL;
    return last && last->snapshot && last->observation->facts &&
                   moment_known(observation_newest(last->observation))
               ? last
               : NULL;
}

static void outdate(struct tracked_object *tracked, const struct observation *event)
{
    struct life_entry *last = last_sighting(tracked);
    moment at = event->event->first;
    if (!last || observation_newest(last->observation) >= at ||
        last->observation->version > event->version ||
        (tracked->life.kind != KIND_POD && last->at < moment_whole_second(at)))
        return;
    moment earliest = tracked->working->entries.count > 1 ? last[-1].at : MOMENT_UNKNOWN;
    last->at = LESSER(last->at, GREATER(earliest, observation_newest(last->observation)));
    tracked->working->is_outdated = true;
}

void find_outdated_sightings(struct builder *builder)
{
    find_hidden_deletions(builder);
    for (size_t i = 0; i < builder->objects.count; i++) {
        struct tracked_object *pod = builder->objects.items[i];
        const struct life_entry *last = pod->life.kind == KIND_POD ? last_sighting(pod) : NULL;
        const observation_list *events = &pod->life.events;
        size_t first = 0;
        while (last && first < events->count && !outdates(events->items[first], last->observation))
            first++;
        for (struct tracked_object *tracked = pod; last && first < events->count && tracked;
             tracked = tracked->working->presumed_owner)
            outdate(tracked, events->items[first]);
    }
}
