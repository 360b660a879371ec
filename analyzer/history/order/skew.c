/* Finds which records were timed by a clock that is off, and corrects them. */
#include "history/order/clocks.h"

#include <stdlib.h>

/* Clients' clocks are believed only if they leave at most one in this many of the contradictions
 * that files' clocks leave, and those are at least as many. */
enum { CLIENTS_MUST_EXPLAIN = 4 };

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

const struct clock *clock_of(const struct clock_set *set, const struct observation *write)
{
    struct clock_key key = key_of(set, write);
    return table_get(&set->by_key, TABLE_KEY(key));
}

static int by_name(const void *left, const void *right)
{
    const struct clock *a = *(struct clock *const *)left, *b = *(struct clock *const *)right;
    int order = text_compare(a->name, b->name);
    return order ? order : text_compare(a->address, b->address);
}

static void find_clocks(struct arena *scratch, const observation_list *observations,
                        struct clock_set *set)
{
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observations->items[i];
        if (!observation_is_logged(write))
            continue;
        struct clock_key key = key_of(set, write);
        void **slot = table_slot(scratch, &set->by_key, TABLE_KEY(key));
        struct clock *clock = *slot;
        if (!clock) {
            *slot = clock = ARENA_NEW(scratch, struct clock);
            *clock = (struct clock){key.name, key.address, .span = {write->at, write->at}};
            LIST_PUSH(scratch, set->clocks, clock);
        }
        clock->writes++;
        clock->span = (struct interval){LESSER(clock->span.from, write->at),
                                        GREATER(clock->span.until, write->at)};
    }
    LIST_SORT(set->clocks, by_name);
    for (uint32_t i = 0; i < set->clocks.count; i++)
        set->clocks.items[i]->index = i;
}

static int64_t lead_at(const struct clock_set *set, const struct observation *write)
{
    return set ? set->readings[clock_of(set, write)->index].ahead : 0;
}

/* How many writes seem to be answered before one that came first arrived. */
static size_t count_contradictions(const precedence_list *precedences, size_t count,
                                   const struct clock_set *set, int64_t tolerance)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const struct precedence *pair = &precedences->items[i];
        found += pair->earlier->received - lead_at(set, pair->earlier) >
                 pair->later->at - lead_at(set, pair->later) + tolerance;
    }
    return found;
}

static void measure(struct arena *scratch, const observation_list *observations,
                    const precedence_list *precedences, struct clock_set *set)
{
    find_clocks(scratch, observations, set);
    clock_link_list links = clock_links(scratch, set, precedences);
    uint32_t busiest = 0;
    for (uint32_t i = 1; i < set->clocks.count; i++)
        busiest = set->clocks.items[i]->writes > set->clocks.items[busiest]->writes ? i : busiest;
    set->readings = clocks_read(scratch, &links, set->clocks.count, busiest);
    bool do_differ = false;
    for (size_t i = 0; i < set->clocks.count; i++)
        do_differ |= set->readings[i].ahead != 0;
    if (do_differ)
        set->readings = clocks_read(scratch, &links, set->clocks.count,
                                    shared_clock(scratch, observations, set));
    read_by_clients(scratch, observations, set);
}

static int by_lead_and_name(const void *left, const void *right)
{
    const struct skew *a = left, *b = right;
    int order = a->ahead != b->ahead ? COMPARE(a->ahead, b->ahead) : text_compare(a->file, b->file);
    return order ? order : text_compare(a->user, b->user);
}

static void apply(struct arena *arena, const observation_list *observations,
                  const struct clock_set *set, struct cluster_coverage *coverage)
{
    for (size_t i = 0; i < set->clocks.count; i++) {
        symbol name = set->clocks.items[i]->name;
        if (set->readings[i].ahead)
            LIST_PUSH(arena, coverage->skews,
                      (struct skew){set->is_by_client ? NULL : name,
                                    set->is_by_client ? name : NULL, set->readings[i].ahead});
    }
    LIST_SORT(coverage->skews, by_lead_and_name);
    for (size_t i = 0; coverage->skews.count && i < observations->count; i++) {
        struct observation *write = (struct observation *)observations->items[i];
        int64_t ahead = observation_is_logged(write) ? lead_at(set, write) : 0;
        write->at -= ahead;
        write->received -= ahead;
    }
}

static bool has_several_logs(const observation_list *observations)
{
    symbol first = NULL;
    for (size_t i = 0; i < observations->count; i++) {
        const struct observation *write = observations->items[i];
        if (observation_is_logged(write) && first && write->source.file != first)
            return true;
        first = observation_is_logged(write) ? write->source.file : first;
    }
    return false;
}

void correct_skew(struct arena *arena, const observation_list *observations,
                  struct cluster_coverage *coverage)
{
    struct arena scratch = {0};
    precedence_list pairs = {0};
    precedences_by_version(&scratch, observations, coverage, &pairs);
    size_t versioned = pairs.count;
    bool are_several = has_several_logs(observations);
    if (are_several || count_contradictions(&pairs, versioned, NULL, VERSION_TOLERANCE))
        precedences_by_cause(&scratch, observations, &pairs);

    bool is_misordered = count_contradictions(&pairs, pairs.count, NULL, LEAST_SKEW) > 0;
    if (are_several || is_misordered) {
        struct clock_set files = {0}, clients = {.is_by_client = true};
        const struct clock_set *best = &files;
        measure(&scratch, observations, &pairs, &files);
        size_t left =
            is_misordered ? count_contradictions(&pairs, versioned, &files, VERSION_TOLERANCE) : 0;
        if (left >= CLIENTS_MUST_EXPLAIN) {
            measure(&scratch, observations, &pairs, &clients);
            size_t still = count_contradictions(&pairs, versioned, &clients, VERSION_TOLERANCE);
            best = still <= left / CLIENTS_MUST_EXPLAIN ? &clients : best;
            left = best == &clients ? still : left;
        }
        apply(arena, observations, best, coverage);
        coverage->misordered_writes = left;
    }
    free(pairs.items);
    arena_free(&scratch);
}
