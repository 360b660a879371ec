/* Where Services send their traffic. The Services of a selection are merged into one table of
 * targets first, so that many Services over many pods cost their sum and not their product. */
#include "base/table.h"
#include "kube/placeholder.h"
#include "relations.h"

struct target {
    const struct member *service, *scraper;
    const struct member *last_seen_in;
    bool is_number;
    unsigned protocols; /* a bit for each that a pod declares it with */
};

struct targets {
    struct table by_text;  /* of a port's name or number */
    size_t served_numbers; /* targets that are numbers and get requests */
    bool has_open_name;    /* some pod's port may have any name */
};

static struct target *find_target(const struct targets *targets, const char *text)
{
    return text ? table_get(&targets->by_text, text, strlen(text)) : NULL;
}

static void add_target(struct arena *scratch, struct targets *targets, const struct member *service,
                       const struct service_port *port)
{
    void **slot =
        table_slot(scratch, &targets->by_text, port->target->text, strlen(port->target->text));
    if (!*slot)
        *slot = ARENA_NEW(scratch, struct target);
    struct target *target = *slot;
    if (port->is_for_metrics && !target->scraper) {
        target->scraper = service;
    } else if (!port->is_for_metrics && !target->service) {
        target->service = service;
        target->is_number = node_is(port->target, NODE_NUMBER);
        targets->served_numbers += target->is_number;
    }
}

/* Returns whether this is the pod's first port to take a number that gets requests. */
static bool join_port(struct target *target, const struct selected *selected,
                      struct container_port *port)
{
    if (!target)
        return false;
    target->protocols |= port->protocol == PROTOCOL_UNKNOWN ? ~0U : 1U << port->protocol;
    if (selected->match >= MATCH_SOME) {
        port->service = port->service ? port->service : target->service;
        port->scraper = port->scraper ? port->scraper : target->scraper;
    }
    bool is_first = target->last_seen_in != selected->member;
    target->last_seen_in = selected->member;
    return is_first && target->is_number;
}

static const struct member *first_blind_service(const struct targets *targets,
                                                const struct member *member)
{
    for (const struct table_entry *entry = targets->by_text.entries.items;; entry++) {
        const struct target *target = entry->value;
        if (target->is_number && target->last_seen_in != member)
            return target->service;
    }
}

static void join_pod(struct targets *targets, const struct selected *selected)
{
    struct pod_maker *maker = selected->member->maker;
    if (selected->member->is_hook)
        return;
    if (!maker || !maker->pod.node) {
        targets->has_open_name = true;
        return;
    }
    size_t numbers = 0;
    EACH_CONTAINER (container, &maker->pod) {
        if (container->role == ROLE_INIT)
            continue;
        targets->has_open_name |= node_is_placeholder(node_get(container->node, "ports"));
        for (size_t i = 0; i < container->port_count; i++) {
            struct container_port *port = &container->ports[i];
            const char *number = node_scalar(node_get(port->node, "containerPort"));
            targets->has_open_name |= text_is_placeholder(port->name);
            numbers += join_port(find_target(targets, port->name), selected, port);
            numbers += join_port(find_target(targets, number), selected, port);
        }
    }
    if (selected->match >= MATCH_SOME && numbers < targets->served_numbers && !maker->blind_service)
        maker->blind_service = first_blind_service(targets, selected->member);
}

void relate_ports(struct arena *scratch, const struct selection *selection)
{
    struct targets targets = {0};
    for (size_t i = 0; i < selection->services.count; i++) {
        const struct member *member = selection->services.items[i].member;
        for (size_t p = 0; p < member->service->port_count; p++)
            add_target(scratch, &targets, member, &member->service->ports[p]);
    }
    for (size_t i = 0; targets.by_text.entries.count && i < selection->matches.count; i++)
        join_pod(&targets, &selection->matches.items[i]);

    for (size_t i = 0; i < selection->services.count; i++) {
        struct service_spec *service = selection->services.items[i].member->service;
        for (size_t p = 0; p < service->port_count; p++) {
            struct service_port *port = &service->ports[p];
            unsigned wanted = port->protocol == PROTOCOL_UNKNOWN ? ~0U : 1U << port->protocol;
            port->is_declared = targets.has_open_name ||
                                (find_target(&targets, port->target->text)->protocols & wanted);
        }
    }
}
