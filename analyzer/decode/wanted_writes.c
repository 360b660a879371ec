#include "wanted_writes.h"

#include "base/span.h"

static enum subresource subresource_named(struct span name)
{
    static const char *const names[] = {
        [SUBRESOURCE_STATUS] = "status",     [SUBRESOURCE_SCALE] = "scale",
        [SUBRESOURCE_BINDING] = "binding",   [SUBRESOURCE_EVICTION] = "eviction",
        [SUBRESOURCE_FINALIZE] = "finalize",
    };
    for (unsigned i = SUBRESOURCE_STATUS; name.length && i < COUNT_OF(names); i++)
        if (span_is(name, names[i]))
            return (enum subresource)i;
    return SUBRESOURCE_NONE;
}

static bool is_followed(enum kind kind)
{
    return kind_name(kind) && kind != KIND_SECRET && kind != KIND_CONFIG_MAP &&
           kind != KIND_SERVICE_ACCOUNT;
}

/* Heartbeats, and questions that are asked by a POST and store nothing. */
static bool is_chatter(struct span group, struct span resource)
{
    return span_is(group, "coordination.k8s.io") || span_is(resource, "leases") ||
           span_ends_with(group, "authentication.k8s.io") ||
           span_is(group, "authorization.k8s.io") || span_ends_with(resource, "accessreviews") ||
           span_ends_with(resource, "tokenreviews") ||
           (span_is(group, "oauth.openshift.io") && span_ends_with(resource, "tokens"));
}

struct wanted_write wanted_write_to(struct span group, struct span resource,
                                    struct span subresource)
{
    if (!group.length && span_is(resource, "bindings"))
        return (struct wanted_write){WANT_STATE, KIND_POD, SUBRESOURCE_BINDING};
    struct wanted_write wanted = {WANT_NOTHING, kind_of_resource(group, resource),
                                  subresource_named(subresource)};
    if (!is_followed(wanted.kind)) {
        if (resource.length && !is_chatter(group, resource) &&
            (!subresource.length || wanted.subresource == SUBRESOURCE_SCALE))
            wanted.want = WANT_OTHER;
    } else if (!subresource.length || wanted.subresource) {
        wanted.want = WANT_STATE;
    } else if (span_is(subresource, "resize") || span_is(subresource, "ephemeralcontainers")) {
        wanted.want = WANT_ANSWER;
    }
    return wanted;
}

/* People also keep service accounts in kube-system, so there the agent decides. */
bool is_control_plane(struct span user, struct span agent)
{
    return span_starts_with(user, "system:node:") || span_starts_with(user, "system:kube-") ||
           span_is(user, "system:apiserver") || span_starts_with(agent, "kube-controller-manager/");
}
