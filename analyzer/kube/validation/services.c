/* Services. */
#include "between.h"

#include <inttypes.h>

static void validate_external_name(struct frame *at)
{
    static const char reason[] = "where the type is ExternalName";
    require(at, ServiceSpec_externalName, reason);
    if (is_given(at, ServiceSpec_externalName))
        require_form(at, ServiceSpec_externalName, NULL, FORM_HOST);
    forbid(at, ServiceSpec_clusterIP, reason);
    forbid(at, ServiceSpec_clusterIPs, reason);
    forbid(at, ServiceSpec_ipFamilies, reason);
    forbid(at, ServiceSpec_ipFamilyPolicy, reason);
}

static void validate_addresses(const struct frame *at, const char *type)
{
    const char *address = word_of(at, ServiceSpec_clusterIP, "");
    const char *first = known_text(node_child(value_of(at, ServiceSpec_clusterIPs), 0));
    if (text_equal(address, "None") && is_none_of(type, "ClusterIP"))
        refuse_value(at, ServiceSpec_clusterIP, NULL, "needs the type ClusterIP");
    if (address && !text_equal(address, "None")) {
        require(at, ServiceSpec_ports, "unless the Service is headless");
        if (*address)
            require_form(at, ServiceSpec_clusterIP, NULL, FORM_ADDRESS);
    }
    if (address && first && !text_equal(address, first))
        refuse(at, ServiceSpec_clusterIPs, "must begin with clusterIP");
    if (text_equal(word_of(at, ServiceSpec_ipFamilyPolicy, NULL), "SingleStack") &&
        (node_count(value_of(at, ServiceSpec_ipFamilies)) > 1 ||
         node_count(value_of(at, ServiceSpec_clusterIPs)) > 1))
        refuse_value(at, ServiceSpec_ipFamilyPolicy, NULL, "allows only one family");
}

static void validate_exposure(const struct frame *at, const char *type)
{
    static const char reason[] = "unless the type is LoadBalancer";
    if (is_none_of(type, "LoadBalancer")) {
        forbid(at, ServiceSpec_loadBalancerSourceRanges, reason);
        forbid(at, ServiceSpec_loadBalancerClass, reason);
        forbid(at, ServiceSpec_allocateLoadBalancerNodePorts, reason);
    }
    if (text_equal(type, "ExternalName") ||
        (text_equal(type, "ClusterIP") && is_absent(at, ServiceSpec_externalIPs)))
        forbid(at, ServiceSpec_externalTrafficPolicy, "for a Service that is only internal");
    if (number_of(at, ServiceSpec_healthCheckNodePort, 0) > 0 &&
        (is_none_of(type, "LoadBalancer") ||
         is_none_of(word_of(at, ServiceSpec_externalTrafficPolicy, "Cluster"), "Local")))
        forbid(at, ServiceSpec_healthCheckNodePort,
               "unless the type is LoadBalancer and externalTrafficPolicy is Local");
}

void validate_service(struct frame *at)
{
    const char *type = word_of(at, ServiceSpec_type, "ClusterIP");
    if (is_none_of(type, FIELD_SCHEMAS[ServiceSpec_type].legal))
        type = NULL;
    if (text_equal(type, "ExternalName"))
        validate_external_name(at);
    else if (type)
        validate_addresses(at, type);
    validate_exposure(at, type);
    if (!text_equal(word_of(at, ServiceSpec_sessionAffinity, NULL), "ClientIP"))
        check_type_only(at, ServiceSpec_sessionAffinityConfig);
}

static void require_own_number(const struct frame *at, enum api_field field)
{
    struct arena *arena = at->walk->arena;
    int64_t number = number_of(at, field, 0);
    const char *protocol = word_of(at, ServicePort_protocol, "TCP");
    if (number > 0 && protocol &&
        !names_add(arena, at->siblings, field,
                   arena_format(arena, "%" PRId64 "/%s", number, protocol)))
        refuse_value(at, field, NULL, "must differ from the others of its protocol");
}

void validate_service_port(struct frame *at)
{
    if (number_of(at, ServicePort_nodePort, 0) != 0 &&
        text_equal(word_of(at->parent, ServiceSpec_type, "ClusterIP"), "ClusterIP"))
        forbid(at, ServicePort_nodePort, "where the type is ClusterIP");
    if (node_count(value_of(at->parent, ServiceSpec_ports)) == 1)
        return;
    require(at, ServicePort_name, "where there are several ports");
    require_own_number(at, ServicePort_port);
    require_own_number(at, ServicePort_nodePort);
}
