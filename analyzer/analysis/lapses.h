/* Finds the suppressions and baseline entries that do nothing. For policy_apply() alone. */
#ifndef ROLLAUDIT_ANALYSIS_LAPSES_H
#define ROLLAUDIT_ANALYSIS_LAPSES_H

#include "analysis/policy.h"
#include "base/table.h"

/* What one application of a policy has used. */
struct usage {
    bool *suppressions;    /* for each of the configuration's */
    size_t *entries;       /* for each of the baseline's */
    struct table standing; /* by fingerprint_of_check(): fired under a mark of ours, or undecided */
};

void usage_note_standing(struct arena *arena, struct usage *usage, const struct finding *finding);

lapse_list lapses_find(struct arena *arena, const struct policy *policy, const struct usage *usage);

#endif
