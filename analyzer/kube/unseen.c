/* What a cluster may do that no pod template shows: make pods, label them, add containers to them,
 * and add nodes. */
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

static bool lists(const struct node *rule, const char *key, const char *word)
{
    return node_list_has(node_get(rule, key), word) || node_list_has(node_get(rule, key), "*");
}

static bool lets_label_pods(const struct object *role)
{
    const struct node *rules = node_get(role->root, "rules");
    NODE_EACH (rule, rules) {
        if (lists(rule, "apiGroups", "") && lists(rule, "resources", "pods") &&
            (lists(rule, "verbs", "patch") || lists(rule, "verbs", "update")))
            return true;
    }
    return false;
}

static bool adds_nodes(const struct object *object)
{
    if (object->kind == KIND_NODE)
        return node_get(node_at(object->root, "metadata.labels"), "karpenter.sh/nodepool");
    return object->kind == KIND_CONFIG_MAP && text_equal(object->name, "cluster-autoscaler-status");
}

/* Istio, Linkerd, Vault, Consul and OpenTelemetry all have the word in their keys. */
static bool asks_for_injection(const struct node *metadata)
{
    const struct node *maps[] = {node_get(metadata, "labels"), node_get(metadata, "annotations")};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        NODE_EACH (entry, maps[i]) {
            if ((text_contains(entry->key, "inject") || text_equal(entry->key, "istio.io/rev")) &&
                !text_equal(node_scalar(entry), "false") &&
                !text_equal(node_scalar(entry), "disabled"))
                return true;
        }
    }
    return false;
}

bool may_get_containers(const struct member *member)
{
    const char *namespace = text_or(member->object->namespace, "");
    const struct table *injected = &member->space->cluster->injected_namespaces;
    bool is_running_pod =
        member->object->kind == KIND_POD && member->object->origin != ORIGIN_MANIFEST;
    return !is_running_pod && (asks_for_injection(node_get(member->maker->pod.node, "metadata")) ||
                               table_get(injected, namespace, strlen(namespace)));
}

static void note_release(struct arena *arena, struct cluster_view *cluster,
                         const struct object *object)
{
    if (!object_is_unrendered_release(object))
        return;
    const char *namespace = text_or(release_namespace(object), "");
    void **slot = table_slot(arena, &cluster->releases, namespace, strlen(namespace));
    *slot = *slot ? *slot : (void *)object;
}

void note_unseen(struct arena *arena, struct cluster_view *cluster, const struct object *object)
{
    note_release(arena, cluster, object);
    cluster->may_add_nodes |= adds_nodes(object);
    if (object->kind == KIND_OTHER && text_ends_with(object->kind_name, "Role"))
        cluster->may_label_pods |= lets_label_pods(object);
    if (object->kind == KIND_NAMESPACE && object->name &&
        asks_for_injection(node_get(object->root, "metadata")))
        *table_slot(arena, &cluster->injected_namespaces, object->name, strlen(object->name)) =
            cluster;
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
