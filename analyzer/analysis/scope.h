/* --scope: a pattern such as "rendered/{env}" sorts files into scopes, which are judged apart. A
 * scope's name is what the braces matched, joined by slashes. */
#ifndef ROLLAUDIT_ANALYSIS_SCOPE_H
#define ROLLAUDIT_ANALYSIS_SCOPE_H

#include "analysis/analysis.h"

/* Sets the scope of each object, and of each running one. Fails if the pattern is not sound, or
 * matches no file. */
bool scope_assign(struct analysis *analysis, const struct analysis_request *request,
                  struct error *error);

#endif
