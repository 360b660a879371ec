/* What a write to a workload applied, as far as its record or the object's annotations show. */
#ifndef ROLLAUDIT_HISTORY_APPLIED_H
#define ROLLAUDIT_HISTORY_APPLIED_H

#include "history/life.h"

/* The manifest behind the write that led from `before` to `state`: the body of a server-side apply,
 * or else the last applied configuration if the write changed that. NULL if it was no apply. */
const struct node *applied_manifest(struct arena *arena, const struct observation *write,
                                    const struct state *before, const struct state *state);

/* Whether that write removed `spec.replicas`, rather than set it. `before` is not NULL. */
bool write_drops_replicas(const struct observation *write, const struct state *before,
                          const struct state *state);

#endif
