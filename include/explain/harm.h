/* The facts behind one history finding, for whatever reasons about it further: nothing has to read
 * the finding's words. They live as long as the finding, and are not masked. */
#ifndef ROLLAUDIT_EXPLAIN_HARM_H
#define ROLLAUDIT_EXPLAIN_HARM_H

#include "explain/capacity.h"

enum harm_kind {
    HARM_OTHER,
    HARM_LOSS,     /* it lost ready pods */
    HARM_ROLLOUT,  /* a rollout's pods did not come up */
    HARM_SCALE_UP, /* a scale-up's did not */
    HARM_WRITE,    /* `write` did it directly */
};

/* Faults first, then by time. See origin.h. */
typedef LIST(struct origin) origin_list;

/* Any pointer may be NULL. */
struct harm {
    enum harm_kind kind;
    const struct life *life;         /* the finding's subject */
    const struct capacity *capacity; /* of the workload whose rules found it */
    const struct observation *write; /* whose user is the finding's actor */
    struct explanation lead;         /* gives the finding's cause */
    explanation_list all;            /* what each pod met */
    const struct shortfall *shortfall;
    const struct rollout *rollout; /* that failed */
    bool is_removal;               /* something that served was taken down on purpose */

    /* Filled in after the rules have run. The journal is the one that the origins' edits are of. */
    origin_list origins;
    struct journal *journal;
};

#endif
