#include "rules/hold_text.h"

#include <inttypes.h>

const char *hold_text(struct arena *arena, enum hold_reason reason, amount step, amount steps)
{
    static const char *const texts[] = {
        [HOLD_PARTITION] = "behind its partition",
        [HOLD_ON_DELETE] = "for its old pods to be deleted",
        [HOLD_PAUSE] = "at a pause",
        [HOLD_PROMOTION] = "for promotion",
        [HOLD_INCONCLUSIVE] = "after an inconclusive analysis",
    };
    if (reason == HOLD_PAUSE && amount_known(step) && step <= steps)
        return arena_format(arena, "at step %" PRId64 " of %" PRId64, step, steps);
    return texts[reason];
}
