#include "analysis/about.h"

#include "base/table.h"
#include "values/value.h"

struct walk {
    struct arena *arena;
    struct table paths; /* by the nodes that are wanted; `walk` itself until they are found */
    size_t missing;
    struct buffer path;
};

static void find_paths(struct walk *walk, const struct node *node)
{
    if (table_get(&walk->paths, TABLE_KEY(node)) == walk) {
        *table_slot(walk->arena, &walk->paths, TABLE_KEY(node)) =
            arena_text(walk->arena, buffer_text(&walk->path), walk->path.length);
        walk->missing--;
    }
    size_t length = walk->path.length;
    for (size_t i = 0; walk->missing && i < node_count(node); i++) {
        value_path_extend(&walk->path, node, node_child(node, i));
        find_paths(walk, node_child(node, i));
        buffer_truncate(&walk->path, length);
    }
}

/* A node of a tree that was merged from the object's is not found, and goes by its key. */
static const char *path_of(struct walk *walk, const struct field_reference *field)
{
    const void *found = table_get(&walk->paths, TABLE_KEY(field->node));
    const char *path = found != walk ? found : field->node->key;
    if (text_is_empty(path) || text_is_empty(field->below))
        return text_is_empty(path) ? text_or(field->below, "") : path;
    return arena_format(walk->arena, "%s.%s", path, field->below);
}

text_list finding_about(struct arena *arena, const struct finding *finding)
{
    struct walk walk = {.arena = arena};
    for (size_t i = 0; i < finding->fields.count; i++)
        if (finding->fields.items[i].node)
            *table_slot(arena, &walk.paths, TABLE_KEY(finding->fields.items[i].node)) = &walk;
    walk.missing = walk.paths.entries.count;
    if (walk.missing)
        find_paths(&walk, finding->root);
    buffer_free(&walk.path);

    text_list about = {0};
    for (size_t i = 0; i < finding->fields.count; i++)
        LIST_PUSH(arena, about, path_of(&walk, &finding->fields.items[i]));
    return about;
}
