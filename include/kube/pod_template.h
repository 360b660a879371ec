/* A typed view of a pod, or of the pods that an object makes. It borrows from the object's tree.
 * Any node in it is NULL where the object lacks that field. */
#ifndef ROLLAUDIT_KUBE_POD_TEMPLATE_H
#define ROLLAUDIT_KUBE_POD_TEMPLATE_H

#include "kube/bounds.h"
#include "kube/object.h"
#include "kube/probe.h"

struct member;

enum container_role { ROLE_MAIN, ROLE_SIDECAR, ROLE_INIT };

enum probe_type { PROBE_LIVENESS, PROBE_READINESS, PROBE_STARTUP, PROBE_TYPE_COUNT };

enum protocol { PROTOCOL_TCP, PROTOCOL_UDP, PROTOCOL_SCTP, PROTOCOL_UNKNOWN };

struct container_port {
    const struct node *node;
    const char *name;
    amount number;
    enum protocol protocol;

    /* Set by the object set: a Service that sends it requests, and one that only exposes it for
     * metrics. */
    const struct member *service, *scraper;
};

struct container {
    const struct node *node;
    const char *name; /* "" if it has none */
    const struct node *probes[PROBE_TYPE_COUNT];
    const struct node *requests, *limits, *pre_stop;
    struct container_port *ports;
    uint32_t port_count;
    enum container_role role;
};

struct pod_template {
    const struct node *node, *labels, *spec;
    struct container *containers; /* the main ones, then the init containers in their order */
    size_t container_count;
};

#define EACH_CONTAINER(each, pod)                                                                  \
    for (const struct container *(each) = (pod)->containers;                                       \
         (each) && (each) < (pod)->containers + (pod)->container_count; (each)++)

/* The node with the pods' `metadata` and `spec`: a Pod's root, or another kind's template. */
const struct node *pod_template_node(const struct object *object);

struct pod_template pod_template_read(struct arena *arena, const struct node *node);

/* "livenessProbe", and so on. */
const char *probe_field(enum probe_type type);

const struct container_port *container_port_named(const struct container *container,
                                                  const char *name);

/* Of a container's port or a Service's. */
enum protocol port_protocol(const struct node *port);

/* Whether a port's name marks it as one for metrics or diagnostics. */
bool port_name_is_for_metrics(const char *name);

/* What the scheduler and a quota count for one pod, in thousandths: its containers and sidecars
 * together, or its hungriest init step if that is more (PodRequests, PodLimits). A request defaults
 * to the limit, and else counts 0. Unknown if a value is no quantity. */
amount pod_request(const struct pod_template *pod, const char *resource);
amount pod_limit(const struct pod_template *pod, const char *resource);

/* Either of the two, where a container that states nothing counts `fallback`. */
amount pod_total(const struct pod_template *pod, const char *resource, bool of_limits,
                 amount fallback);

#endif
