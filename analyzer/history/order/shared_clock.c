/* The servers' clocks, held against the times that clients put into their writes. */
#include "decode/event_name.h"
#include "history/order/clocks.h"
#include "history/order/moments.h"

/* The time that the client itself put into a write, if it is news. */
static moment client_time(const struct observation *write)
{
    const struct facts *facts = write->facts;
    if (write->event)
        return write->event->last;
    if (write->kind == KIND_EVENT && write->verb == VERB_CREATE)
        return moment_in_event_name(write->name);
    bool is_pod_status = facts && write->kind == KIND_POD && facts->pod && facts->pod->ready &&
                         write->subresource == SUBRESOURCE_STATUS;
    return is_pod_status ? facts->pod->ready->since : MOMENT_UNKNOWN;
}

/* Clocks that agree with each other. */
struct camp {
    const struct clock *busiest;
    int64_t ahead;
    size_t servers;    /* the most of its files that run at once: rotations count as one */
    size_t witnessing; /* writes whose clients' own clocks agree with it */
};

struct clock_lead {
    int64_t ahead;
    const struct clock *clock;
};

static int by_lead(const void *left, const void *right)
{
    const struct clock_lead *a = left, *b = right;
    return a->ahead != b->ahead ? COMPARE(a->ahead, b->ahead)
                                : COMPARE(a->clock->index, b->clock->index);
}

static size_t most_at_once(struct arena *scratch, const struct clock_lead *members, size_t count)
{
    LIST(moment) starts = {0}, ends = {0};
    for (size_t i = 0; i < count; i++) {
        LIST_PUSH(scratch, starts, members[i].clock->span.from);
        LIST_PUSH(scratch, ends, members[i].clock->span.until);
    }
    LIST_SORT(starts, by_moment);
    LIST_SORT(ends, by_moment);
    size_t most = 0;
    for (size_t i = 0, ended = 0; i < count; i++) {
        while (ends.items[ended] < starts.items[i])
            ended++;
        most = GREATER(most, i + 1 - ended);
    }
    return most;
}

static bool outweighs(const struct camp *a, const struct camp *b)
{
    if (a->servers != b->servers)
        return a->servers > b->servers;
    return a->witnessing != b->witnessing ? a->witnessing > b->witnessing
                                          : a->busiest->writes > b->busiest->writes;
}

uint32_t shared_clock(struct arena *scratch, const observation_list *observations,
                      const struct clock_set *set)
{
    LIST(int64_t) clients = {0}; /* leads of clients' clocks, each up to a second too low */
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observations->items[i];
        moment own = observation_is_logged(write) ? client_time(write) : MOMENT_UNKNOWN;
        if (!moment_known(own))
            continue;
        const struct clock_reading *reading = &set->readings[clock_of(set, write)->index];
        if (reading->is_measured)
            LIST_PUSH(scratch, clients, own - write->received + reading->ahead);
    }
    LIST_SORT(clients, by_moment);

    LIST(struct clock_lead) leads = {0};
    for (size_t i = 0; i < set->clocks.count; i++) {
        if (set->readings[i].is_measured)
            LIST_PUSH(scratch, leads,
                      (struct clock_lead){set->readings[i].ahead, set->clocks.items[i]});
    }
    LIST_SORT(leads, by_lead);

    struct camp best = {0};
    for (size_t first = 0, end = 0, low = 0, high = 0; first < leads.count; first = end) {
        struct camp camp = {leads.items[first].clock, leads.items[first].ahead, 0, 0};
        for (; end < leads.count && leads.items[end].ahead - camp.ahead <= SAME_CLOCK; end++) {
            if (leads.items[end].clock->writes > camp.busiest->writes)
                camp.busiest = leads.items[end].clock;
        }
        while (low < clients.count && clients.items[low] < camp.ahead - SECOND - SAME_CLOCK)
            low++;
        while (high < clients.count && clients.items[high] <= camp.ahead + SAME_CLOCK)
            high++;
        camp.witnessing = high - low;
        if (!set->is_by_client)
            camp.servers = most_at_once(scratch, &leads.items[first], end - first);
        if (!best.busiest || outweighs(&camp, &best))
            best = camp;
    }
    return best.busiest ? best.busiest->index : 0;
}

void find_delays(const observation_list *observations, const struct clock_set *set)
{
    for (size_t i = 0; i < set->clocks.count; i++)
        set->clocks.items[i]->delay = set->clocks.items[i]->rough_delay = NO_BOUND;
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observations->items[i];
        moment own = observation_is_logged(write) ? client_time(write) : MOMENT_UNKNOWN;
        if (!moment_known(own))
            continue;
        struct clock *clock = set->clocks.items[clock_of(set, write)->index];
        clock->rough_delay = LESSER(clock->rough_delay, write->received - own);
        if (own != moment_whole_second(own))
            clock->delay = LESSER(clock->delay, write->received - own);
    }
}

/* A kubelet that was cut off also writes late, but not by just what its causes allow. */
void read_by_clients(struct clock_set *set)
{
    for (size_t i = 0; i < set->clocks.count; i++) {
        struct clock_reading *reading = &set->readings[i];
        const struct clock *clock = set->clocks.items[i];
        const struct lead *lead = &reading->lead;
        if (reading->is_narrow || clock->delay > clock->rough_delay + SAME_CLOCK ||
            clock->delay == NO_BOUND)
            continue;
        int64_t ahead = LESSER(clock->delay, lead->most - LEAST_SKEW / 2);
        bool is_late = lead->most < clock->delay + SECOND &&
                       ahead > (reading->ahead > 0 ? reading->ahead + SAME_CLOCK : CLOCK_SLACK);
        bool is_finer =
            reading->ahead && lead->least <= ahead && clock->delay <= lead->most + SAME_CLOCK;
        if (is_late || is_finer) {
            reading->ahead = ahead;
            reading->is_narrow = true;
        }
    }
}
