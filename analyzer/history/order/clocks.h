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
    bool is_by_cause; /* which a lost record can feign */
};

typedef LIST(struct precedence) precedence_list;

/* Each appends to a list on the heap. */
void precedences_by_version(struct arena *scratch, const observation_list *observations,
                            const struct cluster_coverage *coverage, precedence_list *precedences);
void precedences_by_cause(struct arena *scratch, const observation_list *observations,
                          precedence_list *precedences);

struct clock {
    symbol name, address; /* a file; or a user, NULL for the controllers, and its address */
    uint32_t index;
    size_t writes;
    struct interval span;
};

/* One way to tell the clocks apart, and what follows from it. */
struct clock_set {
    bool is_by_client;
    struct table by_key;
    LIST(struct clock *) clocks;    /* by name */
    struct clock_reading *readings; /* one for each */
};

/* The clock that timed a logged write. */
const struct clock *clock_of(const struct clock_set *set, const struct observation *write);

struct clock_link {
    uint32_t clock, other;
    struct lead lead; /* of `other` over `clock` */
};

typedef LIST(struct clock_link) clock_link_list;

/* What the precedences show of each two clocks. Each link is there in both directions, and they
 * are in order of `clock`. */
clock_link_list clock_links(struct arena *arena, const struct clock_set *set,
                            const precedence_list *precedences);

struct clock_reading {
    int64_t ahead;    /* of the reference; 0 unless the links rule that out */
    int64_t most;     /* that the links allow */
    bool is_measured; /* the links leave it little room, or none for 0 */
};

/* One reading for each of `count` clocks. */
struct clock_reading *clocks_read(struct arena *arena, const clock_link_list *links, size_t count,
                                  uint32_t reference);

/* A clock that most servers share; between equals, the one that the clients' clocks agree with. */
uint32_t shared_clock(struct arena *scratch, const observation_list *observations,
                      const struct clock_set *set);

/* No order shows that a server is fast if nothing answers its writes. But then all of them seem
 * late in two ways that agree: after their causes, and after their clients' own times. */
void read_by_clients(struct arena *scratch, const observation_list *observations,
                     struct clock_set *set);

/* Moves the times of a cluster's logged observations to the clock that most of its servers share,
 * in place, and notes each correction in `coverage`, whose restores must be known. */
void correct_skew(struct arena *arena, const observation_list *observations,
                  struct cluster_coverage *coverage);

#endif
