#include "kube/immutable.h"

#include "defaults.h"
#include "kube/data_digest.h"
#include "kube/effects.h"
#include "kube/placeholder.h"
#include "kube/quantity.h"
#include "template_shape.h"

#define NEEDS_CLUSTER "what only the cluster knows; kubectl apply --dry-run=server asks it"

/* One field that differs. The specs are as written, and the values in their normal form. */
struct update {
    struct arena *arena;
    const struct object *running;
    const struct node *old_spec, *new_spec;
    const struct node *old, *new;
};

static bool is_set_to(const struct node *map, const char *key, const char *text)
{
    return text_equal(node_scalar(node_get(map, key)), text);
}

static bool is_render(const struct update *update)
{
    return update->running->origin == ORIGIN_MANIFEST;
}

/* For a field that the cluster fills in where a manifest leaves it out, and that may be set once.
 */
static enum truth once_set(const struct update *update)
{
    if (update->old)
        return TRUTH_YES;
    return is_render(update) ? TRUTH_UNKNOWN : TRUTH_NO;
}

/* The server keeps what it has allocated where an update leaves it out. */
static enum truth if_reallocated(const struct update *update)
{
    if (!update->new || is_set_to(update->old_spec, "type", "ExternalName") ||
        is_set_to(update->new_spec, "type", "ExternalName"))
        return TRUTH_NO;
    return text_equal(node_string(update->new), "None") ? TRUTH_YES : once_set(update);
}

static enum truth if_first_reallocated(const struct update *update)
{
    struct update first = *update;
    first.old = node_child(update->old, 0);
    first.new = node_child(update->new, 0);
    bool is_free = is_set_to(update->old_spec, "clusterIP", "None");
    return is_free || node_equal(first.old, first.new) ? TRUTH_NO : if_reallocated(&first);
}

static enum truth while_balanced(const struct update *update)
{
    if (!is_set_to(update->old_spec, "type", "LoadBalancer") ||
        !is_set_to(update->new_spec, "type", "LoadBalancer"))
        return TRUTH_NO;
    return !update->old && is_render(update) ? TRUTH_UNKNOWN : TRUTH_YES;
}

static enum truth while_checked(const struct update *update)
{
    bool is_checked = is_set_to(update->old_spec, "externalTrafficPolicy", "Local") &&
                      is_set_to(update->new_spec, "externalTrafficPolicy", "Local");
    return is_checked && update->new ? while_balanced(update) : TRUTH_NO;
}

static enum truth unless_elastic(const struct update *update)
{
    return truth_of(!is_set_to(update->new_spec, "completionMode", "Indexed") || !update->new ||
                    node_integer_or(update->new, -1) !=
                        node_integer_or(node_get(update->new_spec, "parallelism"), 1));
}

static bool steers_scheduling(const char *path)
{
    static const char *const prefixes[] = {
        "metadata",         "spec.nodeSelector",    "spec.affinity.nodeAffinity",
        "spec.tolerations", "spec.schedulingGates",
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (text_starts_with(path, prefixes[i]))
            return true;
    }
    return text_equal(path, "spec.affinity");
}

/* A queue may still place a Job that is suspended, and on newer releases may resize it. */
static enum truth unless_queued(const struct update *update)
{
    bool is_queued = node_is_true(node_get(update->old_spec, "suspend"));
    change_list changes = template_diff(update->arena, update->old, update->new);
    enum truth is_refused = TRUTH_NO;
    for (size_t i = 0; i < changes.count; i++) {
        const struct change *change = &changes.items[i];
        if (is_queued && steers_scheduling(change->path))
            continue;
        bool is_open = text_ends_with(change->path, "].image")
                           ? text_is_placeholder(change->after)
                           : is_queued && text_contains(change->path, "].resources");
        if (!is_open)
            return TRUTH_YES;
        is_refused = TRUTH_UNKNOWN;
    }
    return is_refused;
}

/* A bound claim may grow, and may take back a growth that has not happened. */
static enum truth unless_grown(const struct update *update)
{
    const struct node *status = node_get(update->running->root, "status");
    amount old = quantity_read(node_at(update->old, "requests.storage"));
    amount new = quantity_read(node_at(update->new, "requests.storage"));
    amount capacity = quantity_read(node_at(status, "capacity.storage"));
    if (!is_render(update) && is_set_to(status, "phase", "Pending"))
        return TRUTH_YES;
    return truth_of(amount_known(new) && new < old && (!amount_known(capacity) || new <= capacity));
}

static const struct fixed_field {
    enum kind kind;
    const char *name;
    enum truth (*is_refused)(const struct update *update); /* NULL: always */
} FIXED_FIELDS[] = {
    {KIND_STATEFUL_SET, "serviceName", NULL},
    {KIND_STATEFUL_SET, "podManagementPolicy", NULL},
    {KIND_STATEFUL_SET, "volumeClaimTemplates", NULL},
    {KIND_JOB, "template", unless_queued},
    {KIND_JOB, "selector", NULL},
    {KIND_JOB, "completions", unless_elastic},
    {KIND_JOB, "completionMode", NULL},
    {KIND_JOB, "backoffLimitPerIndex", NULL},
    {KIND_JOB, "podFailurePolicy", NULL},
    {KIND_JOB, "successPolicy", NULL},
    {KIND_JOB, "managedBy", NULL},
    {KIND_SERVICE, "clusterIP", if_reallocated},
    {KIND_SERVICE, "clusterIPs", if_first_reallocated},
    {KIND_SERVICE, "ipFamilies", if_first_reallocated},
    {KIND_SERVICE, "loadBalancerClass", while_balanced},
    {KIND_SERVICE, "healthCheckNodePort", while_checked},
    {KIND_CLAIM, "accessModes", NULL},
    {KIND_CLAIM, "dataSource", NULL},
    {KIND_CLAIM, "dataSourceRef", NULL},
    {KIND_CLAIM, "resources", unless_grown},
    {KIND_CLAIM, "selector", NULL},
    {KIND_CLAIM, "storageClassName", once_set},
    {KIND_CLAIM, "volumeMode", NULL},
    {KIND_CLAIM, "volumeName", once_set},
};

