/* Finds the objects that a release names. */
#include "files.h"
#include "release.h"

static bool may_be_named(const struct object *object)
{
    return object->kind == KIND_CONFIG_MAP || object->kind == KIND_SECRET ||
           text_starts_with(object->api_version, "source.");
}

static const char *key_of(struct arena *arena, const char *kind, const char *name)
{
    return arena_format(arena, "%s/%s", kind, text_or(name, ""));
}

static void add_under(struct catalog *catalog, const char *key, const struct object *object)
{
    void **slot = table_slot(catalog->arena, &catalog->objects, key, strlen(key));
    if (!*slot)
        *slot = ARENA_NEW(catalog->arena, object_references);
    object_references *list = *slot;
    LIST_PUSH(catalog->arena, *list, object);
}

void catalog_add(struct catalog *catalog, const object_list *objects)
{
    for (size_t i = 0; i < objects->count; i++) {
        const struct object *object = &objects->items[i];
        if (!object->name || !may_be_named(object))
            continue;
        add_under(catalog, key_of(catalog->arena, object->kind_name, object->name), object);
        add_under(catalog, key_of(catalog->arena, object->kind_name, NULL), object);
    }
}

void catalog_add_text(struct catalog *catalog, symbol name, const struct span *text)
{
    *table_slot(catalog->arena, &catalog->texts, TABLE_KEY(name)) = (void *)text;
}

/* The folders that two paths share; more than any of those for one file. */
static size_t nearness(const char *a, const char *b)
{
    size_t folders = 0;
    for (; *a && *a == *b; a++, b++)
        folders += *a == '/';
    return *a == *b ? SIZE_MAX : folders;
}

object_references release_find(const struct release_reading *release, const char *kind,
                               const char *namespace, const char *name)
{
    struct catalog *catalog = release->catalog;
    const char *key = key_of(catalog->arena, text_or(kind, ""), name);
    const object_references *all = table_get(&catalog->objects, key, strlen(key));
    object_references nearest = {0};
    size_t best = 0;
    for (size_t i = 0; all && i < all->count; i++) {
        const struct object *object = all->items[i];
        size_t near = nearness(object->source.file, release->object->source.file);
        if ((namespace && !text_equal(object->namespace, namespace)) || near < best)
            continue;
        if (near > best)
            nearest.count = 0;
        best = near;
        LIST_PUSH(catalog->arena, nearest, object);
    }
    return nearest;
}

static const struct node *find_document(const struct node *node, uint32_t line)
{
    if (node->line == line && node_get(node, "metadata") && !node_get(node, "items"))
        return node;
    const struct node *items = node_get(node, "items");
    NODE_EACH (item, items)
        if (item->line == line)
            return item;
    return NULL;
}

/* An object's own tree has no data, so its text is parsed again. */
static const struct node *whole_tree(struct catalog *catalog, const struct object *object)
{
    symbol file = object->source.file;
    struct yaml_documents *documents = table_get(&catalog->documents, TABLE_KEY(file));
    if (!documents) {
        const struct span *rendered = table_get(&catalog->texts, TABLE_KEY(file));
        struct span text = rendered ? *rendered : file_text(catalog->arena, file);
        documents = ARENA_NEW(catalog->arena, struct yaml_documents);
        if (text.length)
            nodes_from_yaml(catalog->arena, text, NULL, documents);
        *table_slot(catalog->arena, &catalog->documents, TABLE_KEY(file)) = documents;
    }
    const struct node *found = NULL;
    for (size_t i = 0; !found && i < documents->roots.count; i++)
        found = find_document(documents->roots.items[i], object->source.line);
    return found;
}

const struct node *release_find_data(const struct release_reading *release, const char *kind,
                                     const char *name)
{
    struct arena *arena = release->catalog->arena;
    object_references found = release_find(release, kind, release->object->namespace, name);
    const struct node *root =
        name && found.count ? whole_tree(release->catalog, found.items[0]) : NULL;
    if (!root || node_get(root, "sops"))
        return NULL;

    const struct node *data = node_get(root, "data"), *plain = node_get(root, "stringData");
    LIST(struct node) members = {0};
    NODE_EACH (member, data) {
        struct node copy = *member;
        if (found.items[0]->kind == KIND_SECRET) {
            struct buffer decoded = {0};
            buffer_add_from_base64(&decoded, span_of(node_scalar(member)));
            copy = node_make(NODE_STRING, buffer_finish(&decoded, arena));
            copy.key = member->key;
        }
        if (node_is(data, NODE_MAP))
            LIST_PUSH(arena, members, copy);
    }
    NODE_EACH (member, plain)
        if (node_is(plain, NODE_MAP))
            LIST_PUSH(arena, members, *member);
    struct node map = {
        .type = NODE_MAP, .children = members.items, .length = (uint32_t)members.count};
    return arena_copy(arena, &map, sizeof map);
}
