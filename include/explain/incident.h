/* Harms that share an origin are one incident, and its turns are its story in order of time. All of
 * it lives in the arena that is passed, and nothing is masked. */
#ifndef ROLLAUDIT_EXPLAIN_INCIDENT_H
#define ROLLAUDIT_EXPLAIN_INCIDENT_H

#include "explain/origin.h"

/* One harm, and its time. */
struct casualty {
    const struct harm *harm;
    moment at, until; /* either may be unknown */
    bool is_ongoing;
    const void *finding; /* the caller's own */
};

typedef LIST(const struct casualty *) casualty_list;

/* At one moment they are told in this order. */
enum turn_kind {
    TURN_FAULT,
    TURN_TRIGGER,
    TURN_HARM,
    TURN_TRIED, /* an undo, a restart, a pod deleted, or another write to the origin */
    TURN_OTHER, /* any other change to what was hit, while the harm lasted */
    TURN_MENDED,
    TURN_RECOVERED,
};

struct incident_turn {
    enum turn_kind kind;
    moment at;                   /* may be unknown */
    const struct origin *origin; /* of a fault, a trigger, a mend, or an attempt at one */
    const struct edit *edit;     /* NULL for a harm, a recovery, and an origin that has none */

    /* Of an answer: the other edits of its delivery or its command, which it stands for. */
    size_t more_edits;

    /* Whom it befell: one for a harm, all that an origin led to, else none. */
    casualty_list casualties;
};

struct incident {
    casualty_list casualties; /* the first of each object, in the order given */
    LIST(struct incident_turn) turns;
    moment at, until; /* of the harm; `until` is unknown unless all of it ended */
    bool is_ongoing;
};

typedef LIST(struct incident) incident_list;

/* `casualties` are worst first, and so is the result. One with no origin is in no incident. */
incident_list incidents_find(struct arena *arena, const struct casualty *casualties, size_t count);

/* When its first symptom showed, which for a stalled rollout is long before the stall. */
moment casualty_onset(const struct casualty *casualty);

#endif
