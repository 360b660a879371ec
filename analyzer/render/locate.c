/* From a place in rendered text to the file that a person would edit. */
#include "files.h"
#include "rendering.h"

const struct yaml_documents *rendering_parse(struct rendering *all, const char *file)
{
    struct yaml_documents *documents = table_get(&all->parsed_files, file, strlen(file));
    if (documents)
        return documents;
    documents = ARENA_NEW(all->arena, struct yaml_documents);
    *documents = file_documents(all->arena, file);
    *table_slot(all->arena, &all->parsed_files, file, strlen(file)) = documents;
    symbol shown = rendering_show(all, file);
    for (size_t i = 0; i < documents->roots.count; i++) {
        const struct node *root = documents->roots.items[i];
        struct source source = {.file = shown, .line = root->line, .column = root->column};
        if (!text_equal(node_string(node_get(root, "kind")), kind_name(KIND_SECRET)))
            LIST_PUSH(all->arena, all->documents, (struct object){.root = root, .source = source});
    }
    return documents;
}

object_list rendering_documents(const struct rendering *rendering)
{
    return rendering ? rendering->documents : (object_list){0};
}

/* The last that begins no later than the line. */
static const struct object *find_object(const object_list *objects, uint32_t line)
{
    size_t low = 0, high = objects->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (objects->items[middle].source.line <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &objects->items[low - 1] : NULL;
}

/* An object begins where its first key does, and is then the one that is meant. */
static bool follow(const struct node *node, struct source place, struct node_path *trail)
{
    trail->nodes[trail->count++] = node;
    bool is_here = node->line == place.line && node->column == place.column;
    if (is_here && trail->count == 1)
        return true;
    NODE_EACH (child, node)
        if (child->line <= place.line && follow(child, place, trail))
            return true;
    trail->count -= !is_here;
    return is_here;
}

struct source rendering_locate(struct rendering *rendering, struct source source)
{
    const struct render_target *target =
        rendering ? table_get(&rendering->targets_by_name, TABLE_KEY(source.file)) : NULL;
    const struct object *object = target ? find_object(&target->objects, source.line) : NULL;
    if (!object)
        return source;

    struct node_path trail = {.count = 0};
    if (!follow(object->root, source, &trail))
        trail.nodes[trail.count++] = object->root;
    const struct job *job = target->job;
    struct source found = job->kustomization ? locate_in_layers(rendering, job, object, &trail)
                                             : locate_in_chart(rendering, job, object, &trail);
    if (found.file && !path_within(rendering->scratch, found.file)) {
        found.file = rendering_show(rendering, found.file);
        return found;
    }
    if (target->release)
        return rendering_locate(rendering, target->release->source);
    return (struct source){.file = rendering_show(rendering, target->file)};
}
