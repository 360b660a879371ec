/* When and where a kubelet runs a probe. A probe may be NULL. */
#ifndef ROLLAUDIT_KUBE_PROBE_H
#define ROLLAUDIT_KUBE_PROBE_H

#include "base/known.h"
#include "base/moment.h"
#include "doc/node.h"

/* In seconds, with the API server's defaults: the wait before a probe first runs, and how long it
 * bears failures (period × failureThreshold). Unknown where there is no probe. */
amount probe_delay(const struct node *probe);
amount probe_patience(const struct node *probe);

/* The `port` of an httpGet, tcpSocket or grpc probe. */
const struct node *probe_port(const struct node *probe);

/* Of a stored pod, whose settings are sound. Each is capped, so that a sum of a few products of a
 * time and a threshold cannot overflow. */
struct probe_timing {
    int64_t delay, period; /* in microseconds */
    int64_t successes, failures;
};

/* With the API server's defaults; all 0 where there is no probe. */
struct probe_timing probe_timing_of(const struct node *probe);

#endif
