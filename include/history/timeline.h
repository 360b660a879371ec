/* Observations to the timeline: what each workload, its revisions and its pods did. It is built
 * once and then only read, from any thread. Everything belongs to the run. */
#ifndef ROLLAUDIT_HISTORY_TIMELINE_H
#define ROLLAUDIT_HISTORY_TIMELINE_H

#include "decode/evidence.h"
#include "history/coverage.h"
#include "history/life.h"
#include "kube/template.h"

/* Each may be unknown. docs/timeline.md defines them. */
struct counts {
    amount desired, requested, active, ready, available, terminating, ceiling, floor;
};

extern const struct counts counts_unknown;

/* One change to a workload or to something that it owns, or owned until this change. */
struct step {
    moment at;
    const struct life *life;    /* what changed; NULL where only time passed or knowledge ended */
    const struct state *before; /* NULL at its first state */
    const struct state *after;
    const struct state *workload; /* the workload's own state after the step */
    const struct counts *counts;  /* after the step; never NULL */
    bool is_inferred;             /* the counts rest on an inferred state */
};

/* It holds until the next one. A sample of unknowns says that knowledge ends. */
struct sample {
    moment at;
    struct counts counts;
    bool is_inferred;
};

enum trigger {
    TRIGGER_UNKNOWN,
    TRIGGER_CREATE,
    TRIGGER_TEMPLATE,
    TRIGGER_RESTART,
    TRIGGER_ROLLBACK
};

enum outcome {
    OUTCOME_UNKNOWN,
    OUTCOME_COMPLETE,
    OUTCOME_STALLED,
    OUTCOME_SUPERSEDED,
    OUTCOME_IN_PROGRESS,
    OUTCOME_ABORTED
};

/* The pods that were made from one template. A rollback brings a group back under a new number. */
struct pod_group {
    const struct life *holder; /* its ReplicaSet or ControllerRevision; NULL if that is missing */
    const char *name, *hash;   /* the holder's name, and the end of it; NULL if unknown */
    life_list pods;            /* oldest first */
};

/* Why a revision waits by design. */
enum hold_reason {
    HOLD_NONE,
    HOLD_PARTITION,
    HOLD_ON_DELETE,
    HOLD_PAUSE,        /* at a step */
    HOLD_PROMOTION,    /* blue-green, before the switch */
    HOLD_INCONCLUSIVE, /* after an analysis or an experiment */
};

struct hold {
    enum hold_reason reason;
    moment since;              /* may be unknown */
    const struct state *state; /* the workload's, that shows it */
    amount updated;            /* pods of the revision that waits */
    amount step, steps;        /* from 1; unknown where there are none */
};

enum milestone_kind {
    MILESTONE_STEP,
    MILESTONE_PAUSE,
    MILESTONE_RESUME,
    MILESTONE_PROMOTION,
    MILESTONE_ABORT,
    MILESTONE_RETRY,
};

/* A turn in a rollout that goes by steps. */
struct milestone {
    enum milestone_kind kind;
    enum hold_reason pause;
    moment at;                       /* may be unknown; then it was by `state->at` */
    const struct state *state;       /* the workload's first that shows it */
    const struct observation *write; /* of the person or pipeline that asked for it, or NULL */
    amount step, steps;              /* as in a hold */
    const char *analysis;            /* the AnalysisRun that failed, or NULL */
    const char *detail;              /* what the step does, or why it was aborted; not masked */
};

/* One revision. Whatever is unknown is 0, NULL or MOMENT_UNKNOWN. */
struct rollout {
    int32_t revision, rollback_of;
    const struct pod_group *group;  /* NULL only where a ReplicaSet is missing */
    const struct life *replica_set; /* the group's holder, if it is one */
    const struct spec *spec;        /* that holds its template */
    enum trigger trigger;
    enum outcome outcome;
    const struct observation *write; /* the last template change before it began */
    const struct observation *proof; /* that shows the revision; never NULL */
    const char *change_cause;        /* not masked */
    const struct node *annotations;  /* the workload's when it began, else the holder's */
    change_list changes;             /* from the revision before; not masked */
    bool are_changes_known;
    moment started_at;
    moment begun_by;      /* `started_at`, or else the earliest time known to be after it */
    moment ended_at;      /* completed, or else superseded */
    moment superseded_at; /* the next revision began, or the workload was deleted */

    /* The workload's first state in this rollout that says ProgressDeadlineExceeded; for a kind
     * with no deadline, the state in which it had stood still for too long. */
    const struct state *stall;
    moment stalled_at;
    moment moved_at; /* with no deadline: when it went on after that stall, or MOMENT_NEVER */
    const struct life *stuck_pod;  /* of another revision, that the stall waits on */
    const struct milestone *abort; /* its last, even if it was then retried */
};

struct workload {
    const struct life *life;
    const struct history *history;
    const struct workload_kind *kind;
    const struct workload_model *model;
    life_list replica_sets, pods;    /* that were its own at any time, oldest first */
    LIST(struct pod_group *) groups; /* those with a holder come first, oldest first */
    LIST(struct step) steps;
    LIST(struct sample) samples;
    LIST(struct rollout) rollouts; /* by revision */
    LIST(struct milestone) milestones;
    struct hold hold; /* of the newest revision, when the evidence ends */

