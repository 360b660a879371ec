/* What the sources of this folder share about pods. */
#ifndef ROLLAUDIT_EXPLAIN_CAUSES_POD_H
#define ROLLAUDIT_EXPLAIN_CAUSES_POD_H

#include "explain/causes.h"
#include "history/chain.h"

/* When something inferred to have happened at `at` really may have. */
static inline struct interval around(moment at)
{
    return (struct interval){at - INFERENCE_SLACK, at + INFERENCE_SLACK};
}

static inline bool is_within(struct interval window, moment at)
{
    return moment_known(at) && at >= window.from && at < window.until;
}

/* Its entry in the pod's spec, or else in its owner's template; may be NULL. */
const struct node *pod_container_spec(const struct life *pod, symbol container);

/* An Event with one of those signs, which may have occurred in the interval. */
const struct observation *life_event_during(const struct life *life, sign_set signs,
                                            struct interval when);

/* Whether an Event of its owner says that the controller deleted the pod in the interval. */
bool owner_reports_deletion(const struct life *owner, const struct life *pod, struct interval when);

/* What kept it from starting: scheduling, volumes, images and configuration. */
explanation_list pod_obstacles(struct arena *arena, const struct life *pod);

/* Whether one of those was still in its way then. */
enum truth obstacle_holds_at(const struct explanation *obstacle, moment at);

/* The failure that took a ready pod out of service with this state, if any. */
bool pod_failure_at(struct arena *arena, const struct life *pod, const struct state *state,
                    struct explanation *failure);

/* Lowers `earliest` to the first refusal to create a pod by a ReplicaSet or a workload that its
 * status, its Events or the log show in the window. */
void find_refusal(const struct life *life, struct interval window, struct explanation *earliest);

/* "exit 1", "StartError, exit 128". */
const char *describe_exit(struct arena *arena, const struct termination *end);

/* The node controller clears Ready alone; a kubelet would clear ContainersReady with it. */
bool has_mark_of_node_controller(const struct pod_status *status);

/* Whether the evidence shows that the pod's node was down, or gone, at that time. */
bool node_was_lost(const struct life *pod, moment at);

/* These complete a loss that has its pod and its time. The taint manager also serves taints that
 * people put on healthy nodes. */
void blame_lost_node(struct explanation *loss);
void explain_removal_with_node(struct explanation *loss, bool is_by_taint);

#endif
