/* A set of objects with the relations among them worked out: what each selector matches, which
 * autoscaler drives what, where Services send traffic. Objects are related only within one
 * namespace of one cluster and scope.
 *
 * A set lives in the arena that it was built in, borrows the objects, and is not changed once
 * built. Nothing in it depends on the order of the objects. Labels are indexed and equal selectors
 * are evaluated once, so building costs a sort plus the size of the distinct selections. */
#ifndef ROLLAUDIT_KUBE_OBJECT_SET_H
#define ROLLAUDIT_KUBE_OBJECT_SET_H

#include "base/table.h"
#include "kube/pod_labels.h"
#include "kube/pod_template.h"

/* A ReplicaSet or a ReplicationController is a workload only while it has no owner. */
#define WORKLOAD_KINDS                                                                             \
    (KIND_BIT(KIND_DEPLOYMENT) | KIND_BIT(KIND_STATEFUL_SET) | KIND_BIT(KIND_DAEMON_SET) |         \
     KIND_BIT(KIND_ARGO_ROLLOUT) | KIND_BIT(KIND_REPLICA_SET) |                                    \
     KIND_BIT(KIND_REPLICATION_CONTROLLER) | KIND_BIT(KIND_DEPLOYMENT_CONFIG))
#define STRATEGY_KINDS                                                                             \
    (WORKLOAD_KINDS & ~(KIND_BIT(KIND_REPLICA_SET) | KIND_BIT(KIND_REPLICATION_CONTROLLER)))
#define POD_MAKER_KINDS                                                                            \
    (WORKLOAD_KINDS | KIND_BIT(KIND_POD) | KIND_BIT(KIND_JOB) | KIND_BIT(KIND_CRON_JOB))
/* Their selector is a plain map of labels, as a Service's is. */
#define PLAIN_SELECTOR_KINDS                                                                       \
    (KIND_BIT(KIND_REPLICATION_CONTROLLER) | KIND_BIT(KIND_DEPLOYMENT_CONFIG))
#define AUTOSCALER_KINDS (KIND_BIT(KIND_AUTOSCALER) | KIND_BIT(KIND_SCALED_OBJECT))
#define RELATED_KINDS                                                                              \
    (POD_MAKER_KINDS | AUTOSCALER_KINDS | KIND_BIT(KIND_SERVICE) | KIND_BIT(KIND_BUDGET))

/* Adjacent members of a set. */
struct member_range {
    struct member *items;
    size_t count;
};

typedef LIST(struct member *) member_list;

struct selected {
    struct member *member;
    enum match match; /* never MATCH_NONE */
};

typedef LIST(struct selected) selected_list; /* in the set's order */

/* What one selector matches. Members with equal selectors share it. */
struct selection {
    /* Where only workloads have the selector, it stops after SELECTION_WORKLOAD_LIMIT different
     * workloads. */
    selected_list matches;
    bool has_foreign_key;            /* it needs a label that no pod here has, with any value */
    selected_list services, budgets; /* that have this selector */
};

#define SELECTION_WORKLOAD_LIMIT 8

/* Of a HorizontalPodAutoscaler or a ScaledObject, with defaults applied. */
struct autoscaler {
    const struct node *target, *least_field, *most_field;
    enum kind target_kind;
    const char *target_name;
    amount least, most;
};

struct service_port {
    const struct node *target; /* its targetPort, else its port */
    amount number;             /* its own port */
    enum protocol protocol;
    bool is_for_metrics;
    bool is_declared; /* with its protocol, by a pod that the Service may select */
};

struct service_spec {
    struct service_port *ports;
    size_t port_count;
};

/* Of anything that is or makes pods. */
struct pod_maker {
    struct pod_template pod;
    const struct strategy *strategy; /* of the STRATEGY_KINDS; else NULL */

    /* The range of its replicas: the autoscaler's if it has one. Unknown for a DaemonSet or Job. */
    amount least, most;
    const struct member *autoscaler; /* that targets it */

