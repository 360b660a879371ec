/* What the catalogue's formats say of a rule beyond its own texts. It lives in the arena. */
#ifndef ROLLAUDIT_REPORT_RULES_PARTICULARS_H
#define ROLLAUDIT_REPORT_RULES_PARTICULARS_H

#include "rules/rule.h"

/* A sentence for each. */
text_list rule_threshold_texts(struct arena *arena, const struct rule *rule);

/* "`pdb-missing` (evicted), `single-replica`"; NULL if no rule would have warned of its findings.
 */
const char *rule_prevention_text(struct arena *arena, const struct rule *rule);

#endif
