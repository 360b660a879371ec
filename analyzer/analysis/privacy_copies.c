/* Safe copies of changes and findings. */
#include "analysis/privacy.h"

#include "doc/json.h"

static bool holds_arguments(const char *key)
{
    return text_equal(key, "args") || text_equal(key, "command");
}

static void set_text(struct node *node, const char *text)
{
    if (text != node->text) {
        node->type = NODE_STRING;
        node->text = text;
        node->length = (uint32_t)strlen(text);
    }
}

/* Its depth is that of the tree, which is limited. */
static struct node mask_tree(struct privacy *privacy, const struct node *node, bool is_arguments)
{
    struct node copy = *node;
    if (node->type == NODE_STRING)
        set_text(&copy, privacy_text(privacy, node->text));
    if (node_count(node) == 0)
        return copy;

    struct node *children = ARENA_ARRAY(privacy_arena(privacy), struct node, node->length);
    const char *name = node_string(node_get(node, "name"));
    for (size_t i = 0; i < node->length; i++) {
        const struct node *child = &node->children[i];
        const char *text = node_scalar(child);
        const char *key = node->type == NODE_MAP ? child->key : NULL;
        children[i] = *child;
        if (text && is_arguments)
            set_text(&children[i],
                     privacy_argument(privacy, i ? node_scalar(child - 1) : NULL, text));
        else if (text && name && text_equal(key, "value"))
            set_text(&children[i], privacy_variable(privacy, name, text));
        else
            children[i] = mask_tree(privacy, child, holds_arguments(key));
    }
    copy.children = children;
    return copy;
}

/* What stands in the last brackets of a path: "DB_PASSWORD" in "...env[DB_PASSWORD].value". */
static const char *last_item_name(struct arena *arena, const char *path)
{
    const char *open = strrchr(path, '[');
    return open ? arena_text(arena, open + 1, strcspn(open + 1, "]")) : path;
}

static const char *mask_value(struct privacy *privacy, const struct change *change,
                              const char *value)
{
    if (text_is_empty(value))
        return value;
    struct arena *arena = privacy_arena(privacy);
    const char *path = text_or(change->path, "");
    bool is_whole_item = text_ends_with(path, "]") && text_starts_with(value, "{\"name\":");
    bool is_variable = change->content == CHANGE_VARIABLE && !is_whole_item &&
                       !text_contains(path, "].valueFrom") && !text_ends_with(path, ".env");
    if (is_variable || text_ends_with(path, "].value"))
        return privacy_variable(privacy, last_item_name(arena, path), value);

    bool is_arguments = change->content == CHANGE_ARGUMENTS || text_ends_with(path, ".command");
    const struct node *tree =
        strchr("[{", value[0]) ? node_from_json(arena, span_of(value), NULL) : NULL;
    if (tree) {
        struct node masked = mask_tree(privacy, tree, is_arguments && tree->type == NODE_LIST);
        struct buffer json = {0};
        node_to_json(&json, &masked);
        return privacy_redacts(privacy) ? buffer_finish(&json, arena)
                                        : privacy_text(privacy, buffer_finish(&json, arena));
    }
    if (is_arguments && privacy_redacts(privacy))
        return PRIVACY_MASK;
    if (text_contains(path, "annotations") && credential_is_name(span_of(path)))
        return privacy_variable(privacy, path, value);
    return privacy_text(privacy, value);
}

struct change privacy_change(struct privacy *privacy, const struct change *change)
{
    struct change copy = *change;
    copy.before = mask_value(privacy, change, change->before);
    copy.after = mask_value(privacy, change, change->after);
    return copy;
}

struct finding *privacy_finding(struct privacy *privacy, const struct finding *finding)
{
    struct arena *arena = privacy_arena(privacy);
    struct finding *copy = arena_copy(arena, finding, sizeof *finding);

    /* The actor comes first, so that it is known when the messages are searched. */
    copy->actor = privacy_user(privacy, finding->actor);
    copy->message = privacy_text(privacy, finding->message);
    copy->detail = privacy_text(privacy, finding->detail);
    if (finding->fix != finding->rule->fix)
        copy->fix = privacy_text(privacy, finding->fix);
    copy->quote = privacy_quote(privacy, finding->quote);

    memset(&copy->citations, 0, sizeof copy->citations);
    for (size_t i = 0; i < finding->citations.count; i++) {
        struct citation citation = finding->citations.items[i];
        citation.note = privacy_text(privacy, citation.note);
        LIST_PUSH(arena, copy->citations, citation);
    }
    memset(&copy->prevented_by, 0, sizeof copy->prevented_by);
    for (size_t i = 0; i < finding->prevented_by.count; i++) {
        struct prevention prevention = finding->prevented_by.items[i];
        prevention.message = privacy_text(privacy, prevention.message);
        prevention.fix = privacy_text(privacy, prevention.fix);
        LIST_PUSH(arena, copy->prevented_by, prevention);
    }
    return copy;
}
