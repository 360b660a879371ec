/* What spares each later question a walk through a whole life. The states must be final. */
#ifndef ROLLAUDIT_HISTORY_INDEX_H
#define ROLLAUDIT_HISTORY_INDEX_H

#include "history/builder.h"

void index_life(struct builder *builder, struct tracked_object *tracked);
void index_requests(struct builder *builder, struct workload *workload);

/* A part of index_life() that may run early, once the life's states will only be split. */
void index_last_spec(struct builder *builder, struct tracked_object *tracked);

#endif
