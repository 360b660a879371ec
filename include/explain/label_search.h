/* Finds the workloads that a selector may match, without a look at all those of its namespace. Set
 * `arena`: the index is built there, a namespace at a time, and one thread uses it. */
#ifndef ROLLAUDIT_EXPLAIN_LABEL_SEARCH_H
#define ROLLAUDIT_EXPLAIN_LABEL_SEARCH_H

#include "base/table.h"
#include "history/timeline.h"

typedef LIST(const struct workload *) workload_list;

struct label_search {
    struct arena *arena;
    struct table by_label;
};

/* Those whose template ever had the rarest of `labels`, a map; all of them if it is empty. */
workload_list workloads_that_may_have(struct label_search *search, const struct history *history,
                                      const struct node *labels);

#endif
