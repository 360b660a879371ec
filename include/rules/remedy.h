/* What to do about a cause, whichever rule reports it. */
#ifndef ROLLAUDIT_RULES_REMEDY_H
#define ROLLAUDIT_RULES_REMEDY_H

#include "history/causes.h"

/* For a rollout that something unknown holds up. */
#define HELD_UP_REMEDY "Look at the new pods and their Events, or run `kubectl rollout undo`."

/* Static text; NULL for an unknown cause. */
const char *remedy_for(enum cause cause);

#endif
