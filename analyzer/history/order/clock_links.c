/* From the order of writes to the differences between clocks. */
#include "base/bisect.h"
#include "history/order/clocks.h"

#include <stdlib.h>

static int by_clocks_and_value(const void *left, const void *right)
{
    const struct bound *a = left, *b = right;
    if (a->clock != b->clock)
        return COMPARE(a->clock, b->clock);
    if (a->other != b->other)
        return COMPARE(a->other, b->other);
    return a->value != b->value ? COMPARE(a->value, b->value) : COMPARE(a->is_upper, b->is_upper);
}

static int by_clocks(const void *left, const void *right)
{
    const struct clock_link *a = left, *b = right;
    return a->clock != b->clock ? COMPARE(a->clock, b->clock) : COMPARE(a->other, b->other);
}

static int64_t distance_from_zero(struct lead lead)
{
    return lead.least > 0 ? lead.least : lead.most < 0 ? -lead.most : 0;
}

/* The range that meets most of the bounds, so that one odd record decides nothing. */
static struct lead best_range(const struct bound *bounds, size_t count)
{
    struct lead best = {-NO_BOUND, bounds[0].value};
    int64_t met = 0, most_met = 0;
    for (size_t i = 0; i < count; i++) {
        struct lead range = {bounds[i].value, i + 1 < count ? bounds[i + 1].value : NO_BOUND};
        met += bounds[i].is_upper ? -1 : 1;
        if (met > most_met ||
            (met == most_met && distance_from_zero(range) < distance_from_zero(best))) {
            most_met = met;
            best = range;
        }
    }
    return best;
}

void bounds_add(bound_list *bounds, uint32_t clock, uint32_t other, int64_t most)
{
    LIST_PUSH(NULL, *bounds,
              clock < other ? (struct bound){clock, other, most, true}
                            : (struct bound){other, clock, -most, false});
}

bound_list bounds_by_precedence(const struct clock_set *set, const precedence_list *precedences)
{
    bound_list bounds = {0};
    for (size_t i = 0; i < precedences->count; i++) {
        const struct precedence *pair = &precedences->items[i];
        const struct clock *earlier = clock_of(set, pair->earlier),
                           *later = clock_of(set, pair->later);
        if (earlier != later)
            bounds_add(&bounds, earlier->index, later->index,
                       pair->later->at - pair->earlier->received);
    }
    return bounds;
}

clock_link_list clock_links(struct arena *arena, bound_list *bounds)
{
    LIST_SORT(*bounds, by_clocks_and_value);
    clock_link_list links = {0};
    for (size_t first = 0, end = 0; first < bounds->count; first = end) {
        const struct bound *pair = &bounds->items[first];
        while (end < bounds->count && bounds->items[end].clock == pair->clock &&
               bounds->items[end].other == pair->other)
            end++;
        struct lead lead = best_range(pair, end - first);
        LIST_PUSH(arena, links, (struct clock_link){pair->clock, pair->other, lead});
        LIST_PUSH(arena, links,
                  (struct clock_link){pair->other, pair->clock, {-lead.most, -lead.least}});
    }
    LIST_SORT(links, by_clocks);
    return links;
}

/* Clocks are read outwards from the reference, the best known first. */
enum firmness { FIRMNESS_NARROW, FIRMNESS_NOT_ZERO, FIRMNESS_LOOSE, FIRMNESS_COUNT };

enum { MOST_SERVERS = 16 };

struct frontier {
    struct arena *arena;
    const clock_link_list *links;
    struct clock_reading *readings;
    struct lead *leads; /* over the reference, by the clocks that are read so far */
    bool *is_read;
    int64_t known[MOST_SERVERS]; /* leads that are measured; the first is 0 */
    size_t known_count;
    struct {
        LIST(uint32_t) clocks;
        size_t next;
    } queues[FIRMNESS_COUNT];
};

static enum firmness firmness_of(struct lead lead)
{
    return lead.most - lead.least <= NARROW_LEAD   ? FIRMNESS_NARROW
           : distance_from_zero(lead) > LEAST_SKEW ? FIRMNESS_NOT_ZERO
                                                   : FIRMNESS_LOOSE;
}

/* A cluster has few servers, so a lead that another file has shown is the likeliest. Failing that,
 * a bound falls short of the truth by about the time that two requests take. */
