/* Every length of time that the reconstruction and what reads it take for granted, with its reason.
 * A bare SECOND elsewhere is the grain of a Kubernetes timestamp, or a unit. */
#ifndef ROLLAUDIT_HISTORY_TOLERANCES_H
#define ROLLAUDIT_HISTORY_TOLERANCES_H

#include "base/moment.h"

/* Clocks. */

/* Object timestamps are cut to the second, and the clocks that write them differ. */
#define CLOCK_SLACK (2 * SECOND)

/* How far an inferred time may lie from the real one: CLOCK_SLACK, and a second to react. */
#define INFERENCE_SLACK (3 * SECOND)

/* Versions that disagree with the clocks by more than this are not comparable: one is the old
 * version of a write that changed nothing. */
#define VERSION_TOLERANCE SECOND

/* The API server gives up on a request after this, so no write overtakes one that is older. */
#define REQUEST_TIMEOUT MINUTE

/* Logs. */

/* Leases are renewed every few seconds, and API servers restart within this. */
#define HEARTBEAT_SILENCE MINUTE

/* A log with no heartbeat that is silent for longer may be quiet, or may lack a part. */
#define LONG_SILENCE (10 * MINUTE)

/* Controllers. */

/* A controller has answered a change within this. */
#define SETTLING_TIME (2 * SECOND)

/* A write with no version is betrayed by the controller's first answer, which comes within this. A
 * dump that lacks the answer may lack the write too. */
#define FIRST_ANSWER_LAG SECOND

/* Within this time a controller's write is taken for the answer to a request. */
#define ANSWER_TIME (5 * SECOND)

/* A ReplicaSet waits this long for its own writes to show before it acts again. */
#define RESIZE_REACH (5 * MINUTE)

/* No cache is taken to lag for longer, even where no status write shows that it caught up. */
#define CACHE_LAG_LIMIT MINUTE

/* By default a pod bears a taint for 5 minutes, so a request can remove it this much later. */
#define NODE_REQUEST_REACH (10 * MINUTE)

/* A pod that waits less for a node or a volume only waited for its predecessor to go. */
#define BRIEF_WAIT (5 * SECOND)

/* Events. */

/* The default lifetime of an Event. */
#define EVENT_LIFETIME HOUR

/* A new pod or ReplicaSet leaves an Event or a status within this. */
#define FIRST_TRACE_LAG (10 * SECOND)

/* Kubelets. */

/* The kubelet allows this much beyond the grace period. */
#define GRACE_EXTENSION (2 * SECOND)

/* The kubelet looks at its containers once a second. */
#define RELIST_PERIOD SECOND

/* By this much a run of probes may outlast its periods. */
#define PROBE_JITTER (SECOND / 4)

/* A status this soon after a container's end dates it more finely than its own timestamp. */
#define PROMPT_REPORT (2 * SECOND)

/* Events that were stored late, this near to a pod's start, show that its kubelet was throttled. */
#define THROTTLING_WINDOW (30 * SECOND)

/* A throttled kubelet is taken to be no further behind than this. */
#define THROTTLING_LIMIT MINUTE

#endif
