#include "pod.h"

#include "base/bisect.h"

const struct container_status *pod_container_at(const struct pod_status *status, size_t index)
{
    if (!status)
        return NULL;
    size_t init_count = status->init_containers ? status->init_containers->count : 0;
    if (index < init_count)
        return &status->init_containers->items[index];
    index -= init_count;
    return status->containers && index < status->containers->count
               ? &status->containers->items[index]
               : NULL;
}

const struct node *pod_container_spec(const struct life *pod, symbol container)
{
    if (!container)
        return NULL;
    const struct node *spec = life_pod_spec(pod, life_last_state(pod)->owner);
    const struct node *found = node_find(node_get(spec, "containers"), "name", container);
    return found ? found : node_find(node_get(spec, "initContainers"), "name", container);
}

symbol pod_node(const struct life *pod)
{
    for (const struct state *state = life_last_state(pod); state;
         state = life_state_before(pod, state)) {
        const struct pod_status *status = state_pod_status(pod, state);
        if (status && !text_is_empty(status->node))
            return status->node;
    }
    return NULL;
}

/* The first of the life's Events whose latest repeat is at `from` or later. */
static size_t first_event_from(const struct life *life, moment from)
{
    size_t leading;
    BISECT(leading, life->events.count, life->events.items[leading]->event->last < from);
    return leading;
}

/* With `about`, only one whose message names that object. */
static const struct observation *find_event(const struct life *life, sign_set signs, symbol about,
                                            struct interval when)
{
    /* Of a repeating Event only the last version may be left. Kubernetes throttles each source to
     * a burst of 25, so that one is not far down the list. */
    enum { REACH = 128 };
    size_t first = first_event_from(life, when.from);
    for (size_t i = first; i < life->events.count && i < first + REACH; i++) {
        const struct event_facts *event = life->events.items[i]->event;
        if (event->first <= when.until && sign_is_in(event->sign, signs) &&
            (!about || span_is(message_meaning(event->reason, event->message).name, about)))
            return life->events.items[i];
    }
    return NULL;
}

const struct observation *life_event_during(const struct life *life, sign_set signs,
                                            struct interval when)
{
    return find_event(life, signs, NULL, when);
}

bool owner_reports_deletion(const struct life *owner, const struct life *pod, struct interval when)
{
    return pod->name && find_event(owner, SIGN_BIT(SIGN_POD_DELETED), pod->name, when);
}
