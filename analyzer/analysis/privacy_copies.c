/* Safe copies of fields, changes and findings. */
#include "analysis/privacy.h"

#include "doc/json.h"

static const char *filter_value(void *privacy, struct value value)
{
    return privacy_value(privacy, value);
}

const char *privacy_field(struct privacy *privacy, const char *path, const char *value)
{
    if (text_is_empty(value))
        return value;
    struct arena *arena = privacy_arena(privacy);
    const struct node *tree = strchr("[{", value[0]) && !value_is_text_field(arena, path)
                                  ? node_from_json(arena, span_of(value), NULL)
                                  : NULL;
    struct node scalar = node_make(NODE_STRING, value);
    struct node shown =
        value_filter_tree(arena, path, tree ? tree : &scalar, filter_value, privacy);
    return value_text(arena, &shown);
}

const char *privacy_label(struct privacy *privacy, const char *key, const char *value)
{
    return privacy_field(privacy, arena_format(privacy_arena(privacy), "labels.%s", key), value);
}

/* A mount is known by its path, which so stands in the path and the label of a change to it. */
static void mask_mount(struct privacy *privacy, struct change *change)
{
    static const char *const lists[] = {"volumeMounts", "volumeDevices"};
    struct arena *arena = privacy_arena(privacy);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const char *in_path = strstr(change->path, arena_format(arena, ".%s[", lists[i]));
        const char *in_label = strstr(change->label, lists[i]);
        const char *rest = strrchr(change->path, ']');
        if (!in_path || !in_label || !rest || rest < in_path)
            continue;
        in_path += strlen(lists[i]) + 2;
        const char *mount = privacy_field(privacy, "mountPath",
                                          arena_text(arena, in_path, (size_t)(rest - in_path)));
        change->label = arena_format(arena, "%.*s%s %s%s", (int)(in_label - change->label),
                                     change->label, lists[i], mount, rest + 1);
        change->path = arena_format(arena, "%.*s%s%s", (int)(in_path - change->path), change->path,
                                    mount, rest);
    }
}

struct change privacy_change(struct privacy *privacy, const struct change *change)
{
    struct change copy = *change;
    if (copy.path && copy.label)
        mask_mount(privacy, &copy);
    copy.before = privacy_field(privacy, copy.path, change->before);
    copy.after = privacy_field(privacy, copy.path, change->after);
    return copy;
}

struct finding *privacy_finding(struct privacy *privacy, const struct finding *finding)
{
    struct arena *arena = privacy_arena(privacy);
    struct finding *copy = arena_copy(arena, finding, sizeof *finding);

    /* The actor comes first, so that it is known when the messages are searched. */
    copy->actor = privacy_user(privacy, finding->actor);
    copy->message = privacy_wording(privacy, finding->message);
    copy->detail = privacy_text(privacy, finding->detail);
    if (finding->fix != finding->rule->fix)
        copy->fix = privacy_wording(privacy, finding->fix);

    memset(&copy->citations, 0, sizeof copy->citations);
    for (size_t i = 0; i < finding->citations.count; i++) {
        struct citation citation = finding->citations.items[i];
        citation.note = privacy_text(privacy, citation.note);
        LIST_PUSH(arena, copy->citations, citation);
    }
    memset(&copy->prevented_by, 0, sizeof copy->prevented_by);
    for (size_t i = 0; i < finding->prevented_by.count; i++) {
        struct prevention prevention = finding->prevented_by.items[i];
        prevention.message = privacy_wording(privacy, prevention.message);
        prevention.fix = privacy_wording(privacy, prevention.fix);
        LIST_PUSH(arena, copy->prevented_by, prevention);
    }
    return copy;
}
