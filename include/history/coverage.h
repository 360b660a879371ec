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

/* By start, then by end. */
void intervals_sort(interval_list *intervals);

/* Sorts a list and joins the intervals that overlap, or lie within CLOCK_SLACK of each other. */
void intervals_merge(interval_list *intervals);

/* An API server's clock that is off. The times of its records have been corrected. */
struct skew {
    symbol file; /* its log; NULL where files mix servers */
    symbol user; /* then one client that it served */
    int64_t ahead;
};

typedef LIST(struct skew) skew_list;

/* A file whose rest could not be read. */
struct file_cut {
    struct source source; /* line 0 if none of it could */
    moment after;         /* its last audit record; unknown if it has none */
};

/* Evidence in which two objects of one name are alive at once, and that its files do not part. */
struct mixture {
    const struct observation *older, *younger; /* a record of each */
    symbol cluster;                            /* what all of it would have been called */
    bool is_separated;
    size_t unplaced; /* records that may be of either cluster, and are left out */
    const struct observation *first_unplaced;
};

/* The classes of write that audit policies treat differently: one for each kind, and the status of
 * pods apart. */
enum channel {
    CHANNEL_DEPLOYMENTS = KIND_DEPLOYMENT,
    CHANNEL_REPLICA_SETS = KIND_REPLICA_SET,
    CHANNEL_PODS = KIND_POD,
    CHANNEL_SERVICES = KIND_SERVICE,
    CHANNEL_EVENTS = KIND_EVENT,
    CHANNEL_POD_STATUS = KIND_COUNT,
    CHANNEL_COUNT
};

static inline enum channel channel_of_kind(enum kind kind)
{
    return (enum channel)kind;
}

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

    interval_list restores;     /* the gaps across which resourceVersions go back */
    skew_list skews;            /* by `ahead` */
    skew_list doubted_clocks;   /* that seem fast, by no one amount; by name */
    LIST(struct file_cut) cuts; /* by file */
    size_t misordered_writes;   /* whose times contradict their versions even so */
    bool loses_records;         /* outside its gaps too, so the lack of a record proves little */
    bool is_named_by_path; /* nothing names it, and another's files hold its objects' namesakes */

    struct mixture *mixture;     /* that it is, or was separated from; else NULL */
    struct interval own_records; /* in the log that it was separated from */
};

struct coverage {
    struct interval span;
    LIST(struct cluster_coverage *) clusters; /* by name; one with no name comes first */
};

/* The level of most of a channel's writes; false if the log has none. */
bool coverage_level(const struct cluster_coverage *coverage, enum channel channel,
                    enum audit_level *level);

/* How many restores lie before `at`. */
size_t coverage_epoch_at(const struct cluster_coverage *coverage, moment at);

/* Whether the log runs without a gap from `from` to `until`. */
bool coverage_is_logged(const struct cluster_coverage *coverage, moment from, moment until);

#endif
