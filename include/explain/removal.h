/* Workloads and Services that were taken down on purpose while they served. */
#ifndef ROLLAUDIT_EXPLAIN_REMOVAL_H
#define ROLLAUDIT_EXPLAIN_REMOVAL_H

#include "history/timeline.h"

/* The deletion of its namespace, if it still ran then; else NULL. */
const struct teardown *teardown_that_took(const struct workload *workload);

#endif
