/* What the sources of this folder share. */
#ifndef ROLLAUDIT_EXPLAIN_INCIDENTS_TURNS_H
#define ROLLAUDIT_EXPLAIN_INCIDENTS_TURNS_H

#include "base/table.h"
#include "explain/incident.h"

/* What stands for the change that an origin or an edit was part of. Equal changes get one pointer.
 * Ask in order of time. */
struct change_keys {
    struct arena *arena;
    struct table latest;
};

const void *change_of_edit(struct change_keys *keys, const struct edit *edit);
const void *change_of_origin(struct change_keys *keys, const struct origin *origin);

/* One origin of one casualty. */
struct strand {
    const struct casualty *casualty;
    const struct origin *origin;
    const void *change;
};

typedef LIST(const struct strand *) strand_list;

/* Sets the turns. `strands` are all the incident's, by time; its other fields are set. */
void incident_find_turns(struct arena *arena, strand_list strands, struct incident *incident);

#endif
