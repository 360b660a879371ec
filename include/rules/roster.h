/* Finds which of many lives matter at a moment, without a look at them all: a question costs a
 * logarithm for each life in its answer. A roster lives in its arena, and one thread uses it. */
#ifndef ROLLAUDIT_RULES_ROSTER_H
#define ROLLAUDIT_RULES_ROSTER_H

#include "history/timeline.h"

/* With only `arena` set, it is empty. */
struct roster {
    struct arena *arena;
    life_list unread;
    bool (*matters)(const struct state *state);
    LIST(struct roster_spell) spells;
    bool is_indexed;
    LIST(const struct roster_spell *) hits;
    life_list answer;
};

/* Each life is on it while its state passes `matters`. It costs nothing until it is asked. */
struct roster roster_of(struct arena *arena, life_list lives,
                        bool (*matters)(const struct state *state));

/* The ReplicaSets that were ever its own, while they exist and may ask for pods. */
struct roster roster_of_sized_sets(struct arena *arena, const struct deployment *deployment);

/* Both ends of `during` count. Not after the first question. */
void roster_add(struct roster *roster, struct life *life, struct interval during);

/* In the order in which they were given; valid until the next question. */
life_list roster_at(struct roster *roster, moment at);

#endif
