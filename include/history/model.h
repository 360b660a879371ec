/* What the reconstruction asks of each kind of workload; workloads/ has the answers. A model is
 * constant, and its functions read only finished lives, so they may run on any thread. Those marked
 * optional are NULL for a kind to which they do not apply. */
#ifndef ROLLAUDIT_HISTORY_MODEL_H
#define ROLLAUDIT_HISTORY_MODEL_H

#include "history/timeline.h"

/* What one status says of one rollout. */
enum rollout_progress {
    PROGRESS_SILENT,     /* it is about another revision, or lags the spec */
    PROGRESS_UNSETTLED,  /* pods are missing now, but it may have completed before */
    PROGRESS_UNFINISHED, /* it has yet to complete */
    PROGRESS_COMPLETE,
};

/* Why a workload's controller deleted a pod. */
enum removal {
    REMOVAL_UNKNOWN,
    REMOVAL_UPDATE,          /* to replace it by one of another revision */
    REMOVAL_HEEDLESS_UPDATE, /* the same, under a policy that does not wait for the other pods */
    REMOVAL_HANDOVER,        /* its successor was started first, and takes over */
    REMOVAL_SURPLUS,         /* its ordinal or its node is no longer wanted */
};

struct workload_model {
    enum kind kind;

    /* `state` is the workload's, and shows a status. */
    enum rollout_progress (*read_progress)(const struct workload *workload,
                                           const struct rollout *rollout,
                                           const struct state *state);

    /* Optional. The hash of the revision that the controller was making pods of, or NULL; for where
     * the evidence lacks the ControllerRevision. `state` is as above. */
    const char *(*newest_hash)(const struct workload *workload, const struct state *state);

    /* Optional. Another object that holds the template, and whose writes begin the rollouts. */
    const struct life *(*template_source)(const struct workload *workload, moment at);

    /* Optional, where the controller adds to the template that it copies: that of a ReplicaSet's
     * state, which shows one, without the additions. */
    const struct node *(*written_template)(struct arena *arena, const struct state *set);

    /* Optional. Adds what only this kind knows, once outcomes are judged: stalls, milestones and
     * the hold. */
    void (*conclude)(struct arena *arena, struct workload *workload);

    /* Optional. A pod's place, which passes to its successor: "ordinal" and "2", or "node" and
     * "node-a". NULL where the evidence does not show it. The text belongs to the run. */
    const char *place_noun;
    const char *(*place_of)(const struct life *pod);

    /* Optional, for a kind that owns its pods. `at` is the time of the deletion. */
    enum removal (*explain_removal)(const struct workload *workload, const struct life *pod,
                                    moment at);

    /* Its controller sizes a lone ReplicaSet to the workload, and announces each resize in an
     * Event, so that the size can be inferred where no body shows it. */
    bool is_sized_like_its_sets;
};

/* The pod's place in its workload, or NULL. */
static inline const char *pod_place(const struct workload *workload, const struct life *pod)
{
    return workload->model->place_of ? workload->model->place_of(pod) : NULL;
}

#endif
