#include "kube/defaults.h"

#include "base/list.h"
#include "kube/quantity.h"
#include "template_shape.h"

static const struct shape_field plain = {0};

static struct node normalize(struct arena *arena, const struct node *node,
                             const struct shape_field *field);

static const struct shape_field *field_named(const struct shape_field *shape, const char *name)
{
    if (!shape)
        return &plain;
    while (shape->name && (shape->name[0] != name[0] || strcmp(shape->name, name) != 0))
        shape++;
    return shape;
}

static bool means_absent(const struct node *node, const struct shape_field *field)
{
    bool is_value = field->traits & FIELD_VALUE;
    switch (node->type) {
    case NODE_NULL:
        return true;
    case NODE_BOOLEAN:
        return is_value && !node_is_true(node);
    case NODE_NUMBER:
        return is_value && strcmp(node->text, "0") == 0;
    case NODE_STRING:
        return node->length == 0 && !(field->traits & FIELD_TEXT);
    case NODE_LIST:
        return node->length == 0;
    case NODE_MAP:
        return is_value && node->length == 0;
    }
    return false;
}

/* By key, and among equal keys by their place in the map. */
static int compare_places(const void *left, const void *right)
{
    const struct node *a = *(const struct node *const *)left;
    const struct node *b = *(const struct node *const *)right;
    int order = strcmp(a->key, b->key);
    return order ? order : COMPARE(a, b);
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp(((const struct node *)left)->key, ((const struct node *)right)->key);
}

static bool has_default(const struct shape_field *field)
{
    return field->fallback || field->derive;
}

/* `normal` has room for the defaults, and stays sorted. */
static void add_defaults(const struct node *map, const struct shape_field *shape,
                         struct node *members, struct node *normal)
{
    for (const struct shape_field *field = shape; field && field->name; field++) {
        if (!has_default(field) || node_get(normal, field->name))
            continue;
        const char *text = field->derive ? field->derive(map) : field->fallback;
        if (!text)
            continue;
        struct node member = {.type = NODE_MAP};
        if (field->type != NODE_MAP)
            member = node_make(field->type, text);
        member.key = field->name;
        size_t place = normal->length++;
        for (; place > 0 && compare_keys(&members[place - 1], &member) > 0; place--)
            members[place] = members[place - 1];
        members[place] = member;
    }
}

static struct node normalize_map(struct arena *arena, const struct node *map,
                                 const struct shape_field *shape)
{
    size_t count = map->length, room = count;
    for (const struct shape_field *field = shape; field && field->name; field++)
        room += has_default(field);
    const struct node **sorted = ARENA_ARRAY(arena, const struct node *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &map->children[i];
    list_sort(sorted, count, sizeof *sorted, compare_places);

    struct node *members = ARENA_ARRAY(arena, struct node, room);
    struct node normal = *map;
    normal.children = members;
    normal.length = 0;
    for (size_t i = 0; i < count; i++) {
        const struct shape_field *field = field_named(shape, sorted[i]->key);
        bool is_overridden = i + 1 < count && compare_keys(sorted[i], sorted[i + 1]) == 0;
        if (is_overridden || field->traits & FIELD_IGNORED)
            continue;
        struct node member = normalize(arena, sorted[i], field);
        if (!means_absent(&member, field))
            members[normal.length++] = member;
    }
    add_defaults(map, shape, members, &normal);
    return normal;
}

static void respell_quantity(struct arena *arena, struct node *node)
{
    amount value = quantity_read(node);
    if (!amount_known(value) || value == INT64_MAX)
        return;
    struct quantity_text spelling = quantity_format(value, true);
    node->type = NODE_STRING;
    node->length = (uint32_t)strlen(spelling.text);
    node->text = arena_text(arena, spelling.text, node->length);
}

static struct node normalize(struct arena *arena, const struct node *node,
                             const struct shape_field *field)
{
    if (node->type == NODE_MAP)
        return normalize_map(arena, node, field->shape);
    struct node normal = *node;
    if (node->type == NODE_LIST) {
        struct node *items = ARENA_ARRAY(arena, struct node, node->length);
        for (size_t i = 0; i < node->length; i++)
            items[i] = normalize(arena, &node->children[i], field);
        normal.children = items;
    } else if (field->traits & FIELD_QUANTITY) {
        respell_quantity(arena, &normal);
    }
    return normal;
}

const struct node *with_defaults(struct arena *arena, const struct node *map,
                                 const struct shape_field *shape)
{
    static const struct node empty = {.type = NODE_MAP};
    struct node normal = normalize_map(arena, node_is(map, NODE_MAP) ? map : &empty, shape);
    return arena_copy(arena, &normal, sizeof normal);
}

const struct node *template_with_defaults(struct arena *arena, const struct node *template)
{
    return with_defaults(arena, template, template_shape);
}
