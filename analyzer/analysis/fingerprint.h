/* What makes a finding the same fault in the next run: its rule, scope, kind, namespace and name;
 * for a history finding also the UID, and the revision or the start time. Never a file, a line or
 * a count. Users store fingerprints, so a new recipe needs a new version. */
#ifndef ROLLAUDIT_ANALYSIS_FINGERPRINT_H
#define ROLLAUDIT_ANALYSIS_FINGERPRINT_H

#include "rules/rule.h"

/* "v1-" and 16 hexadecimal digits. */
const char *fingerprint_of(struct arena *arena, const struct finding *finding);

/* The part that says which rule on which object. */
uint64_t fingerprint_of_check(const char *rule_id, const struct subject *subject);

#endif
