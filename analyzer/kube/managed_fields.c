/* In FieldsV1, "f:NAME" is a map's member, "k:{...}" is the list item with those keys, and "." is
 * the enclosing value itself. An empty set owns its value whole. */
#include "kube/managed_fields.h"

#include "doc/json.h"
#include "kube/keyed.h"

/* Each manager's set of fields at one place in the object. */
struct claims {
    const struct node *applier;
    LIST(const struct node *) others;
};

static const struct node *spec_fields(const struct node *entry)
{
    return node_at(entry, "fieldsV1.f:spec");
}

bool managed_fields_is_server_side(const struct node *entry)
{
    return text_equal(node_string(node_get(entry, "operation")), "Apply");
}

static bool keeps_no_manifest(const struct node *entry)
{
    static const char *const commands[] = {
        "before-first-apply", "kubectl-create",  "kubectl-edit", "kubectl-expose",
        "kubectl-patch",      "kubectl-replace", "kubectl-set"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_equal(node_string(node_get(entry, "manager")), commands[i]))
            return true;
    return false;
}

/* A field of the spec that only the manifest's author writes: the first of these that it has. */
static const char *signature_of(const struct node *spec)
{
    static const char *const fields[] = {"f:jobTemplate",  "f:scaleTargetRef", "f:accessModes",
                                         "f:externalName", "f:selector",       "f:ports"};
    /* Every stored Job has one of these, and its selector is the server's work. */
    if (node_get(spec, "completionMode") || node_get(spec, "backoffLimit"))
        return "f:template";
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (node_get(spec, fields[i] + strlen("f:")))
            return fields[i];
    return "f:selector";
}

const struct node *managed_fields_applier(const struct node *root)
{
    const struct node *entries = node_at(root, "metadata.managedFields"), *found = NULL;
    const char *signature = signature_of(node_get(root, "spec"));
    NODE_EACH (entry, entries) {
        if (!node_get(spec_fields(entry), signature) || keeps_no_manifest(entry))
            continue;
        if (!managed_fields_is_server_side(found))
            found = entry;
    }
    return found;
}

const char *managed_fields_element(struct arena *arena, const char *element, const char *merge_key)
{
    if (!merge_key)
        return text_starts_with(element, "f:") ? element + 2 : NULL;
    if (!text_starts_with(element, "k:"))
        return NULL;
    return node_scalar(node_get(node_from_json(arena, span_of(element + 2), NULL), merge_key));
}

/* The claims on each member or item that the applier has a claim on, by its name. */
static struct table split_claims(struct arena *arena, const struct claims *claims,
                                 const char *merge_key)
{
    struct table parts = {0};
    NODE_EACH (element, claims->applier) {
        const char *name = managed_fields_element(arena, element->key, merge_key);
        if (name)
            *table_slot(arena, &parts, name, strlen(name)) =
                arena_copy(arena, &(struct claims){.applier = element}, sizeof(struct claims));
    }
    for (size_t i = 0; i < claims->others.count; i++) {
        NODE_EACH (element, claims->others.items[i]) {
            const char *name = managed_fields_element(arena, element->key, merge_key);
            struct claims *part = name ? table_get(&parts, name, strlen(name)) : NULL;
            if (part)
                LIST_PUSH(arena, part->others, element);
        }
    }
    return parts;
}

/* Owning a field inside a list's item does not keep the item alive; owning the item does. */
static bool is_shared(const struct claims *claims, bool is_item)
{
    for (size_t i = 0; i < claims->others.count; i++)
        if (!is_item || node_count(claims->others.items[i]) == 0 ||
            node_get(claims->others.items[i], "."))
            return true;
    return false;
}

static const struct node *prune(struct arena *arena, const char *parent, const char *name,
                                const struct node *live, const struct claims *claims,
                                const struct node *next)
{
    const char *merge_key = node_is(live, NODE_LIST) ? merge_key_of(parent, name) : NULL;
    if (!merge_key && !node_is(live, NODE_MAP))
        return live;
    struct keyed parts = keyed_parts(arena, live, merge_key);
    struct keyed kept = keyed_parts(arena, next, merge_key);
    struct table claimed = split_claims(arena, claims, merge_key);
    for (size_t i = 0; i < parts.entries.count; i++) {
        struct keyed_entry *part = &parts.entries.items[i];
        const char *key = merge_key ? node_scalar(node_get(part->node, merge_key)) : part->name;
        const struct claims *claim = key ? table_get(&claimed, key, strlen(key)) : NULL;
        if (!claim)
            continue;
        const struct node *successor = keyed_get(&kept, part->name);
        /* An atomic map or list is replaced, and not merged with its successor. */
        bool is_atomic = !merge_key && node_count(claim->applier) == 0 && !node_scalar(part->node);
        if (!is_shared(claim, merge_key != NULL) && (!successor || is_atomic))
            part->node = NULL;
        else
            part->node = prune(arena, name, merge_key ? name : key, part->node, claim, successor);
    }
    return keyed_build(&parts, live->type, NULL);
}

const struct node *managed_fields_prune(struct arena *arena, const struct node *root,
                                        const struct node *applier, const struct node *next)
{
    const struct node *entries = node_at(root, "metadata.managedFields");
    struct claims claims = {.applier = spec_fields(applier)};
    NODE_EACH (entry, entries)
        if (entry != applier && node_is(spec_fields(entry), NODE_MAP))
            LIST_PUSH(arena, claims.others, spec_fields(entry));
    return prune(arena, NULL, "spec", node_get(root, "spec"), &claims, next);
}
