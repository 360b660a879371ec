/* The stretches in which a Deployment had too few ready pods because it lost some. `outage`,
 * `unavailable-exceeded` and `recreate-downtime` each report one kind, so they cannot disagree.
 * Waiting for the pods of a new Deployment or of a scale-up is no shortfall. */
#ifndef ROLLAUDIT_RULES_SHORTFALL_H
#define ROLLAUDIT_RULES_SHORTFALL_H

#include "rules/history_finding.h"

enum shortfall_kind {
    SHORTFALL_UNDER_FLOOR, /* and never at zero */
    SHORTFALL_OUTAGE,
    SHORTFALL_PLANNED, /* the gap of a Recreate rollout that did not stall */
};

struct shortfall {
    enum shortfall_kind kind;
    struct stretch stretch;
    moment short_since;      /* when it fell under the floor, which can be before an outage */
    struct explanation loss; /* the one that took it to zero, or else the gravest */
    explanation_list losses; /* all that led to it or deepened it */
    amount least_ready, floor, desired;
    const struct observation *resize; /* the controller's write, where that is the cause */
    const struct rollout *stalled;    /* the Recreate rollout that made its gap an outage */
    bool is_in_rollout;
    bool is_inferred;
    bool may_be_start; /* the evidence would be the same just after a scale-up from 0 */
};

typedef LIST(struct shortfall) shortfall_list;

/* In order of time. */
shortfall_list shortfalls_find(struct arena *arena, const struct workload *workload);

/* The shortfall that the Deployment's last state shows, for evidence that lacks its start. */
bool shortfall_standing(struct arena *arena, const struct workload *workload,
                        const struct step *last, struct shortfall *shortfall);

/* Fills in the time, cause, actor, detail and citations. */
void shortfall_describe(struct verdicts *out, struct finding *finding,
                        const struct workload *workload, const struct shortfall *shortfall);

#endif
