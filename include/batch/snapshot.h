/* What is kept in memory of one snapshot of one cluster. Most of it is the same from night to
 * night, so it is interned, and belongs to the batch's run. */
#ifndef ROLLAUDIT_BATCH_SNAPSHOT_H
#define ROLLAUDIT_BATCH_SNAPSHOT_H

#include "history/timeline.h"
#include "rules/rule.h"

/* What the policy makes of a finding. The trend follows even a hidden one: else a new suppression,
 * or a label that no longer passes the filter, would read as a fix. */
enum exposure { EXPOSURE_SHOWN, EXPOSURE_SUPPRESSED, EXPOSURE_HIDDEN };

/* One finding in one snapshot. */
struct sighting {
    const struct finding *finding; /* masked; with no citations and no annotations */
    struct citation *citations;
    uint32_t citation_count;
    enum exposure exposure;
};

struct rule_set {
    size_t count;
    const struct rule *items[];
};

/* Stands for the whole cluster in a presence. No namespace can have this name. */
#define ANY_NAMESPACE "*"

/* That the snapshot has objects of a kind, or (with a name) something to say about one. */
struct presence {
    symbol namespace, kind, name, uid;
    const struct rule_set *undecided, *ongoing; /* rules, on the object; may be NULL */
    int64_t version; /* the object's, where the snapshot's time is not sure; else 0 */

    /* Of a kind: a dump or a manifest has it, so that an absent object may be gone. A log has
     * only what was written while it ran. Of an object: a log shows enough to judge it. */
    bool is_evident;

    /* Of an object: a dump or a manifest has it. Of a kind: each such object has a presence. */
    bool is_listed;

    bool is_deleted; /* of an object: a record shows that */
};

struct seen_rollout {
    moment started_at, ended_at;
    int32_t revision; /* 0 if unknown */
    bool has_stalled, is_rollback;
};

/* A workload, with the rollouts that the snapshot shows. */
struct seen_workload {
    const char *kind; /* from kind_name() */
    symbol namespace, name, uid;
    const struct seen_rollout *rollouts;
    size_t rollout_count;
};

enum dating { DATING_NONE, DATING_LAYOUT, DATING_ARCHIVE, DATING_CONTENT };

struct snapshot {
    const char *path, *name;
    symbol cluster; /* may be NULL */
    moment taken_at;
    enum dating dating;
    struct interval evidence; /* the time that its content speaks of */
    const char *failure;      /* why it could not be read, in which case all below is empty */
    bool is_remembered;       /* only its stored result is left */
    bool has_log;
    bool is_whole; /* its collector leaves out no object of a kind in a namespace */
    bool has_kept; /* it describes some object that the filter keeps */
    size_t problem_count;

    const struct rule_set *rules;     /* that were run on it */
    const struct presence *presences; /* in the order of presence_compare() */
    size_t presence_count;
    LIST(struct sighting) sightings;              /* those that are shown first, worst first */
    LIST(const struct seen_workload *) workloads; /* that the filter keeps */
    size_t finding_count, unknown_count;          /* that are shown */
};

typedef LIST(struct snapshot *) snapshot_list;

int presence_compare(const void *left, const void *right);

/* NULL is an empty set. */
bool rule_set_holds(const struct rule_set *set, const struct rule *rule);

/* Whether it says how things stand at the end of its snapshot, and not what once happened. */
bool finding_stands(const struct finding *finding);

/* The finding with its citations. */
struct finding sighting_finding(const struct sighting *sighting);

/* Why a snapshot that lacks a finding may still have the fault. */
enum blindness {
    BLIND_NOT, /* it could have shown it */
    BLIND_FAILED,
    BLIND_DAMAGED,
    BLIND_RULE,
    BLIND_NAMESPACE,
    BLIND_KIND,
    BLIND_OBJECT,
    BLIND_ABSENT,   /* it lacks the object, which is deleted or was left out of the dump */
    BLIND_STRANGER, /* it may be of another cluster */
    BLIND_EARLIER,  /* it may be from before the finding */
    BLIND_UNDECIDED,
};

struct blind_spot {
    enum blindness cause;
    const char *kind; /* that it lacks */
};

/* Whether both show UIDs and they share none, as snapshots of two clusters do. It looks at all
 * their objects. */
bool snapshots_are_strangers(const struct snapshot *a, const struct snapshot *b);

/* Whether it has the object as one that exists. */
bool snapshot_holds(const struct snapshot *snapshot, const struct subject *subject);

/* Could `snapshot` have shown `finding`, which `witness` has? With `are_dumps_whole`, a dump of
 * workloads is taken to hold all that the one before it would have. */
struct blind_spot snapshot_blind_spot(const struct snapshot *snapshot,
                                      const struct finding *finding, const struct snapshot *witness,
                                      bool are_dumps_whole);

#endif
