/* What became of one workload's ready pods. It is worked out once, and the rules and the story both
 * read it, so they cannot disagree. Shortfalls say what counts as harm and why; dips and impacts
 * measure it. Everything lives in the arena that is passed. */
#ifndef ROLLAUDIT_EXPLAIN_CAPACITY_H
#define ROLLAUDIT_EXPLAIN_CAPACITY_H

#include "explain/shortfall.h"

/* A length of time. Where the evidence has a gap in it, or ends first, only its least is known. */
struct length {
    int64_t least;
    bool is_exact;
};

enum dip_end {
    DIP_END_UNKNOWN,
    DIP_END_ONGOING, /* when the evidence ends */
    DIP_END_RECOVERED,
    DIP_END_REMOVED, /* the workload was deleted, or scaled to 0 */
};

/* One stretch under the floor that began with the loss of a ready pod. Waiting for the pods of a
 * new workload, or of a scale-up, is no harm. */
struct dip {
    moment from;
    moment until; /* unknown if the evidence shows no end */
    enum dip_end end;
    bool is_planned;
    const struct shortfall *shortfall; /* the gravest in it */
};

/* A change of the kind that people make to mend things: a new revision, a scale-up, a pause. */
struct correction {
    moment at;
    const struct observation *write; /* may be NULL */
    const struct rollout *rollout;   /* where it began one */
};

/* Dips that follow each other closely, as those of a crash loop do. */
struct impact {
    moment started_at;
    struct length under_floor, at_zero;
    const struct dip *dips; /* among the workload's */
    size_t dip_count, outage_count;
    moment zero_at;                     /* unknown if `ready` was never seen at 0 */
    amount least_ready, desired, floor; /* at the worst moment */
    bool is_planned;                    /* all of it is the gap of a Recreate rollout */
    bool is_inferred;
    enum dip_end end;                  /* of the last dip */
    const struct shortfall *shortfall; /* the gravest */

    /* The first change that someone made in answer. With none, `is_correction_known` says whether
     * the evidence would have shown one. */
    const struct correction *correction;
    bool is_correction_known;
    bool is_end_exact; /* else it had ended by then */
    moment ended_at;   /* the end of the last dip, or unknown */
};

typedef LIST(struct dip) dip_list;

/* Each list is in order of time. */
struct capacity {
    const struct workload *workload;
    const struct workload *successor; /* created again under its name; may be NULL */
    shortfall_list shortfalls;
    dip_list dips;
    LIST(struct impact) impacts;
};

/* One for each workload of the namespace, in their order. */
const struct capacity *capacities_measure(struct arena *arena, const struct history *history);

/* The dip that holds the moment, or NULL. */
const struct dip *capacity_dip_at(const struct capacity *capacity, moment at);

struct sample_range {
    const struct sample *first, *end;
};

/* Those in force during the dip; the first may have begun before it. */
struct sample_range dip_samples(const struct workload *workload, const struct dip *dip);

/* The next stretch in which its ready pods cannot be counted; start `cursor` at 0. */
bool next_uncounted(const struct workload *workload, size_t *cursor, struct interval *stretch);

/* Their sum within the window. */
int64_t uncounted_time(const struct workload *workload, struct interval window);

/* Whether the evidence would have shown any loss of a ready pod in the window. */
bool readiness_is_followed(const struct workload *workload, struct interval window);

/* Negative if `a` is the worse. */
int impact_compare(const struct impact *a, const struct impact *b);

/* The rollout that did the harm, or whose pods did; NULL if none is to blame. */
const struct rollout *impact_culprit(const struct impact *impact);

#endif
