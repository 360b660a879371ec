/* What an extract keeps for one namespace or one window: that, and what its findings depend on. */
#ifndef ROLLAUDIT_ANALYSIS_EXTRACT_SCOPE_H
#define ROLLAUDIT_ANALYSIS_EXTRACT_SCOPE_H

#include "analysis/analysis.h"
#include "decode/extract.h"

/* Goes by the filter's namespace and window. If it has either, the analysis must have been judged.
 * The scope lives as long as the analysis. */
struct extract_scope extract_scope_of(struct analysis *analysis, const struct filter *filter);

#endif
