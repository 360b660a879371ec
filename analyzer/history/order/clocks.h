/* The API servers' clocks, held against the order in which etcd stored the writes.
 *
 * A write is stored between its arrival and its answer. So one that was stored first arrived
 * before the other was answered, and each such pair bounds how two clocks differ. A record
 * does not name its server: a file stands for one, or, where files mix servers, a client does. */
#ifndef ROLLAUDIT_HISTORY_CLOCKS_H
#define ROLLAUDIT_HISTORY_CLOCKS_H

#include "history/builder.h"

/* By how much one clock is ahead of another. An open end is -NO_BOUND or NO_BOUND. */
struct lead {
    int64_t least, most;
};

#define NO_BOUND (INT64_MAX / 4)

struct precedence {
    const struct observation *earlier, *later;
};

typedef LIST(struct precedence) precedence_list;

/* A record with one time does not say between which two its write was stored. */
static inline bool is_timed_write(const struct observation *write)
{
    return observation_is_logged(write) && observation_took_effect(write) &&
           write->received < write->at;
}

/* Each appends to a list on the heap. */
void precedences_by_version(const observation_list *observations,
                            const struct cluster_coverage *coverage, precedence_list *precedences);
void precedences_by_cause(struct arena *scratch, const observation_list *observations,
                          precedence_list *precedences);

struct clock {
    symbol name, address; /* a file; or a user, NULL for the controllers, and its address */
    uint32_t index;
    size_t writes;
    struct interval span;

    /* The least time from a client's own timestamp to the arrival, or NO_BOUND. */
    int64_t rough_delay;
    int64_t delay; /* by the timestamps that are finer than a second */
};

/* One way to tell the clocks apart, and what follows from it. */
struct clock_set {
    bool is_by_client;
    bool lacks_versions; /* of some pod's status */
    struct table by_key;
    LIST(struct clock *) clocks;    /* by name */
    struct clock_reading *readings; /* one for each */
};

/* A clock for each file, or for each client. All read 0. */
struct clock_set clocks_find(struct arena *arena, const observation_list *observations,
                             bool is_by_client);

/* One for each run of rotations: files that follow each other and have a client in common. */
struct clock_set clocks_of_servers(struct arena *arena, const observation_list *observations,
                                   const struct clock_set *files);

/* Notes in `coverage` the files or clients whose readings are not 0, or are doubted. */
void clocks_note(struct arena *arena, const struct clock_set *set,
                 struct cluster_coverage *coverage);

/* The clock that timed a logged write. */
const struct clock *clock_of(const struct clock_set *set, const struct observation *write);

/* The lead of `other` over `clock`, which is the lower index, is at least or at most `value`. */
struct bound {
    uint32_t clock, other;
    int64_t value;
    bool is_upper;
};

typedef LIST(struct bound) bound_list;

/* That `other` is ahead of `clock` by at most so much. The list is on the heap. */
void bounds_add(bound_list *bounds, uint32_t clock, uint32_t other, int64_t most);

bound_list bounds_by_precedence(const struct clock_set *set, const precedence_list *precedences);

/* Adds two for each pair of clocks whose lead the controllers' answers show. Returns whether one of
 * those differs from the readings, and sets their `is_doubted`. */
bool bounds_by_echo(const observation_list *observations, const struct clock_set *set,
                    bound_list *bounds);

struct clock_link {
    uint32_t clock, other;
    struct lead lead; /* of `other` over `clock` */
};

typedef LIST(struct clock_link) clock_link_list;

/* What the bounds, which this sorts, show of each two clocks. Each link is there in both
 * directions, and they are in order of `clock`. */
clock_link_list clock_links(struct arena *arena, bound_list *bounds);

struct clock_reading {
    int64_t ahead;    /* of the reference; 0 unless the links rule that out */
    struct lead lead; /* that the links allow */
    bool is_measured; /* the links leave it little room, or none for 0 */
    bool is_narrow;   /* it is known so closely that no other sign can better it */
    bool is_doubted;  /* its requests have no answers, and answers before them no cause */
};

/* Gives the set new readings. */
void clocks_read(struct arena *arena, const clock_link_list *links, struct clock_set *set,
                 uint32_t reference);

/* Gives each reading the `lead` that the others leave it. */
void clocks_bound(const clock_link_list *links, const struct clock_set *set);

/* Fills in each clock's delays. */
void find_delays(const observation_list *observations, const struct clock_set *set);

/* A clock that most servers share; between equals, the one that the clients' clocks agree with. */
uint32_t shared_clock(struct arena *scratch, const observation_list *observations,
                      const struct clock_set *set);

/* No order shows that a server is fast if nothing answers its writes. But then all of them seem
 * late in two ways that agree: after their causes, and after their clients' own times. */
void read_by_clients(struct clock_set *set);

/* Moves the times of a cluster's logged observations to the clock that most of its servers share,
 * in place, and notes each correction in `coverage`, whose restores must be known. */
void correct_skew(struct arena *arena, const observation_list *observations,
                  struct cluster_coverage *coverage);

#endif
