/* The stages of capacity_measure(), in the order in which they run. */
#ifndef ROLLAUDIT_EXPLAIN_CAPACITY_STAGES_H
#define ROLLAUDIT_EXPLAIN_CAPACITY_STAGES_H

#include "explain/capacity.h"
#include "explain/steps.h"

shortfall_list shortfalls_find(struct arena *arena, const struct workload *workload);

/* The shortfall that the workload's last state shows, for evidence that lacks its start. */
bool shortfall_standing(struct arena *arena, const struct workload *workload,
                        const struct step *last, struct shortfall *shortfall);

void find_dips(struct arena *arena, struct capacity *capacity);
void measure_impacts(struct arena *arena, struct capacity *capacity);
void find_corrections(struct arena *arena, struct capacity *capacity);

/* Either may be NULL. Of two of one kind, the first. */
static inline const struct shortfall *graver_shortfall(const struct shortfall *first,
                                                       const struct shortfall *second)
{
    return !first || (second && second->kind > first->kind) ? second : first;
}

#endif
