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

/* Its entry in the pod's spec, or else in its owner's template; may be NULL. */
const struct node *pod_container_spec(const struct life *pod, symbol container);

/* An Event with one of those signs, which may have occurred in the interval. */
const struct observation *life_event_during(const struct life *life, sign_set signs,
                                            struct interval when);

/* Whether an Event of its owner says that the controller deleted the pod in the interval. */
bool owner_reports_deletion(const struct life *owner, const struct life *pod, struct interval when);

/* What kept it from starting: scheduling, volumes, images and configuration. */
explanation_list pod_obstacles(struct arena *arena, const struct life *pod);

/* The failure that took a ready pod out of service with this state, if any. */
bool pod_failure_at(struct arena *arena, const struct life *pod, const struct state *state,
                    struct explanation *failure);

#endif
