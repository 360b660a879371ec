/* What the parts of the coverage statement share. */
#ifndef ROLLAUDIT_REPORT_COVERAGE_PARTS_H
#define ROLLAUDIT_REPORT_COVERAGE_PARTS_H

#include "report/coverage.h"

bool coverage_has_log(const struct cluster_coverage *coverage);

/* LEVEL_COUNT if the log has no write to the channel, and that has no name. */
enum audit_level channel_level(const struct cluster_coverage *coverage, enum channel channel);
const char *audit_level_name(enum audit_level level);

/* The levels at which workloads and ReplicaSets were logged, one bit each; and those with pods'. */
unsigned owners_levels(const struct cluster_coverage *coverage);
unsigned core_levels(const struct cluster_coverage *coverage);

/* Adds to the details what was wrong with the evidence, and what was done about it. */
void statement_add_flaws(const struct view *view, struct statement *statement);

void statement_add_blind_spots(struct arena *arena, struct statement *statement);

#endif
