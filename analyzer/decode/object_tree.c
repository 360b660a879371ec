#include "doc/json.h"
#include "doc/sharing.h"
#include "kube/data_digest.h"
#include "records.h"

/* The change rules read who owns which field of a workload or a Service, and origins when each
 * manager last wrote to what pods depend on. The rest are many, or of no concern. */
static bool needs_managed_fields(enum kind kind)
{
    const kind_set without =
        KIND_BIT(KIND_POD) | KIND_BIT(KIND_EVENT) | KIND_BIT(KIND_NODE) | KIND_BIT(KIND_CUSTOM);
    return !(without & KIND_BIT(kind));
}

static const struct node *without_managed_fields(struct arena *arena, const struct node *root)
{
    const struct node *metadata = node_get(root, "metadata");
    if (!node_get(metadata, "managedFields"))
        return root;
    return node_with(arena, root, "metadata", node_with(arena, metadata, "managedFields", NULL));
}

/* Tools other than kubectl also copy the whole object into an annotation, each under its own key.
 * Such a copy is JSON, or compressed, so only short annotations that are not JSON stay. */
static const struct node *without_copies(struct arena *arena, const struct node *annotations)
{
    enum { LONGEST_KEPT = 128 };
    struct node *result = arena_copy(arena, annotations, sizeof *annotations);
    struct node *kept = ARENA_ARRAY(arena, struct node, node_count(annotations));
    result->children = kept;
    result->length = 0;
    NODE_EACH (annotation, annotations) {
        const char *text = node_scalar(annotation);
        if (text && annotation->length <= LONGEST_KEPT && !strchr(text, '{') &&
            !text_equal(annotation->key, LAST_APPLIED_ANNOTATION))
            kept[result->length++] = *annotation;
    }
    return result;
}

static const struct node *without_data(struct arena *arena, const struct node *root, enum kind kind)
{
    root = data_replace_by_digest(arena, root, kind);
    const struct node *metadata = node_get(root, "metadata");
    const struct node *annotations = node_get(metadata, "annotations");
    if (!node_is(annotations, NODE_MAP))
        return root;
    metadata = node_with(arena, metadata, "annotations", without_copies(arena, annotations));
    return node_with(arena, root, "metadata", metadata);
}

static const struct node *parse(struct decoder *decoder, struct arena *arena)
{
    const struct record *record = decoder->record;
    return node_from_json(arena, record->json, record->in_place ? &record->source : NULL);
}

const struct node *object_tree(struct decoder *decoder, enum kind kind, bool is_stored)
{
    bool has_data = kind == KIND_SECRET || kind == KIND_CONFIG_MAP;
    bool is_pruned = is_stored && !needs_managed_fields(kind);
    const struct node *root = decoder->record->tree;
    if (!root && !has_data && !is_stored)
        return parse(decoder, &decoder->arena);
    if (!root)
        root = parse(decoder, &decoder->scratch);
    if (is_pruned)
        root = without_managed_fields(&decoder->scratch, root);
    if (has_data)
        root = without_data(&decoder->scratch, root, kind);
    if (has_data && decoder->record->is_extracted)
        root = node_with(&decoder->scratch, root, DATA_DIGEST_KEY, NULL);
    return is_stored ? node_clone_sharing_texts(&decoder->arena, decoder->symbols, root)
                     : node_clone(&decoder->arena, root);
}
