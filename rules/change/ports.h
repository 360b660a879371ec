/* The Service ports that a change leaves without a pod that has them. */
#ifndef ROLLAUDIT_CHANGE_PORTS_H
#define ROLLAUDIT_CHANGE_PORTS_H

#include "kube/transition.h"
#include "rules/finding.h"

/* For a Service that runs: each port that pods served, and whose new target they lack, or whose
 * target the new pods give up. */
void report_service_ports(struct verdicts *out, const struct transition *transition);

/* For a workload that runs: each port that it gives up, of a Service that the change leaves out. */
void report_workload_ports(struct verdicts *out, const struct transition *transition);

#endif
