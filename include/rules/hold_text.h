/* What a revision waits on, in the words that findings and stories share. */
#ifndef ROLLAUDIT_RULES_HOLD_TEXT_H
#define ROLLAUDIT_RULES_HOLD_TEXT_H

#include "history/timeline.h"

/* To follow "waits": "behind its partition", "at step 2 of 8". The steps may be unknown. */
const char *hold_text(struct arena *arena, enum hold_reason reason, amount step, amount steps);

#endif
