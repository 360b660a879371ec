/* The line at fault, for people to read. It is the file's own line where the file is plain text
 * that can be read again, once for all its findings. For a pipe, an archive, a hidden value, or a
 * line that holds more than the one field, it is spelt out from the tree instead. */
#ifndef ROLLAUDIT_ANALYSIS_QUOTE_H
#define ROLLAUDIT_ANALYSIS_QUOTE_H

#include "analysis/privacy.h"

/* Sets `quote`, masked and without its indentation, on each manifest and change finding whose place
 * is a field of an object, or of a base or a patch. */
void quote_findings(struct arena *arena, struct privacy *privacy, const struct analysis *analysis,
                    const finding_list *findings);

#endif
