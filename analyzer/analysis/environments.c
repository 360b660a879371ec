#include "environments.h"

#include "base/path.h"
#include "base/table.h"

/* Context is copied, so it is held to this many times the objects, beyond a small allowance. */
enum { CONTEXT_RATIO = 4, CONTEXT_ALLOWANCE = 50000 };

/* The folders of all sides, as a tree. */
struct site {
    struct site *parent;
    struct span path;
    size_t depth;
    bool is_environment;
    LIST(symbol) environments; /* directly within it */
    struct site *home;         /* the nearest environment around it, itself included */
};

struct map {
    struct run *run;
    struct arena arena;
    struct table folders; /* by path */
    struct site top;
    bool has_environments;
};

static struct site *folder_around(struct map *map, struct span path)
{
    while (path.length && path.data[--path.length] != '/')
        ;
    if (!path.length)
        return &map->top;
    struct site *folder = table_get(&map->folders, path.data, path.length);
    if (!folder) {
        struct site *parent = folder_around(map, path);
        folder = ARENA_NEW(&map->arena, struct site);
        *folder = (struct site){.parent = parent, .path = path, .depth = parent->depth + 1};
        *table_slot(&map->arena, &map->folders, path.data, path.length) = folder;
    }
    return folder;
}

/* The folder of each object; NULL for one that has its scope, or is no manifest. */
static struct site **place_objects(struct map *map, const struct layout_side *side)
{
    struct site **places = ARENA_ARRAY(&map->arena, struct site *, side->objects->count);
    const char *working = path_working_folder(&map->arena);
    symbol file = NULL;
    struct site *folder = NULL;
    for (size_t i = 0; i < side->objects->count; i++) {
        const struct object *object = &side->objects->items[i];
        if (object->scope || object->origin != ORIGIN_MANIFEST)
            continue;
        if (object->source.file != file) {
            file = object->source.file;
            const char *path = path_resolve(&map->arena, working, file);
            folder = folder_around(map, span_of(naming_apply(&map->arena, side->naming, path)));
        }
        places[i] = folder;
    }
    return places;
}

static symbol scope_of(const struct map *map, const struct site *folder)
{
    return intern_bytes(map->run->symbols, folder->path.data, folder->path.length);
}

static void mark(struct map *map, struct site *folder)
{
    if (!folder || folder->is_environment)
        return;
    folder->is_environment = map->has_environments = true;
    LIST_PUSH(&map->arena, folder->parent->environments, scope_of(map, folder));
}

/* The environments begin where the two paths part. */
static void part(struct map *map, struct site *a, struct site *b)
{
    struct site *below_a = NULL, *below_b = NULL;
    while (a != b) {
        if (a->depth >= b->depth) {
            below_a = a;
            a = a->parent;
        } else {
            below_b = b;
            b = b->parent;
        }
    }
    mark(map, below_a);
    mark(map, below_b);
}

/* The parts of one application each bring these along. */
static bool is_often_repeated(const struct object *object)
{
    return object->kind == KIND_NAMESPACE ||
           text_equal(object->kind_name, "CustomResourceDefinition");
}

static void find_environments(struct map *map, const object_list *objects, struct site **places)
{
    struct table last_seen = {0};
    for (size_t i = 0; i < objects->count; i++) {
        const struct object *object = &objects->items[i];
        if (!places[i] || !object->name || is_often_repeated(object))
            continue;
        const symbol key[] = {object->kind_name, object->namespace, object->name};
        void **slot = table_slot(&map->arena, &last_seen, TABLE_KEY(key));
        if (*slot)
            part(map, *slot, places[i]);
        *slot = places[i];
    }
}

static bool is_in_one_folder(struct site **places, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (places[i] != places[0])
            return false;
    return true;
}

static void lend(struct map *map, object_list *objects, size_t index, symbol scope)
{
    struct object copy = objects->items[index];
    copy.scope = scope;
    copy.is_context = true;
    LIST_PUSH(&map->run->arena, *objects, copy);
}

/* The folder that holds the environments beside `folder`, within its own. NULL if there is none. */
static const struct site *find_siblings(const struct site *folder)
{
    while (folder && !folder->environments.count)
        folder = folder->is_environment ? NULL : folder->parent;
    return folder;
}

static void share_context(struct map *map, object_list *objects, struct site **places)
{
    size_t count = objects->count, most = count * (CONTEXT_RATIO + 1) + CONTEXT_ALLOWANCE;
    struct table shared = {0}; /* the folders whose environments have something beside them */
    for (size_t i = 0; i < count; i++) {
        const struct site *holder = find_siblings(places[i]);
        if (!holder || objects->count + holder->environments.count > most)
            continue;
        *table_slot(&map->arena, &shared, TABLE_KEY(holder)) = map;
        for (size_t k = 0; k < holder->environments.count; k++)
            lend(map, objects, i, holder->environments.items[k]);
    }
    for (size_t i = 0; i < count; i++) {
        const struct site *holder = places[i] && places[i]->home ? places[i]->home->parent : NULL;
        if (holder && table_get(&shared, TABLE_KEY(holder)))
            lend(map, objects, i, holder->home ? scope_of(map, holder->home) : NULL);
    }
}

static void assign(struct map *map, object_list *objects, struct site **places)
{
    for (size_t i = 0; i < objects->count; i++)
        if (places[i] && places[i]->home)
            objects->items[i].scope = scope_of(map, places[i]->home);
    share_context(map, objects, places);
}

void environments_assign(struct run *run, const struct layout_side *sides, size_t count)
{
    struct map map = {.run = run};
    struct site ***places = ARENA_ARRAY(&map.arena, struct site **, count);
    for (size_t i = 0; i < count; i++) {
        places[i] = place_objects(&map, &sides[i]);
        if (!is_in_one_folder(places[i], sides[i].objects->count))
            find_environments(&map, sides[i].objects, places[i]);
    }
    /* A folder comes after its parent. */
    for (size_t i = 0; i < map.folders.entries.count; i++) {
        struct site *folder = map.folders.entries.items[i].value;
        folder->home = folder->is_environment ? folder : folder->parent->home;
    }
    for (size_t i = 0; map.has_environments && i < count; i++)
        assign(&map, sides[i].objects, places[i]);
    arena_free(&map.arena);
}
