/* The search for a workload's rollouts. */
#ifndef ROLLAUDIT_HISTORY_REVISIONS_H
#define ROLLAUDIT_HISTORY_REVISIONS_H

#include "history/sweep/sweep.h"

struct revision_search {
    struct builder *builder;
    struct workload *workload;
    struct table by_revision; /* those found so far */
    struct table groups;      /* by hash */
};

/* Adds one of which nothing else is known. The result is valid until the next is added. */
struct rollout *add_rollout(struct revision_search *search, int32_t revision,
                            const struct pod_group *group, const struct observation *proof);

bool has_revision(const struct revision_search *search, int32_t revision);

/* Marks the rollbacks among the numbered rollouts, and dates the others. They must be in order. */
void read_numbering(struct workload *workload);

/* Adds the revisions that those rollbacks are known to have gone back to; false if none is new. */
bool add_renumbered_revisions(struct revision_search *search);

/* Adds those whose holder the evidence lacks, from what the workload says of itself. */
void add_unheld_revisions(struct revision_search *search);

#endif
