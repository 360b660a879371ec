#include "kube/template.h"

#include "doc/json.h"
#include "kube/defaults.h"
#include "kube/keyed.h"
#include "values/value.h"

const char *template_canonical(struct arena *arena, const struct node *template)
{
    struct arena scratch = {0};
    struct buffer text = {0};
    node_to_json(&text, template_with_defaults(&scratch, template));
    arena_free(&scratch);
    return buffer_finish(&text, arena);
}

struct comparison {
    struct arena *arena;
    struct arena scratch;
    const struct node *after; /* as it was given; the normal forms are scratch */
    change_list changes;
    bool names_containers; /* there are several, so labels must say which one */
};

/* Where the comparison has got to. Its texts are scratch. */
struct place {
    const char *path, *label;
    const char *container; /* the name of the one that it is in, else NULL */
    const char *key;       /* of the map, or of the list that it is an item of */
    const struct node *field;
};

/* What labels say for the start of a path, where that is not the field's own name. */
static const struct {
    const char *path, *label;
} short_labels[] = {
    {"spec", ""},
    {"metadata", ""},
    {"metadata.labels", "label "},
    {"metadata.annotations", "annotation "},
    {"metadata.annotations." TEMPLATE_RESTARTED_AT, "restartedAt"},
};

static void compare(struct comparison *comparison, struct place place, const char *parent,
                    const struct node *before, const struct node *after);

static bool is_container_list(const char *key)
{
    return text_equal(key, "containers") || text_equal(key, "initContainers");
}

static const char *show(struct arena *arena, const struct node *node)
{
    if (!node)
        return NULL;
    if (node_scalar(node))
        return arena_text(arena, node->text, node->length);
    struct buffer text = {0};
    node_to_json(&text, node);
    return buffer_finish(&text, arena);
}

static void record(struct comparison *comparison, struct place place, const struct node *before,
                   const struct node *after)
{
    struct arena *arena = comparison->arena;
    bool is_named = place.container && comparison->names_containers;
    struct change change = {
        .path = arena_format(arena, "%s", place.path),
        .label = arena_format(arena, "%s%s%s", is_named ? place.container : "",
                              is_named ? ": " : "", place.label),
        .before = show(arena, before),
        .after = show(arena, after),
        .field = place.field == comparison->after ? place.field : node_clone(arena, place.field),
    };
    LIST_PUSH(arena, comparison->changes, change);
}

static struct place enter_member(struct arena *arena, struct place place, const char *key)
{
    bool is_value = text_equal(place.key, "env") && text_equal(key, "value");
    bool is_joined = *place.label && !text_ends_with(place.label, " ");
    place.path = arena_format(arena, "%s%s%s", place.path, *place.path ? "." : "", key);
    place.key = key;
    if (!is_value)
        place.label = arena_format(arena, "%s%s%s", place.label, is_joined ? "." : "", key);
    for (size_t i = 0; i < COUNT_OF(short_labels); i++)
        if (text_equal(place.path, short_labels[i].path))
            place.label = short_labels[i].label;
    return place;
}

/* The member at `cursor` if it has that key, and then the cursor moves on. */
static const struct node *take_member(const struct node *map, const struct node **cursor,
                                      const char *key)
{
    const struct node *member = *cursor;
    if (!map || !member || strcmp(member->key, key) != 0)
        return NULL;
    *cursor = node_next(map, member);
    return member;
}

/* Both maps are sorted by key, and have no null member. */
static void compare_maps(struct comparison *comparison, struct place place,
                         const struct node *before, const struct node *after)
{
    const struct node *next_old = node_child(before, 0), *next_new = node_child(after, 0);
    while (next_old || next_new) {
        bool is_old_first = !next_new || (next_old && strcmp(next_old->key, next_new->key) < 0);
        const char *key = is_old_first ? next_old->key : next_new->key;
        const struct node *was = take_member(before, &next_old, key);
        const struct node *is = take_member(after, &next_new, key);
        if (!node_equal(was, is))
            compare(comparison, enter_member(&comparison->scratch, place, key), place.key, was, is);
    }
}

