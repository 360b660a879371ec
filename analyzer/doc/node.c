#include "doc/node.h"

#include "base/table.h"

/* Up to this many members a search is quicker than a table. */
enum { NARROW_MAP = 24 };

static const struct node *member(const struct node *map, struct span key)
{
    if (!node_is(map, NODE_MAP))
        return NULL;
    for (size_t i = map->length; i-- > 0;) {
        const char *name = map->children[i].key;
        if ((!key.length || name[0] == key.data[0]) && strncmp(name, key.data, key.length) == 0 &&
            !name[key.length])
            return &map->children[i];
    }
    return NULL;
}

const struct node *node_get(const struct node *map, const char *key)
{
    return map && key ? member(map, span_of(key)) : NULL;
}

struct node_index node_index_of(struct arena *arena, const struct node *map)
{
    if (!node_is(map, NODE_MAP) || map->length <= NARROW_MAP)
        return (struct node_index){.map = map};
    struct table *by_key = ARENA_NEW(arena, struct table);
    NODE_EACH (child, map)
        *table_slot(arena, by_key, child->key, strlen(child->key)) = (void *)child;
    return (struct node_index){map, by_key};
}

const struct node *node_index_get(const struct node_index *index, const char *key)
{
    return index->by_key && key ? table_get(index->by_key, key, strlen(key))
                                : node_get(index->map, key);
}

const struct node *node_at(const struct node *map, const char *path)
{
    for (const char *dot; map && (dot = strchr(path, '.')); path = dot + 1)
        map = member(map, (struct span){path, (size_t)(dot - path)});
    return node_get(map, path);
}

const struct node *node_find(const struct node *list, const char *key, const char *value)
{
    if (!node_is(list, NODE_LIST) || !value)
        return NULL;
    NODE_EACH (item, list) {
        if (text_equal(node_scalar(node_get(item, key)), value))
            return item;
    }
    return NULL;
}

bool node_list_has(const struct node *list, const char *text)
{
    if (!node_is(list, NODE_LIST) || !text)
        return false;
    NODE_EACH (item, list) {
        if (text_equal(node_scalar(item), text))
            return true;
    }
    return false;
}

const char *node_string(const struct node *node)
{
    return node_is(node, NODE_STRING) ? node->text : NULL;
}

const char *node_scalar(const struct node *node)
{
    return node_is_set(node) && node->type < NODE_LIST ? node->text : NULL;
}

bool node_integer(const struct node *node, int64_t *value)
{
    return node_is(node, NODE_NUMBER) &&
           span_to_whole_number((struct span){node->text, node->length}, value);
}

int64_t node_integer_or(const struct node *node, int64_t fallback)
{
    int64_t value;
    return node_integer(node, &value) ? value : fallback;
}

bool node_is_true(const struct node *node)
{
    return node_is(node, NODE_BOOLEAN) && node->text[0] == 't';
}

static bool maps_equal(const struct node *a, const struct node *b)
{
    struct arena scratch = {0};
    struct node_index ours = node_index_of(&scratch, a), theirs = node_index_of(&scratch, b);
    bool equal = true;
    for (size_t i = 0; equal && i < b->length; i++)
        equal = node_index_get(&ours, b->children[i].key) != NULL;
    for (size_t i = 0; equal && i < a->length; i++) {
        const struct node *own = &a->children[i], *other = node_index_get(&theirs, own->key);
        bool is_overridden = node_index_get(&ours, own->key) != own;
        equal = is_overridden || (other && node_equal(own, other));
    }
    arena_free(&scratch);
    return equal;
}

bool node_equal(const struct node *a, const struct node *b)
{
    if (a == b || !node_is_set(a) || !node_is_set(b))
        return node_is_set(a) == node_is_set(b);
    if (a->type != b->type)
        return false;
    if (a->type == NODE_MAP)
        return maps_equal(a, b);
    if (a->length != b->length)
        return false;
    if (a->type != NODE_LIST)
        return memcmp(a->text, b->text, a->length) == 0;
    for (size_t i = 0; i < a->length; i++) {
        if (!node_equal(&a->children[i], &b->children[i]))
            return false;
    }
    return true;
}

/* Gives a shallow copy text and children of its own. */
static void detach(struct arena *arena, struct node *node)
{
    if (node->key)
        node->key = arena_text(arena, node->key, strlen(node->key));
    if (node->type < NODE_LIST) {
        node->text = node->text ? arena_text(arena, node->text, node->length) : NULL;
        return;
    }
    struct node *children = arena_copy(arena, node->children, node->length * sizeof *children);
    for (size_t i = 0; i < node->length; i++)
        detach(arena, &children[i]);
    node->children = children;
}

const struct node *node_clone(struct arena *arena, const struct node *node)
{
    if (!node)
        return NULL;
    struct node *copy = arena_copy(arena, node, sizeof *node);
    detach(arena, copy);
    return copy;
}

struct node node_make(enum node_type type, const char *text)
{
    return (struct node){.type = type, .text = text, .length = (uint32_t)span_of(text).length};
}

const struct node *node_with(struct arena *arena, const struct node *map, const char *key,
                             const struct node *value)
{
    struct node *result = ARENA_NEW(arena, struct node);
    *result = node_is(map, NODE_MAP) ? *map : (struct node){.type = NODE_MAP};
    struct node *members = ARENA_ARRAY(arena, struct node, (size_t)result->length + 1);
    uint32_t count = 0;
    struct node *place = NULL;
    NODE_EACH (child, result) {
        if (strcmp(child->key, key) != 0)
            members[count++] = *child;
        else if (value && !place)
            place = &members[count++];
    }
    if (value) {
        place = place ? place : &members[count++];
        *place = *value;
        place->key = key;
    }
    result->children = members;
    result->length = count;
    return result;
}
