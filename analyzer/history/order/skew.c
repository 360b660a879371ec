/* Finds which records were timed by a clock that is off, and corrects them. */
#include "history/order/clocks.h"

#include <stdlib.h>

/* More clocks are believed only if they leave at most one in this many of the contradictions that
 * fewer leave, and those are at least as many. */
enum { FINER_MUST_EXPLAIN = 4 };

/* One lost record can feign two contradictions of causes. */
enum { LEAST_BY_CAUSE = 3 };

/* An answer that one clock's correction explains no longer misleads about the next clock. */
enum { MOST_ECHO_ROUNDS = 4 };

static int64_t lead_at(const struct clock_set *set, const struct observation *write)
{
    return set ? set->readings[clock_of(set, write)->index].ahead : 0;
}

/* How many writes seem to be answered before one that came first arrived. */
static size_t count_contradictions(const precedence_list *precedences, size_t count,
                                   const struct clock_set *set)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const struct precedence *pair = &precedences->items[i];
        found += pair->earlier->received - lead_at(set, pair->earlier) >
                 pair->later->at - lead_at(set, pair->later) + VERSION_TOLERANCE;
    }
    return found;
}

/* Returns whether each is known closely. */
static bool read_clocks(struct arena *scratch, const observation_list *observations,
                        bound_list *bounds, struct clock_set *set)
{
    clock_link_list links = clock_links(scratch, bounds);
    uint32_t busiest = 0;
    for (uint32_t i = 1; i < set->clocks.count; i++)
        busiest = set->clocks.items[i]->writes > set->clocks.items[busiest]->writes ? i : busiest;
    clocks_read(scratch, &links, set, busiest);
    bool do_differ = false;
    for (size_t i = 0; i < set->clocks.count; i++)
        do_differ |= set->readings[i].ahead != 0;
    if (do_differ)
        clocks_read(scratch, &links, set, shared_clock(scratch, observations, set));
    read_by_clients(set);
    clocks_bound(&links, set);
    for (size_t i = 0; i < set->clocks.count; i++) {
        if (!set->readings[i].is_narrow)
            return false;
    }
    return true;
}

static void measure(struct arena *scratch, const observation_list *observations,
                    const precedence_list *precedences, struct clock_set *set)
{
    bound_list bounds = bounds_by_precedence(set, precedences);
    for (int round = 0; !read_clocks(scratch, observations, &bounds, set); round++) {
        if (round == MOST_ECHO_ROUNDS || !bounds_by_echo(observations, set, &bounds))
            break;
    }
    free(bounds.items);
}

static void apply(struct arena *arena, const observation_list *observations,
                  const struct clock_set *set, struct cluster_coverage *coverage)
{
    clocks_note(arena, set, coverage);
    for (size_t i = 0; coverage->skews.count && i < observations->count; i++) {
        struct observation *write = (struct observation *)observations->items[i];
        int64_t ahead = observation_is_logged(write) ? lead_at(set, write) : 0;
        write->at -= ahead;
        write->received -= ahead;
    }
}

/* Whether some clock is off by its clients' own times, and with `is_corrected`, by about so much.
 */
static bool has_odd_delay(const struct clock_set *set, bool is_corrected)
{
    for (size_t i = 0; i < set->clocks.count; i++) {
        int64_t delay = set->clocks.items[i]->rough_delay;
        if (delay != NO_BOUND && llabs(delay) > CLOCK_SLACK &&
            (!is_corrected || llabs(delay - set->readings[i].ahead) < CLOCK_SLACK))
            return true;
    }
    return false;
}

static bool has_correction(const struct clock_set *set)
{
    for (size_t i = 0; i < set->clocks.count; i++) {
        if (set->readings[i].ahead)
            return true;
    }
    return false;
}

struct inquiry {
    struct arena scratch;
    const observation_list *observations;
    precedence_list pairs; /* the first `versioned` by version; once needed, the rest by cause */
    size_t versioned;
    bool has_causes;
    struct clock_set best;
    size_t left; /* contradictions, by the best clocks */
};

static void add_causes(struct inquiry *inquiry)
{
    if (!inquiry->has_causes)
        precedences_by_cause(&inquiry->scratch, inquiry->observations, &inquiry->pairs);
    inquiry->has_causes = true;
}

/* Returns the contradictions that the readings leave. */
static size_t try_clocks(struct inquiry *inquiry, struct clock_set *set)
{
    add_causes(inquiry);
    measure(&inquiry->scratch, inquiry->observations, &inquiry->pairs, set);
    return count_contradictions(&inquiry->pairs, inquiry->versioned, set);
}

static void try_finer(struct inquiry *inquiry, struct clock_set finer)
{
    size_t left = try_clocks(inquiry, &finer);
    if (left <= inquiry->left / FINER_MUST_EXPLAIN) {
        inquiry->best = finer;
        inquiry->left = left;
    }
}

/* A file may mix servers. Where versions do not show that, causes or the clients' times must. */
static void try_clients(struct inquiry *inquiry)
{
    struct clock_set clients = clocks_find(&inquiry->scratch, inquiry->observations, true);
    find_delays(inquiry->observations, &clients);
    if (inquiry->left >= FINER_MUST_EXPLAIN) {
        try_finer(inquiry, clients);
        return;
    }
    add_causes(inquiry);
    size_t before = count_contradictions(&inquiry->pairs, inquiry->pairs.count, NULL);
    if (before < LEAST_BY_CAUSE && !has_odd_delay(&clients, false))
        return;
    size_t left = try_clocks(inquiry, &clients);
    bool is_mended = before >= LEAST_BY_CAUSE &&
                     !count_contradictions(&inquiry->pairs, inquiry->pairs.count, &clients);
    if (left <= inquiry->left && (is_mended || has_odd_delay(&clients, true))) {
        inquiry->best = clients;
        inquiry->left = left;
    }
}

void correct_skew(struct arena *arena, const observation_list *observations,
                  struct cluster_coverage *coverage)
{
    struct inquiry inquiry = {.observations = observations};
    struct arena *scratch = &inquiry.scratch;
    precedences_by_version(observations, coverage, &inquiry.pairs);
    inquiry.versioned = inquiry.pairs.count;
    struct clock_set files = clocks_find(scratch, observations, false);
    inquiry.best =
        files.clocks.count > 1 ? clocks_of_servers(scratch, observations, &files) : files;
    if (inquiry.best.clocks.count > 1) {
        find_delays(observations, &inquiry.best);
        inquiry.left = try_clocks(&inquiry, &inquiry.best);
    } else {
        inquiry.left = count_contradictions(&inquiry.pairs, inquiry.versioned, NULL);
    }
    /* A clock may have been set between two rotations. */
    if (inquiry.left >= FINER_MUST_EXPLAIN && files.clocks.count > inquiry.best.clocks.count) {
        find_delays(observations, &files);
        try_finer(&inquiry, files);
    }
    if (inquiry.left >= FINER_MUST_EXPLAIN ||
        (files.lacks_versions && !has_correction(&inquiry.best)))
        try_clients(&inquiry);
    apply(arena, observations, &inquiry.best, coverage);
    coverage->misordered_writes = inquiry.left;
    free(inquiry.pairs.items);
    arena_free(scratch);
}
