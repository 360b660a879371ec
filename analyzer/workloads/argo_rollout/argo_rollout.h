/* What the files of the Argo Rollout's model share. */
#ifndef ROLLAUDIT_WORKLOADS_ARGO_ROLLOUT_H
#define ROLLAUDIT_WORKLOADS_ARGO_ROLLOUT_H

#include "history/model.h"

/* Adds the steps, pauses, promotions and aborts that the statuses show, and the hold. */
void follow_steps(struct arena *arena, struct workload *workload);
const struct node *template_as_written(struct arena *arena, const struct state *set);

#endif
