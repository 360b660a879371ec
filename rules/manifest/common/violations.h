/* The wording that the rules on kube/validation.h's topics share. */
#ifndef ROLLAUDIT_MANIFEST_VIOLATIONS_H
#define ROLLAUDIT_MANIFEST_VIOLATIONS_H

#include "kube/validation.h"
#include "rules/finding.h"

/* Adds one finding that names each violation of the topic, and returns it; NULL if there is none.
 * It is an error if one of them is a refusal. It borrows no text but their fixes, which are static.
 */
struct finding *violations_report(struct verdicts *out, const struct object *object,
                                  const violation_list *violations, enum topic topic);

#endif
