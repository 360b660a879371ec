/* What an edit changed, field by field. */
#include "base/buffer.h"
#include "explain/edit.h"
#include "kube/patch.h"
#include "kube/workload_kind.h"
#include "values/value.h"

struct differ {
    struct arena *arena;
    change_list changes;
    bool has_template; /* at spec.template, which is compared as its controller does */
    bool is_patch;
};

static bool is_revision_counter(const char *key)
{
    for (size_t i = 0; i < workload_kind_count(); i++)
        if (text_equal(key, workload_kind_at(i)->revision_annotation))
            return true;
    return text_equal(key, TEMPLATE_GENERATION_ANNOTATION);
}

static bool is_bookkeeping(const char *key)
{
    return *key == '$' || text_equal(key, LAST_APPLIED_ANNOTATION) || is_revision_counter(key) ||
           text_equal(key, "resourceVersion") || text_equal(key, "creationTimestamp");
}

static const char *label_of(struct arena *arena, const char *path)
{
    static const struct {
        const char *prefix, *word;
    } prefixes[] = {{"metadata.labels.", "label "},
                    {"metadata.annotations.", "annotation "},
                    {"spec.template.spec.", ""},
                    {"spec.", ""}};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(path, prefixes[i].prefix))
            return arena_format(arena, "%s%s", prefixes[i].word, path + strlen(prefixes[i].prefix));
    return path;
}

static void record(struct differ *differ, const char *path, const struct node *before,
                   const struct node *after)
{
    struct change change = {
        .path = path,
        .label = label_of(differ->arena, path),
        .before = node_is_set(before) ? value_text(differ->arena, before) : NULL,
        .after = node_is_set(after) ? value_text(differ->arena, after) : NULL,
    };
    LIST_PUSH(differ->arena, differ->changes, change);
}

static void compare(struct differ *differ, const char *path, const struct node *before,
                    const struct node *after);

static void compare_maps(struct differ *differ, const char *path, const struct node *before,
                         const struct node *after)
{
    struct arena *arena = differ->arena;
    struct node_index old = node_index_of(arena, before), new = node_index_of(arena, after);
    const char *dot = *path ? "." : "";
    NODE_EACH (member, after)
        if (!is_bookkeeping(member->key))
            compare(differ, arena_format(arena, "%s%s%s", path, dot, member->key),
                    node_index_get(&old, member->key), member);
    NODE_EACH (member, before)
        if (!is_bookkeeping(member->key) && !node_index_get(&new, member->key))
            compare(differ, arena_format(arena, "%s%s%s", path, dot, member->key), member, NULL);
}

static void compare_items(struct differ *differ, const char *path, const struct node *before,
                          const struct node *after)
{
    for (size_t i = 0; i < node_count(after); i++) {
        const struct node *item = node_child(after, i), *old = node_child(before, i);
        const char *name = node_string(node_get(item, "name"));
        if (name && !old)
            item = node_with(differ->arena, item, "name", NULL);
        compare(differ,
                value_may_name_item(name) ? arena_format(differ->arena, "%s[%s]", path, name)
                                          : arena_format(differ->arena, "%s[%zu]", path, i),
                old, item);
    }
}

static bool may_be_map(const struct node *node)
{
    return !node_is_set(node) || node->type == NODE_MAP;
}

static void compare(struct differ *differ, const char *path, const struct node *before,
                    const struct node *after)
{
    bool is_removal = differ->is_patch && node_is(after, NODE_NULL);
    if (node_equal(before, after) && !is_removal)
        return;
    const struct node *item = node_is(after, NODE_LIST) ? node_child(after, 0) : NULL;
    if (differ->has_template && before && after && text_equal(path, "spec.template")) {
        change_list changes = template_diff(differ->arena, before, after);
        for (size_t i = 0; i < changes.count; i++)
            LIST_PUSH(differ->arena, differ->changes, changes.items[i]);
    } else if (may_be_map(before) && may_be_map(after) && !is_removal) {
        compare_maps(differ, path, before, after);
    } else if (node_is(item, NODE_MAP) &&
               (differ->is_patch
                    ? node_get(item, "name") != NULL
                    : node_is(before, NODE_LIST) && node_count(before) == node_count(after))) {
        compare_items(differ, path, before, after);
    } else {
        record(differ, path, before, after);
    }
}

static void list_operations(struct differ *differ, const struct node *operations)
{
    NODE_EACH (operation, operations) {
        const char *pointer = node_string(node_get(operation, "path"));
        if (text_is_empty(pointer) || text_equal(node_string(node_get(operation, "op")), "test"))
            continue;
        char *path = arena_format(differ->arena, "%s", pointer + 1);
        for (char *slash = path; (slash = strchr(slash, '/'));)
            *slash = '.';
        record(differ, path, NULL, node_get(operation, "value"));
    }
}

change_list edit_changes(struct arena *arena, const struct edit *edit, bool *are_compared)
{
    struct differ differ = {.arena = arena,
                            .has_template = edit->life && kind_keeps_pods(edit->life->kind)};
    *are_compared = edit->before && edit->after;
    if (edit->effect != EDIT_CHANGE)
        return differ.changes;
    if (*are_compared) {
        compare_maps(&differ, "", edit->before, edit->after);
    } else if (node_is(edit->patch, NODE_LIST)) {
        list_operations(&differ, edit->patch);
    } else if (edit->patch && !edit->hides_data && !patch_is_apply(edit->patch) &&
               !edit->record->subresource) {
        differ.is_patch = true;
        compare_maps(&differ, "", NULL, edit->patch);
    }
    return differ.changes;
}
