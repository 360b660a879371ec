/* Finds the base, patch or kustomization that gave a rendered field its value. kustomize does not
 * say, so this looks for the field in each, in the order in which they are applied. */
#include "base/span.h"
#include "files.h"
#include "rendering.h"

/* How well a place fits. A whole object or container belongs to its base, whoever patches it. */
struct fit {
    struct source source;
    size_t depth;  /* of the trail, as far as it could be followed */
    bool is_equal; /* all the way, to the same value */
};

struct search {
    struct rendering *all;
    const struct object *object;
    const struct node_path *trail;
    const struct node *field;
    const char *base_name; /* before any prefix and suffix */
    struct fit best;
};

static const char *name_of(const struct node *root)
{
    return node_scalar(node_at(root, "metadata.name"));
}

static bool is_kind_of(const struct search *search, const struct node *root)
{
    return text_equal(node_string(node_get(root, "kind")), search->object->kind_name);
}

/* The member or item of `within` that stands for the `index`th node of the trail. */
static const struct node *step(const struct node_path *trail, size_t index,
                               const struct node *within)
{
    static const char *const keys[] = {"name", "containerPort", "port", "mountPath"};
    const struct node *node = trail->nodes[index], *parent = trail->nodes[index - 1];
    if (parent->type == NODE_MAP)
        return node_get(within, node->key);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (node_scalar(node_get(node, keys[i])))
            return node_find(within, keys[i], node_scalar(node_get(node, keys[i])));
    return node_is(within, NODE_LIST) ? node_child(within, (size_t)(node - parent->children))
                                      : NULL;
}

static bool has_only_scalars(const struct node *node)
{
    NODE_EACH (child, node)
        if (child->type >= NODE_LIST)
            return false;
    return true;
}

/* Offers come in the order of application, so of two that set a value the later one wins. */
static void offer(struct search *search, struct fit fit)
{
    const struct fit *best = &search->best;
    bool is_value = fit.depth == search->trail->count && has_only_scalars(search->field);
    if (fit.depth > best->depth ||
        (fit.depth == best->depth && is_value && fit.is_equal >= best->is_equal))
        search->best = fit;
}

static struct fit fit_from(const struct search *search, size_t depth, const struct node *node,
                           const char *file)
{
    const struct node_path *trail = search->trail;
    for (const struct node *next; depth < trail->count && (next = step(trail, depth, node));
         depth++)
        node = next;
    return (struct fit){{.file = file, .line = node->line, .column = node->column},
                        depth,
                        depth == trail->count && node_scalar(node) &&
                            text_equal(node_scalar(node), node_scalar(search->field))};
}

/* The deepest node of the trail that a JSON pointer leads to; 0 if it leads elsewhere. */
static size_t follow_pointer(const struct search *search, const char *pointer)
{
    const struct node_path *trail = search->trail;
    struct span rest = span_of(pointer);
    size_t depth = 1;
    for (take_until(&rest, '/'); rest.length; depth++) {
        struct span part = take_until(&rest, '/');
        if (depth == trail->count)
            return has_only_scalars(search->field) ? depth : 0;
        const struct node *node = trail->nodes[depth], *parent = trail->nodes[depth - 1];
        int64_t index = parent->length - 1;
        if (parent->type == NODE_MAP ? !span_is(part, node->key)
                                     : (!span_is(part, "-") && !span_to_integer(part, &index)) ||
                                           index != node - parent->children)
            return 0;
    }
    return depth;
}

/* Each overlay on the way may have added to the name. */
static bool names_object(const struct search *search, const char *name)
{
    return name && text_contains(search->object->name, name) &&
           (!search->base_name || text_contains(name, search->base_name));
}

static bool is_target(const struct search *search, const struct node *target)
{
    const char *name = node_scalar(node_get(target, "name"));
    return (!node_get(target, "kind") || is_kind_of(search, target)) &&
           (!name || strpbrk(name, "*|(") || names_object(search, name));
}

static void search_patch(struct search *search, const struct yaml_documents *documents,
                         const char *file, const struct node *target)
{
    for (size_t i = 0; i < documents->roots.count; i++) {
        const struct node *root = documents->roots.items[i];
        if (node_is(root, NODE_MAP) && search->trail->count > 1 &&
            (target || (is_kind_of(search, root) && names_object(search, name_of(root)))))
            offer(search, fit_from(search, 1, root, file));
        for (size_t k = 0; node_is(root, NODE_LIST) && target && k < root->length; k++) {
            const struct node *operation = node_child(root, k),
                              *value = node_get(operation, "value");
            size_t depth =
                follow_pointer(search, text_or(node_string(node_get(operation, "path")), ""));
            if (depth > 1 && value)
                offer(search, fit_from(search, depth, value, file));
        }
    }
}

