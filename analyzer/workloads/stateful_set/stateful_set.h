/* What the files of the StatefulSet's model share. */
#ifndef ROLLAUDIT_WORKLOADS_STATEFUL_SET_H
#define ROLLAUDIT_WORKLOADS_STATEFUL_SET_H

#include "history/model.h"

/* How many places the pod stands after the first ordinal of `strategy`: negative if before it.
 * False if that is unknown. */
bool pod_index(const struct life *pod, const struct strategy *strategy, int64_t *index);

/* Marks each rollout that waited for STUCK_POD_WAIT on an unready pod of another revision. */
void find_stuck_pods(struct workload *workload);

#endif
