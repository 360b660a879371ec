/* Which nodes a DaemonSet's trouble leaves without a ready pod. */
#ifndef ROLLAUDIT_RULES_NODE_TEXT_H
#define ROLLAUDIT_RULES_NODE_TEXT_H

#include "history/timeline.h"
#include "rules/finding.h"

/* Names them in the detail of each finding in `out` about lost pods or a failed rollout. All of
 * those findings must be the workload's. */
void findings_name_nodes(struct verdicts *out, const struct workload *workload);

#endif
