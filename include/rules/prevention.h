/* Which manifest or change rules would have stopped the harm that a history finding reports. A rule
 * is named only if it bears on that harm, and really fires on the objects as they then stood. */
#ifndef ROLLAUDIT_RULES_PREVENTION_H
#define ROLLAUDIT_RULES_PREVENTION_H

#include "history/timeline.h"
#include "rules/rule.h"

struct prevention_candidate {
    const struct rule *rule;
    unsigned causes; /* a bit for each `enum cause` that it bears on; 0 for any */
};

typedef LIST(struct prevention_candidate) prevention_candidates;

/* The rules that are tried for the findings of a history rule. */
prevention_candidates preventions_of_rule(struct arena *arena, const struct rule *rule);

/* Fills in `prevented_by` for findings of one namespace, from `arena`. It leaves the run's own
 * arena alone, so namespaces can be done in parallel. */
void preventions_find(struct run *run, struct arena *arena, const struct history *history,
                      const struct rule_settings *settings, finding_list findings);

#endif
