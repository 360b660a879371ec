/* What the stages of the reconstruction share; nothing outside analyzer/history/ includes this.
 *
 * Each namespace is built apart, on one thread, in the order in which the stages are declared
 * below. What the timeline keeps comes from `arena`; all else from `scratch`, which is freed when
 * the namespace is done. */
#ifndef ROLLAUDIT_HISTORY_BUILDER_H
#define ROLLAUDIT_HISTORY_BUILDER_H

#include "base/pattern.h"
#include "base/table.h"
#include "history/actor.h"
#include "history/timeline.h"

/* Object timestamps are cut to the second, and the clocks that write them differ. */
#define CLOCK_SLACK (2 * SECOND)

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
    moment resizes_hidden_from;  /* of a Deployment; 0 until it is worked out */
    struct tracked_object *namesake; /* the life before it under the same name */
    moment name_seen; /* the earliest `first_seen` of this life and its later namesakes */
    struct tracked_object
        *presumed_owner; /* by Events or by name, where no record shows the owner */
    const struct dump_view *missing_from;    /* the first later dump that should have held it */
    const struct observation *first_witness; /* the record of `first_seen` */
    moment first_seen, last_seen;
    bool is_exact; /* the log shows all of it, so nothing is left to infer */
    bool skips_writes;
    struct tally *tally;
};

/* Shared by all namespaces, and only read while they are built. */
struct shared_tables {
    struct run *run;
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
    interval_list evented; /* in which an Event would have been kept, in order */
    interval_list breaks;  /* in each, some write is missing from the log */
    moment start;
    uint64_t writes[CHANNEL_COUNT][LEVEL_COUNT];
    kind_set status_logged;
    bool has_set_updates;
    bool resizes_name_origin; /* as 1.25 to 1.31 do, on every resize but a creation */
    bool is_logged;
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
    return kind_is_deployment_or_set(kind) || kind == KIND_POD || kind == KIND_SERVICE;
}

static inline amount one_if(enum truth truth)
{
    return truth == TRUTH_UNKNOWN ? AMOUNT_UNKNOWN : truth == TRUTH_YES;
}

/* order/: which namespace, which object, and when. */
builder_list partition_evidence(struct shared_tables *shared, struct arena *scratch,
                                const struct evidence *evidence);
void order_records(struct builder *builder);
void order_events(struct builder *builder);
void identify_objects(struct builder *builder);
void date_snapshots(struct builder *builder);
void attach_events(struct builder *builder);
void pair_nameless_creations(struct builder *builder);
void spread_collection_deletes(struct builder *builder);
void find_absences(struct builder *builder);
void find_breaks(struct builder *builder);
void measure_coverage(struct run *run, const struct evidence *evidence,
                      const builder_list *builders, struct coverage *coverage);

/* The resourceVersion that a write stored or a dump shows, or 0. */
uint64_t stored_version(const struct observation *observation);

bool is_creation(const struct observation *observation);

/* Whether a deletecollection takes only some of its kind. */
bool has_selector(const struct observation *deletion);

/* A pod's name without its random end; and as much of a generateName as the server keeps. */
struct span generated_prefix(symbol pod_name);
struct span kept_prefix(struct span generate_name);

/* Whether two records of one object, next to each other, show that a write lay between them. */
bool skips_a_write(const struct builder *builder, const struct observation *earlier,
                   const struct observation *later);

/* Widens the namespace's `start` and `end` to hold a time, if it is known. */
void builder_note_time(struct builder *builder, moment at);

/* The caller frees it. */
struct pattern *resize_message_pattern(void);

struct tracked_object *tracked_new(struct builder *builder, enum kind kind, symbol name, symbol uid,
                                   moment seen);

struct tracked_object *tracked_by_uid(const struct builder *builder, enum kind kind, symbol uid);

/* The life that bore the name at `at`, else the first that did; NULL if none. */
struct tracked_object *tracked_named(const struct builder *builder, enum kind kind, symbol name,
                                     moment at);

/* The life under that name that follows the one at `at`, or NULL. */
struct tracked_object *tracked_named_after(const struct builder *builder, enum kind kind,
                                           symbol name, moment at);

/* By uid, else by name where that life's uid is unknown, else a new life. */
struct tracked_object *tracked_for(struct builder *builder, enum kind kind, symbol name, symbol uid,
                                   moment at);

void tracked_note_sighting(struct tracked_object *tracked, const struct observation *witness,
                           moment at);

/* Keeps the entries in order of time. */
void tracked_insert(struct builder *builder, struct tracked_object *tracked,
                    struct life_entry entry);

/* coverage.c: what the log has. All but the first need measure_coverage() to have run. */
void count_write(uint64_t writes[CHANNEL_COUNT][LEVEL_COUNT], const struct observation *write);

