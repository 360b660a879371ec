/* What the snapshots of a batch say together; docs/batch.md defines the states. A trend lives in
 * the batch's run. */
#ifndef ROLLAUDIT_BATCH_TREND_H
#define ROLLAUDIT_BATCH_TREND_H

#include "batch/batch.h"

#define SEVERITY_COUNT (SEVERITY_ERROR + 1)

enum track_state {
    TRACK_NEW,
    TRACK_OPEN,
    TRACK_UNKNOWN,
    TRACK_RESOLVED,
    TRACK_PAST, /* an incident that is over, which has no state */
    TRACK_STATE_COUNT
};

/* Against the date of --compare-to. */
enum drift { DRIFT_UNKNOWN, DRIFT_WORSE, DRIFT_SAME, DRIFT_BETTER };

/* One fingerprint in one cluster. */
struct track {
    const struct sighting *latest;
    const struct snapshot *first, *last; /* that have it */
    const struct snapshot *since;        /* that starts its latest unbroken run */
    const struct snapshot *gone;         /* the first after that run to show it gone, or NULL */
    size_t count;                        /* of the snapshots that have it */
    enum track_state state;
    struct blind_spot blind_spot; /* why the state is unknown */
    bool is_uncleared;            /* unknown, but it stood when last seen and counts still */
    enum drift drift;
    struct cluster_trend *cluster;
};

typedef LIST(struct track *) track_list;

struct tally {
    size_t states[TRACK_STATE_COUNT];
    size_t standing[SEVERITY_COUNT]; /* the new and the open */
    size_t uncleared[SEVERITY_COUNT];
    size_t worse, better;
    const struct snapshot *since; /* of the longest-standing; NULL if none stands */
};

/* How things stood at one snapshot. */
struct trend_level {
    const struct snapshot *snapshot;
    size_t standing[SEVERITY_COUNT];
    size_t unknown[SEVERITY_COUNT]; /* that stood before, and that it could not have shown */
};

struct cluster_trend {
    symbol name;
    const struct snapshot *newest;   /* NULL if all come after the window */
    const struct snapshot *compared; /* the last by the date of --compare-to, or NULL */
    int64_t stopped_for; /* how far `newest` is behind the other clusters, if that is unusual */
    LIST(struct trend_level) levels; /* in the window */
    struct tally tally;
};

enum grouping {
    GROUPING_NONE,
    GROUPING_CLUSTER,
    GROUPING_NAMESPACE,
    GROUPING_RULE,
    GROUPING_LABEL
};

struct group {
    const char *key; /* NULL for what has none */
    struct tally tally;
};

/* Of one name in one cluster. A rollout counts once, however many snapshots show it. */
struct activity {
    const char *kind; /* from kind_name() */
    symbol cluster, namespace, name;
    size_t rollouts, stalls, rollbacks;
    moment last_started;
};

typedef LIST(struct activity *) activity_list;

struct trend_request {
    const struct filter *filter; /* the policy has applied all of it but the window */
    moment compare_to;           /* may be unknown */
    moment now;                  /* as typed, and never from the clock; may be unknown */
    enum grouping grouping;
    const char *label;
    bool are_dumps_whole; /* by the user's word */
    bool is_shard;        /* a share of the snapshots has no trend */
};

struct trend {
    const struct batch *batch;
    struct trend_request request;
    snapshot_list snapshots;               /* that the filter keeps */
    LIST(struct cluster_trend *) clusters; /* likewise, by name */

    /* Those whose latest sighting is shown: by state, then worst and longest-standing first. */
    track_list tracks;
    struct tally tally;
    size_t suppressed;           /* that would stand */
    LIST(struct group *) groups; /* the worst first */
    activity_list activities;    /* the most troubled first */
};

const struct trend *trend_build(struct batch *batch, const struct trend_request *request);

/* Fills in the tallies and the groups from the tracks. For trend_build() alone. */
void trend_count(struct arena *arena, struct trend *trend);

/* Likewise, finds the clusters whose snapshots have stopped. */
void trend_find_stopped(struct arena *arena, struct trend *trend);

/* Likewise, the activities from the snapshots. */
activity_list trend_activities(struct arena *arena, const snapshot_list *snapshots,
                               const struct filter *filter);

static inline bool track_stands(const struct track *track)
{
    return track->state == TRACK_NEW || track->state == TRACK_OPEN;
}

/* What --group-by files the track under; may be NULL. */
const char *track_group(const struct trend *trend, const struct track *track);

bool trend_fails(const struct trend *trend, const struct gate *gate);

#endif
