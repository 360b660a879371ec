#include "kube/apply.h"

#include "doc/json.h"
#include "kube/keyed.h"
#include "kube/managed_fields.h"
#include "kube/patch.h"
#include "service_update.h"

/* `live` without what `previous` had and `next` lacks: the deletions of kubectl's three-way patch.
 * A map that is given up goes whole, with whatever others had added to it. */
static const struct node *prune(struct arena *arena, const char *parent, const char *name,
                                const struct node *live, const struct node *previous,
                                const struct node *next, bool *may_garble)
{
    const char *key = node_is(live, NODE_LIST) ? merge_key_of(parent, name) : NULL;
    if (!key && !node_is(live, NODE_MAP))
        return live;
    struct keyed parts = keyed_parts(arena, live, key);
    struct keyed had = keyed_parts(arena, previous, key);
    struct keyed has = keyed_parts(arena, next, key);
    for (size_t i = 0; i < parts.entries.count; i++) {
        struct keyed_entry *part = &parts.entries.items[i];
        const struct node *before = keyed_get(&had, part->name);
        const struct node *after = keyed_get(&has, part->name);
        if (part->repeats && !node_equal(previous, next))
            *may_garble = true;
        if (before)
            part->node = after ? prune(arena, name, key ? name : part->name, part->node, before,
                                       after, may_garble)
                               : NULL;
    }
    return keyed_build(&parts, live->type, NULL);
}

/* A spec that cannot be merged is refused by the API server; the manifest rules say why. */
static const struct node *merge(struct arena *arena, const struct node *live,
                                const struct node *spec)
{
    const struct node *merged = patch_apply(arena, node_with(arena, NULL, "spec", live),
                                            node_with(arena, NULL, "spec", spec));
    return merged ? node_get(merged, "spec") : spec;
}

static const struct node *last_applied_spec(struct arena *arena, const struct node *root)
{
    const char *text =
        node_string(node_get(node_at(root, "metadata.annotations"), LAST_APPLIED_ANNOTATION));
    return text ? node_get(node_from_json(arena, span_of(text), NULL), "spec") : NULL;
}

static const struct node *only_keys_of(struct arena *arena, const struct node *map,
                                       const struct node *written)
{
    if (!node_is(map, NODE_MAP) || !node_count(written))
        return map;
    struct keyed members = keyed_members(arena, map), kept = keyed_members(arena, written);
    for (size_t i = 0; i < members.entries.count; i++)
        if (!keyed_get(&kept, members.entries.items[i].name))
            members.entries.items[i].node = NULL;
    return keyed_build(&members, NODE_MAP, map);
}

/* A client's patch has $retainKeys for a Deployment's strategy and for each volume: these keep only
 * the keys that the manifest has. */
static const struct node *retain_keys(struct arena *arena, const struct node *merged,
                                      const struct node *written)
{
    static const char *const on_the_way[] = {"jobTemplate", "template", "spec"};
    if (!node_is(merged, NODE_MAP) || !written)
        return merged;
    for (size_t i = 0; i < COUNT_OF(on_the_way); i++) {
        const char *key = on_the_way[i];
        if (node_get(merged, key))
            merged = node_with(arena, merged, key,
                               retain_keys(arena, node_get(merged, key), node_get(written, key)));
    }
    const struct node *strategy = node_get(merged, "strategy");
    if (node_get(strategy, "rollingUpdate"))
        merged = node_with(arena, merged, "strategy",
                           only_keys_of(arena, strategy, node_get(written, "strategy")));
    if (!node_is(node_get(merged, "volumes"), NODE_LIST))
        return merged;
    struct keyed volumes = keyed_items(arena, node_get(merged, "volumes"), "name");
    struct keyed wanted = keyed_items(arena, node_get(written, "volumes"), "name");
    for (size_t i = 0; i < volumes.entries.count; i++) {
        struct keyed_entry *volume = &volumes.entries.items[i];
        volume->node = only_keys_of(arena, volume->node, keyed_get(&wanted, volume->name));
    }
    return node_with(arena, merged, "volumes",
                     keyed_build(&volumes, NODE_LIST, node_get(merged, "volumes")));
}

/* To a server-side apply, null says no more than leaving the field out. */
static struct node without_nulls(struct arena *arena, const struct node *node)
{
    struct node copy = *node;
    if (!node_count(node))
        return copy;
    struct node *kept = ARENA_ARRAY(arena, struct node, node->length);
    copy.children = kept;
    copy.length = 0;
    NODE_EACH (child, node)
        if (node_is_set(child) || !child->key)
            kept[copy.length++] = without_nulls(arena, child);
    return copy;
}

static struct applied merge_into(struct arena *arena, const struct node *root,
                                 const struct node *spec)
{
    const struct node *live = node_get(root, "spec");
    const struct node *previous = last_applied_spec(arena, root);
    const struct node *applier = managed_fields_applier(root);
    bool is_server_side = managed_fields_is_server_side(applier);
    if (previous && !is_server_side) {
        bool may_garble = false;
        const struct node *pruned = prune(arena, NULL, "spec", live, previous, spec, &may_garble);
        spec = retain_keys(arena, merge(arena, pruned, spec), spec);
        return (struct applied){spec, spec, BASIS_LAST_APPLIED, .may_garble = may_garble};
    }
    if (!applier)
        return (struct applied){merge(arena, live, spec), spec, .basis = BASIS_NONE};

    if (is_server_side) {
        struct node written = without_nulls(arena, spec);
        spec = arena_copy(arena, &written, sizeof written);
    }
    const struct node *most = merge(arena, managed_fields_prune(arena, root, applier, spec), spec);
    if (!is_server_side)
        most = retain_keys(arena, most, spec);
    /* A client that patches, as Helm 3 does, removes `replicas` even after an autoscaler has taken
     * the field over, and by then nothing shows whether the previous manifest had it. */
    bool may_reset = !is_server_side && node_get(most, "replicas") && !node_get(spec, "replicas");
    return (struct applied){most, may_reset ? node_with(arena, most, "replicas", NULL) : most,
                            BASIS_MANAGED_FIELDS, .is_server_side = is_server_side};
}

struct applied apply_manifest(struct arena *arena, const struct object *running,
                              const struct object *manifest)
{
    const struct node *spec = node_get(manifest->root, "spec");
    if (running && running->origin == ORIGIN_MANIFEST)
        return (struct applied){spec, spec, .basis = BASIS_RENDER};
    if (!running || !spec)
        return (struct applied){spec, spec, .basis = BASIS_NONE};
    struct applied applied = merge_into(arena, running->root, spec);
    if (running->kind == KIND_SERVICE && node_is(applied.most, NODE_MAP)) {
        bool is_settled = applied.least == applied.most;
        applied.most = service_after_update(arena, node_get(running->root, "spec"), applied.most);
        applied.least = is_settled ? applied.most : applied.least;
    }
    return applied;
}

const char *apply_basis_name(enum apply_basis basis)
{
    static const char *const names[] = {
        [BASIS_RENDER] = "render",
        [BASIS_LAST_APPLIED] = "last-applied",
        [BASIS_MANAGED_FIELDS] = "managed-fields",
    };
    return names[basis];
}
