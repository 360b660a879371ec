/* The controllers' answers, each with the writes on other clocks that it may answer. */
#ifndef ROLLAUDIT_HISTORY_GUESSES_H
#define ROLLAUDIT_HISTORY_GUESSES_H

#include "history/order/clocks.h"

struct family_write {
    const struct observation *write;
    const struct observation *family; /* one write to the topmost owner */
    uint32_t clock;
    moment from, until; /* by the readings so far */
};

typedef LIST(struct family_write) family_write_list;

/* That `cause` is what `answer` answers. */
struct guess {
    const struct family_write *cause, *answer;
    int64_t shift; /* of the cause's clock */
};

typedef LIST(struct guess) guess_list;

/* The caller frees the items of both lists. */
struct guessing {
    family_write_list writes; /* to workloads and what they own, by workload and time */
    guess_list guesses;
    size_t explained, unexplained; /* answers, by whether another write comes just before */
};

struct guessing guess_causes(const observation_list *observations, const struct clock_set *set);

static inline bool is_corrected(const struct family_write *write)
{
    return write->from != write->write->received;
}

static inline bool is_prompt(const struct family_write *cause, const struct family_write *answer)
{
    return cause->from < answer->until && cause->until > answer->from - ECHO_TIME;
}

#endif
