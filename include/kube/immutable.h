/* The fields that the API server lets no update change, but for a workload's selector. */
#ifndef ROLLAUDIT_KUBE_IMMUTABLE_H
#define ROLLAUDIT_KUBE_IMMUTABLE_H

#include "kube/transition.h"

#define KINDS_WITH_FIXED_FIELDS                                                                    \
    (KIND_BIT(KIND_STATEFUL_SET) | KIND_BIT(KIND_JOB) | KIND_BIT(KIND_SERVICE) |                   \
     KIND_BIT(KIND_CLAIM) | KIND_BIT(KIND_CONFIG_MAP) | KIND_BIT(KIND_SECRET))

struct fixed_change {
    const char *path;  /* from the root: "spec.serviceName" */
    const char *needs; /* NULL if it is sure to be refused; else the evidence that would tell */
};

typedef LIST(struct fixed_change) fixed_change_list;

/* Empty where the object does not run yet, or asks its deployment tool to delete it first. The
 * list lives as long as the transition. */
fixed_change_list fixed_changes(const struct transition *transition);

#endif
