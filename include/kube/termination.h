/* How long a pod takes to stop, at the least and at the most. */
#ifndef ROLLAUDIT_KUBE_TERMINATION_H
#define ROLLAUDIT_KUBE_TERMINATION_H

#include "base/known.h"
#include "doc/node.h"

/* terminationGracePeriodSeconds or its default; unknown with no spec, or if it is no count. */
amount pod_grace_seconds(const struct node *pod_spec);

/* The whole seconds that a hook is sure to sleep: its sleep action, or the `sleep N` commands that
 * its command or shell script runs before any branch or loop. 0 if none can be told. */
int64_t hook_sleep_seconds(const struct node *hook);

/* The minor release from which a hook may be `sleep` without a feature gate. */
#define FIRST_WITH_SLEEP_ACTION 30

#endif
