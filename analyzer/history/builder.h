/* What the stages of the reconstruction share; nothing outside analyzer/history/ includes this.
 *
 * Each namespace is built apart, on one thread, in the order that timeline.c
 * gives. What the timeline keeps comes from `arena`; all else from `scratch`, which is freed when
 * the namespace is done. */
#ifndef ROLLAUDIT_HISTORY_BUILDER_H
#define ROLLAUDIT_HISTORY_BUILDER_H

#include "base/pattern.h"
#include "base/table.h"
#include "history/actor.h"
#include "history/model.h"

/* One dump's view of the namespace. */
struct dump_view {
    const struct capture *capture;
    moment newest;      /* the latest time that the capture itself shows */
    moment outdated_at; /* something that it does not show had happened by then */
    moment at;          /* the earliest that it can have been taken */
    uint64_t top_version;
    kind_set kinds;
    bool is_stream;   /* it holds every version of its objects, as a watch does */
    bool has_repeats; /* it holds some object in two versions, so it shows no single moment */
    LIST(struct tracked_object *) members;
};

/* An observation, with its place in time. */
struct life_entry {
    const struct observation *observation;
    moment at;
    uint32_t rank;              /* its place among the namespace's logged writes, from 1; else 0 */
    struct dump_view *snapshot; /* NULL if it was logged */
};

typedef LIST(struct life_entry) life_entry_list;

/* What one ScalingReplicaSet Event says. */
struct resize {
    moment at;
    amount from, to;
    bool is_up;
    const struct observation *proof;
};

/* A life in the making. */
struct tracked_object {
    struct life life; /* first, so that each converts to the other */
    const struct workload *workload;
    const struct pod_group *group;
    const struct observation *last_dumped;                 /* if nothing changed it since */
    LIST(const struct observation *const *) client_writes; /* places in `records`, by `at` */
    struct working_state *working;                         /* NULL once the namespace is built */
};

/* What only the stages need of a life. */
struct working_state {
    life_entry_list entries;
    life_entry_list sightings;   /* in dumps, by version, until they are dated and join `entries` */
    observation_list mentions;   /* its ReplicaSet's Events that name this pod */
    LIST(struct resize) resizes; /* of a ReplicaSet, in order */
    life_list controller_revisions;   /* that a workload owned at any time */
    moment resizes_hidden_from;       /* of a Deployment; 0 until it is worked out */
    struct tracked_object *namesake;  /* the life before it under the same name */
    struct tracked_object *successor; /* and the one after */
    moment name_seen; /* the earliest `first_seen` of this life and its later namesakes */
    struct tracked_object
        *presumed_owner; /* by Events or by name, where no record shows the owner */
    const struct dump_view *missing_from;    /* the first later dump that should have held it */
    const struct observation *first_witness; /* the record of `first_seen` */
    moment first_seen, last_seen;
    bool is_exact;            /* the log shows all of it, so nothing is left to infer */
    bool is_missed_after_log; /* a dump lacks it, though the log runs until then and shows no end */
    bool may_be_deleted;      /* by a deletecollection, or in a stream, that does not say so */
    bool is_outdated;         /* it changed after its last sighting */
    bool skips_writes;
    struct tally *tally;
};

/* Shared by all namespaces, and only read while they are built. */
struct shared_tables {
    struct run *run;
    model_finder *find_model;
    struct table specs; /* a spec's symbol to its `struct spec` */
    struct table newest_by_capture;
    struct pattern *resize_message;
};

struct builder {
    const struct shared_tables *shared;
    struct history *history;
    struct arena *arena;
    struct arena scratch;

    observation_list observations;
    observation_list own_records; /* about the Namespace itself */
    life_entry_list entries;  /* logged writes, on the heap until their objects are identified */
    life_entry_list nameless; /* those among them that name no object */
    observation_list events;  /* by `event->last` */
    LIST(struct dump_view *) snapshots;
    LIST(struct tracked_object *) objects;
    interval_list watched[2]; /* for pods and for ReplicaSets; see infer/census.c */
    struct table by_uid, by_name, trees, local_specs;

    struct interval event_span;
    interval_list evented;   /* in which an Event would have been kept, in order */
    interval_list breaks;    /* in each, some write is missing from the log */
    interval_list reversals; /* in each, versions go back */
    moment start;
    uint64_t writes[CHANNEL_COUNT][LEVEL_COUNT];
    kind_set status_logged;
    bool has_set_updates;
    bool resizes_name_origin; /* as 1.25 to 1.31 do, on every resize but a creation */
    bool is_logged;
    bool loses_records;   /* outside the gaps too */
    bool has_unnamed_log; /* some of its logged records name no cluster */
};

typedef LIST(struct builder *) builder_list;

static inline struct tracked_object *tracked_of(const struct life *life)
{
    return (struct tracked_object *)life;
}

static inline struct working_state *working_of(const struct life *life)
{
    return tracked_of(life)->working;
}

/* The kinds that counts rest on, so that the times between their records matter. */
static inline bool kind_is_counted(enum kind kind)
{
    return kind_keeps_pods(kind) || kind == KIND_POD || kind == KIND_SERVICE;
}

static inline amount one_if(enum truth truth)
{
    return truth == TRUTH_UNKNOWN ? AMOUNT_UNKNOWN : truth == TRUTH_YES;
}

#endif
