/* The time that a history finding covers, and what cuts it short. */
#ifndef ROLLAUDIT_EXPLAIN_STRETCH_H
#define ROLLAUDIT_EXPLAIN_STRETCH_H

#include "history/timeline.h"

struct stretch {
    moment at;
    moment seen_until; /* its end, or else the last moment at which it is known to have held */
    bool has_ended;
    bool is_ongoing; /* when the evidence ends. With neither, knowledge of it breaks off. */
};

struct stretch stretch_ended(moment at, moment until);

/* One that lasts as long as the evidence, or until `cut` if that is known. */
struct stretch stretch_from(const struct history *history, moment at, moment cut);

int64_t stretch_length(struct stretch stretch);

#endif
