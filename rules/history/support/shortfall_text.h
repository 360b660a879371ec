/* Words for a shortfall, whichever rule reports it. */
#ifndef ROLLAUDIT_RULES_HISTORY_SUPPORT_SHORTFALL_TEXT_H
#define ROLLAUDIT_RULES_HISTORY_SUPPORT_SHORTFALL_TEXT_H

#include "history_finding.h"

/* Fills in the time, cause, actor, detail and citations. */
void shortfall_describe(struct verdicts *out, struct finding *finding,
                        const struct workload *workload, const struct shortfall *shortfall);

#endif
