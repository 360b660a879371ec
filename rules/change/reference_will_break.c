#include "kube/references.h"
#include "kube/transition.h"
#include "manifest/common/faults.h"
#include "rules/examples.h"
#include "rules/rule.h"

#define REFERENCED_KINDS                                                                           \
    (KIND_BIT(KIND_CONFIG_MAP) | KIND_BIT(KIND_SECRET) | KIND_BIT(KIND_SERVICE_ACCOUNT) |          \
     KIND_BIT(KIND_CLAIM))

/* Helm, Argo CD and Flux each have a mark for what outlives its manifest. */
static bool is_kept(const struct object *object)
{
    const struct node *annotations = node_at(object->root, "metadata.annotations");
    return text_equal(node_string(node_get(annotations, "helm.sh/resource-policy")), "keep") ||
           text_contains(node_string(node_get(annotations, "argocd.argoproj.io/sync-options")),
                         "Prune=false") ||
           text_equal(node_string(node_get(annotations, "kustomize.toolkit.fluxcd.io/prune")),
                      "disabled");
}

/* The definition in the previous render that this one lacks; or NULL. */
static const struct object *find_removed(const struct transition *transition,
                                         const struct reference *reference)
{
    enum kind kind = kind_of_object(span_of(NULL), span_of(reference->kind));
    const struct space *space = transition->proposed->space;
    if (reference->is_optional || !(KIND_BIT(kind) & REFERENCED_KINDS & ~space->open_kinds) ||
        (kind == KIND_SERVICE_ACCOUNT && text_equal(reference->name, "default")) ||
        space_find(space, kind, reference->name).count)
        return NULL;
    struct member_range before = space_find(transition->space, kind, reference->name);
    const struct object *object = before.count ? before.items[0].object : NULL;
    return object && object->origin == ORIGIN_MANIFEST && !object->lacks_other_side &&
                   !is_kept(object)
               ? object
               : NULL;
}

static void check(struct verdicts *out, const struct transition *transition)
{
    const struct member *proposed = transition->proposed;
    if (!transition->space || !(transition->space->kinds & REFERENCED_KINDS))
        return;
    reference_list references = pod_needs(transition->scratch, proposed->maker->pod.spec);
    struct faults faults = {0};
    struct table removed = {0};
    for (size_t i = 0; i < references.count; i++) {
        const struct reference *reference = &references.items[i];
        const struct object *object = find_removed(transition, reference);
        if (!object || table_get(&removed, TABLE_KEY(object)))
            continue;
        if (object->kind == KIND_SECRET && transition_may_make_secret(transition, object->name))
            continue;
        *table_slot(transition->scratch, &removed, TABLE_KEY(object)) = (void *)object;
        faults_add(&faults, reference->field, "%s %s", reference->kind, reference->name);
    }
    struct finding *finding =
        faults_report(&faults, out, proposed->object, "still needs what this change removes: ", "");
    for (size_t i = 0; i < removed.entries.count; i++) {
        const struct object *object = removed.entries.items[i].value;
        finding_cite(out, finding, object->source, "what is removed");
    }
}

const struct rule rule_reference_will_break = {
    .id = "reference-will-break",
    .group = GROUP_CHANGE,
    .severity = SEVERITY_WARNING,
    .summary = "The change removes an object that pods still need",
    .why = "Helm, Argo CD and Flux delete what a render no longer has. Pods that run keep running, "
           "so the release looks sound; the next pod to start cannot get its ConfigMap, Secret, "
           "ServiceAccount or claim.",
    .fix = "Keep the object, or change the workload to the object that takes its place.",
    // clang-format off
    .running =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        envFrom: [{configMapRef: {name: settings}}]\n"
        "---\n"
        EXAMPLE_HEAD("v1", "ConfigMap", "settings"),
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        envFrom: [{configMapRef: {name: settings}}]\n"
        "---\n"
        EXAMPLE_HEAD("v1", "ConfigMap", "web-settings"),
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        envFrom: [{configMapRef: {name: web-settings}}]\n"
        "---\n"
        EXAMPLE_HEAD("v1", "ConfigMap", "web-settings"),
    // clang-format on
    .on = WORKLOAD_KINDS | KIND_BIT(KIND_JOB) | KIND_BIT(KIND_CRON_JOB),
    .needs = REFERENCED_KINDS,
    .check_change = check,
};
