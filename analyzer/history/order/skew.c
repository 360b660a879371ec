/* Finds which records were timed by a clock that is off, and corrects them. */
#include "history/order/clocks.h"
#include "history/order/order.h"

#include <stdlib.h>

/* A client's clock is believed only if it explains all but one in this many contradictions, and
 * they are at least as many. */
enum { CLIENTS_MUST_EXPLAIN = 4 };

struct clock {
    const struct observation *first; /* its record with the lowest version */
    uint32_t index;
    size_t writes;
    struct interval span;
};

/* One way to tell the clocks apart, and what follows from it. */
struct clock_set {
    bool is_by_client;
    struct table by_key;
    LIST(struct clock *) clocks;
    struct clock_reading *readings;
};

static int by_version(const void *left, const void *right)
{
    const struct timed_write *a = left, *b = right;
    if (a->sequence != b->sequence)
        return COMPARE(a->sequence, b->sequence);
    if (a->version != b->version)
        return COMPARE(a->version, b->version);
    int order = source_compare(&a->write->source, &b->write->source);
    return order ? order : text_compare(a->write->source.audit_id, b->write->source.audit_id);
}

/* Large clusters keep Events in an etcd of their own. A record with one time bounds nothing. */
static timed_write_list versioned_writes(const observation_list *observations,
                                         const struct cluster_coverage *coverage)
{
    timed_write_list writes = {0};
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observations->items[i];
        if (!observation_is_logged(write) || !stored_version(write) || write->received >= write->at)
            continue;
        size_t sequence = 2 * coverage_epoch_at(coverage, write->at) + (write->kind == KIND_EVENT);
        LIST_PUSH(NULL, writes, (struct timed_write){write, write->version, (uint32_t)sequence, 0});
    }
    LIST_SORT(writes, by_version);
    return writes;
}

/* A write that changes nothing is answered with an old version. A patch is known to have made its
 * version only if no other request shows that, and the object had a lower one on record. */
static void keep_sure_writes(struct arena *scratch, timed_write_list *writes)
{
    struct table seen = {0};
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < writes->count; first = end) {
        const struct timed_write *run = &writes->items[first], *sure = NULL;
        bool is_alone = true;
        for (; end < writes->count && writes->items[end].version == run->version &&
               writes->items[end].sequence == run->sequence;
             end++) {
            const struct observation *write = writes->items[end].write;
            is_alone &= text_equal(write->source.audit_id, run->write->source.audit_id);
            if (!sure && surely_stores(write))
                sure = &writes->items[end];
        }
        void **earlier = table_slot(scratch, &seen, TABLE_KEY(run->write->uid));
        if (!sure && is_alone && *earlier && run->write->uid && run->write->verb != VERB_UPDATE)
            sure = run;
        *earlier = scratch;
        if (sure)
            writes->items[kept++] = *sure;
    }
    writes->count = kept;
}

/* How many writes seem to be answered before the one that etcd stored before them arrived. */
static size_t count_contradictions(const timed_write_list *writes, const struct clock_set *set,
                                   int64_t tolerance)
{
    size_t count = 0;
    for (size_t i = 1; i < writes->count; i++) {
        const struct timed_write *earlier = &writes->items[i - 1], *later = &writes->items[i];
        int64_t lead =
            set ? set->readings[earlier->clock].ahead - set->readings[later->clock].ahead : 0;
        count += earlier->sequence == later->sequence &&
                 earlier->write->received - later->write->at - lead > tolerance;
    }
    return count;
}

struct clock_key {
    symbol name, address;
};

/* The controllers have a user each, but share one process and so one connection. */
static struct clock_key key_of(const struct clock_set *set, const struct observation *write)
{
    if (!set->is_by_client)
        return (struct clock_key){write->source.file, NULL};
    bool is_controller = text_starts_with(write->actor->agent, "kube-controller-manager/");
    return (struct clock_key){is_controller ? NULL : write->actor->user, write->actor->address};
}

static void assign_clocks(struct arena *scratch, timed_write_list *writes, struct clock_set *set)
{
    for (size_t i = 0; i < writes->count; i++) {
        const struct observation *write = writes->items[i].write;
        struct clock_key key = key_of(set, write);
        void **slot = table_slot(scratch, &set->by_key, TABLE_KEY(key));
        struct clock *clock = *slot;
        if (!clock) {
            *slot = clock = ARENA_NEW(scratch, struct clock);
            *clock = (struct clock){write, (uint32_t)set->clocks.count, 0, {write->at, write->at}};
            LIST_PUSH(scratch, set->clocks, clock);
        }
        clock->writes++;
        clock->span = (struct interval){LESSER(clock->span.from, write->at),
                                        GREATER(clock->span.until, write->at)};
        writes->items[i].clock = clock->index;
    }
}

