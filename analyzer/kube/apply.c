#include "kube/apply.h"

#include "doc/json.h"
#include "kube/keyed.h"
#include "kube/managed_fields.h"
#include "kube/patch.h"

/* `live` without what `previous` had and `next` lacks: the deletions of kubectl's three-way patch.
 * A map that is given up goes whole, with whatever others had added to it. */
static const struct node *prune(struct arena *arena, const char *parent, const char *name,
                                const struct node *live, const struct node *previous,
                                const struct node *next)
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
        if (before)
            part->node =
                after ? prune(arena, name, key ? name : part->name, part->node, before, after)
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

struct applied apply_manifest(struct arena *arena, const struct object *running,
                              const struct object *manifest)
{
    const struct node *spec = node_get(manifest->root, "spec");
    if (!running || running->origin == ORIGIN_MANIFEST)
        return (struct applied){spec, spec, running ? BASIS_RENDER : BASIS_NONE};

    const struct node *live = node_get(running->root, "spec");
    const struct node *previous = last_applied_spec(arena, running->root);
    const struct node *applier = managed_fields_applier(running->root);
    bool is_server_side = managed_fields_is_server_side(applier);
    if (previous && !is_server_side) {
        spec = merge(arena, prune(arena, NULL, "spec", live, previous, spec), spec);
        return (struct applied){spec, spec, BASIS_LAST_APPLIED};
    }
    if (!applier)
        return (struct applied){merge(arena, live, spec), spec, BASIS_NONE};

    const struct node *most =
        merge(arena, managed_fields_prune(arena, running->root, applier, spec), spec);
    /* A client that patches, as Helm 3 does, removes `replicas` even after an autoscaler has taken
     * the field over, and by then nothing shows whether the previous manifest had it. */
    bool may_reset = !is_server_side && node_get(most, "replicas") && !node_get(spec, "replicas");
    return (struct applied){most, may_reset ? node_with(arena, most, "replicas", NULL) : most,
                            BASIS_MANAGED_FIELDS};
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
