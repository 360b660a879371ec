/* The stretches in which a workload had too few ready pods because it lost some. `outage`,
 * `unavailable-exceeded` and `recreate-downtime` each report one kind, so they cannot disagree.
 * Waiting for the pods of a new workload or of a scale-up is no shortfall. */
#ifndef ROLLAUDIT_EXPLAIN_SHORTFALL_H
#define ROLLAUDIT_EXPLAIN_SHORTFALL_H

#include "explain/causes.h"
#include "explain/stretch.h"

/* Rising. */
enum shortfall_kind {
    SHORTFALL_PLANNED,     /* the gap of a Recreate rollout that did not stall */
    SHORTFALL_UNDER_FLOOR, /* and never at zero */
    SHORTFALL_OUTAGE,
};

struct shortfall {
    enum shortfall_kind kind;
    struct stretch stretch;
    moment short_since;        /* when it fell under the floor, which can be before an outage */
    struct explanation loss;   /* the one that took it to zero, or else the gravest */
    explanation_list losses;   /* all that led to it or deepened it */
    explanation_list troubles; /* with no loss to show: what keeps its pods from serving now */
    amount least_ready, floor, desired;
    const struct observation *resize; /* the controller's write, where that is the cause */
    const struct rollout *stalled;    /* the Recreate rollout that made its gap an outage */
    bool is_in_rollout;
    bool is_inferred;
    bool may_be_start; /* the evidence would be the same just after a scale-up from 0 */
};

typedef LIST(struct shortfall) shortfall_list;

/* The rollout that stalled in it, or else the newest at its start; may be NULL. */
static inline const struct rollout *shortfall_rollout(const struct workload *workload,
                                                      const struct shortfall *shortfall)
{
    return shortfall->stalled ? shortfall->stalled
                              : workload_rollout_at(workload, shortfall->stretch.at);
}

#endif
