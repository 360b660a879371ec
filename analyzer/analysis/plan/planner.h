/* What the parts of a plan's making share. */
#ifndef ROLLAUDIT_ANALYSIS_PLANNER_H
#define ROLLAUDIT_ANALYSIS_PLANNER_H

#include "analysis/plan.h"
#include "base/table.h"

struct planner {
    struct arena *arena;
    const struct analysis *analysis;
    struct table refusals; /* findings, by cluster, scope and root */
    struct plans plans;
    struct table changed_data; /* indexes into `others`, from 1, by place, kind and name */
};

static inline void plan_note(struct planner *planner, struct plan *plan, const char *note)
{
    LIST_PUSH(planner->arena, plan->notes, note);
}

/* The pods that a dump's status counts, and those of them that have its template. */
struct plan_progress {
    amount pods, updated;
};

struct plan_progress plan_progress_of(const struct object *workload);

/* Sets the bounds, the course, the peak and the duration of a plan that has its action. */
void plan_measure(struct planner *planner, struct plan *plan, const struct transition *transition,
                  bool has_new_template);

/* Whether a workload of this kind gets a plan. Only with something to compare do all. */
bool plan_covers(const struct object *object, bool is_compared);

/* Adds a ConfigMap or a Secret whose data changes. */
void plan_add_changed_data(struct planner *planner, const struct transition *transition);

/* Adds what only one side has, and the other objects that differ from the previous render. */
void plan_add_differences(struct planner *planner);

/* Gives each changed ConfigMap and Secret the workloads that read it and keep their pods. */
void plan_find_stale_readers(struct planner *planner);

#endif
