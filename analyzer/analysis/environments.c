#include "environments.h"

#include "base/path.h"
#include "base/table.h"
#include "kube/object_set.h"

/* Context is copied, so it is held to this many times the objects, beyond a small allowance. */
enum { CONTEXT_RATIO = 4, CONTEXT_ALLOWANCE = 50000 };

/* The folders and files of all sides, as a tree. */
struct site {
    struct site *parent;
    struct span path;
    size_t depth;
    symbol scope;       /* of an environment */
    struct site *rival; /* leads to the first of the environments that common objects join it to */
    LIST(struct site *) environments; /* directly within it */
    size_t family_count;              /* how many such groups those form */
    struct site *home;                /* the nearest environment around it, itself included */
    bool lacks_context;               /* the limit kept some from the environments within it */
};

struct map {
    struct run *run;
    struct arena arena;
    struct table sites; /* by path */
    struct site top;
    bool has_environments;
};

static struct site *site_at(struct map *map, struct span path)
{
    if (!path.length)
        return &map->top;
    struct site *site = table_get(&map->sites, path.data, path.length);
    if (!site) {
        struct span around = path;
        while (around.length && around.data[--around.length] != '/')
            ;
        struct site *parent = site_at(map, around);
        site = ARENA_NEW(&map->arena, struct site);
        *site = (struct site){.parent = parent, .path = path, .depth = parent->depth + 1};
        *table_slot(&map->arena, &map->sites, path.data, path.length) = site;
    }
    return site;
}

/* The file of each object; NULL for one that has its scope, or is no manifest. */
static struct site **place_objects(struct map *map, const struct layout_side *side)
{
    struct site **places = ARENA_ARRAY(&map->arena, struct site *, side->objects->count);
    const char *working = path_working_folder(&map->arena);
    symbol file = NULL;
    struct site *site = NULL;
    for (size_t i = 0; i < side->objects->count; i++) {
        const struct object *object = &side->objects->items[i];
        if (object->scope || object->origin != ORIGIN_MANIFEST)
            continue;
        if (object->source.file != file) {
            file = object->source.file;
            const char *path = path_resolve(&map->arena, working, file);
            site = site_at(map, span_of(naming_apply(&map->arena, side->naming, path)));
        }
        places[i] = site;
    }
    return places;
}

static void mark(struct map *map, struct site *site)
{
    if (!site || site->scope)
        return;
    map->has_environments = true;
    site->scope = intern_bytes(map->run->symbols, site->path.data, site->path.length);
    site->rival = site;
    site->parent->family_count++;
    LIST_PUSH(&map->arena, site->parent->environments, site);
}

static struct site *family_of(struct site *site)
{
    while (site->rival != site)
        site = site->rival = site->rival->rival;
    return site;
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
    if (below_a && below_b && family_of(below_a) != family_of(below_b)) {
        family_of(below_b)->rival = family_of(below_a);
        a->family_count--;
    }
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

        /* Files that are applied together often repeat a ConfigMap or a ServiceAccount. */
        struct site *site = KIND_BIT(object->kind) & RELATED_KINDS ? places[i] : places[i]->parent;
        if (*slot)
            part(map, *slot, site);
        *slot = site;
    }
}

static bool is_in_one_file(struct site **places, size_t count)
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

/* The folder that holds the environments beside `site`, within its own. NULL if there is none. */
static struct site *find_siblings(struct site *site)
{
    while (site && !site->environments.count)
        site = site->scope ? NULL : site->parent;
    return site;
}

/* Takes the room for a copy in each of its environments, if there is that much. */
static bool take_room(struct site *holder, size_t *room)
{
    bool fits = holder->environments.count <= *room;
    *room -= fits ? holder->environments.count : 0;
    holder->lacks_context |= !fits;
    return fits;
}

/* service-test.yaml is no rival of web-test.yaml, nor of web-prod.yaml. */
static void lend_to_other_families(struct map *map, object_list *objects, size_t index,
                                   struct site *home, size_t *room)
{
    struct site *holder = home->parent;
    if (holder->family_count < 2 || !take_room(holder, room))
        return;
    for (size_t i = 0; i < holder->environments.count; i++)
        if (family_of(holder->environments.items[i]) != family_of(home))
            lend(map, objects, index, holder->environments.items[i]->scope);
}

static void share_context(struct map *map, object_list *objects, struct site **places)
{
    size_t count = objects->count, room = count * CONTEXT_RATIO + CONTEXT_ALLOWANCE;
    struct table shared = {0}; /* the folders whose environments have something beside them */
    for (size_t i = 0; i < count; i++) {
        struct site *holder = find_siblings(places[i]);
        if (!holder || !take_room(holder, &room))
            continue;
        *table_slot(&map->arena, &shared, TABLE_KEY(holder)) = map;
        for (size_t k = 0; k < holder->environments.count; k++)
            lend(map, objects, i, holder->environments.items[k]->scope);
    }
    for (size_t i = 0; i < count; i++) {
        const struct site *holder = places[i] && places[i]->home ? places[i]->home->parent : NULL;
        if (holder && table_get(&shared, TABLE_KEY(holder)))
            lend(map, objects, i, holder->home ? holder->home->scope : NULL);
    }
    for (size_t i = 0; i < count; i++)
        if (places[i] && places[i]->home)
            lend_to_other_families(map, objects, i, places[i]->home, &room);
    for (size_t i = 0; i < count; i++) {
        const struct site *site = places[i];
        for (; site && !objects->items[i].lacks_context; site = site->parent)
            objects->items[i].lacks_context = site->lacks_context;
    }
}

static void assign(struct map *map, object_list *objects, struct site **places)
{
    for (size_t i = 0; i < objects->count; i++)
        if (places[i] && places[i]->home)
            objects->items[i].scope = places[i]->home->scope;
    share_context(map, objects, places);
}

void environments_assign(struct run *run, const struct layout_side *sides, size_t count)
{
    struct map map = {.run = run};
    struct site ***places = ARENA_ARRAY(&map.arena, struct site **, count);
    for (size_t i = 0; i < count; i++) {
        places[i] = place_objects(&map, &sides[i]);
        if (!is_in_one_file(places[i], sides[i].objects->count))
            find_environments(&map, sides[i].objects, places[i]);
    }
    /* A site comes after its parent. */
    for (size_t i = 0; i < map.sites.entries.count; i++) {
        struct site *site = map.sites.entries.items[i].value;
        site->home = site->scope ? site : site->parent->home;
    }
    for (size_t i = 0; map.has_environments && i < count; i++)
        assign(&map, sides[i].objects, places[i]);
    arena_free(&map.arena);
}
