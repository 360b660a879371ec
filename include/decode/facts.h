/* What one body says about one object: typed facts, not text. Facts belong to the run, are never
 * changed, and may be shared between observations. Which are shared depends on the threads, so
 * compare them by value; only symbols and owners are equal exactly where their pointers are.
 *
 * In a whole object, whatever is absent has its zero value, NULL or MOMENT_UNKNOWN. In a partial
 * one (a pod's status patch, a Scale, PartialObjectMetadata) `known` tells "absent" from "not
 * mentioned".
 *
 * JSON is kept as its source spelt it, so different symbols may still hold equal data: a log and a
 * dump order their keys differently. */
#ifndef ROLLAUDIT_DECODE_FACTS_H
#define ROLLAUDIT_DECODE_FACTS_H

#include "base/known.h"
#include "base/moment.h"
#include "decode/message.h"
#include "kube/object.h"

enum fact {
    FACT_LABELS = 1 << 0,
    FACT_ANNOTATIONS = 1 << 1, /* with `revision` */
    FACT_OWNER = 1 << 2,
    FACT_CREATED = 1 << 3,  /* with `generate_name` */
    FACT_DELETING = 1 << 4, /* with `grace_seconds` */
    FACT_GENERATION = 1 << 5,
    FACT_SPEC = 1 << 6,
    FACT_REPLICAS = 1 << 7,
    FACT_STATUS = 1 << 8, /* the whole status */
    FACT_NODE = 1 << 9,
    FACT_PHASE = 1 << 10,
    FACT_CONTAINERS = 1 << 11,
    FACT_INIT_CONTAINERS = 1 << 12,
    FACT_ALL = (1 << 13) - 1,
};

/* In a patch, a field that is not mentioned is unknown or NULL, and one set to null is "".
 * A status of "Unknown" is TRUTH_UNKNOWN. */
struct condition {
    enum truth status;
    symbol reason, message;
    moment since;   /* lastTransitionTime */
    moment updated; /* lastUpdateTime */
};

/* Of a workload or a ReplicaSet; `struct status_fields` names the members for each kind. */
struct workload_status {
    int64_t observed_generation;
    int32_t replicas, updated, ready, available, collisions;
    int32_t terminating; /* AMOUNT_UNKNOWN where the cluster does not count them */
    int32_t desired;
    symbol settled_revision, newest_revision;
    symbol text; /* all of it as compact JSON, where the kind has more than this */
    const struct condition *availability, *progressing, *replica_failure;
};

enum phase { PHASE_UNKNOWN, PHASE_PENDING, PHASE_RUNNING, PHASE_SUCCEEDED, PHASE_FAILED };

struct termination {
    symbol reason;
    int32_t exit_code;
    moment started, finished;
};

struct container_status {
    symbol name;
    symbol waiting_reason, waiting_message;
    moment running_since;
    const struct termination *terminated, *last_terminated;
    int32_t restarts;
};

struct container_statuses {
    size_t count;
    struct container_status items[];
};

struct pod_status {
    enum phase phase;
    symbol node;      /* spec.nodeName, or a Binding's target */
    symbol pinned_to; /* the node that its controller made it for, until it has one */
    symbol reason;    /* status.reason, such as "Evicted" */
    const struct condition *ready, *containers_ready, *scheduled, *disruption;
    const struct container_statuses *containers, *init_containers;
};

struct node_status {
    const struct condition *ready; /* `updated` is its lastHeartbeatTime */
};

/* Of either API. A patch (BODY_PATCH) gives only `message`, `first`, `last` and `count`. Of an
 * Event's metadata only `created` is kept. */
struct event_facts {
    enum kind about_kind : 8;
    enum sign sign : 8; /* message_meaning() has the rest */
    bool is_warning;
    int32_t count;
    symbol about_name, about_uid;
    symbol container; /* from the fieldPath */
    symbol reason, message;
    moment first; /* as fine as it is known: from eventTime, or the name's nanoseconds */
    moment last;  /* of the latest repeat; never before `first` */
};

struct facts {
    unsigned known; /* enum fact */
    int32_t replicas;
    symbol labels;      /* compact JSON, as are `annotations` and `spec` */
    symbol annotations; /* the last applied configuration included; not of Secrets and ConfigMaps */

    /* The whole spec, of the kinds that have a kind_name(). Of a pod that has a controller, only
     * what its siblings share and a rollout turns on: terminationGracePeriodSeconds,
     * readinessGates, and of its containers and init containers the name, image, ports,
     * restartPolicy, probes and lifecycle. Of a ControllerRevision, the `spec` in its patch. */
    symbol spec;
    const struct owner *owner; /* interned: equal owners are the same pointer */
    symbol generate_name;
    moment created;
    moment deleting; /* deletionTimestamp: the deadline, not the time of the request */
    int32_t grace_seconds;
    int32_t revision; /* of a ControllerRevision; 0 if it is no number */
    int64_t generation;

    /* By the object's kind; NULL where the body has nothing of it. */
    union {
        const struct workload_status *workload;
        const struct pod_status *pod;
        const struct node_status *node;
        symbol status; /* compact JSON, of a quota, a budget or an autoscaler */
    };
};

/* NULL is no status. */
static inline bool pod_is_finished(const struct pod_status *status)
{
    return status && (status->phase == PHASE_SUCCEEDED || status->phase == PHASE_FAILED);
}

/* The recorder merges similar Events, and then the message is only that of the last of them. */
static inline bool event_is_combined(const struct event_facts *event)
{
    return text_starts_with(event->message, "(combined");
}

#endif
