/* The one verdict on what a cluster went through. Every format of every command that shows one
 * takes it from here. It lives in the arena that is passed. */
#ifndef ROLLAUDIT_ANALYSIS_VERDICT_H
#define ROLLAUDIT_ANALYSIS_VERDICT_H

#include "analysis/analysis.h"
#include "analysis/policy.h"

/* Rising. */
enum verdict_state {
    VERDICT_CLEAN,
    VERDICT_INCONCLUSIVE, /* no harm was seen, in evidence that need not have shown it */
    VERDICT_REMOVAL,      /* something that served was taken down, or its namespace was */
    VERDICT_HARM,         /* a history finding is a warning or an error */
};

/* Why the evidence need not have shown all harm. */
enum doubt {
    DOUBT_NO_HISTORY = 1 << 0, /* it shows no workload in a cluster that the filter keeps */
    DOUBT_UNDECIDED = 1 << 1,  /* a rule on grave harm could not decide */
    DOUBT_UNCOUNTED = 1 << 2,  /* ready pods cannot always be counted */
    DOUBT_UNREAD = 1 << 3,     /* part of the input is damaged, or cut */
    DOUBT_UNEXAMINED = 1 << 4, /* it declares workloads that nothing looked into */
    DOUBT_DISORDER = 1 << 5,   /* the order of the writes is not certain */
};

struct verdict {
    enum verdict_state state;
    unsigned doubts; /* enum doubt; in any state */
    unexamined_totals not_examined;
};

/* The history rules must have run. A suppression or a baseline keeps an outage, a stall or the like
 * from failing a run, but it still happened, and counts here. */
struct verdict verdict_reach(struct arena *arena, const struct analysis *analysis,
                             const struct ruling *ruling, const struct filter *filter);

/* Whether it leaves open a harm as grave as an outage. */
bool unknown_is_grave(const struct unknown *unknown);

/* As the JSON output spells it. */
const char *verdict_state_name(enum verdict_state state);

#endif
