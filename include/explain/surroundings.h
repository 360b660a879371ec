/* The objects of a namespace that bear on one workload, found without a look at all the others.
 * Set `arena` and `history`: the index is built there at the first question, and one thread uses
 * it. */
#ifndef ROLLAUDIT_EXPLAIN_SURROUNDINGS_H
#define ROLLAUDIT_EXPLAIN_SURROUNDINGS_H

#include "base/table.h"
#include "history/timeline.h"

struct surroundings {
    struct arena *arena;
    const struct history *history;
    struct table
        by_key; /* time indexes, by a label that their lives select or a name that they target */
    bool is_built;
};

/* The Services and budgets that may ever select the template's pods, the autoscalers that ever
 * target `name` and the quotas, if they may exist at `at`; and the claims that the template mounts.
 * Each appears once. */
life_list surroundings_of(struct surroundings *index, struct arena *arena, symbol name,
                          const struct node *template, moment at);

/* A PodDisruptionBudget that covered its pods at that time; NULL if none is known to. */
const struct life *surroundings_budget(struct surroundings *index, const struct workload *workload,
                                       moment at);

#endif
