/* Who is who among those that write to a cluster. */
#ifndef ROLLAUDIT_HISTORY_ACTOR_H
#define ROLLAUDIT_HISTORY_ACTOR_H

#include "decode/observation.h"

enum role {
    ROLE_UNKNOWN,            /* no actor */
    ROLE_CLIENT,             /* a person, a pipeline or an operator */
    ROLE_ROLLOUT_CONTROLLER, /* it resizes a workload's ReplicaSets, as a Deployment's does */
    ROLE_POD_CONTROLLER,  /* it creates and deletes pods, as a ReplicaSet's or a DaemonSet's does */
    ROLE_NODE_CONTROLLER, /* the taint manager too */
    ROLE_NAMESPACE_CONTROLLER,
    ROLE_GARBAGE_COLLECTOR,
    ROLE_POD_COLLECTOR,
    ROLE_AUTOSCALER,
    ROLE_SCHEDULER,
    ROLE_KUBELET,
    ROLE_CONTROL_PLANE, /* any other part of Kubernetes, or one that does not say which it is */
};

enum role actor_role(const struct actor *actor);

/* The user to name for a request: whoever authenticated. NULL with no actor. */
symbol actor_user(const struct actor *actor);

/* A short form for prose: "ci:deployer" for a service account. It points into `user`. */
const char *actor_short_name(const char *user);

#endif
