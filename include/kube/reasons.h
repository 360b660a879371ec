/* The reasons that Kubernetes gives in conditions, events and container states, where more than one
 * place here goes by them. */
#ifndef ROLLAUDIT_KUBE_REASONS_H
#define ROLLAUDIT_KUBE_REASONS_H

/* Of a Deployment's Progressing condition. */
#define REASON_PROGRESS_DEADLINE_EXCEEDED "ProgressDeadlineExceeded"
#define REASON_NEW_REPLICA_SET_AVAILABLE "NewReplicaSetAvailable"
#define REASON_REPLICA_SET_CREATE_ERROR "ReplicaSetCreateError"

/* Of a ReplicaSet's events. The first is also that of its ReplicaFailure condition. */
#define REASON_FAILED_CREATE "FailedCreate"
#define REASON_SUCCESSFUL_DELETE "SuccessfulDelete"

/* Of a pod's events. Evicted is also a status.reason. */
#define REASON_SCHEDULED "Scheduled"
#define REASON_FAILED_SCHEDULING "FailedScheduling"
#define REASON_PULLED "Pulled"
#define REASON_STARTED "Started"
#define REASON_UNHEALTHY "Unhealthy"
#define REASON_BACK_OFF "BackOff"
#define REASON_KILLING "Killing"
#define REASON_NODE_NOT_READY "NodeNotReady"
#define REASON_EVICTED "Evicted"

/* Of a pod's DisruptionTarget condition. */
#define REASON_PREEMPTION_BY_SCHEDULER "PreemptionByScheduler"

/* Of a container's state. */
#define REASON_CONTAINER_CREATING "ContainerCreating"
#define REASON_OOM_KILLED "OOMKilled"

/* A container's exit code after SIGKILL and after SIGTERM: 128 and the signal's number. */
enum { EXIT_KILLED = 137, EXIT_TERMINATED = 143 };

#endif
