/* Finds which of many lives matter at a moment, without a look at them all: a question costs a
 * logarithm for each life in its answer. A time index lives in its arena, and one thread uses it.
 */
#ifndef ROLLAUDIT_EXPLAIN_TIME_INDEX_H
#define ROLLAUDIT_EXPLAIN_TIME_INDEX_H

#include "history/timeline.h"

/* With only `arena` set, it is empty. */
struct time_index {
    struct arena *arena;
    life_list unread;
    bool (*matters)(const struct state *state);
    LIST(struct time_index_span) spells;
    bool is_indexed;
    LIST(const struct time_index_span *) hits;
    life_list answer;
};

/* Each life is on it while its state passes `matters`. It costs nothing until it is asked. */
struct time_index time_index_of(struct arena *arena, life_list lives,
                                bool (*matters)(const struct state *state));

/* The ReplicaSets that were ever its own, while they exist and may ask for pods. */
struct time_index time_index_of_sized_sets(struct arena *arena, const struct workload *workload);

/* Both ends of `during` count. Not after the first question. */
void time_index_add(struct time_index *time_index, struct life *life, struct interval during);

/* In the order in which they were given; valid until the next question. */
life_list time_index_at(struct time_index *time_index, moment at);

#endif