/* The unbroken log around `at`, for writes to this kind; unknown if there is none. */
struct interval logged_around(const struct builder *builder, enum kind kind, moment at);

/* The same, where only the creations and deletions matter. */
struct interval births_logged_around(const struct builder *builder, enum kind kind, moment at);

/* The counters, if they hold for as long as the state does: a policy may leave out /status. */
const struct workload_status *lasting_status(const struct life *life, const struct state *state);

/* replay/: records to states. */
void parse_specs(struct shared_tables *shared, struct arena *scratch,
                 const struct evidence *evidence);
void presume_owners(struct builder *builder);
void replay_life(struct builder *builder, struct tracked_object *tracked);
void apply_hindsight(struct builder *builder, struct tracked_object *tracked);
void settle_owners(struct builder *builder, struct tracked_object *tracked);

const struct spec *spec_of(struct builder *builder, enum kind kind, symbol text);
const struct node *tree_of(struct builder *builder, symbol text);

/* The life that an ownerReference of `life` names, if it is of the kind that counts as its owner.
 * One that the evidence lacks is added, with nothing known of it. */
struct life *owner_of(struct builder *builder, const struct life *life, const struct owner *owner);

/* Brings `state` up to date with one write or sighting. */
void state_absorb(struct builder *builder, const struct life *life, struct state *state,
                  const struct observation *observation);

/* Takes over some of `enum fact` from other facts that know them. */
void state_learn(struct builder *builder, const struct life *life, struct state *state,
                 const struct facts *source, unsigned facts);

/* The facts that a patch leaves, given the state that it was applied to; NULL if they are unknown.
 */
const struct facts *facts_after_patch(struct builder *builder, const struct life *life,
                                      const struct state *state, const struct observation *write);

/* Makes some of `enum fact` unknown, with all that follows from them. */
void state_forget(struct builder *builder, const struct life *life, struct state *state,
                  unsigned facts);

/* A state that knows nothing. */
struct state state_blank(moment at, const struct observation *proof);

/* The facts that a write can have changed. */
unsigned write_reach(struct builder *builder, const struct observation *write);

#define FACTS_OF_STATUS                                                                            \
    ((unsigned)(FACT_STATUS | FACT_PHASE | FACT_CONTAINERS | FACT_INIT_CONTAINERS))
#define FACTS_OF_SPEC ((unsigned)(FACT_SPEC | FACT_REPLICAS | FACT_GENERATION))

/* Applies a delete or an eviction. `entry` is the write's among the life's entries. False if it
 * changed nothing. */
bool state_delete(struct builder *builder, const struct tracked_object *tracked,
                  struct state *state, const struct life_entry *entry);

/* infer/: what follows where the records are silent. */

/* Until when every Event from `at` on is on record; MOMENT_UNKNOWN if those at `at` are not. */
moment evented_until(const struct builder *builder, moment at);

/* When the object or its namespace began to be deleted, or MOMENT_NEVER. */
moment deletion_start(const struct life *life);

void find_teardowns(struct builder *builder);
void find_evented(struct builder *builder);
bool rises_from_nothing(const struct builder *builder, const struct tracked_object *set);
void infer_life_start(struct builder *builder, struct tracked_object *tracked);
void infer_pod_presence(struct builder *builder, struct tracked_object *pod);
void infer_pod_readiness(struct builder *builder, struct tracked_object *pod);
void infer_census(struct builder *builder, struct tracked_object *owner);
void infer_requested(struct builder *builder, struct tracked_object *replica_set);
void infer_desired(struct builder *builder, struct tracked_object *workload);

/* index.c: what spares each later question a walk through a whole life. The states must be final.
 */
void index_life(struct builder *builder, struct tracked_object *tracked);
void index_requests(struct builder *builder, struct workload *workload);

/* A part of index_life() that may run early, once the life's states will only be split. */
void index_last_spec(struct builder *builder, struct tracked_object *tracked);

/* sweep/: states to counts, rollouts and Services' endpoints. */

/* One state taking effect; or, with no state, a pod becoming available. */
struct turn {
    moment at;
    uint32_t rank, order;
    const struct life *life;
    const struct state *state;
};

typedef LIST(struct turn) turn_list;

/* The list is on the heap. */
void turns_add(turn_list *turns, const struct life *life);
void turns_sort(turn_list *turns);

/* A condition keeps its message until its reason changes, so it may speak of an earlier rollout. */
bool condition_is_about(const struct condition *condition, const struct rollout *rollout);

void sweep_workload(struct builder *builder, struct workload *workload);
void find_rollouts(struct builder *builder, struct workload *workload);
void attribute_rollouts(struct builder *builder, struct workload *workload);
void judge_rollouts(struct workload *workload);
void sweep_services(struct builder *builder);

#endif
