/* What a ResourceQuota counts of pods, once admission has given them a LimitRange's defaults and a
 * RuntimeClass's overhead. Amounts are in thousandths, as quantities are. */
#ifndef ROLLAUDIT_KUBE_QUOTA_H
#define ROLLAUDIT_KUBE_QUOTA_H

#include "kube/object_set.h"

/* What one key of `spec.hard` counts. It borrows from the key. */
struct quota_measure {
    const char *resource; /* NULL for the pods themselves */
    bool of_limits;
};

/* False for a key that does not count pods. */
bool quota_measure_named(const char *key, struct quota_measure *measure);

bool quota_measures_bytes(struct quota_measure measure);

/* What one such pod takes in that namespace. */
amount quota_charge_in(const struct space *space, const struct pod_template *pod,
                       struct quota_measure measure);

/* What one of the member's pods takes. */
amount quota_charge(const struct member *member, struct quota_measure measure);

/* A container that states nothing for the measure, where a quota demands that each does; or NULL.
 */
const struct container *quota_lacking(const struct member *member, struct quota_measure measure);

/* What the other workloads and bare pods of the member's namespace take of a key at the least. */
amount quota_use_by_others(const struct member *member, const char *key);

/* What a LimitRange of the namespace gives a container that states nothing; or NULL. */
const struct node *limit_range_default(const struct space *space, const char *resource,
                                       bool of_limits);

#endif
