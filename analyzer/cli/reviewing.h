/* What `timeline`, `report`, `history` and `state` share. */
#ifndef ROLLAUDIT_CLI_REVIEWING_H
#define ROLLAUDIT_CLI_REVIEWING_H

#include "cli/invocation.h"
#include "report/review.h"

#define REVIEWING_OPTIONS (TAKES_OUTPUT | TAKES_INPUT | TAKES_FILTERS | TAKES(STRICT))

/* invocation_read(), and the doubts about names. Fails if the filter names no workload, saying
 * which there are. */
bool reviewing_read(struct invocation *call);

/* Reads, judges and writes. */
enum exit_status reviewing_run(struct invocation *call);

/* The titles of the workloads that the filter keeps, as a phrase; NULL if it keeps none. */
const char *reviewing_names(struct invocation *call, const struct filter *filter);

#endif
