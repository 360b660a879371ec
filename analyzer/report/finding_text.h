/* Findings for a terminal. */
#ifndef ROLLAUDIT_REPORT_FINDING_TEXT_H
#define ROLLAUDIT_REPORT_FINDING_TEXT_H

#include "report/view.h"

/* One finding: its headline, then cause, fix and sources. No blank line comes before or after. */
void finding_write_text(const struct view *view, const struct finding *finding);

#endif
