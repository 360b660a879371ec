/* The stretches in which a workload had too few ready pods because it lost some. `outage`,
 * `unavailable-exceeded` and `recreate-downtime` each report one kind, so they cannot disagree.
 * Waiting for the pods of a new workload or of a scale-up is no shortfall. */
#ifndef ROLLAUDIT_EXPLAIN_SHORTFALL_H
#define ROLLAUDIT_EXPLAIN_SHORTFALL_H

#include "explain/causes.h"
#include "explain/stretch.h"

/* Rising. */
enum shortfall_kind {
    SHORTFALL_PLANNED,     /* the gap of a Recreate rollout that went to plan */
    SHORTFALL_UNDER_FLOOR, /* and never at zero */
    SHORTFALL_OUTAGE,
};

/* Stretches that follow closely and have one cause, as those of a crash loop do, are one. */
struct shortfall {
    enum shortfall_kind kind;
    struct stretch stretch;    /* from the start of the first of its kind to the end of the last */
    size_t count;              /* of those */
    int64_t total;             /* their summed length */
    size_t milder_count;       /* dips among the outages */
    moment short_since;        /* when it fell under the floor, which can be before an outage */
    struct explanation loss;   /* the one that took it to zero, or else the gravest */
    explanation_list losses;   /* all that led to it or deepened it */
    explanation_list troubles; /* what kept the replacements from serving */
    amount least_ready, floor, desired;
    const struct observation *resize; /* the controller's write, where that is the cause */
    const struct rollout *rollout;    /* whose pods failed, or else the newest; may be NULL */

    /* Of a planned gap that became an outage, because a rollout failed, a deadline passed or an old
     * pod cannot end. */
    bool was_planned;
    const struct rollout *failed;
    int64_t missed_deadline;
    const struct life *lingering; /* an old pod that held it up; may be NULL */

    bool is_in_rollout;
    bool is_grave; /* in a rollout, long or deep: more than the hiccup of a lost pod */
    bool is_inferred;
    bool is_standing;              /* only the last state shows it */
    bool is_past;                  /* only later timestamps do, so it may have begun sooner */
    bool may_be_start;             /* the evidence would be the same just after a scale-up from 0 */
    const struct shortfall *whole; /* while it is a part: what it was folded into */
};

typedef LIST(struct shortfall) shortfall_list;

#endif
