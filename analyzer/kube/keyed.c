#include "kube/keyed.h"

/* Up to this many entries a scan is quicker than a table. */
#define SCAN_LIMIT 24

/* The patchMergeKey tags of the built-in kinds. The first row that fits counts. */
static const struct {
    const char *parent, *field, *key;
} merge_keys[] = {
    {NULL, "containers", "name"},
    {NULL, "initContainers", "name"},
    {NULL, "ephemeralContainers", "name"},
    {NULL, "env", "name"},
    {"spec", "ports", "port"},
    {NULL, "ports", "containerPort"},
    {NULL, "volumeMounts", "mountPath"},
    {NULL, "volumeDevices", "devicePath"},
    {"spec", "volumes", "name"},
    {"spec", "imagePullSecrets", "name"},
    {"spec", "hostAliases", "ip"},
    {"spec", "topologySpreadConstraints", "topologyKey"},
    {"spec", "resourceClaims", "name"},
    {"spec", "schedulingGates", "name"},
    {"spec", "podCIDRs", ""},
    {"metadata", "ownerReferences", "uid"},
    {"metadata", "finalizers", ""},
    {"status", "conditions", "type"},
    {"status", "addresses", "type"},
    {"status", "podIPs", "ip"},
    {"status", "hostIPs", "ip"},
    {"status", "resourceClaimStatuses", "name"},
};

const char *merge_key_of(const char *parent, const char *field)
{
    for (size_t i = 0; i < COUNT_OF(merge_keys); i++)
        if (text_equal(merge_keys[i].field, field) &&
            (!merge_keys[i].parent || text_equal(merge_keys[i].parent, parent)))
            return merge_keys[i].key;
    return NULL;
}

/* NULL if the name was never there. Valid until the next addition. */
static struct keyed_entry *keyed_find(const struct keyed *keyed, const char *name)
{
    if (keyed->entries.count > SCAN_LIMIT) {
        const size_t *place = table_get(&keyed->places, name, strlen(name));
        return place ? &keyed->entries.items[*place] : NULL;
    }
    for (size_t i = 0; i < keyed->entries.count; i++)
        if (strcmp(keyed->entries.items[i].name, name) == 0)
            return &keyed->entries.items[i];
    return NULL;
}

const struct node *keyed_get(const struct keyed *keyed, const char *name)
{
    const struct keyed_entry *entry = keyed_find(keyed, name);
    return entry ? entry->node : NULL;
}

static void append(struct keyed *keyed, const char *name, const struct node *node)
{
    LIST_PUSH(keyed->arena, keyed->entries, (struct keyed_entry){name, node, 0});
    if (keyed->entries.count <= SCAN_LIMIT)
        return;
    for (size_t i = keyed->places.entries.count; i < keyed->entries.count; i++) {
        const char *key = keyed->entries.items[i].name;
        *table_slot(keyed->arena, &keyed->places, key, strlen(key)) =
            arena_copy(keyed->arena, &i, sizeof i);
    }
}

void keyed_set(struct keyed *keyed, const char *name, const struct node *node)
{
    struct keyed_entry *entry = keyed_find(keyed, name);
    if (entry)
        entry->node = node;
    else if (node)
        append(keyed, name, node);
}

struct keyed keyed_members(struct arena *arena, const struct node *map)
{
    struct keyed keyed = {.arena = arena};
    if (node_is(map, NODE_MAP))
        NODE_EACH (member, map)
            keyed_set(&keyed, member->key, member);
    return keyed;
}

static const char *repeat_name(struct arena *arena, const char *name, size_t repeat)
{
    return arena_format(arena, "%s\n%zu", name, repeat);
}

struct keyed keyed_items(struct arena *arena, const struct node *list, const char *merge_key)
{
    struct keyed keyed = {.arena = arena};
    if (!node_is(list, NODE_LIST))
        return keyed;
    NODE_EACH (item, list) {
        const char *key = text_or(node_scalar(*merge_key ? node_get(item, merge_key) : item), "");
        const char *name = key;
        struct keyed_entry *first = keyed_find(&keyed, key);
        while (first && keyed_find(&keyed, name))
            name = repeat_name(arena, key, ++first->repeats);
        append(&keyed, name, item);
    }
    return keyed;
}

struct keyed keyed_parts(struct arena *arena, const struct node *node, const char *merge_key)
{
    return merge_key ? keyed_items(arena, node, merge_key) : keyed_members(arena, node);
}

void keyed_remove_items(struct keyed *keyed, const char *name)
{
    struct keyed_entry *first = keyed_find(keyed, name);
    if (!first)
        return;
    first->node = NULL;
    for (; first->repeats > 0; first->repeats--)
        keyed_set(keyed, repeat_name(keyed->arena, name, first->repeats), NULL);
}

const struct node *keyed_build(const struct keyed *keyed, enum node_type type,
                               const struct node *place)
{
    struct node *children = ARENA_ARRAY(keyed->arena, struct node, keyed->entries.count + 1);
    struct node *built = &children[keyed->entries.count];
    *built = (struct node){.type = type, .children = children};
    if (place) {
        built->line = place->line;
        built->column = place->column;
    }
    for (size_t i = 0; i < keyed->entries.count; i++) {
        const struct keyed_entry *entry = &keyed->entries.items[i];
        if (!entry->node)
            continue;
        children[built->length] = *entry->node;
        children[built->length++].key = type == NODE_MAP ? entry->name : NULL;
    }
    return built;
}

const struct node *keyed_build_ordered(const struct keyed *merged, size_t original_count,
                                       const struct keyed *order, const struct node *place)
{
    const struct keyed_entry *entries = merged->entries.items;
    struct keyed sorted = {.arena = merged->arena};
    sorted.entries.items = ARENA_ARRAY(sorted.arena, struct keyed_entry, merged->entries.count);
    size_t next = 0;
    for (size_t i = 0; i <= order->entries.count; i++) {
        const struct keyed_entry *named = NULL;
        size_t up_to = merged->entries.count;
        if (i < order->entries.count) {
            named = keyed_find(merged, order->entries.items[i].name);
            if (!named || !named->node)
                continue;
            size_t index = (size_t)(named - entries);
            up_to = index < original_count ? index : 0;
        }
        for (; entries && next < up_to; next++)
            if (!keyed_get(order, entries[next].name))
                sorted.entries.items[sorted.entries.count++] = entries[next];
        if (named)
            sorted.entries.items[sorted.entries.count++] = *named;
    }
    return keyed_build(&sorted, NODE_LIST, place);
}
