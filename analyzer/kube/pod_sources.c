/* What may make pods in a namespace without a template that the input shows. */
#include "base/span.h"
#include "kube/release.h"
#include "relations.h"

/* API groups whose resources route, watch, or configure, and start nothing. */
static bool is_of_podless_group(const struct object *object)
{
    static const char *const groups[] = {
        "cert-manager.io/",
        "external-secrets.io/",
        "bitnami.com/",
        "networking.istio.io/",
        "security.istio.io/",
        "telemetry.istio.io/",
        "traefik.io/",
        "traefik.containo.us/",
        "route.openshift.io/",
        "image.openshift.io/",
        "toolkit.fluxcd.io/",
        "secrets-store.csi.x-k8s.io/",
        "cloud.google.com/",
        "networking.gke.io/",
        "kyverno.io/",
        "cilium.io/",
        NULL,
    };
    return span_contains_any(span_of(object->api_version), groups);
}

/* One that selects pods or points at a workload, and has no template, works on what others make. */
static bool may_make_pods(const struct member *member)
{
    static const char *const pointers[] = {"selector",         "podSelector", "workloadSelector",
                                           "endpointSelector", "targetRef",   "groups"};
    if (!member->spec || is_of_podless_group(member->object) ||
        release_type_of(member->object) != RELEASE_NONE)
        return false;
    for (size_t i = 0; !node_get(member->spec, "template") && i < COUNT_OF(pointers); i++) {
        if (node_get(member->spec, pointers[i]))
            return false;
    }
    return true;
}

void note_release(struct arena *arena, struct cluster_view *cluster, const struct object *object)
{
    if (!object_is_unrendered_release(object))
        return;
    const char *namespace = text_or(release_namespace(object), "");
    void **slot = table_slot(arena, &cluster->releases, namespace, strlen(namespace));
    *slot = *slot ? *slot : (void *)object;
}

const struct object *find_pod_source(const struct space *space)
{
    const struct table *releases = &space->cluster->releases;
    const char *namespace = text_or(space->members.items[0].object->namespace, "");
    const struct object *release = table_get(releases, namespace, strlen(namespace));
    if (release)
        return release;
    struct member_range resources = space_of_kind(space, KIND_CUSTOM);
    for (size_t i = 0; i < resources.count; i++) {
        if (may_make_pods(&resources.items[i]))
            return resources.items[i].object;
    }
    return table_get(releases, "", 0);
}
