/* The stages of capacities_measure(), in the order in which they run. */
#ifndef ROLLAUDIT_EXPLAIN_CAPACITY_STAGES_H
#define ROLLAUDIT_EXPLAIN_CAPACITY_STAGES_H

#include "explain/capacity.h"
#include "explain/steps.h"

shortfall_list shortfalls_find(struct arena *arena, const struct workload *workload);

/* The shortfall that the workload's last state shows, for evidence that lacks its start. */
bool shortfall_standing(struct arena *arena, const struct workload *workload,
                        const struct step *last, struct shortfall *shortfall);

/* The last one that is over, where the evidence cannot count the pods of its time. */
bool shortfall_past(struct arena *arena, const struct workload *workload, const struct step *last,
                    struct shortfall *past);

void judge_planned_gap(struct arena *arena, const struct workload *workload, struct shortfall *gap);

/* Also points each part to its whole. */
shortfall_list fold_shortfalls(struct arena *arena, const struct workload *workload,
                               shortfall_list parts);

void find_dips(struct arena *arena, struct capacity *capacity, shortfall_list parts);
void measure_impacts(struct arena *arena, struct capacity *capacity);
void find_corrections(struct arena *arena, struct capacity *capacity);

/* Each change of spec raises the generation; if all were revisions, none was a scale-up. */
static inline bool may_have_scaled(const struct state *state)
{
    return state->facts->generation == 0 || state->facts->generation > state->revision;
}

/* Either may be NULL. Of two of one kind, the first. */
static inline const struct shortfall *graver_shortfall(const struct shortfall *first,
                                                       const struct shortfall *second)
{
    return !first || (second && second->kind > first->kind) ? second : first;
}

#endif
