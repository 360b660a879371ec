/* Phrases that several history findings share. They live in the arena that is passed. */
#ifndef ROLLAUDIT_RULES_HISTORY_SUPPORT_WORDING_H
#define ROLLAUDIT_RULES_HISTORY_SUPPORT_WORDING_H

#include "explain/causes.h"
#include "explain/stretch.h"

/* For a rollout that something unknown holds up. */
#define HELD_UP_REMEDY "Look at the new pods and their Events, or run `kubectl rollout undo`."

#define UNGUARDED_REMEDY                                                                           \
    "Add a readinessProbe, and a minReadySeconds longer than the time to a first crash."

/* "3 pods of revision 2 crashed (exit 1)", of the pods in `all` that share the cause of `lead`.
 * NULL if that knows neither a pod nor a cause. */
const char *explanation_text(struct arena *arena, const struct explanation *lead,
                             explanation_list all);

/* "revision 2"; else its name, or "a revision". */
const char *rollout_title(struct arena *arena, const struct rollout *rollout);

/* "revision 2", by its number at that time; else "ReplicaSet NAME" or the like. */
const char *holder_title(struct arena *arena, const struct life *holder, moment at);
const char *group_title(struct arena *arena, const struct pod_group *group, moment at);

/* What to do about a rollout that `why` holds up, for that kind of workload. */
const char *rollout_remedy(struct arena *arena, const struct workload *workload,
                           const struct explanation *why, bool can_be_undone);

/* The start of a text from the cluster, on one line. */
const char *text_excerpt(struct arena *arena, const char *text);

/* " for 11 s", " for at least 11 s, up to the end of the evidence", or "". */
const char *stretch_text(struct arena *arena, struct stretch stretch);

/* "with no readiness probe, revision 2 had replaced revision 1 in 4 s", for such a rollout. */
const char *unguarded_text(struct arena *arena, const struct workload *workload,
                           const struct rollout *rollout);

#endif
