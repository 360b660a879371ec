/* Sorts objects into scopes, which are judged apart. What was rendered has its scope already. Plain
 * files get theirs from a pattern such as "rendered/{env}", where the name is what the braces
 * matched, joined by slashes; or else from their environments. */
#ifndef ROLLAUDIT_ANALYSIS_SCOPE_H
#define ROLLAUDIT_ANALYSIS_SCOPE_H

#include "side.h"

/* `old` is NULL with nothing to compare. Fails if the pattern is not sound, or matches no file. */
bool scope_assign(struct run *run, const struct analysis_request *request, struct side *new,
                  struct side *old, struct error *error);

#endif
