#include "kube/pod_template.h"

#include "kube/quantity.h"

static const char *const PROBE_FIELDS[PROBE_TYPE_COUNT] = {
    [PROBE_LIVENESS] = "livenessProbe",
    [PROBE_READINESS] = "readinessProbe",
    [PROBE_STARTUP] = "startupProbe",
};

const char *probe_field(enum probe_type type)
{
    return PROBE_FIELDS[type];
}

const struct node *pod_template_node(const struct object *object)
{
    switch (object->kind) {
    case KIND_POD:
        return object->root;
    case KIND_CRON_JOB:
        return node_at(object->root, "spec.jobTemplate.spec.template");
    case KIND_DEPLOYMENT:
    case KIND_REPLICA_SET:
    case KIND_STATEFUL_SET:
    case KIND_DAEMON_SET:
    case KIND_REPLICATION_CONTROLLER:
    case KIND_ARGO_ROLLOUT:
    case KIND_DEPLOYMENT_CONFIG:
    case KIND_JOB:
        return node_get(node_get(object->root, "spec"), "template");
    default:
        return NULL;
    }
}

static const struct node *set_member(const struct node *map, const char *key)
{
    const struct node *member = node_get(map, key);
    return node_is_set(member) ? member : NULL;
}

enum protocol port_protocol(const struct node *port)
{
    const char *name = node_scalar(node_get(port, "protocol"));
    if (text_is_empty(name) || text_equal(name, "TCP"))
        return PROTOCOL_TCP;
    return text_equal(name, "UDP")    ? PROTOCOL_UDP
           : text_equal(name, "SCTP") ? PROTOCOL_SCTP
                                      : PROTOCOL_UNKNOWN;
}

static struct container read_container(struct arena *arena, const struct node *node,
                                       enum container_role role)
{
    const struct node *resources = node_get(node, "resources");
    const struct node *ports = node_get(node, "ports");
    struct container container = {
        .node = node,
        .name = text_or(node_scalar(node_get(node, "name")), ""),
        .requests = set_member(resources, "requests"),
        .limits = set_member(resources, "limits"),
        .pre_stop = set_member(node_get(node, "lifecycle"), "preStop"),
        .ports = ARENA_ARRAY(arena, struct container_port, node_count(ports)),
        .role = role,
    };
    if (role == ROLE_INIT && text_equal(node_string(node_get(node, "restartPolicy")), "Always"))
        container.role = ROLE_SIDECAR;
    for (enum probe_type type = 0; type < PROBE_TYPE_COUNT; type++)
        container.probes[type] = set_member(node, PROBE_FIELDS[type]);
    NODE_EACH (port, ports) {
        container.ports[container.port_count++] = (struct container_port){
            .node = port,
            .name = node_string(node_get(port, "name")),
            .number = count_read(node_get(port, "containerPort"), AMOUNT_UNKNOWN),
            .protocol = port_protocol(port),
        };
    }
    return container;
}

static void add_containers(struct arena *arena, struct pod_template *pod, const struct node *list,
                           enum container_role role)
{
    if (!node_is(list, NODE_LIST))
        return;
    NODE_EACH (node, list) {
        if (node_is(node, NODE_MAP))
            pod->containers[pod->container_count++] = read_container(arena, node, role);
    }
}

struct pod_template pod_template_read(struct arena *arena, const struct node *node)
{
    struct pod_template pod = {
        .node = node,
        .labels = node_get(node_get(node, "metadata"), "labels"),
        .spec = node_get(node, "spec"),
    };
    const struct node *mains = node_get(pod.spec, "containers");
    const struct node *inits = node_get(pod.spec, "initContainers");
    pod.containers = ARENA_ARRAY(arena, struct container, node_count(mains) + node_count(inits));
    add_containers(arena, &pod, mains, ROLE_MAIN);
    add_containers(arena, &pod, inits, ROLE_INIT);
    return pod;
}

const struct container_port *container_port_named(const struct container *container,
                                                  const char *name)
{
    for (size_t i = 0; i < container->port_count; i++) {
        if (text_equal(container->ports[i].name, name))
            return &container->ports[i];
    }
    return NULL;
}

bool port_name_is_for_metrics(const char *name)
{
    static const char *const marks[] = {"metric",     "prometheus", "exporter", "telemetry",
                                        "monitoring", "health",     "pprof"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (text_contains(name, marks[i]))
            return true;
    }
    return text_equal(name, "prom") || text_ends_with(name, "-prom");
}

static amount stated_amount(const struct node *list, const char *resource, amount fallback)
{
    const struct node *value = set_member(list, resource);
    if (list && !node_is(list, NODE_MAP))
        return AMOUNT_UNKNOWN;
    return value ? quantity_read(value) : fallback;
}

amount pod_total(const struct pod_template *pod, const char *resource, bool of_limits,
                 amount fallback)
{
    amount mains = 0, sidecars = 0, init_peak = 0;
    EACH_CONTAINER (container, pod) {
        amount own = stated_amount(container->limits, resource, fallback);
        if (!of_limits)
            own = stated_amount(container->requests, resource, own);
        if (!amount_known(own))
            return AMOUNT_UNKNOWN;
        if (container->role == ROLE_MAIN)
            mains = quantity_add(mains, own);
        else if (container->role == ROLE_SIDECAR)
            sidecars = quantity_add(sidecars, own);
        else
            init_peak = GREATER(init_peak, quantity_add(sidecars, own));
    }
    amount total = GREATER(quantity_add(mains, sidecars), init_peak);
    const struct node *of_pod = node_get(pod->spec, "resources");
    return stated_amount(set_member(of_pod, of_limits ? "limits" : "requests"), resource, total);
}

amount pod_request(const struct pod_template *pod, const char *resource)
{
    return pod_total(pod, resource, false, 0);
}

amount pod_limit(const struct pod_template *pod, const char *resource)
{
    return pod_total(pod, resource, true, 0);
}