    /* For look-ups, each in order: the rollouts that have a number; the states that change the spec
     * or the size; and those among them that are more than a logged scaling or change of settings.
     */
    LIST(struct rollout *) numbered;
    state_list spec_changes, turning_points;

    /* From here on it has no bounds, since it or its namespace is being deleted. Else MOMENT_NEVER.
     */
    moment deleting_since;

    /* Its versions or generations skip, or its ReplicaSets' do, so the log lacks some writes. */
    bool has_lost_records;
};

struct service_sample {
    moment at;
    amount ready;

    /* The first of its ports whose named target none of those pods has; NULL if all do, or unknown.
     */
    const struct node *unserved_port;
    const struct life *pod;  /* the last that became ready under its selector; may be NULL */
    const struct life *life; /* the Service or the pod whose change this is; may be NULL */
    const struct state *state;
};

struct service {
    const struct life *life;
    LIST(struct service_sample) samples; /* none for a Service with no selector */
};

/* A namespace being deleted. */
struct teardown {
    moment at;
    moment until;                    /* it was created again, or MOMENT_NEVER */
    const struct observation *write; /* the request to delete it, where the evidence has that */
    const struct observation *proof;
};

/* One namespace of one cluster, or (with no namespace) what belongs to none: its nodes. */
struct history {
    symbol cluster, namespace;
    life_list lives; /* of every kind but Event, by kind, name and age */
    LIST(struct workload *) workloads;
    LIST(struct service *) services;
    LIST(struct teardown) teardowns; /* in order, and none overlaps the next */
    observation_list refusals;     /* failed writes, in order, also to objects that never existed */
    observation_list other_writes; /* in no fixed order, and with the input's repeats */
    const struct history *cluster_wide; /* holds the nodes; may be NULL */
    const struct cluster_coverage *coverage;

    kind_set kinds; /* of which the evidence shows some state here, or an Event */
    moment end;     /* the last moment that the evidence speaks of */

    /* A restore of etcd undoes what was stored, so each stretch between two has a history of its
     * own, and an object can have a life in both. With no restore it is INTERVAL_ALWAYS. */
    struct interval epoch;
};

struct timeline {
    LIST(struct history *) histories;  /* by cluster, namespace and epoch */
    LIST(struct workload *) workloads; /* by cluster, namespace, kind, name and age */
    struct coverage coverage;
};

/* Gives the model of each kind of workload; see model.h. */
typedef const struct workload_model *model_finder(enum kind kind);

/* Where an API server's clock is off, this corrects the times in the evidence's observations. */
const struct timeline *timeline_build(struct run *run, const struct evidence *evidence,
                                      model_finder *find_model);

/* Appends the objects that exist at `at` and whose spec is known, in a fixed order.
 * MOMENT_NEVER gives the newest state. */
void history_objects(struct run *run, struct arena *arena, const struct history *history, moment at,
                     object_list *objects);

/* One state of one object, whose spec must be known. */
struct object life_object(struct run *run, struct arena *arena, const struct life *life,
                          const struct state *state);

/* The counts before `step`, which is one of the workload's; all unknown before the first. */
const struct counts *step_counts_before(const struct workload *workload, const struct step *step);

/* The sample in force at `at`, or NULL before the first. */
const struct sample *workload_sample_at(const struct workload *workload, moment at);

/* The newest rollout that had begun by `at`, or NULL. */
const struct rollout *workload_rollout_at(const struct workload *workload, moment at);

const struct rollout *workload_rollout(const struct workload *workload, int32_t revision);

/* Whether it had begun by `at`, and had neither completed nor been superseded. */
bool rollout_is_under_way(const struct rollout *rollout, moment at);

/* The workload that a life is or last belonged to, or NULL. */
const struct workload *history_workload_of(const struct life *life);

/* The group that a pod, a ReplicaSet or a ControllerRevision last belonged to, or NULL. */
const struct pod_group *pod_group_of(const struct life *life);

/* Its ReplicaSet or ControllerRevision; NULL where the evidence lacks that. */
static inline const struct life *rollout_holder(const struct rollout *rollout)
{
    return rollout->group ? rollout->group->holder : NULL;
}

/* Why a rollout's number or template may be unknown. */
enum holder_lack { LACK_NOTHING, LACK_MISSING, LACK_BODY, LACK_DAMAGED };

enum holder_lack rollout_lack(const struct rollout *rollout);

/* The deletion of the namespace that the object was in, and when that began; else NULL and
 * MOMENT_NEVER. */
const struct teardown *life_teardown(const struct life *life);
moment life_namespace_deleted_at(const struct life *life);

/* The newest life of that kind and name, or NULL. */
const struct life *history_find(const struct history *history, enum kind kind, const char *name);

/* As the JSON output spells them; NULL for unknown. */
const char *trigger_name(enum trigger trigger);
const char *outcome_name(enum outcome outcome);
const char *holder_lack_name(enum holder_lack lack);
const char *hold_reason_name(enum hold_reason reason);
const char *milestone_kind_name(enum milestone_kind kind);

#endif