    /* Of a Deployment, the Rollout whose workloadRef names it, and the reverse. The Deployment
     * stands for both, with the Rollout's replicas; the Rollout's `pod` is empty. */
    const struct member *partner;

    const struct member *service;       /* one that selects it */
    const struct member *blind_service; /* one that sends requests to a port it does not declare */
    LIST(const struct selection *) budget_selections; /* those that surely cover it */
    bool may_have_budget;

    struct table quota_use; /* on an object's first definition: its part of the namespace's */
};

struct member {
    const struct object *object;
    const struct node *spec;
    const struct space *space;
    struct member_range definitions; /* all of its kind and name, itself included */
    bool is_workload;
    bool is_hook; /* a Pod or a Job that Helm or Argo CD runs once for a release or a test */

    /* Of a workload, a Service or a budget; NULL if it is absent, malformed or selects no pod by
     * definition. The old APIs' default is applied. */
    const struct selector *selector;
    struct selection *selection;

    /* By its kind; else NULL. */
    struct pod_maker *maker;
    struct service_spec *service;
    const struct autoscaler *autoscaler;

    /* Of a budget: the pods that it covers, with each workload at its fewest replicas. Unknown if
     * any match leaves that open. */
    amount pod_count;
    const struct member *unscaled; /* of a budget: one that it covers, whose owner has no scale */

    const struct object *elsewhere; /* see object_set_relate_scopes() */
};

/* One namespace. */
struct space {
    const struct cluster_view *cluster;
    struct member_range members; /* by kind, name and source */
    kind_set kinds;              /* that it has */

    /* The kinds that it has from a manifest or a dump. A log shows only what was written while it
     * ran, so what a log lacks may still exist. */
    kind_set listed_kinds;
    kind_set open_kinds;       /* of which one has a placeholder for a name */
    bool has_pods, lists_pods; /* a pod or a pod template, from any source and from those two */

    /* An unrendered release or a custom resource that may make pods here; or NULL. */
    const struct object *pod_source;

    struct table quota_use; /* by a quota's key; see quota_use_by_others() */
};

/* One cluster, within one scope. */
struct cluster_view {
    kind_set kinds, listed_kinds;
    LIST(const struct object *) nodes;
    struct table releases;  /* one that is unrendered, by its namespace; "" for any */
    struct table overheads; /* by the name of a RuntimeClass */
    struct table injected_namespaces;
    bool may_label_pods; /* a Role lets some program do so */
    bool may_add_nodes;
    struct table argo_exemptions; /* see kube/argo_sync.h */
};

struct object_set {
    struct member_range members; /* by cluster, scope and namespace, then as in a space */

    /* What the rules assume; the builder leaves these zero. */
    int kube_minor;
    bool is_whole;
};

/* Whether Helm or Argo CD makes it anew for each release, or for a test. */
bool object_is_hook(const struct object *object);

/* Whether a pod maker or its namespace asks a webhook for containers that its template lacks. */
bool may_get_containers(const struct member *member);

struct object_set object_set_build(struct arena *arena, const object_list *objects);

typedef void set_visitor(void *context, struct object_set *part);

/* Builds the set a few namespaces at a time, on up to `jobs` threads, and frees each part once it
 * is visited. Objects of several
 * scopes make one part. */
void object_set_visit(const object_list *objects, unsigned jobs, set_visitor *visit, void *context);

/* For each Service, budget and autoscaler that finds no pods in its scope, sets `elsewhere` to
 * those that it would find in another which may be applied with it. Those of a budget then
 * `may_have_budget`. Call it before the set is used. */
void object_set_relate_scopes(const struct object_set *set);

/* The namespace in this set where `object`, which may be of another set, would be; or NULL. */
const struct space *object_set_space(const struct object_set *set, const struct object *object);

/* Both take a NULL space as an empty one. */
struct member_range space_of_kind(const struct space *space, enum kind kind);
struct member_range space_find(const struct space *space, enum kind kind, const char *name);

#endif
