/* What to do about a harm whose fault lies outside the workload's own template. */
#ifndef ROLLAUDIT_RULES_HISTORY_SUPPORT_ADVICE_H
#define ROLLAUDIT_RULES_HISTORY_SUPPORT_ADVICE_H

#include "explain/origin.h"

/* From the harm's origins. NULL where the advice for its cause fits. */
const char *advice_for(struct arena *arena, const struct harm *harm);

#endif