static int64_t likeliest(struct frontier *frontier, struct lead lead)
{
    for (size_t i = 0; i < frontier->known_count; i++) {
        int64_t known = frontier->known[i];
        if (lead.least - LEAST_SKEW <= known && known <= lead.most + LEAST_SKEW)
            return known;
    }
    int64_t margin = LESSER((lead.most - lead.least) / 2, LEAST_SKEW);
    int64_t ahead = lead.least > 0 ? lead.least + margin : lead.most - margin;
    if (firmness_of(lead) == FIRMNESS_NARROW && frontier->known_count < MOST_SERVERS)
        frontier->known[frontier->known_count++] = ahead;
    return ahead;
}

static void read_clock(struct frontier *frontier, uint32_t clock)
{
    struct lead own = frontier->leads[clock];
    int64_t ahead = likeliest(frontier, own);
    frontier->readings[clock] = (struct clock_reading){
        ahead, own, .is_measured = firmness_of(own) != FIRMNESS_LOOSE,
        .is_narrow = own.most - own.least <= (ahead ? 3 * LEAST_SKEW : NARROW_LEAD)};
    frontier->is_read[clock] = true;

    /* A guess must not pass for a measurement of the next clock, so its doubt goes with it. */
    if (firmness_of(own) != FIRMNESS_NOT_ZERO)
        own = (struct lead){ahead, ahead};
    const clock_link_list *links = frontier->links;
    size_t i;
    BISECT(i, links->count, links->items[i].clock < clock);
    for (; i < links->count && links->items[i].clock == clock; i++) {
        const struct clock_link *link = &links->items[i];
        struct lead *known = &frontier->leads[link->other];
        struct lead both = {GREATER(known->least, own.least + link->lead.least),
                            LESSER(known->most, own.most + link->lead.most)};
        if (frontier->is_read[link->other] || both.least > both.most)
            continue;
        *known = both;
        LIST_PUSH(frontier->arena, frontier->queues[firmness_of(both)].clocks, link->other);
    }
}

static void spread_from(struct frontier *frontier, uint32_t start)
{
    read_clock(frontier, start);
    for (enum firmness firmness = 0; firmness < FIRMNESS_COUNT;) {
        if (frontier->queues[firmness].next == frontier->queues[firmness].clocks.count) {
            firmness++;
            continue;
        }
        uint32_t clock = frontier->queues[firmness].clocks.items[frontier->queues[firmness].next++];
        if (!frontier->is_read[clock])
            read_clock(frontier, clock);
        firmness = 0;
    }
}

void clocks_bound(const clock_link_list *links, const struct clock_set *set)
{
    struct clock_reading *readings = set->readings;
    for (size_t i = 0; i < set->clocks.count; i++)
        readings[i].lead = (struct lead){-NO_BOUND, NO_BOUND};
    for (size_t i = 0; i < links->count; i++) {
        const struct clock_link *link = &links->items[i];
        struct lead *lead = &readings[link->other].lead;
        int64_t base = readings[link->clock].ahead;
        *lead = (struct lead){GREATER(lead->least, base + link->lead.least),
                              LESSER(lead->most, base + link->lead.most)};
    }
}

/* A guess that was made early gives way to what the clocks that were read after it show. */
static void reconsider(struct frontier *frontier, const struct clock_set *set)
{
    clocks_bound(frontier->links, set);
    for (size_t i = 0; i < set->clocks.count; i++) {
        struct clock_reading *reading = &frontier->readings[i];
        if (reading->ahead && !reading->is_narrow && reading->lead.least <= reading->lead.most)
            reading->ahead = likeliest(frontier, reading->lead);
    }
}

void clocks_read(struct arena *arena, const clock_link_list *links, struct clock_set *set,
                 uint32_t reference)
{
    size_t count = set->clocks.count;
    set->readings = ARENA_ARRAY(arena, struct clock_reading, count);
    struct frontier frontier = {arena,
                                links,
                                set->readings,
                                .leads = ARENA_ARRAY(arena, struct lead, count),
                                .known_count = 1,
                                .is_read = ARENA_ARRAY(arena, bool, count)};
    for (size_t i = 0; i < count; i++)
        frontier.leads[i] = i == reference ? (struct lead){0} : (struct lead){-NO_BOUND, NO_BOUND};
    spread_from(&frontier, reference);
    /* Of clocks that nothing links to it, one that agrees with its clients is taken to be right. */
    for (int may_differ = 0; may_differ <= 1; may_differ++) {
        for (uint32_t clock = 0; clock < count; clock++) {
            if (!frontier.is_read[clock] &&
                (may_differ || llabs(set->clocks.items[clock]->rough_delay) < SECOND))
                spread_from(&frontier, clock);
        }
    }
    reconsider(&frontier, set);
    clocks_bound(links, set);
}
