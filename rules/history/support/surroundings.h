/* The objects of a namespace that bear on one Deployment, found without a look at all the others.
 * An index lives in the arena that it was built in. */
#ifndef ROLLAUDIT_RULES_HISTORY_SUPPORT_SURROUNDINGS_H
#define ROLLAUDIT_RULES_HISTORY_SUPPORT_SURROUNDINGS_H

#include "base/table.h"
#include "history/timeline.h"

struct surroundings {
    struct arena *arena;
    const struct history *history;
    struct table
        by_key; /* time indexes, by a label that their lives select or a name that they target */
};

struct surroundings surroundings_index(struct arena *arena, const struct history *history);

/* The Services and budgets that may ever select the template's pods, the autoscalers that ever
 * target `name` and the quotas, if they may exist at `at`; and the claims that the template mounts.
 * Each appears once. */
life_list surroundings_of(struct surroundings *index, struct arena *arena, symbol name,
                          const struct node *template, moment at);

#endif
