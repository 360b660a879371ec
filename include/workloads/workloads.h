/* What is particular to each kind of workload in a history. A kind is one folder in
 * analyzer/workloads/ and one line in its models.def; history/model.h says what it supplies. */
#ifndef ROLLAUDIT_WORKLOADS_WORKLOADS_H
#define ROLLAUDIT_WORKLOADS_WORKLOADS_H

#include "history/model.h"

/* Each kind in kube/workload_kind.h has one; NULL for any other. */
const struct workload_model *workload_model_of(enum kind kind);

#endif
