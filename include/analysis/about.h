/* What within its object a finding is about, so that one accepted fault hides no other of the same
 * rule. Each is a field's path, in which a list's item goes by its name where it has one:
 * "spec.template.spec.containers[app].image". Baselines store these, so the form must not change.
 */
#ifndef ROLLAUDIT_ANALYSIS_ABOUT_H
#define ROLLAUDIT_ANALYSIS_ABOUT_H

#include "rules/finding.h"

/* One for each of the finding's `fields`, in `arena`; none if it is about the object as a whole. */
text_list finding_about(struct arena *arena, const struct finding *finding);

#endif
