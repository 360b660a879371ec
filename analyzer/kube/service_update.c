#include "service_update.h"

#include "base/list.h"

static bool is_of_type(const struct node *spec, const char *type)
{
    const char *written = node_string(node_get(spec, "type"));
    return text_equal(text_is_empty(written) ? "ClusterIP" : written, type);
}

static bool has_address(const struct node *spec)
{
    return !is_of_type(spec, "ExternalName");
}

static bool is_balanced(const struct node *spec)
{
    return is_of_type(spec, "LoadBalancer");
}

static bool has_node_ports(const struct node *spec)
{
    return is_balanced(spec) || is_of_type(spec, "NodePort");
}

static bool is_external(const struct node *spec)
{
    return has_node_ports(spec) || (has_address(spec) && node_count(node_get(spec, "externalIPs")));
}

static bool has_health_check(const struct node *spec)
{
    return is_balanced(spec) &&
           text_equal(node_string(node_get(spec, "externalTrafficPolicy")), "Local");
}

static const struct {
    const char *name;
    bool (*has_use)(const struct node *spec);
} FIELDS_BY_TYPE[] = {
    {"clusterIP", has_address},
    {"clusterIPs", has_address},
    {"ipFamilies", has_address},
    {"ipFamilyPolicy", has_address},
    {"allocateLoadBalancerNodePorts", is_balanced},
    {"loadBalancerClass", is_balanced},
    {"healthCheckNodePort", has_health_check},
    {"externalTrafficPolicy", is_external},
};

static const struct node *without_node_ports(struct arena *arena, const struct node *ports)
{
    struct node *list = arena_copy(arena, ports, sizeof *ports);
    struct node *items = ARENA_ARRAY(arena, struct node, ports->length);
    for (size_t i = 0; i < ports->length; i++)
        items[i] = *node_with(arena, &ports->children[i], "nodePort", NULL);
    list->children = items;
    return list;
}

/* An address that is left out stays, and `clusterIPs` follows `clusterIP` unless it changes too. */
static const struct node *with_addresses(struct arena *arena, const struct node *live,
                                         const struct node *spec)
{
    if (!has_address(live) || !has_address(spec))
        return spec;
    if (text_is_empty(node_scalar(node_get(spec, "clusterIP"))))
        return node_with(arena, spec, "clusterIP", node_get(live, "clusterIP"));
    bool follows = !node_equal(node_get(live, "clusterIP"), node_get(spec, "clusterIP")) &&
                   node_equal(node_get(live, "clusterIPs"), node_get(spec, "clusterIPs"));
    return follows ? node_with(arena, spec, "clusterIPs", NULL) : spec;
}

const struct node *service_after_update(struct arena *arena, const struct node *live,
                                        const struct node *merged)
{
    const struct node *spec = with_addresses(arena, live, merged),
                      *ports = node_get(merged, "ports");
    for (size_t i = 0; i < COUNT_OF(FIELDS_BY_TYPE); i++) {
        const char *name = FIELDS_BY_TYPE[i].name;
        if (FIELDS_BY_TYPE[i].has_use(live) && !FIELDS_BY_TYPE[i].has_use(merged) &&
            node_equal(node_get(live, name), node_get(merged, name)))
            spec = node_with(arena, spec, name, NULL);
    }
    if (has_node_ports(live) && !has_node_ports(merged) && node_is(ports, NODE_LIST))
        spec = node_with(arena, spec, "ports", without_node_ports(arena, ports));
    return spec;
}
