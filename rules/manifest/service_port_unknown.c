#include "manifest/common/check.h"

static const char *const OVER[] = {[PROTOCOL_TCP] = "",
                                   [PROTOCOL_UDP] = " over UDP",
                                   [PROTOCOL_SCTP] = " over SCTP",
                                   [PROTOCOL_UNKNOWN] = ""};

static const struct member *first_selected(const struct selection *selection)
{
    for (size_t i = 0; selection && i < selection->matches.count; i++) {
        if (selection->matches.items[i].match >= MATCH_SOME &&
            !selection->matches.items[i].member->is_hook)
            return selection->matches.items[i].member;
    }
    return NULL;
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    struct faults faults = {0};
    for (size_t i = 0; member->selection && i < member->service->port_count; i++) {
        const struct service_port *port = &member->service->ports[i];
        bool is_named =
            node_is(port->target, NODE_STRING) && text_equal(port->target->key, "targetPort");
        if (!is_named || port->is_declared || node_is_placeholder(port->target))
            continue;
        const struct member *pods = first_selected(member->selection);
        if (pods && may_get_containers(pods)) {
            verdict_unknown(out, subject_of_object(member->object),
                            "a dump of the pods, since a webhook adds containers to them");
            return;
        }
        if (pods)
            faults_add(&faults, port->target, "\"%s\"%s", port->target->text, OVER[port->protocol]);
    }
    struct finding *finding =
        faults_report(&faults, out, member->object,
                      faults.fields.count > 1 ? "targets the ports " : "targets the port ",
                      ", which none of its pods declares");
    if (finding)
        cite_member(out, finding, first_selected(member->selection), "template.spec.containers",
                    "its pods");
}

const struct rule rule_service_port_unknown = {
    .id = "service-port-unknown",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_ERROR,
    .summary = "A Service targets a port name that its pods do not have",
    .why = "A named targetPort is looked up in each pod. A pod that does not declare the name "
           "with the same protocol is "
           "left out of that port's endpoints, so connections to the port fail although every pod "
           "is ready.",
    .fix = "Name the port in the container's ports, or give targetPort the port's number without "
           "quotes.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS EXAMPLE_PORT
        EXAMPLE_SERVICE("web", "www"),
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS EXAMPLE_PORT
        EXAMPLE_SERVICE("web", "http"),
    // clang-format on
    .on = KIND_BIT(KIND_SERVICE),
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .check_object = check,
};