static enum truth is_refused(const struct transition *transition, const struct fixed_field *field,
                             const struct node *spec)
{
    struct update update = {transition->scratch,
                            transition->running->object,
                            transition->running->spec,
                            spec,
                            NULL,
                            NULL};
    if (node_equal(node_get(update.old_spec, field->name), node_get(spec, field->name)))
        return TRUTH_NO;
    update.old = node_get(with_defaults(update.arena, update.old_spec, fixed_shape), field->name);
    update.new = node_get(with_defaults(update.arena, spec, fixed_shape), field->name);
    if (node_equal(update.old, update.new))
        return TRUTH_NO;

    /* A template's commands are full of what looks like placeholders. */
    if (field->is_refused != unless_queued &&
        (node_holds_placeholder(update.old) || node_holds_placeholder(update.new)))
        return TRUTH_NO;
    return field->is_refused ? field->is_refused(&update) : TRUTH_YES;
}

static void add_spec_changes(const struct transition *transition, fixed_change_list *changes)
{
    const struct member *running = transition->running;
    const struct applied *applied = &transition->applied;
    bool may_be_gone = applied->basis == BASIS_RENDER &&
                       node_is_set(node_get(running->spec, "ttlSecondsAfterFinished"));
    for (const struct fixed_field *field = FIXED_FIELDS;
         field < FIXED_FIELDS + COUNT_OF(FIXED_FIELDS); field++) {
        if (field->kind != running->object->kind)
            continue;
        enum truth most = is_refused(transition, field, applied->most);
        enum truth least =
            applied->least == applied->most ? most : is_refused(transition, field, applied->least);
        if (most == TRUTH_NO && least == TRUTH_NO)
            continue;
        struct fixed_change change = {arena_format(transition->scratch, "spec.%s", field->name),
                                      NULL};
        if (may_be_gone)
            change.needs = "a dump, to show whether the finished Job is still there";
        else if (most != TRUTH_YES)
            change.needs = most == least ? NEEDS_CLUSTER : NEEDS_PREVIOUS_MANIFEST;
        LIST_PUSH(transition->scratch, *changes, change);
    }
}

static void add_data_changes(const struct transition *transition, fixed_change_list *changes)
{
    struct arena *arena = transition->scratch;
    const struct object *old = transition->running->object, *new = transition->proposed->object;
    const char *old_type = node_string(node_get(old->root, "type"));
    const char *new_type = node_string(node_get(new->root, "type"));
    if (old->kind == KIND_SECRET && !text_is_empty(new_type) && !text_is_placeholder(new_type) &&
        old->origin != ORIGIN_LOG && !text_is_placeholder(old_type) &&
        !text_equal(text_is_empty(old_type) ? "Opaque" : old_type, new_type))
        LIST_PUSH(arena, *changes, (struct fixed_change){"type", NULL});
    if (!node_is_true(node_get(old->root, "immutable")))
        return;
    const struct node *flag = node_get(new->root, "immutable");
    if (flag ? !node_is_true(flag) && !node_is_placeholder(flag) : old->origin == ORIGIN_MANIFEST)
        LIST_PUSH(arena, *changes, (struct fixed_change){"immutable", NULL});
    enum truth differs = data_differs(old, new);
    if (differs != TRUTH_NO)
        LIST_PUSH(
            arena, *changes,
            (struct fixed_change){"data", differs == TRUTH_YES ? NULL : "its data, decrypted"});
}

/* Hooks are made anew for each release, and Argo CD and Flux can be told to do the same. */
static bool is_made_anew(const struct object *object)
{
    const struct node *metadata = node_get(object->root, "metadata");
    const struct node *annotations = node_get(metadata, "annotations");
    const char *options = node_string(node_get(annotations, "argocd.argoproj.io/sync-options"));
    return object_is_hook(object) || text_contains(options, "Force=true") ||
           node_get(annotations, "kustomize.toolkit.fluxcd.io/force") ||
           node_get(node_get(metadata, "labels"), "kustomize.toolkit.fluxcd.io/force");
}

fixed_change_list fixed_changes(const struct transition *transition)
{
    fixed_change_list changes = {0};
    const struct object *object = transition->proposed->object;
    if (!transition->running || is_made_anew(object))
        return changes;
    if (object->kind == KIND_CONFIG_MAP || object->kind == KIND_SECRET)
        add_data_changes(transition, &changes);
    else if (node_is(transition->running->spec, NODE_MAP) &&
             node_is(transition->applied.most, NODE_MAP))
        add_spec_changes(transition, &changes);
    return changes;
}
