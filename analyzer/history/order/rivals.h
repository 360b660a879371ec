/* Two objects of one name are never alive at once in one cluster, and one uid is never in two. */
#ifndef ROLLAUDIT_HISTORY_RIVALS_H
#define ROLLAUDIT_HISTORY_RIVALS_H

#include "history/builder.h"

/* The first record of each of two namesakes that were alive at once. */
struct rivalry {
    const struct observation *older, *younger;
    bool is_older_deleted; /* then a wrong clock or a restore may be all that there is to it */
};

typedef LIST(struct rivalry) rivalry_list;

/* By name. With `dump_times`, a capture to its newest moment, an object in a dump is alive until
 * then; else only until its own newest. */
rivalry_list find_rivals(struct arena *arena, const observation_list *observations,
                         const struct table *dump_times);

/* Records that are taken to be of one cluster. A zeroed lot stands alone. */
struct lot {
    struct lot *leader;
};

/* The one that stands for all the lots that share objects with this. */
struct lot *lot_leader(struct lot *lot);

void lots_join(struct lot *a, struct lot *b);

/* Joins the lot to those that have the record's object or its owner. */
void lot_take(struct arena *arena, struct table *lots_by_uid, struct lot *lot,
              const struct observation *record);

/* The leader of the lots that have the record's object or its owner; NULL if none has. */
struct lot *lot_of(const struct table *lots_by_uid, const struct observation *record);

#endif
