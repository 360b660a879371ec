/* What the sources of the journal share. */
#ifndef ROLLAUDIT_EXPLAIN_JOURNAL_PARTS_H
#define ROLLAUDIT_EXPLAIN_JOURNAL_PARTS_H

#include "base/table.h"
#include "explain/journal.h"

/* All that the evidence has on one name. */
struct object_log {
    struct object_name object;
    const struct history *history;
    life_list lives;
    observation_list other_writes;
    edit_list edits;
    bool is_read;
};

/* Sets its edits. `trees` keeps each parsed text, by its symbol. */
void object_log_read(struct arena *arena, struct table *trees, struct object_log *object_log);

/* Whether one of the tools that deliver made it. */
bool edit_is_by_tool(const struct edit *edit);

/* Gives each such edit its delivery. `edits` are in order. */
void find_deliveries(struct arena *arena, edit_list edits);

#endif
