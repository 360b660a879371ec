/* Scale-ups whose pods did not come. They have no deadline, so Kubernetes never says so. */
#ifndef ROLLAUDIT_EXPLAIN_SCALE_UP_H
#define ROLLAUDIT_EXPLAIN_SCALE_UP_H

#include "explain/capacity.h"

struct blocked_scale_up {
    struct stretch stretch; /* under the floor */
    amount from, to, most_ready;
    const struct observation *write; /* may be NULL */
    explanation_list troubles;       /* never empty */
};

typedef LIST(struct blocked_scale_up) blocked_scale_up_list;

/* Those that left it under its floor for LASTING_DIP with a cause to show, and that no shortfall or
 * failing rollout accounts for. The list lives in the arena. */
blocked_scale_up_list scale_ups_blocked(struct arena *arena, const struct capacity *capacity);

#endif
