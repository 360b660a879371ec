/* The Deployment controller's decisions, as pure functions of the sizes that it sees. It counts no
 * pod and reads no clock: between syncs, the caller says what has become available. */
#ifndef ROLLAUDIT_KUBE_CONTROLLER_H
#define ROLLAUDIT_KUBE_CONTROLLER_H

#include "base/list.h"
#include "kube/bounds.h"

struct controlled_set {
    amount replicas;  /* spec.replicas */
    amount available; /* status.availableReplicas */

    /* The desired-replicas and max-replicas annotations, which the controller stamps on a write. */
    amount stamped_desired, stamped_ceiling;
};

/* No ReplicaSet has the Deployment's template yet. */
#define CONTROLLER_NO_SET SIZE_MAX

/* `desired` and the strategy's bounds must be known. */
struct controller {
    struct arena *arena;
    struct strategy strategy;
    amount desired;
    LIST(struct controlled_set) sets; /* oldest first */
    size_t new_set;                   /* the one with the Deployment's template */
};

struct controller_write {
    size_t set;
    amount from, to;                   /* `from` is unknown where the write creates the set */
    amount old_replicas, new_replicas; /* the sums afterwards */
};

typedef LIST(struct controller_write) controller_writes;

/* Models syncDeployment: resizes or creates sets, and appends each such write to `writes`, which
 * grows in the controller's arena. False if there was nothing to do. */
bool controller_sync(struct controller *controller, controller_writes *writes);

/* The sum of `replicas`. */
amount controller_requested(const struct controller *controller);

#endif
