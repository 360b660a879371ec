/* Small dumps and audit logs of StatefulSets, DaemonSets and Argo Rollouts, written by hand. JSON
 * has ' in place of ". Times are seconds after 10:00:00. Everything is in the namespace "shop", an
 * object's uid is made from its name, and texts live until the test's process ends. */
#ifndef ROLLAUDIT_TESTS_CLUSTER_H
#define ROLLAUDIT_TESTS_CLUSTER_H

#include "support/program.h"

#define BY_STATEFUL_SETS "system:serviceaccount:kube-system:statefulset-controller"
#define BY_DAEMON_SETS "system:serviceaccount:kube-system:daemon-set-controller"
#define BY_REPLICA_SETS "system:serviceaccount:kube-system:replicaset-controller"
#define BY_ARGO "system:serviceaccount:argo-rollouts:argo-rollouts"
#define BY_KUBELET "system:node:node-a"

#define TEXT(...) arena_format(test_arena(), __VA_ARGS__)

/* "2026-03-01T10:00:00Z" for 0. */
const char *time_at(int seconds);

/* What may be left out is NULL or 0. `metadata` and `body` are members, with no braces. */
struct sketch {
    const char *kind, *name;
    const char *uid;
    const char *owner; /* "StatefulSet/db" */
    int created, generation;
    const char *metadata, *body;
};

#define OBJECT(...) object_sketched((struct sketch){__VA_ARGS__})
const char *object_sketched(struct sketch sketch);

/* `'template':{...}` with one container of that image and a readiness probe. */
const char *template_of(const char *image);

/* Its name is the owner's and the hash, and its image is "app:HASH". */
const char *controller_revision(const char *owner, const char *hash, int revision, int created);

struct pod_sketch {
    const char *name, *owner, *hash, *node;
    const char *uid;
    int created;
    int ready_since;     /* 0 if it is not ready */
    int unready_since;   /* 0 if it never was ready */
    int deleted;         /* 0 if it is not being deleted */
    const char *waiting; /* its container's reason */
};

#define POD(...) pod_sketched((struct pod_sketch){__VA_ARGS__})
const char *pod_sketched(struct pod_sketch pod);

/* Each adds to the evidence. */
void dump_object(const char *object);

/* A write whose answer is `object`. The verb may end in a subresource: "update/status". */
void log_write(int seconds, const char *user, const char *verb, const char *object);

/* The log runs on without a gap until then. With no log, the dump shows that time. */
void evidence_lasts_until(int seconds);

/* Writes what was added to the scratch folder, starts afresh, and returns the path. */
const char *evidence_path(void);

#endif
