/* Strategic merge patches. A merged tree is never deeper than the
 * deeper of its two sources. */
#include "kube/patch.h"

#include "kube/keyed.h"

#define ORDER_PREFIX "$setElementOrder/"
#define DELETE_PREFIX "$deleteFromPrimitiveList/"

struct merger {
    struct arena *arena;
    bool failed;
};

static const struct node *merge_map(struct merger *merger, const char *name,
                                    const struct node *base, const struct node *patch);

static const char *directive_of(const struct node *patch)
{
    return node_string(node_get(patch, "$patch"));
}

static bool is_directive(const char *key)
{
    return key[0] == '$' &&
           (text_equal(key, "$patch") || text_equal(key, "$retainKeys") ||
            text_starts_with(key, ORDER_PREFIX) || text_starts_with(key, DELETE_PREFIX));
}

/* The items of a list's patch that are data. Its directives are carried out on `items`. */
static struct keyed take_list_directives(struct merger *merger, struct keyed *items,
                                         const struct node *patch, const char *key)
{
    struct node *data = ARENA_ARRAY(merger->arena, struct node, node_count(patch));
    struct node list = {.type = NODE_LIST, .children = data};
    NODE_EACH (item, patch) {
        const char *directive = directive_of(item);
        const char *name = node_scalar(*key ? node_get(item, key) : item);
        if (text_equal(directive, "replace"))
            *items = (struct keyed){.arena = merger->arena};
        else if (text_equal(directive, "delete") && name)
            keyed_remove_items(items, name);
        else if (directive || !name)
            merger->failed = true;
        else
            data[list.length++] = *item;
    }
    return keyed_items(merger->arena, &list, key);
}

/* `order` is the list's $setElementOrder, or NULL. */
static const struct node *merge_list(struct merger *merger, const char *name, const char *key,
                                     const struct node *base, const struct node *patch,
                                     const struct node *order)
{
    struct keyed items = keyed_items(merger->arena, base, key);
    struct keyed changes = take_list_directives(merger, &items, patch, key);
    size_t original_count = items.entries.count;
    for (size_t i = 0; i < changes.entries.count; i++) {
        struct keyed_entry change = changes.entries.items[i];
        if (*key)
            change.node = merge_map(merger, name, keyed_get(&items, change.name), change.node);
        keyed_set(&items, change.name, change.node);
    }
    if (order)
        changes = keyed_items(merger->arena, order, key);
    return keyed_build_ordered(&items, original_count, &changes, patch);
}

/* A list that the table of merge keys lacks still shows its key in its order directive. */
static const char *list_key(const char *parent, const char *field, const struct node *order)
{
    const struct node *sample = node_child(order, 0);
    if (node_is(sample, NODE_MAP) && node_count(sample) == 1)
        return node_child(sample, 0)->key;
    return node_scalar(sample) ? "" : merge_key_of(parent, field);
}

static const struct node *merge_member(struct merger *merger, const char *parent,
                                       const struct node *base, const struct node *patch,
                                       const struct keyed *siblings)
{
    if (patch->type == NODE_MAP)
        return merge_map(merger, patch->key, base, patch);
    if (patch->type != NODE_LIST)
        return node_is_set(patch) ? patch : NULL;
    const struct node *order =
        keyed_get(siblings, arena_format(merger->arena, ORDER_PREFIX "%s", patch->key));
    const char *key = list_key(parent, patch->key, order);
    return key ? merge_list(merger, patch->key, key, base, patch, order) : patch;
}

static void retain_keys(struct merger *merger, struct keyed *members, const struct node *names)
{
    struct keyed kept = keyed_items(merger->arena, names, "");
    for (size_t i = 0; i < members->entries.count; i++)
        if (!keyed_get(&kept, members->entries.items[i].name))
            members->entries.items[i].node = NULL;
}

static const struct node *without_scalars(struct merger *merger, const struct node *list,
                                          const struct node *unwanted)
{
    struct keyed items = keyed_items(merger->arena, list, "");
    NODE_EACH (item, unwanted)
        keyed_remove_items(&items, text_or(node_scalar(item), ""));
    return keyed_build(&items, NODE_LIST, list);
}

/* Carries out the directives that act on what the base has. */
static void take_map_directive(struct merger *merger, const char *name, struct keyed *members,
                               const struct node *directive, const struct keyed *siblings)
{
    if (text_equal(directive->key, "$patch"))
        return;
    if (directive->type != NODE_LIST) {
        merger->failed = true;
        return;
    }
    const char *slash = strchr(directive->key, '/');
    if (!slash) {
        retain_keys(merger, members, directive);
        return;
    }
    const char *field = slash + 1, *key = list_key(name, field, directive);
    const struct node *list = keyed_get(members, field);
    if (!node_is(list, NODE_LIST))
        return;
    if (text_starts_with(directive->key, DELETE_PREFIX))
        keyed_set(members, field, without_scalars(merger, list, directive));
    else if (key && !keyed_get(siblings, field))
        keyed_set(members, field, merge_list(merger, field, key, list, NULL, directive));
}

/* `name` is the key of the map, or of the list that it is an item of. */
static const struct node *merge_map(struct merger *merger, const char *name,
                                    const struct node *base, const struct node *patch)
{
    const char *directive = directive_of(patch);
    if (text_equal(directive, "delete"))
        return keyed_build(&(struct keyed){.arena = merger->arena}, NODE_MAP, patch);
    if (text_equal(directive, "replace"))
        base = NULL;
    else if (directive)
        merger->failed = true;

    struct keyed members = keyed_members(merger->arena, base);
    struct keyed changes = keyed_members(merger->arena, patch);
    for (size_t i = 0; i < changes.entries.count; i++)
        if (is_directive(changes.entries.items[i].name))
            take_map_directive(merger, name, &members, changes.entries.items[i].node, &changes);
    for (size_t i = 0; i < changes.entries.count; i++) {
        const struct node *change = changes.entries.items[i].node;
        if (is_directive(change->key))
            continue;
        const struct node *old = keyed_get(&members, change->key);
        keyed_set(&members, change->key, merge_member(merger, name, old, change, &changes));
    }
    return keyed_build(&members, NODE_MAP, patch);
}

bool patch_is_apply(const struct node *patch)
{
    return node_string(node_get(patch, "apiVersion")) && node_string(node_get(patch, "kind"));
}

const struct node *patch_apply(struct arena *arena, const struct node *base,
                               const struct node *patch)
{
    if (node_is(patch, NODE_LIST))
        return patch_apply_operations(arena, base, patch);
    if (!node_is(patch, NODE_MAP))
        return NULL;
    struct merger merger = {.arena = arena};
    const struct node *merged = merge_map(&merger, NULL, base, patch);
    return merger.failed ? NULL : merged;
}