static void search_patch_entry(struct search *search, const struct kustomization *layer,
                               const struct node *entry)
{
    struct arena *arena = search->all->arena;
    const struct node *target = node_get(entry, "target");
    const struct node *text = node_string(entry) ? entry : node_get(entry, "patch");
    const char *path = text_or(node_string(node_get(entry, "path")), node_string(entry));
    if (target && !is_target(search, target))
        return;
    if (path && !strchr(path, '\n')) {
        const char *file = path_resolve(arena, layer->folder, path);
        search_patch(search, rendering_parse(search->all, file), file, target);
    } else if (node_string(text)) {
        /* A block of text begins on the line after its key, at an unknown column. */
        struct arena scratch = {0};
        struct yaml_documents documents;
        struct source start = {.line = text->line + (strchr(text->text, '\n') != NULL)};
        struct source before = search->best.source;
        nodes_from_yaml(&scratch, span_of(text->text), &start, &documents);
        search_patch(search, &documents, layer->file, target);
        if (search->best.source.file == layer->file &&
            source_compare(&before, &search->best.source))
            search->best.source.column = 0;
        arena_free(&scratch);
    }
}

static void offer_setting(struct search *search, const struct kustomization *layer,
                          const struct node *node)
{
    if (node)
        offer(search,
              (struct fit){{.file = layer->file, .line = node->line, .column = node->column},
                           search->trail->count,
                           true});
}

static bool gives_image(const struct node *entry, const char *image)
{
    const char *name =
        text_or(node_scalar(node_get(entry, "newName")), node_scalar(node_get(entry, "name")));
    const char *end =
        text_or(node_scalar(node_get(entry, "digest")), node_scalar(node_get(entry, "newTag")));
    return name && text_starts_with(image, name) && strchr(":@", image[strlen(name)]) &&
           (!end || text_ends_with(image, end));
}

static void search_settings(struct search *search, const struct kustomization *layer)
{
    const char *key = search->field->key, *value = node_scalar(search->field);
    const struct node *images = text_equal(key, "image") ? node_get(layer->root, "images") : NULL;
    const struct node *sizes =
        text_equal(key, "replicas") ? node_get(layer->root, "replicas") : NULL;
    NODE_EACH (entry, images)
        if (gives_image(entry, value))
            offer_setting(search, layer,
                          node_get(entry, node_get(entry, "newTag") ? "newTag" : "name"));
    NODE_EACH (entry, sizes)
        if (names_object(search, node_scalar(node_get(entry, "name"))))
            offer_setting(search, layer, node_get(entry, "count"));
}

/* Of the objects whose names are part of the rendered one, the longest; then the nearest. */
static void search_bases(struct search *search, const kustomization_list *layers)
{
    size_t best = 0;
    for (size_t i = 0; i < layers->count; i++) {
        const text_list *files = &layers->items[i]->resources;
        for (size_t f = 0; f < files->count; f++) {
            const struct yaml_documents *documents = rendering_parse(search->all, files->items[f]);
            for (size_t d = 0; d < documents->roots.count; d++) {
                const struct node *root = documents->roots.items[d];
                const char *name = is_kind_of(search, root) ? name_of(root) : NULL;
                if (!name || !text_contains(search->object->name, name))
                    continue;
                const char *namespace = node_scalar(node_at(root, "metadata.namespace"));
                size_t rank = strlen(name) * 2 + text_equal(namespace, search->object->namespace);
                if (rank <= best)
                    continue;
                best = rank;
                search->base_name = name;
                search->best = fit_from(search, 1, root, files->items[f]);
            }
        }
    }
}

struct source locate_in_layers(struct rendering *all, const struct job *job,
                               const struct object *object, const struct node_path *trail)
{
    static const char *const patch_lists[] = {"patchesStrategicMerge", "patches",
                                              "patchesJson6902"};
    struct arena scratch = {0};
    struct search search = {all, object, trail, .field = trail->nodes[trail->count - 1]};
    kustomization_list layers = kustomization_layers(&scratch, job->kustomization);
    search_bases(&search, &layers);
    for (size_t i = 0; i < layers.count; i++) {
        for (size_t k = 0; k < COUNT_OF(patch_lists); k++) {
            const struct node *entries = node_get(layers.items[i]->root, patch_lists[k]);
            NODE_EACH (entry, entries)
                search_patch_entry(&search, layers.items[i], entry);
        }
        search_settings(&search, layers.items[i]);
    }
    arena_free(&scratch);
    return search.best.source;
}
