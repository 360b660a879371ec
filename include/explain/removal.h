/* Workloads and Services that were taken down on purpose while they served. */
#ifndef ROLLAUDIT_EXPLAIN_REMOVAL_H
#define ROLLAUDIT_EXPLAIN_REMOVAL_H

#include "explain/capacity.h"

/* A person or a pipeline deleted it, or scaled it to 0. Lists live in the arena that is passed. */
struct takedown {
    const struct life *life;
    const struct observation *write;       /* never NULL */
    const struct observation *restoration; /* the request that brought it back, where known */
    struct stretch stretch;                /* until it served again */
    amount ready;                          /* just before */
    bool is_deletion, is_restored;
};

typedef LIST(struct takedown) takedown_list;

takedown_list workload_takedowns(struct arena *arena, const struct capacity *capacity);

/* When the user who deleted it began to: `kubectl delete all` takes the pods first. MOMENT_NEVER if
 * no person or pipeline did. */
moment removal_began(const struct workload *workload);

/* `successor` was created again under its name, and may be NULL. */
bool service_takedown(const struct service *service, const struct service *successor,
                      struct takedown *takedown);

bool takedown_was_undone_by_another(const struct takedown *takedown);

/* The deletion of its namespace, if it still ran then; else NULL. */
const struct teardown *teardown_that_took(const struct workload *workload);

#endif
