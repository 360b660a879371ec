#include "kube/release.h"

static const struct release_kind {
    const char *name, *group;
    const char *namespace_field;
    enum release_type type;
    bool installs_beside_itself; /* where that field is not set */
} release_kinds[] = {
    {"Kustomization", "kustomize.toolkit.fluxcd.io/", "spec.targetNamespace",
     RELEASE_FLUX_KUSTOMIZATION, false},
    {"HelmRelease", "helm.toolkit.fluxcd.io/", "spec.targetNamespace", RELEASE_FLUX_HELM, true},
    {"HelmRelease", "helm.fluxcd.io/", "spec.targetNamespace", RELEASE_OTHER, true},
    {"Application", "argoproj.io/", "spec.destination.namespace", RELEASE_ARGO_APPLICATION, false},
    {"ApplicationSet", "argoproj.io/", "spec.template.spec.destination.namespace", RELEASE_OTHER,
     false},
    {"HelmChart", "helm.cattle.io/", "spec.targetNamespace", RELEASE_OTHER, true},
};

static const struct release_kind *find_kind(const struct object *object)
{
    if (object->kind != KIND_CUSTOM && object->kind != KIND_ARGO_APPLICATION)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(release_kinds); i++)
        if (text_equal(object->kind_name, release_kinds[i].name) &&
            text_starts_with(object->api_version, release_kinds[i].group))
            return &release_kinds[i];
    return NULL;
}

enum release_type release_type_of(const struct object *object)
{
    const struct release_kind *kind = find_kind(object);
    return kind ? kind->type : RELEASE_NONE;
}

const char *release_namespace(const struct object *release)
{
    const struct release_kind *kind = find_kind(release);
    if (!kind)
        return NULL;
    const char *named = node_string(node_at(release->root, kind->namespace_field));
    if (!text_is_empty(named))
        return named;
    return kind->installs_beside_itself ? release->namespace : NULL;
}