static void compare_item(struct comparison *comparison, struct place place, const char *merge_key,
                         const struct node *before, const struct node *after)
{
    struct arena *scratch = &comparison->scratch;
    const char *name = text_or(node_scalar(node_get(after ? after : before, merge_key)), "");
    name = value_may_name_item(name) ? name : VALUE_MASK;
    place.path = arena_format(scratch, "%s[%s]", place.path, name);
    place.label = arena_format(scratch, "%s %s", place.label, name);
    if (after && after->line)
        place.field = after;

    if (is_container_list(place.key) && before && after) {
        place.container = name;
        place.label = "";
        compare_maps(comparison, place, before, after);
    } else if (is_container_list(place.key)) {
        bool is_init = text_equal(place.key, "initContainers");
        place.label = arena_format(scratch, "%scontainer %s", is_init ? "init " : "", name);
        const struct node *image = node_get(after ? after : before, "image");
        struct node summary = node_make(NODE_STRING, text_or(node_string(image), "no image"));
        record(comparison, place, before ? &summary : NULL, after ? &summary : NULL);
    } else if (before && after) {
        compare_maps(comparison, place, before, after);
    } else if (text_equal(place.key, "env")) {
        const struct node *item = after ? after : before;
        const char *key = node_get(item, "valueFrom") ? "valueFrom" : "value";
        struct node empty = node_make(NODE_STRING, "");
        const struct node *value = node_get(item, key) ? node_get(item, key) : &empty;
        record(comparison, enter_member(scratch, place, key), before ? value : NULL,
               after ? value : NULL);
    } else {
        record(comparison, place, before, after);
    }
}

/* The keys of the items that `other` has too, in order. */
static struct node shared_keys(struct arena *arena, const struct keyed *items,
                               const struct keyed *other, const char *merge_key)
{
    struct buffer text = {0};
    for (size_t i = 0; i < items->entries.count; i++) {
        const struct keyed_entry *entry = &items->entries.items[i];
        if (keyed_get(other, entry->name))
            buffer_join(&text, ", ", text_or(node_scalar(node_get(entry->node, merge_key)), ""));
    }
    return node_make(NODE_STRING, buffer_finish(&text, arena));
}

static void compare_lists(struct comparison *comparison, struct place place, const char *merge_key,
                          const struct node *before, const struct node *after)
{
    struct arena *scratch = &comparison->scratch;
    struct keyed old = keyed_items(scratch, before, merge_key);
    struct keyed new = keyed_items(scratch, after, merge_key);
    for (size_t i = 0; i < new.entries.count; i++) {
        const struct keyed_entry *entry = &new.entries.items[i];
        const struct node *counterpart = keyed_get(&old, entry->name);
        if (!counterpart || !node_equal(counterpart, entry->node))
            compare_item(comparison, place, merge_key, counterpart, entry->node);
    }
    for (size_t i = 0; i < old.entries.count; i++)
        if (!keyed_get(&new, old.entries.items[i].name))
            compare_item(comparison, place, merge_key, old.entries.items[i].node, NULL);

    struct node old_order = shared_keys(scratch, &old, &new, merge_key);
    struct node new_order = shared_keys(scratch, &new, &old, merge_key);
    if (!node_equal(&old_order, &new_order)) {
        place.label = arena_format(scratch, "order of %s", place.label);
        record(comparison, place, &old_order, &new_order);
    }
}

static bool is_list_of_maps(const struct node *node)
{
    NODE_EACH (item, node)
        if (item->type != NODE_MAP)
            return false;
    return !node || node->type == NODE_LIST;
}

/* A map that comes or goes is one change (a probe, say), unless it only groups others. */
static bool opens(const struct place *place, const struct node *before, const struct node *after)
{
    static const char *const groups[] = {"metadata",  "labels", "annotations", "spec",
                                         "resources", "limits", "requests",    "nodeSelector"};
    if (before && after)
        return before->type == NODE_MAP && after->type == NODE_MAP;
    const struct node *only = before ? before : after;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (text_equal(place->key, groups[i]))
            return node_is(only, NODE_MAP) && node_count(only) > 0;
    return false;
}

/* The two differ. */
static void compare(struct comparison *comparison, struct place place, const char *parent,
                    const struct node *before, const struct node *after)
{
    const char *merge_key = merge_key_of(parent, place.key);
    if (after && after->line)
        place.field = after;
    if (opens(&place, before, after))
        compare_maps(comparison, place, before, after);
    else if (!text_is_empty(merge_key) && is_list_of_maps(before) && is_list_of_maps(after))
        compare_lists(comparison, place, merge_key, before, after);
    else
        record(comparison, place, before, after);
}

static size_t container_count(const struct node *template)
{
    return node_count(node_at(template, "spec.containers")) +
           node_count(node_at(template, "spec.initContainers"));
}

change_list template_diff(struct arena *arena, const struct node *before, const struct node *after)
{
    struct comparison comparison = {
        .arena = arena,
        .after = after,
        .names_containers = container_count(before) > 1 || container_count(after) > 1,
    };
    const struct node *new = template_with_defaults(&comparison.scratch, after);
    const struct node *old = template_with_defaults(&comparison.scratch, before);
    compare_maps(&comparison, (struct place){.path = "", .label = "", .field = after}, old, new);
    arena_free(&comparison.scratch);
    return comparison.changes;
}

bool template_is_restart(const change_list *changes)
{
    return changes->count == 1 && changes->items[0].after &&
           text_equal(changes->items[0].path, "metadata.annotations." TEMPLATE_RESTARTED_AT);
}
