/* Rollouts that nothing held back: with no readiness probe a pod counts as ready once it starts. */
#ifndef ROLLAUDIT_EXPLAIN_UNGUARDED_H
#define ROLLAUDIT_EXPLAIN_UNGUARDED_H

#include "history/timeline.h"

/* Whether it is known to have replaced an older revision, with no readiness probe or gate. */
bool rollout_was_unguarded(const struct rollout *rollout);

/* The unguarded rollout that a failure at `at` is laid to, or NULL. */
const struct rollout *unguarded_rollout_at(const struct workload *workload, moment at);

#endif
