/* When a kubelet runs a probe. */
#ifndef ROLLAUDIT_HISTORY_PROBE_H
#define ROLLAUDIT_HISTORY_PROBE_H

#include "base/moment.h"
#include "doc/node.h"

/* Each is capped, so that a sum of a few products of a time and a threshold cannot overflow. */
struct probe_timing {
    int64_t delay, period; /* in microseconds */
    int64_t successes, failures;
};

/* With the API server's defaults; all 0 where there is no probe. */
struct probe_timing probe_timing_of(const struct node *probe);

#endif
