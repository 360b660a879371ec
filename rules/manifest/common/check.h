/* What every manifest rule includes, and the questions that several of them ask. */
#ifndef ROLLAUDIT_MANIFEST_CHECK_H
#define ROLLAUDIT_MANIFEST_CHECK_H

#include "kube/definitions.h"
#include "kube/placeholder.h"
#include "manifest/common/faults.h"
#include "rules/examples.h"
#include "rules/rule.h"

#include <inttypes.h>

/* The field at a dotted path below the member's spec, or its nearest parent. */
const struct node *spec_field(const struct member *member, const char *path);

/* The autoscaler that sets its replicas, directly or through its Rollout; or NULL. */
const struct member *member_autoscaler(const struct member *member);

/* "3 replicas", or "2 replicas (its autoscaler's minimum)". */
const char *replicas_phrase(struct arena *arena, const struct member *member);

/* The strategy of one of the STRATEGY_KINDS. Its type is unknown where a Rollout does the rolling
 * instead, and where it is refused for having both bounds at 0. */
struct strategy member_strategy(const struct member *member);

/* Whether maxSurge and maxUnavailable set its pace. */
static inline bool strategy_is_stepwise(const struct strategy *strategy)
{
    return (strategy->type == STRATEGY_ROLLING || strategy->type == STRATEGY_CANARY) &&
           !strategy->has_no_ceiling;
}

/* The member's "maxSurge" or "maxUnavailable", or its nearest parent. */
const struct node *bound_field(const struct member *member, const char *name);

/* Whether a rollout can begin only by adding a pod: it has pods, and none may stop. */
bool must_surge(const struct member *member);

/* What would show the pods that an operator, an unrendered release or another scope may make in its
 * namespace; NULL if nothing there may. */
const char *needs_of_pod_source(struct arena *arena, const struct member *member);

/* Cites the other object that a finding rests on. */
void cite_member(struct verdicts *out, struct finding *finding, const struct member *other,
                 const char *path, const char *note);

/* Whether the member's namespace has pods or templates enough to tell that nothing matches. If it
 * does not, the answer is recorded as unknown. */
bool can_tell_absence(struct verdicts *out, const struct object_set *set,
                      const struct member *member);

/* Reports a Service or a budget whose selector matches nothing, as an unknown where that is open
 * for want of evidence. */
void report_if_selects_nothing(struct verdicts *out, const struct object_set *set,
                               const struct member *member);

#endif
