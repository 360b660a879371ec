/* Why a pod stopped serving or never began to, and whose request started the chain. Texts and lists
 * live in the arena that is passed; all else points into the timeline. */
#ifndef ROLLAUDIT_EXPLAIN_CAUSES_H
#define ROLLAUDIT_EXPLAIN_CAUSES_H

#include "explain/stretch.h"

enum cause {
    CAUSE_UNKNOWN,
    CAUSE_ROLLOUT,
    CAUSE_REPLICASET_EDITED,
    CAUSE_DELETED,
    CAUSE_RELEASED,
    CAUSE_EVICTED,
    CAUSE_PREEMPTED,
    CAUSE_NODE_LOST,
    CAUSE_CRASHED,
    CAUSE_OOM_KILLED,
    CAUSE_LIVENESS,
    CAUSE_NOT_READY,
    CAUSE_IMAGE_PULL,
    CAUSE_CONFIG_ERROR,
    CAUSE_UNSCHEDULABLE,
    CAUSE_VOLUME,
    CAUSE_REJECTED,
    CAUSE_QUOTA,
    CAUSE_CREATE_REFUSED,
    CAUSE_STALE_ANNOTATION,
    CAUSE_STUCK_POD,
    CAUSE_COUNT
};

/* A verb phrase, to follow "1 pod" and "3 pods". */
struct predicate {
    const char *of_one, *of_many; /* the second is NULL where they are the same */
};

enum cause_class {
    CLASS_REMOVAL,  /* done to a pod from outside */
    CLASS_FAILURE,  /* a container that should have run on ended */
    CLASS_UNREADY,  /* it runs, and does not serve */
    CLASS_OBSTACLE, /* it cannot be made, or cannot start */
};

/* All that is said of one cause. The texts are static. */
struct cause_info {
    const char *name; /* as the JSON output spells it; NULL for unknown */
    enum cause_class class;
    struct predicate past;    /* in a finding: "were evicted" */
    struct predicate present; /* in a timeline: "cannot pull their image" */
    const char *remedy;       /* NULL for unknown */
    const char *in_rollout;   /* what else helps while a rollout is under way; may be NULL */
};

const struct cause_info *cause_info(enum cause cause);

static inline const char *predicate_text(struct predicate predicate, size_t count)
{
    return count == 1 ? predicate.of_one : text_or(predicate.of_many, predicate.of_one);
}

static inline const char *cause_name(enum cause cause)
{
    return cause_info(cause)->name;
}

static inline const char *cause_phrase(enum cause cause, size_t count)
{
    return predicate_text(cause_info(cause)->past, count);
}

static inline bool cause_is_failure(enum cause cause)
{
    return cause_info(cause)->class == CLASS_FAILURE;
}

/* Whether pods that had started failed by themselves. */
static inline bool cause_is_fault_of_pods(enum cause cause)
{
    return cause_is_failure(cause) || cause_info(cause)->class == CLASS_UNREADY;
}

/* Init containers come first. NULL past the last one, or with no status. */
const struct container_status *pod_container_at(const struct pod_status *status, size_t index);

/* Everything but `cause` may be NULL or unknown. */
struct explanation {
    enum cause cause;
    moment at;
    const struct life *pod;
    symbol container;
    const struct observation *proof;
    const struct observation *write; /* the request that started the chain */
    symbol node;                     /* only where the harm came from the node or was aimed at it */
    moment node_last_heard;          /* the last sign of life in the evidence */
    const char *detail;              /* for people: "exit 1", the image, the scheduler's message */

    /* Of the message that shows it: which obstacle or refusal it is, and the object at fault. */
    struct meaning meaning;
    bool is_overcome; /* the pod got past this obstacle. Never set for a failure. */
};

typedef LIST(struct explanation) explanation_list;

/* One that knows no more than this. */
struct explanation explanation_of(enum cause cause, moment at, const struct observation *proof);

/* What to do about it, whichever rule reports it; NULL for an unknown cause. */
const char *explanation_remedy(struct arena *arena, const struct explanation *why,
                               bool is_in_rollout);

/* Sorts by time, pod and cause. */
void explanations_sort(explanation_list *list);

/* Whether all that share the cause of `lead` came from its node. */
bool explanations_share_node(const struct explanation *lead, explanation_list all);

/* Whether the step takes a ready pod from its workload. */
bool step_loses_ready_pod(const struct workload *workload, const struct step *step);

/* Why such a step did. */
struct explanation explain_loss(struct arena *arena, const struct workload *workload,
                                const struct step *step);

/* Why a pod that once served does not in its last state, from that state alone. `at` is unknown if
 * it serves, or nothing shows that it ever did. */
struct explanation explain_absence(struct arena *arena, const struct life *pod);

/* What went wrong with a pod, in order: each crash or kill, and the start of each other trouble.
 * Not being ready yet is no trouble. */
explanation_list explain_pod(struct arena *arena, const struct life *pod);

/* Only the crashes and kills. */
explanation_list pod_failures(struct arena *arena, const struct life *pod);

/* What is known to have gone wrong before a rollout completed, in order: failures, refusals to
 * create pods, and obstacles that a pod never got past. */
explanation_list rollout_troubles(struct arena *arena, const struct workload *workload,
                                  const struct rollout *rollout);

/* The failures of its pods from its start to `span` after it completed, in order; none if it is not
 * known to have completed. */
explanation_list rollout_early_failures(struct arena *arena, const struct rollout *rollout,
                                        int64_t span);

/* The first of the cause that hit the most pods; the list is not empty. */
struct explanation explanations_commonest(struct arena *arena, explanation_list list);

/* What held a rollout back; unknown if the evidence shows nothing that did. */
struct explanation explain_rollout(struct arena *arena, const struct workload *workload,
                                   const struct rollout *rollout);

/* What kept the pods that it made, or tried to make, in that time from serving; in order. */
explanation_list workload_holdups(struct arena *arena, const struct workload *workload,
                                  struct stretch during);

/* Whatever error its last status gives, or else its last warning from `since` on. It seldom has a
 * cause, and `detail` is NULL with neither. */
struct explanation explain_complaint(struct arena *arena, const struct life *pod, moment since);

/* What the last states of those that do not serve say. With no cause, there may still be a
 * `detail`; with neither, `proof` is NULL. */
struct explanation explain_unready_pods(struct arena *arena, life_list pods);

/* Why a deleted pod had not ended by `at`: its node was lost, or unknown. */
struct explanation explain_lingering(const struct life *pod, moment at);

/* Why a controller could not create something, from the API server's message. */
struct explanation explain_refusal(const char *message, moment at, const struct observation *proof);

/* The node that a pod was last known to be on, or NULL. */
symbol pod_node(const struct life *pod);

#endif
