/* Rollouts that nothing held back: with no readiness probe a pod counts as ready once it starts. */
#ifndef ROLLAUDIT_RULES_UNGUARDED_H
#define ROLLAUDIT_RULES_UNGUARDED_H

#include "history/timeline.h"

/* Failures this soon after such a rollout are laid at its door. */
#define UNGUARDED_SPAN (10 * MINUTE)

/* Whether it is known to have replaced an older revision, with no readiness probe or gate. */
bool rollout_was_unguarded(const struct rollout *rollout);

#define UNGUARDED_REMEDY                                                                           \
    "Add a readinessProbe, and a minReadySeconds longer than the time to a first crash."

/* The unguarded rollout that a failure at `at` is laid to, or NULL. */
const struct rollout *unguarded_rollout_at(const struct workload *workload, moment at);

/* "with no readiness probe, revision 2 had replaced revision 1 in 4 s", for such a rollout. */
const char *unguarded_text(struct arena *arena, const struct workload *workload,
                           const struct rollout *rollout);

#endif
