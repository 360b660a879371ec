/* Walking a workload's steps, to judge its bounds. */
#ifndef ROLLAUDIT_EXPLAIN_STEPS_H
#define ROLLAUDIT_EXPLAIN_STEPS_H

#include "explain/stretch.h"
#include "history/chain.h"

/* Just past the last step at which it still had bounds. */
const struct step *steps_end(const struct workload *workload);

static inline bool step_is_of(const struct step *step, enum kind kind)
{
    return step->life && step->life->kind == kind;
}

/* Whether it is a logged write, with nothing inferred in the counts on either side. */
bool step_is_exact(const struct workload *workload, const struct step *step);

static inline bool counts_are_down(const struct counts *counts)
{
    return counts->ready == 0 && counts->desired > 0;
}

/* Whether too few pods are ready: fewer than the floor, or none of those that are wanted. */
enum truth counts_are_short(const struct counts *counts);

/* Until when a sample holds, within the evidence and the workload's life. */
moment sample_end(const struct workload *workload, const struct sample *sample);

struct step_run {
    const struct step *last;
    struct stretch stretch;
};

/* The steps in a row, from `first`, whose counts pass `holds`. Unknown counts must fail it. */
struct step_run steps_while(const struct workload *workload, const struct step *first,
                            bool (*holds)(const struct counts *counts));

/* False only if every spec that is known, and at least one, says RollingUpdate. */
bool workload_may_recreate(const struct workload *workload);

#endif
