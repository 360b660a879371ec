/* Takes out of a ReplicaSet's template what the controller adds for the time of an update. */
#include "argo_rollout.h"
#include "doc/json.h"

#define EPHEMERAL_ANNOTATION "rollout.argoproj.io/ephemeral-metadata"

/* `map` with `key` set to `value`, or without it if that is empty. */
static const struct node *with_filled(struct arena *arena, const struct node *map, const char *key,
                                      const struct node *value)
{
    return node_with(arena, map, key, node_count(value) ? value : NULL);
}

/* The annotation lists them as {"labels": {...}, "annotations": {...}}. */
static const struct node *without_ephemeral(struct arena *arena, const struct node *metadata,
                                            const char *listed)
{
    const struct node *maps = listed ? node_from_json(arena, span_of(listed), NULL) : NULL;
    NODE_EACH (map, node_is(maps, NODE_MAP) ? maps : NULL) {
        const struct node *kept = node_get(metadata, map->key);
        NODE_EACH (member, node_is(map, NODE_MAP) ? map : NULL)
            kept = node_with(arena, kept, member->key, NULL);
        metadata = with_filled(arena, metadata, map->key, kept);
    }
    return metadata;
}

static bool is_injected(const struct node *term)
{
    const struct node *weighted = node_get(term, "podAffinityTerm");
    return node_find(node_at(weighted ? weighted : term, "labelSelector.matchExpressions"), "key",
                     ARGO_HASH_LABEL);
}

/* It appends its term to the required or to the preferred ones. */
static const struct node *without_injected(struct arena *arena, const struct node *affinity)
{
    const struct node *lists = node_get(affinity, "podAntiAffinity"), *kept = lists;
    NODE_EACH (terms, node_is(lists, NODE_MAP) ? lists : NULL) {
        struct node fewer = *terms;
        if (!node_count(terms) || !is_injected(node_child(terms, --fewer.length)))
            continue;
        kept = with_filled(arena, kept, terms->key, &fewer);
    }
    return with_filled(arena, affinity, "podAntiAffinity", kept);
}

const struct node *template_as_written(struct arena *arena, const struct state *set)
{
    const struct node *template = set->spec->template, *spec = node_get(template, "spec");
    spec =
        with_filled(arena, spec, "affinity", without_injected(arena, node_get(spec, "affinity")));
    const struct node *metadata = without_ephemeral(arena, node_get(template, "metadata"),
                                                    state_annotation(set, EPHEMERAL_ANNOTATION));
    return with_filled(arena, with_filled(arena, template, "spec", spec), "metadata", metadata);
}
