#include "ports.h"

#include "kube/definitions.h"
#include "kube/placeholder.h"
#include "manifest/common/faults.h"

#define KEEP_BOTH                                                                                  \
    "Change it in two releases: have the pods serve both ports, then move the Service."

/* The ports that some pods declare, by name and by number, each with its protocol. */
struct declared {
    struct arena *arena;
    struct table ports;
    bool has_pods, has_ports, is_open;
};

/* The ports that are left without pods. Only a name must be declared to be served. */
struct losses {
    struct faults faults;
    bool is_sure;
};

static void **slot_of(struct declared *declared, const char *port, enum protocol protocol)
{
    const char *key = arena_format(declared->arena, "%d %s", protocol, port);
    return table_slot(declared->arena, &declared->ports, key, strlen(key));
}

static void add_pod(struct declared *declared, const struct pod_template *pod)
{
    declared->has_pods = true;
    declared->is_open |= !pod->container_count;
    EACH_CONTAINER (container, pod) {
        declared->is_open |= node_holds_placeholder(node_get(container->node, "ports"));
        for (size_t i = 0; container->role != ROLE_INIT && i < container->port_count; i++) {
            const struct container_port *port = &container->ports[i];
            const char *number = node_scalar(node_get(port->node, "containerPort"));
            declared->has_ports = true;
            if (port->name)
                *slot_of(declared, port->name, port->protocol) = declared;
            if (number)
                *slot_of(declared, number, port->protocol) = declared;
        }
    }
}

static struct declared declared_by(struct arena *arena, const struct selection *selection,
                                   const struct member *but)
{
    struct declared declared = {.arena = arena};
    for (size_t i = 0; selection && i < selection->matches.count; i++) {
        const struct member *member = selection->matches.items[i].member;
        if (!member->maker || selection->matches.items[i].match == MATCH_UNKNOWN)
            declared.is_open = true;
        else if (!member->is_hook &&
                 !(but && (object_is_copy(member->object) || member_is_same_object(member, but))))
            add_pod(&declared, &member->maker->pod);
    }
    return declared;
}

static bool has(struct declared *declared, const struct service_port *port)
{
    return *slot_of(declared, port->target->text, port->protocol) != NULL;
}

static bool lacks(struct declared *declared, const struct service_port *port)
{
    return declared->has_pods && !declared->is_open && !node_is_placeholder(port->target) &&
           port->protocol != PROTOCOL_UNKNOWN && !has(declared, port);
}

/* Pods that declare no port at all say nothing of where they listen. */
static bool gives_up(struct declared *declared, const struct service_port *port)
{
    return lacks(declared, port) && (declared->has_ports || node_is(port->target, NODE_STRING));
}

static void report(struct verdicts *out, const struct object *object, struct losses *losses,
                   const char *opening, const struct member *other)
{
    struct finding *finding = faults_report(&losses->faults, out, object, opening, "");
    if (!finding)
        return;
    finding->fix = KEEP_BOTH;
    finding->severity = losses->is_sure ? SEVERITY_ERROR : SEVERITY_WARNING;
    finding_cite(out, finding,
                 source_of_field(other->object, field_or_parent(other->spec, "ports")),
                 "the Service now");
}

static struct table by_number(struct arena *arena, const struct service_spec *service)
{
    struct table ports = {0};
    for (size_t i = 0; i < service->port_count; i++) {
        amount key[] = {service->ports[i].number, service->ports[i].protocol};
        *table_slot(arena, &ports, TABLE_KEY(key)) = &service->ports[i];
    }
    return ports;
}

static bool may_lose_port(const struct member *running, const struct member *proposed)
{
    for (size_t i = 0; i < proposed->service->port_count; i++) {
        const struct service_port *port = &proposed->service->ports[i];
        if (!port->is_declared || i >= running->service->port_count ||
            !node_equal(port->target, running->service->ports[i].target))
            return true;
    }
    return false;
}

void report_service_ports(struct verdicts *out, const struct transition *transition)
{
    const struct member *running = transition->running, *proposed = transition->proposed;
    struct arena *arena = transition->scratch;
    if (!running->selector || !proposed->selector || !may_lose_port(running, proposed))
        return;
    struct selection selected = transition_select_pods(transition, proposed->selector);
    struct declared now = declared_by(arena, &selected, NULL);
    struct declared next = declared_by(arena, proposed->selection, NULL);
    struct table former = by_number(arena, running->service);
    struct losses losses = {.faults = {.separator = "; "}};
    for (size_t i = 0; i < proposed->service->port_count; i++) {
        const struct service_port *port = &proposed->service->ports[i];
        amount key[] = {port->number, port->protocol};
        const struct service_port *old = table_get(&former, TABLE_KEY(key));
        bool is_named = node_is(port->target, NODE_STRING);
        if (!old || !has(&now, old))
            continue;
        const char *lacking = lacks(&now, port)       ? "the pods that run now lack"
                              : gives_up(&next, port) ? "the new pods no longer declare"
                                                      : NULL;
        if (!lacking)
            continue;
        faults_add(&losses.faults, port->target, "%s, which %s", port->target->text, lacking);
        losses.is_sure |= is_named || (has(&next, port) && lacks(&next, old));
    }
    report(out, proposed->object, &losses, "will send to port ", running);
}

static const struct member *service_left_out(const struct transition *transition)
{
    const struct member *service = transition->running->maker->service;
    if (!service || service->object->origin == ORIGIN_MANIFEST ||
        space_find(transition->proposed->space, KIND_SERVICE, service->object->name).count)
        return NULL;
    return service;
}

void report_workload_ports(struct verdicts *out, const struct transition *transition)
{
    const struct member *running = transition->running, *proposed = transition->proposed;
    const struct member *service = service_left_out(transition);
    struct arena *arena = transition->scratch;
    if (!service)
        return;
    struct pod_template merged =
        pod_template_read(arena, node_get(transition->applied.most, "template"));
    struct declared now = {.arena = arena}, next = {.arena = arena};
    add_pod(&now, &running->maker->pod);
    add_pod(&next, &merged);
    struct declared others = {0};
    struct losses losses = {0};
    for (size_t i = 0; i < service->service->port_count; i++) {
        const struct service_port *port = &service->service->ports[i];
        if (!has(&now, port) || !gives_up(&next, port))
            continue;
        if (!others.arena)
            others = declared_by(arena, service->selection, running);
        if (others.is_open || has(&others, port))
            continue;
        faults_add(&losses.faults, field_or_parent(proposed->spec, "template.spec.containers"),
                   "%s", port->target->text);
        losses.is_sure |= node_is(port->target, NODE_STRING);
    }
    report(out, proposed->object, &losses,
           arena_format(arena, "will no longer declare a port that Service %s sends to: ",
                        service->object->name),
           service);
}
