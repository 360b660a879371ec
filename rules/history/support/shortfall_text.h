/* Words for a shortfall, whichever rule reports it. */
#ifndef ROLLAUDIT_RULES_HISTORY_SUPPORT_SHORTFALL_TEXT_H
#define ROLLAUDIT_RULES_HISTORY_SUPPORT_SHORTFALL_TEXT_H

#include "history_finding.h"

/* " for 11 s", or " 4 times, for 50 s in all". */
const char *shortfall_length_text(struct arena *arena, const struct shortfall *shortfall);

/* Fills in the time, cause, actor, detail and citations. */
void shortfall_describe(struct verdicts *out, struct finding *finding,
                        const struct workload *workload, const struct shortfall *shortfall);

#endif