/* The time that the client itself put into a write, if it is news. */
static moment client_time(const struct observation *write)
{
    const struct facts *facts = write->facts;
    if (facts && write->kind == KIND_EVENT && facts->event)
        return facts->event->last;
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

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static size_t most_at_once(struct arena *scratch, const struct clock_lead *members, size_t count)
{
    LIST(moment) starts = {0}, ends = {0};
    for (size_t i = 0; i < count; i++) {
        LIST_PUSH(scratch, starts, members[i].clock->span.from);
        LIST_PUSH(scratch, ends, members[i].clock->span.until);
    }
    LIST_SORT(starts, by_value);
    LIST_SORT(ends, by_value);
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

/* A clock that most servers share; between equals, the one that the clients' clocks agree with. */
static uint32_t shared_clock(struct arena *scratch, const timed_write_list *writes,
                             const struct clock_set *set)
{
    LIST(int64_t) clients = {0}; /* leads of clients' clocks, each up to a second too low */
    for (size_t i = 0; i < writes->count; i++) {
        const struct timed_write *timed = &writes->items[i];
        moment own = client_time(timed->write);
        if (moment_known(own))
            LIST_PUSH(scratch, clients,
                      own - timed->write->received + set->readings[timed->clock].ahead);
    }
    LIST_SORT(clients, by_value);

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

/* Returns how many contradictions the set leaves. */
static size_t measure(struct arena *scratch, timed_write_list *writes, struct clock_set *set)
{
    assign_clocks(scratch, writes, set);
    clock_link_list links = clock_links(scratch, writes);
    uint32_t busiest = 0;
    for (uint32_t i = 1; i < set->clocks.count; i++)
        busiest = set->clocks.items[i]->writes > set->clocks.items[busiest]->writes ? i : busiest;
    set->readings = clocks_read(scratch, &links, set->clocks.count, busiest);
    set->readings =
        clocks_read(scratch, &links, set->clocks.count, shared_clock(scratch, writes, set));
    return count_contradictions(writes, set, VERSION_TOLERANCE);
}

static int by_lead_and_name(const void *left, const void *right)
{
    const struct skew *a = left, *b = right;
    int order = COMPARE(a->ahead, b->ahead);
    return order     ? order
           : a->file ? text_compare(a->file, b->file)
                     : text_compare(a->user, b->user);
}

static void apply(struct arena *arena, const observation_list *observations,
                  const struct clock_set *set, struct cluster_coverage *coverage)
{
    for (size_t i = 0; i < set->clocks.count; i++) {
        const struct observation *first = set->clocks.items[i]->first;
        if (set->readings[i].ahead)
            LIST_PUSH(arena, coverage->skews,
                      (struct skew){set->is_by_client ? NULL : first->source.file,
                                    set->is_by_client ? first->actor->user : NULL,
                                    set->readings[i].ahead});
    }
    LIST_SORT(coverage->skews, by_lead_and_name);
    for (size_t i = 0; coverage->skews.count && i < observations->count; i++) {
        struct observation *write = (struct observation *)observations->items[i];
        if (!observation_is_logged(write))
            continue;
        struct clock_key key = key_of(set, write);
        const struct clock *clock = table_get(&set->by_key, TABLE_KEY(key));
        int64_t ahead = clock ? set->readings[clock->index].ahead : 0;
        write->at -= ahead;
        write->received -= ahead;
    }
}

void correct_skew(struct arena *arena, const observation_list *observations,
                  struct cluster_coverage *coverage)
{
    struct arena scratch = {0};
    timed_write_list writes = versioned_writes(observations, coverage);
    if (count_contradictions(&writes, NULL, LEAST_SKEW))
        keep_sure_writes(&scratch, &writes);
    if (count_contradictions(&writes, NULL, LEAST_SKEW)) {
        struct clock_set files = {0}, clients = {.is_by_client = true};
        const struct clock_set *best = &files;
        size_t left = measure(&scratch, &writes, &files);
        size_t left_by_clients =
            left >= CLIENTS_MUST_EXPLAIN ? measure(&scratch, &writes, &clients) : SIZE_MAX;
        if (left_by_clients <= left / CLIENTS_MUST_EXPLAIN) {
            best = &clients;
            left = left_by_clients;
        }
        apply(arena, observations, best, coverage);
        coverage->misordered_writes = left;
    }
    free(writes.items);
    arena_free(&scratch);
}
