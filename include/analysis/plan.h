/* What applying a Deployment's manifest will do. A plan lives in the arena that it was made in, and
 * borrows its object. Its changes are not masked. */
#ifndef ROLLAUDIT_ANALYSIS_PLAN_H
#define ROLLAUDIT_ANALYSIS_PLAN_H

#include "analysis/analysis.h"
#include "kube/course.h"
#include "kube/effects.h"

enum plan_action {
    PLAN_UNKNOWN, /* it may roll or not; the course is the one that it takes if it does */
    PLAN_ROLL,
    PLAN_CREATE,
    PLAN_SCALE,
    PLAN_HOLD,    /* the template changes, but the Deployment is paused */
    PLAN_REFUSED, /* by the API server */
    PLAN_NOTHING, /* no pod starts or stops */
};

struct planned_change {
    struct change change; /* with no `field` */
    struct source source; /* in the manifest */
    bool is_sure;
};

struct plan {
    const struct object *object;
    symbol cluster;
    enum plan_action action;
    enum truth restarts;
    enum apply_basis basis;
    LIST(struct planned_change) changes; /* to the template */
    const struct rule *refusal;          /* that shows why the API server refuses it, or NULL */
    text_list notes;                     /* what it assumes or cannot tell, as sentences */

    amount running, desired;
    struct strategy strategy;
    struct bounds bounds;
    struct course course;
    amount peak_pods, peak_cpu, peak_memory; /* the last two in thousandths */
    amount wave_seconds, least_seconds;
};

typedef LIST(struct plan) plan_list;

/* A plan for each Deployment of a judged analysis, in the order of transitions_visit(). */
plan_list plans_make(struct arena *arena, const struct analysis *analysis);

/* As the JSON output spells it; NULL for unknown. */
const char *plan_action_name(enum plan_action action);

#endif
