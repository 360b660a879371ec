/* The typed views of one object. */
#include "kube/bounds.h"
#include "kube/workload_kind.h"
#include "relations.h"
#include "strategies.h"

enum { KEDA_DEFAULT_MOST = 100 };

static struct pod_maker *read_maker(struct arena *arena, const struct member *member)
{
    enum kind kind = member->object->kind;
    struct pod_maker *maker = ARENA_NEW(arena, struct pod_maker);
    const struct node *template = pod_template_node(member->object);
    maker->pod = pod_template_read(arena, node_is(template, NODE_MAP) ? template : NULL);
    if (kind == KIND_POD)
        maker->least = 1;
    else if (kind == KIND_DAEMON_SET || kind == KIND_JOB || kind == KIND_CRON_JOB)
        maker->least = AMOUNT_UNKNOWN;
    else
        maker->least = replicas_read(member->spec);
    maker->most = maker->least;
    if (KIND_BIT(kind) & STRATEGY_KINDS) {
        struct strategy strategy =
            kind == KIND_DEPLOYMENT_CONFIG
                ? deployment_config_strategy(member->spec)
                : strategy_of(kind, member->spec, member->object->api_version);
        maker->strategy = arena_copy(arena, &strategy, sizeof strategy);
    }
    return maker;
}

static struct service_spec *read_service(struct arena *arena, const struct member *member)
{
    const struct node *ports = node_get(member->spec, "ports");
    bool is_for_metrics = text_ends_with(member->object->name, "-metrics") ||
                          text_ends_with(member->object->name, "-metrics-service");
    struct service_spec *service = ARENA_NEW(arena, struct service_spec);
    service->ports = ARENA_ARRAY(arena, struct service_port, node_count(ports));
    NODE_EACH (port, ports) {
        const struct node *target = node_get(port, "targetPort");
        if (text_is_empty(node_scalar(target)) || node_integer_or(target, -1) == 0)
            target = node_get(port, "port");
        if (!node_scalar(target))
            continue;
        service->ports[service->port_count++] = (struct service_port){
            .target = target,
            .number = count_read(node_get(port, "port"), AMOUNT_UNKNOWN),
            .protocol = port_protocol(port),
            .is_for_metrics = is_for_metrics || port_name_is_for_metrics(node_string(target)) ||
                              port_name_is_for_metrics(node_string(node_get(port, "name"))),
        };
    }
    return service;
}

static const struct autoscaler *read_autoscaler(struct arena *arena, const struct member *member)
{
    bool is_keda = member->object->kind == KIND_SCALED_OBJECT;
    struct autoscaler *scaler = ARENA_NEW(arena, struct autoscaler);
    scaler->target = node_get(member->spec, "scaleTargetRef");
    scaler->target_name = node_scalar(node_get(scaler->target, "name"));
    const char *kind = node_string(node_get(scaler->target, "kind"));
    scaler->target_kind =
        kind_of_object(span_of(node_string(node_get(scaler->target, "apiVersion"))),
                       span_of(text_or(kind, is_keda ? kind_name(KIND_DEPLOYMENT) : "")));
    scaler->least_field = node_get(member->spec, is_keda ? "minReplicaCount" : "minReplicas");
    scaler->most_field = node_get(member->spec, is_keda ? "maxReplicaCount" : "maxReplicas");
    scaler->least = count_read(scaler->least_field, is_keda ? 0 : 1);
    scaler->most = count_read(scaler->most_field, is_keda ? KEDA_DEFAULT_MOST : AMOUNT_UNKNOWN);
    return scaler;
}

static bool read_workload_selector(struct arena *arena, const struct member *member,
                                   const struct node *node, struct selector *selector)
{
    const struct object *object = member->object;
    const struct node *labels = member->maker->pod.labels;
    if (KIND_BIT(object->kind) & PLAIN_SELECTOR_KINDS) {
        bool is_given = node_is(node, NODE_MAP) ? node_count(node) > 0 : node_is_set(node);
        return selector_read_map(arena, is_given ? node : labels, selector);
    }
    bool has_default = text_equal(object->api_version, "extensions/v1beta1") ||
                       text_equal(object->api_version, "apps/v1beta1");
    if (has_default && !node_is_set(node))
        return selector_read_map(arena, labels, selector);
    return selector_read(arena, node, selector);
}

static const struct selector *read_selector(struct arena *arena, const struct member *member)
{
    const struct object *object = member->object;
    const struct node *node = node_get(member->spec, "selector");
    struct selector selector = {0};
    bool is_read = false, may_be_empty = false;
    if (member->is_workload) {
        is_read = read_workload_selector(arena, member, node, &selector);
    } else if (object->kind == KIND_BUDGET) {
        is_read = selector_read(arena, node, &selector);
        may_be_empty = !text_equal(object->api_version, "policy/v1beta1");
    } else if (object->kind == KIND_SERVICE) {
        is_read = !text_equal(node_string(node_get(member->spec, "type")), "ExternalName") &&
                  selector_read_map(arena, node, &selector);
    }
    if (!is_read || (selector.requirements.count == 0 && !may_be_empty))
        return NULL;
    return arena_copy(arena, &selector, sizeof selector);
}

bool object_is_hook(const struct object *object)
{
    const struct node *annotations = node_at(object->root, "metadata.annotations");
    return node_get(annotations, "helm.sh/hook") ||
           node_get(annotations, "argocd.argoproj.io/hook");
}

void member_read(struct arena *arena, struct member *member)
{
    const struct object *object = member->object;
    kind_set kind = KIND_BIT(object->kind);
    bool is_replica_set =
        object->kind == KIND_REPLICA_SET || object->kind == KIND_REPLICATION_CONTROLLER;
    member->spec = node_get(object->root, "spec");
    member->is_workload = (kind & WORKLOAD_KINDS) && !(is_replica_set && object->owner);
    member->is_hook =
        (object->kind == KIND_POD || object->kind == KIND_JOB) && object_is_hook(object);
    if (kind & POD_MAKER_KINDS)
        member->maker = read_maker(arena, member);
    else if (kind & AUTOSCALER_KINDS)
        member->autoscaler = read_autoscaler(arena, member);
    else if (object->kind == KIND_SERVICE)
        member->service = read_service(arena, member);
    member->selector = read_selector(arena, member);
}
