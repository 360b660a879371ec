/* Phrases that several history findings share. They live in the arena that is passed. */
#ifndef ROLLAUDIT_RULES_WORDING_H
#define ROLLAUDIT_RULES_WORDING_H

#include "history/causes.h"

/* "3 pods of revision 2 crashed (exit 1)", of the pods in `all` that share the cause of `lead`.
 * NULL if that knows neither a pod nor a cause. */
const char *explanation_text(struct arena *arena, const struct explanation *lead,
                             explanation_list all);

/* "revision 2"; else the ReplicaSet's name, or "a revision". */
const char *rollout_title(struct arena *arena, const struct rollout *rollout);

/* "revision 2", by its number at that time; else "ReplicaSet NAME". */
const char *replica_set_title(struct arena *arena, const struct life *replica_set, moment at);

/* The start of a text from the cluster, on one line. */
const char *text_excerpt(struct arena *arena, const char *text);

#endif
