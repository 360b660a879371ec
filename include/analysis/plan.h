/* What applying manifests will do. A plan lives in the arena that it was made in, and
 * borrows its object. Its changes are not masked. */
#ifndef ROLLAUDIT_ANALYSIS_PLAN_H
#define ROLLAUDIT_ANALYSIS_PLAN_H

#include "analysis/analysis.h"
#include "kube/course.h"
#include "kube/effects.h"

enum plan_action {
    PLAN_UNKNOWN, /* it may roll or not; the course is the one that it takes if it does */
    PLAN_ROLL,
    PLAN_REMOVE, /* the previous render has it, and the new one does not */
    PLAN_CREATE,
    PLAN_SCALE,
    PLAN_HOLD,    /* the template changes, but no pod that runs gets it yet */
    PLAN_REFUSED, /* by the API server */
    PLAN_NOTHING, /* no pod starts or stops */
};

struct planned_change {
    struct change change; /* with no `field` */
    struct source source; /* in the manifest */
    bool is_sure;
};

struct plan {
    const struct object *object; /* the old one, if it is removed */
    struct source source;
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

/* How a changed ConfigMap or Secret reaches pods that applying leaves alone; the worst first. */
enum uptake_of_data {
    DATA_AT_START,    /* in variables, or in files that are never updated */
    DATA_IN_PLACE,    /* in files that the kubelet updates */
    DATA_BY_RELOADER, /* the workload asks that controller to restart it */
};

struct stale_reader {
    const struct object *workload;
    enum uptake_of_data uptake;
};

enum other_action { OTHER_REMOVE, OTHER_CHANGE, OTHER_CREATE, OTHER_ACTION_COUNT };

/* Of an object that is no workload. It changes if its spec or its data does. */
struct other_change {
    const struct object *object;
    struct source source;
    symbol cluster;
    enum other_action action;
    LIST(struct stale_reader) readers;
    bool has_restarting_reader; /* or one that may restart */
};

struct plans {
    plan_list workloads; /* in the order of transitions_visit(); then those that are removed */
    LIST(struct other_change) others;
};

/* Of a judged analysis. */
struct plans plans_make(struct arena *arena, const struct analysis *analysis);

/* As the JSON output spells it; NULL for unknown. */
const char *plan_action_name(enum plan_action action);
const char *other_action_name(enum other_action action);

#endif
