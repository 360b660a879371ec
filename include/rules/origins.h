/* The pass after the history rules, which traces each harm to its origins. */
#ifndef ROLLAUDIT_RULES_ORIGINS_H
#define ROLLAUDIT_RULES_ORIGINS_H

#include "explain/origin.h"
#include "rules/finding.h"

/* Sets the origins of each finding's harm, in the arena, and fits its fix to the fault. */
void rules_trace_origins(struct arena *arena, const struct timeline *timeline,
                         finding_list findings);

#endif
