/* The API servers' clocks, held against the order in which etcd stored the writes.
 *
 * A write is stored between its arrival and its answer. So one with a lower resourceVersion arrived
 * before one with a higher was answered, and each such pair bounds how two clocks differ. A record
 * does not name its server: a file stands for one, or, where files mix servers, a client does. */
#ifndef ROLLAUDIT_HISTORY_CLOCKS_H
#define ROLLAUDIT_HISTORY_CLOCKS_H

#include "history/builder.h"

/* By how much one clock is ahead of another. An open end is -NO_BOUND or NO_BOUND. */
struct lead {
    int64_t least, most;
};

#define NO_BOUND (INT64_MAX / 4)

/* A write that surely stored its version, and the index of the clock that timed it. */
struct timed_write {
    const struct observation *write;
    uint64_t version;
    uint32_t sequence; /* versions are comparable only within one */
    uint32_t clock;
};

typedef LIST(struct timed_write) timed_write_list;

struct clock_link {
    uint32_t clock, other;
    struct lead lead; /* of `other` over `clock` */
};

typedef LIST(struct clock_link) clock_link_list;

/* What writes, in order of sequence and version, show of each two clocks that take turns in them.
 * Each link is there in both directions, and they are in order of `clock`. */
clock_link_list clock_links(struct arena *arena, const timed_write_list *writes);

struct clock_reading {
    int64_t ahead;    /* of the reference; 0 unless the links rule that out */
    bool is_measured; /* the links leave it little room, or none for 0 */
};

/* One reading for each of `count` clocks. */
struct clock_reading *clocks_read(struct arena *arena, const clock_link_list *links, size_t count,
                                  uint32_t reference);

/* Moves the times of a cluster's logged observations to the clock that most of its servers share,
 * in place, and notes each correction in `coverage`, whose restores must be known. */
void correct_skew(struct arena *arena, const observation_list *observations,
                  struct cluster_coverage *coverage);

#endif
