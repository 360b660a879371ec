#include "kube/references.h"
#include "manifest/common/check.h"

#define REFERENCED_KINDS                                                                           \
    (KIND_BIT(KIND_CONFIG_MAP) | KIND_BIT(KIND_SERVICE_ACCOUNT) | KIND_BIT(KIND_CLAIM))

struct search {
    const struct space *space;
    struct faults faults;
    struct arena scratch;
    struct table reported[KIND_COUNT];
};

/* What the cluster puts into every namespace. */
static bool is_built_in(enum kind kind, const char *name)
{
    if (kind == KIND_SERVICE_ACCOUNT)
        return text_equal(name, "default");
    return kind == KIND_CONFIG_MAP &&
           (text_equal(name, "kube-root-ca.crt") || text_equal(name, "openshift-service-ca.crt"));
}

static void need(struct search *search, enum kind kind, const struct node *field)
{
    const struct space *space = search->space;
    const char *name = node_string(field);
    if (!(KIND_BIT(kind) & space->listed_kinds & ~space->open_kinds) || text_is_empty(name) ||
        text_is_placeholder(name) || is_built_in(kind, name) || space_find(space, kind, name).count)
        return;
    void **reported = table_slot(&search->scratch, &search->reported[kind], name, strlen(name));
    if (!*reported)
        faults_add(&search->faults, field, "%s %s", kind_name(kind), name);
    *reported = search;
}

static void need_services(struct search *search, const struct member *rollout)
{
    static const char *const paths[] = {
        "strategy.blueGreen.activeService",     "strategy.blueGreen.previewService",
        "strategy.canary.stableService",        "strategy.canary.canaryService",
        "strategy.canary.pingPong.pingService", "strategy.canary.pingPong.pongService",
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        need(search, KIND_SERVICE, node_at(rollout->spec, paths[i]));
}

static void need_objects(struct search *search, const struct member *member)
{
    reference_list references = pod_needs(&search->scratch, member->maker->pod.spec);

    /* A StatefulSet's claim templates take the place of its volumes' claims. */
    kind_set kinds = REFERENCED_KINDS;
    if (node_count(node_get(member->spec, "volumeClaimTemplates")))
        kinds &= ~KIND_BIT(KIND_CLAIM);
    for (size_t i = 0; i < references.count; i++) {
        const struct reference *reference = &references.items[i];
        enum kind kind = kind_of_object(span_of(NULL), span_of(reference->kind));
        if ((KIND_BIT(kind) & kinds) && !reference->is_optional)
            need(search, kind, reference->field);
    }
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    if (member->object->lacks_context)
        return;
    struct search search = {.space = member->space};
    if (member->space->listed_kinds & REFERENCED_KINDS)
        need_objects(&search, member);
    if (member->object->kind == KIND_ARGO_ROLLOUT)
        need_services(&search, member);
    faults_report(&search.faults, out, member->object, "needs what is not in the input: ", "");
    arena_free(&search.scratch);
}

const struct rule rule_reference_missing = {
    .id = "reference-missing",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_NOTE,
    .summary = "The pods need an object that is not in the input",
    .why = "A pod cannot start without its ConfigMaps, its claims and its ServiceAccount, nor an "
           "Argo Rollout without its Services. Where "
           "the input holds others of the kind, a missing one is often a slip in a name, and the "
           "rollout stalls on it.",
    .fix = "Correct the name, add the object, or make sure that something else creates it first.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        envFrom: [{configMapRef: {name: setings}}]\n"
        "---\n"
        EXAMPLE_HEAD("v1", "ConfigMap", "settings"),
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        envFrom: [{configMapRef: {name: settings}}]\n"
        "---\n"
        EXAMPLE_HEAD("v1", "ConfigMap", "settings"),
    // clang-format on
    .on = WORKLOAD_KINDS,
    .needs = KIND_BIT(KIND_CONFIG_MAP) | KIND_BIT(KIND_SERVICE_ACCOUNT) | KIND_BIT(KIND_CLAIM),
    .check_object = check,
};
