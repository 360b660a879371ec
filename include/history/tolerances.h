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

/* Clocks that differ by less are left alone: two requests take about this long. */
#define LEAST_SKEW (20 * MILLISECOND)

/* Two logs whose corrections are this close are taken to share a clock. */
#define SAME_CLOCK (100 * MILLISECOND)

/* A difference between clocks that is known to within this counts as measured. */
#define NARROW_LEAD (250 * MILLISECOND)

/* A controller that is idle answers a write within this. */
#define ECHO_TIME (250 * MILLISECOND)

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

/* Harm. */

/* The controller writes a first, false Available condition within this time of the ReplicaSet. */
#define FIRST_STATUS_TIME (5 * SECOND)

/* How long Recreate may wait for old pods, between the loss and the new revision. */
#define RECREATE_WAIT (10 * MINUTE)

/* `kubectl delete all` takes the pods a moment before their Deployment. */
#define DELETION_LEAD (5 * SECOND)

/* On a busy server, one kubectl command takes up to this long to get through its objects. */
#define COMMAND_TIME (30 * SECOND)

/* Losses this long before a shortfall are told as part of it, if no pod got ready in between. */
#define PRELUDE_TIME (5 * MINUTE)

/* Failures this soon after a rollout with no readiness probe are put down to it. */
#define UNGUARDED_SPAN (10 * MINUTE)

/* Pods that fail later than this after their rollout may do so for any reason. */
#define FRESH_REVISION (10 * MINUTE)

/* A crash loop waits up to five minutes between tries. */
#define EPISODE_GAP (6 * MINUTE)

/* Dips with one cause that are closer than this are one. */
#define DIP_GAP MINUTE

/* A lost pod is usually replaced sooner, so a dip this long is more than a hiccup. */
#define LASTING_DIP MINUTE

/* Under half its pods, a workload is overloaded by this time. */
#define LASTING_HALF (10 * SECOND)

/* A pod that runs this soon after an obstacle was hardly held up. */
#define ROUTINE_START (10 * SECOND)

/* The default of progressDeadlineSeconds, which serves for whatever has no deadline. */
#define DEFAULT_DEADLINE (10 * MINUTE)

/* Whoever undoes a StatefulSet's rollout and knows to delete the stuck pod has done so by then. */
#define STUCK_POD_WAIT MINUTE

/* After a first burst, a kubelet writes one Event about a pod in this time. */
#define EVENT_THROTTLE (5 * MINUTE)

/* A dump keeps the trace of a past outage for ever. One this old is no longer news. */
#define RECENT_PAST DAY

/* Origins and incidents. */

/* Like writes that are further apart are not told as one. */
#define RUN_GAP HOUR

/* One run of a tool writes a ConfigMap a moment before the workload that will read it. */
#define USE_LEAD (10 * SECOND)

/* One run's writes follow each other this closely, unless a Helm release waits for its hooks. */
#define DELIVERY_GAP (10 * SECOND)
#define HOOK_GAP (10 * MINUTE)

/* One command deletes its pods this closely after each other. */
#define COMMAND_GAP (2 * SECOND)

/* Evictions from one node, or the marks of its loss, that are further apart are two events. */
#define EVENT_GAP (2 * MINUTE)

/* A replacement that runs this long without getting ready is in trouble, not just slow, unless it
 * gets ready in the end. */
#define STUCK_TIME (15 * SECOND)

/* Beyond what its probes bear, an application may take this long to notice. */
#define NOTICE_TIME MINUTE

/* A caller's probe can fail before that of the workload which it calls. */
#define CALLER_LEAD (15 * SECOND)

/* A victim has its grace period before the scheduler can give its place away. */
#define HANDOVER_TIME (5 * MINUTE)

/* A failure this soon after a pod was made is one of its start, even where its readiness is
 * unknown. */
#define EARLY_FAILURE MINUTE

/* A drain that a budget holds up removes its last pod up to this long after the cordon. */
#define DRAIN_REACH HOUR

/* What is said of a pod within this time before its failure is taken to bear on it. */
#define COMPLAINT_REACH MINUTE

/* Rules. */

/* The deletions of one scale-down go out together, and a pod's readiness takes a moment to reach
 * the controller. */
#define BATCH_TIME (2 * SECOND)

/* A drain that gets a pod out at least this often is only being paced. */
#define PACED_DRAIN (2 * MINUTE)

/* Tries further apart belong to different drains. */
#define DRAIN_RETRY_LIMIT (10 * MINUTE)

/* Pods that stop promptly overlap their replacements for less than this. */
#define LASTING_FOOTPRINT (10 * SECOND)

/* A ReplicaSet deletes its surplus in the sync that follows an adoption. */
#define SURPLUS_TIME (10 * SECOND)

/* An adoption this soon after either side was created follows from that. */
#define ADOPTION_TIME MINUTE

/* The controller numbers the ReplicaSet first, and the Deployment a moment later. */
#define NUMBERING_TIME (10 * SECOND)

/* A released pod that is deleted sooner did not run on. */
#define LASTING_RELEASE (5 * SECOND)

/* A rolling update that begins this soon after its request was not held up by a pause. */
#define PROMPT_START MINUTE

/* A sound controller begins a new template within milliseconds of observing it. */
#define BEGIN_TIME (10 * SECOND)

/* Telling. */

/* Things this close together are seen as one event. */
#define BURST (3 * SECOND)

/* A refusal that repeats within this time is a retry. */
#define RETRY_GAP MINUTE

/* Removals further apart than this are told apart. */
#define LOSS_GAP (30 * SECOND)

/* A pod that is ready this soon after a slow pull or mount had no trouble worth telling. */
#define ROUTINE_DELAY (30 * SECOND)

/* A rollout that is over this soon moved no pod, and is told as "at once". */
#define INSTANT (200 * MILLISECOND)

/* Ready pods go uncounted for less than this at many a start, which is no news. */
#define SHORTEST_GAP_TOLD (10 * SECOND)

/* A first revision this soon after its workload is told as the workload's creation. */
#define CREATION_DELAY MINUTE

/* An outage stands in for the time under the floor before it, which is told from this length on. */
#define LONG_PRELUDE (5 * SECOND)

#endif
