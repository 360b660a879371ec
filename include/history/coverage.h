/* What the evidence covers, and so which questions it can answer. */
#ifndef ROLLAUDIT_HISTORY_COVERAGE_H
#define ROLLAUDIT_HISTORY_COVERAGE_H

#include "decode/evidence.h"
#include "history/tolerances.h"

struct interval {
    moment from, until;
};

#define INTERVAL_UNKNOWN ((struct interval){MOMENT_UNKNOWN, MOMENT_UNKNOWN})
#define INTERVAL_ALWAYS ((struct interval){MOMENT_UNKNOWN, MOMENT_NEVER})

typedef LIST(struct interval) interval_list;

/* The classes of write that audit policies treat differently. */
enum channel {
    CHANNEL_DEPLOYMENTS,
    CHANNEL_REPLICA_SETS,
    CHANNEL_PODS,
    CHANNEL_POD_STATUS,
    CHANNEL_SERVICES,
    CHANNEL_EVENTS,
    CHANNEL_COUNT
};

struct cluster_coverage {
    symbol cluster;
    struct interval span;   /* of all evidence; unknown if nothing in it has a time */
    struct interval log;    /* of the audit log; unknown if there is none */
    struct interval events; /* of the Events; likewise */
    interval_list gaps;     /* inside `log`, where records are missing */
    uint64_t writes[CHANNEL_COUNT][LEVEL_COUNT]; /* that took effect, by the bodies they have */
    LIST(moment) dumps; /* the earliest that each can have been taken, rising */
    kind_set dumped_kinds;
    kind_set status_logged; /* kinds whose /status writes the log has */
    bool has_set_updates;   /* the log has some update of a ReplicaSet or of its status */
};

struct coverage {
    struct interval span;
    LIST(struct cluster_coverage *) clusters; /* by name; one with no name comes first */
};

/* The level of most of a channel's writes; false if the log has none. */
bool coverage_level(const struct cluster_coverage *coverage, enum channel channel,
                    enum audit_level *level);

/* Whether the log runs without a gap from `from` to `until`. */
bool coverage_is_logged(const struct cluster_coverage *coverage, moment from, moment until);

#endif
