#include "repository.h"

#include "base/path.h"
#include "doc/yaml.h"
#include "reading.h"

#include <unistd.h>

bool is_version_control(const char *name)
{
    return text_equal(name, ".git") || text_equal(name, ".hg") || text_equal(name, ".svn");
}

enum source_form source_form_of(const char *name)
{
    if (text_equal(name, "kustomization.yaml") || text_equal(name, "kustomization.yml") ||
        text_equal(name, "Kustomization"))
        return FORM_KUSTOMIZATION;
    if (text_equal(name, CHART_FILE))
        return FORM_CHART;
    if (text_equal(name, "helmfile.yaml") || text_equal(name, "helmfile.yaml.gotmpl"))
        return FORM_HELMFILE;
    return text_ends_with(name, ".jsonnet") ? FORM_JSONNET : FORM_NONE;
}

bool is_chart_values(const char *name)
{
    return (text_starts_with(name, "values") || text_contains(name, "values.y")) &&
           (text_ends_with(name, ".yaml") || text_ends_with(name, ".yml"));
}

bool is_chart_templates(struct arena *arena, const char *path)
{
    size_t length = strlen(path), name_length = strlen(CHART_TEMPLATES);
    while (length && path[length - 1] == '/')
        length--;
    if (length < name_length)
        return false;
    size_t start = length - name_length;
    if (memcmp(path + start, CHART_TEMPLATES, name_length) != 0 ||
        (start && path[start - 1] != '/'))
        return false;
    return access(arena_format(arena, "%.*s" CHART_FILE, (int)start, path), F_OK) == 0;
}

static const struct node *load(struct arena *arena, const char *path, struct error *error)
{
    struct buffer text = {0};
    const struct node *root = path_read(path, RECORD_SIZE_LIMIT, &text, error)
                                  ? node_from_yaml(arena, buffer_span(&text), NULL, NULL)
                                  : NULL;
    buffer_free(&text);
    return root;
}

text_list kustomization_patches(struct arena *arena, const char *path, struct error *error)
{
    static const char *const keys[] = {"patches", "patchesStrategicMerge", "patchesJson6902"};
    const struct node *root = load(arena, path, error);
    text_list patches = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct node *entries = node_get(root, keys[i]);
        NODE_EACH (entry, entries) {
            const char *file = text_or(node_string(entry), node_string(node_get(entry, "path")));
            if (file)
                LIST_PUSH(arena, patches, file);
        }
    }
    return patches;
}
