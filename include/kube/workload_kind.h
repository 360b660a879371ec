/* The kinds of workload that have a history: their names, what holds their revisions, what their
 * status calls its counters, and who their controller is. All of it is constant. */
#ifndef ROLLAUDIT_KUBE_WORKLOAD_KIND_H
#define ROLLAUDIT_KUBE_WORKLOAD_KIND_H

#include "kube/bounds.h"
#include "kube/kind.h"

#define CONTROLLER_REVISION_HASH_LABEL "controller-revision-hash"

/* What the Deployment's controller writes on its ReplicaSets. */
#define REVISION_ANNOTATION "deployment.kubernetes.io/revision"
#define REVISION_HISTORY_ANNOTATION "deployment.kubernetes.io/revision-history"
#define DESIRED_REPLICAS_ANNOTATION "deployment.kubernetes.io/desired-replicas"
#define MAX_REPLICAS_ANNOTATION "deployment.kubernetes.io/max-replicas"

/* In which the API server counts the templates of a DaemonSet. */
#define TEMPLATE_GENERATION_ANNOTATION "deprecated.daemonset.template.generation"

/* The members of `status`; NULL where a kind has none. */
struct status_fields {
    const char *replicas, *updated, *ready, *available;
    const char *desired; /* where the controller works out the size, and the spec has none */

    /* The names or hashes of the last revision that completed, and of the newest. */
    const char *settled_revision, *newest_revision;

    bool has_more; /* that its folder in workloads/ reads, so the whole text is kept */
};

struct workload_kind {
    enum kind kind;
    const char *short_name; /* as kubectl takes it: "sts" */
    const char *json_list;  /* "statefulSets" */

    /* A ReplicaSet, which also owns that revision's pods; or a ControllerRevision, and then the
     * workload owns the pods itself. */
    enum kind revision_kind;
    const char *hash_label; /* on a pod, to tell its revision */
    bool numbers_pods;      /* their names end in an ordinal, and not in a random suffix */
    bool pins_pods;         /* each is made for one node, by an affinity */

    /* What the controller notes on its ReplicaSets: the number, the former numbers, and the size of
     * the workload. NULL where there are none. */
    const char *revision_annotation, *history_annotation, *desired_annotation;

    /* The controller's service account. One that is not part of Kubernetes also has a program of
     * its own, which begins its user agent; else that is NULL. */
    const char *controller, *program;

    struct status_fields status;
    struct strategy (*read_strategy)(const struct node *spec, const char *api_version);
};

/* In the order of `enum kind`. */
size_t workload_kind_count(void);
const struct workload_kind *workload_kind_at(size_t index);

/* NULL for any other kind. */
const struct workload_kind *workload_kind_of(enum kind kind);

/* By the `kind` of an ownerReference or a finding; NULL for any other. */
const struct workload_kind *workload_kind_named(const char *kind);

/* As kubectl reads it: "statefulset", "StatefulSets", "sts" or "statefulset.apps"; else NULL. */
const struct workload_kind *workload_kind_typed(struct span word);

kind_set workload_kinds(void);

static inline bool kind_is_workload(enum kind kind)
{
    return workload_kind_of(kind) != NULL;
}

/* A workload or a ReplicaSet: it has a pod template, a size and counters of pods. */
static inline bool kind_keeps_pods(enum kind kind)
{
    return kind == KIND_REPLICA_SET || kind_is_workload(kind);
}

/* What an object of this kind owns and counts: ReplicaSets, pods, or else KIND_OTHER. */
enum kind kind_owned_by(enum kind kind);

/* Whether the controller of `owner` makes objects of the kind `owned`. */
bool kind_owns(enum kind owner, enum kind owned);

/* The strategy in the `spec` of a workload, with the defaults of `api_version` (NULL: the newest).
 * A ReplicaSet has only `min_ready_seconds`. For other kinds everything is unknown. */
struct strategy strategy_of(enum kind kind, const struct node *spec, const char *api_version);

/* The end of a revision's name, after the last dash; a bare hash is its own. NULL stays NULL. */
const char *revision_hash(const char *name);

#endif
