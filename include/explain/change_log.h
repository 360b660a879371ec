/* What people and pipelines changed, and which workloads that can reach. Results live in the arena.
 */
#ifndef ROLLAUDIT_EXPLAIN_CHANGE_LOG_H
#define ROLLAUDIT_EXPLAIN_CHANGE_LOG_H

#include "explain/edit.h"
#include "explain/label_search.h"

/* Which workloads use which objects, and when. */
struct usage;

struct usage *usage_index(struct arena *arena, const struct timeline *timeline);

/* Those that used the object when it was edited, in the timeline's order: their template names it,
 * it selects or governs their pods, or it is their node. A workload does not use itself. */
workload_list usage_of(struct usage *usage, const struct edit *edit);

/* One edit, or a run of like ones that one user made to one object. */
struct logged_change {
    const struct edit *first, *last;
    size_t count;
};

typedef LIST(struct logged_change) change_log;

/* `edits` are in order, and so is the result. */
change_log change_log_fold(struct arena *arena, edit_list edits);

#endif
