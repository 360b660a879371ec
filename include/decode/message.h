/* What Kubernetes' own messages mean: those of Events, of a pod's status, and of refused requests.
 * This is the only place that knows their wording. The functions are pure and take NULL; every span
 * points into the message, and has no data where the message does not give that part. */
#ifndef ROLLAUDIT_DECODE_MESSAGE_H
#define ROLLAUDIT_DECODE_MESSAGE_H

#include "base/text.h"

/* After each: the object that the message names, and its `part`. */
enum sign {
    SIGN_NONE,
    SIGN_PASSING, /* looks like trouble, but the next try gets past it, or nothing needs to */

    /* A pod's life. */
    SIGN_SCHEDULED, /* Node */
    SIGN_STARTED,
    SIGN_STOPPING,  /* since the pod is ending */
    SIGN_REDEFINED, /* a container is restarted since its spec changed */
    SIGN_SANDBOX_CHANGED,
    SIGN_READINESS_FAILED,
    SIGN_LIVENESS_FAILED,
    SIGN_STARTUP_FAILED,
    SIGN_LIVENESS_KILL,
    SIGN_STARTUP_KILL,
    SIGN_CRASH_LOOP,

    /* It is taken from its node. */
    SIGN_NODE_NOT_READY,
    SIGN_TAINT_EVICTION,
    SIGN_KUBELET_EVICTION,
    SIGN_PREEMPTED, /* the Pod that took its place; `part` is its UID, where that stands instead */
    SIGN_KUBELET_REJECTION, /* the kubelet would not admit it */

    /* It cannot start. */
    SIGN_NO_NODE,       /* see `misfits` */
    SIGN_CLAIM_UNREADY, /* the scheduler waits for a PersistentVolumeClaim */
    SIGN_CLAIM_IN_USE,  /* the scheduler waits for the one pod that may hold it */
    SIGN_VOLUME_IN_USE, /* another node holds it */
    SIGN_MOUNT_FAILED,  /* ConfigMap, Secret, claim or ServiceAccount; the key, or the volume */
    SIGN_SANDBOX_FAILED,
    SIGN_PULL_FAILED,
    SIGN_PULL_SECRET_MISSING, /* the first such Secret. The pull may succeed without it. */
    SIGN_CONFIG_ERROR,        /* ConfigMap or Secret; the key, where only that is missing */

    /* A controller's work. */
    SIGN_POD_CREATED,  /* Pod */
    SIGN_POD_DELETED,  /* Pod */
    SIGN_SET_CHOSEN,   /* the ReplicaSet that a rollout created or found */
    SIGN_SET_PROGRESS, /* the ReplicaSet that is progressing, has done so, or has timed out */

    /* The API server refuses a request. */
    SIGN_QUOTA,           /* ResourceQuota; the first resource */
    SIGN_LIMIT_RANGE,     /* a LimitRange, never by name; the resource */
    SIGN_POD_SECURITY,    /* the Namespace, never by name; the level, as "restricted:latest" */
    SIGN_ACCOUNT_MISSING, /* ServiceAccount */
    SIGN_CLASS_MISSING,   /* PriorityClass or RuntimeClass */
    SIGN_WEBHOOK_DENIED,  /* `name` is the webhook's own, not its configuration's, so no `kind` */
    SIGN_WEBHOOK_SILENT,  /* likewise; the host that was called, as "NAME.NAMESPACE.svc" */
    SIGN_POLICY_DENIED,   /* Validating- or MutatingAdmissionPolicy; its binding */
    SIGN_BUDGET,          /* an eviction; the PodDisruptionBudget is seldom named */
    SIGN_FIELD_CONFLICT,  /* of a server-side apply */
    SIGN_NAMESPACE_ENDING,
    SIGN_REFUSED, /* for any other reason */
    SIGN_COUNT
};

typedef uint64_t sign_set;

#define SIGN_BIT(sign) ((sign_set)1 << (sign))
#define SIGNS_OF_PROBE_KILL (SIGN_BIT(SIGN_LIVENESS_KILL) | SIGN_BIT(SIGN_STARTUP_KILL))
#define SIGNS_OF_FAILED_PROBE                                                                      \
    (SIGN_BIT(SIGN_READINESS_FAILED) | SIGN_BIT(SIGN_LIVENESS_FAILED) |                            \
     SIGN_BIT(SIGN_STARTUP_FAILED))
#define SIGNS_OF_REFUSAL (SIGN_BIT(SIGN_COUNT) - SIGN_BIT(SIGN_QUOTA))

static inline bool sign_is_in(enum sign sign, sign_set signs)
{
    return (SIGN_BIT(sign) & signs) != 0;
}

/* Why the scheduler turned nodes down. One message gives a reason for each node. */
enum misfit {
    MISFIT_RESOURCES = 1 << 0,
    MISFIT_TAINT = 1 << 1,
    MISFIT_CORDON = 1 << 2,
    MISFIT_NODE_LABELS = 1 << 3,
    MISFIT_POD_AFFINITY = 1 << 4,
    MISFIT_ANTI_AFFINITY = 1 << 5,
    MISFIT_SPREAD = 1 << 6,
    MISFIT_PORTS = 1 << 7,
    MISFIT_VOLUME = 1 << 8,
};

struct meaning {
    enum sign sign;
    unsigned misfits; /* enum misfit */
    const char *kind; /* of the object at fault, as Kubernetes spells it; may be NULL */
    struct span namespace, name, part;
    struct span gist; /* the message without "Error creating: " and the like */
};

/* `reason` is that of an Event, of a waiting container, of a false PodScheduled or a true
 * ReplicaFailure condition, or a pod's status.reason. */
struct meaning message_meaning(const char *reason, const char *message);

/* Of the API server's answer, or of a message that quotes it. Never SIGN_NONE. */
struct meaning refusal_meaning(const char *message);

/* What a quota's refusal says of its `part`, as quantities. */
struct quota_figures {
    struct span requested, used;
};

struct quota_figures quota_figures_of(const struct meaning *refusal);

/* Of a Progressing condition. */
struct meaning progress_meaning(const char *message);

#endif
