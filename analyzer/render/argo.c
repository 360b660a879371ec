/* Argo CD's Applications. */
#include "base/span.h"
#include "chart.h"
#include "files.h"
#include "kube/release.h"
#include "release.h"

static const char *member_text(const struct node *map, const char *key)
{
    const char *text = node_scalar(node_get(map, key));
    return text_is_empty(text) ? NULL : text;
}

static const char *resolve(struct release_reading *release, const struct node *source,
                           const char *path)
{
    release_add_revision(release, node_get(source, "targetRevision"));
    return release_resolve(release, text_or(member_text(source, "repoURL"), ""), path);
}

/* A values file lies beside the chart, or from the top of its source, or as "$REF/PATH" in another.
 */
static bool add_values_file(struct release_reading *release, struct recipe *recipe,
                            const struct node *source, const char *file, bool is_optional)
{
    struct arena *arena = release->catalog->arena;
    const char *reason = release->reason, *path = NULL;
    if (*file == '$') {
        size_t length = strcspn(file, "/");
        const struct node *sources = node_at(release->object->root, "spec.sources");
        const struct node *other =
            node_find(sources, "ref", arena_text(arena, file + 1, length - 1));
        path = resolve(release, other, file + length);
    } else if (text_contains(file, "://")) {
        /* A token may stand anywhere in a private file's URL. */
        return release_withhold(release, "one of its values files is a URL");
    } else if (!recipe->folder) {
        return release_withhold(release, "its values file %s is remote", file);
    } else {
        path = *file == '/' ? resolve(release, source, file)
                            : path_resolve(arena, recipe->folder, file);
    }
    if (path)
        return release_add_values(release, recipe, path, is_optional);
    if (is_optional)
        release->reason = reason;
    return is_optional;
}

/* A comma would begin the next value, unless the whole is a list in braces. */
static const char *parameter_flag(struct arena *arena, const struct node *parameter)
{
    const char *value = text_or(member_text(parameter, "value"), "");
    bool is_list = *value == '{' && text_ends_with(value, "}");
    struct buffer flag = {0};
    buffer_format(&flag,
                  "--set%s=%s=", node_is_true(node_get(parameter, "forceString")) ? "-string" : "",
                  text_or(member_text(parameter, "name"), ""));
    for (const char *at = value; *at; at++) {
        if (*at == ',' && !is_list && (at == value || at[-1] != '\\'))
            buffer_add_char(&flag, '\\');
        buffer_add_char(&flag, *at);
    }
    return buffer_finish(&flag, arena);
}

static bool read_helm(struct release_reading *release, struct recipe *recipe,
                      const struct node *source)
{
    struct arena *arena = release->catalog->arena;
    const struct node *helm = node_get(source, "helm");
    recipe->tool = &tool_helm;
    recipe->release = text_or(member_text(helm, "releaseName"), text_or(release->object->name, ""));
    recipe->namespace = text_or(member_text(helm, "namespace"), recipe->namespace);
    if (node_count(node_get(helm, "fileParameters")))
        return release_withhold(release, "it sets values from files, with fileParameters");

    const struct node *files = node_get(helm, "valueFiles");
    NODE_EACH (file, files)
        if (!add_values_file(release, recipe, source, text_or(node_string(file), ""),
                             node_is_true(node_get(helm, "ignoreMissingValueFiles"))))
            return false;
    if (node_is_set(node_get(helm, "valuesObject"))) {
        struct buffer text = {0};
        node_to_json(&text, node_get(helm, "valuesObject"));
        LIST_PUSH(arena, recipe->value_texts, buffer_finish(&text, arena));
    } else if (member_text(helm, "values")) {
        LIST_PUSH(arena, recipe->value_texts, member_text(helm, "values"));
    }
    const struct node *parameters = node_get(helm, "parameters");
    NODE_EACH (parameter, parameters)
        LIST_PUSH(arena, recipe->flags, parameter_flag(arena, parameter));
    recipe->ignores_schema = node_is_true(node_get(helm, "skipSchemaValidation"));
    return true;
}

static const struct node *with_span(struct arena *arena, const struct node *map, const char *key,
                                    struct span text)
{
    struct node value = node_make(NODE_STRING, arena_text(arena, text.data, text.length));
    return text.length ? node_with(arena, map, key, &value) : map;
}

/* "[OLD=]NAME[:TAG][@DIGEST]", as `kustomize edit set image` takes it. */
static struct node image_entry(struct arena *arena, const char *text)
{
    struct span rest = span_of(text);
    struct span old = strchr(text, '=') ? take_until(&rest, '=') : (struct span){0};
    struct span name = take_until(&rest, '@'), tag = {"", 0};
    for (size_t i = name.length; !tag.length && i-- > 0 && name.data[i] != '/';) {
        if (name.data[i] == ':') {
            tag = span_after(name, i + 1);
            name.length = i;
        }
    }
    const struct node *entry = with_span(arena, NULL, "name", old.length ? old : name);
    entry = old.length ? with_span(arena, entry, "newName", name) : entry;
    entry = with_span(arena, with_span(arena, entry, "newTag", tag), "digest", rest);
    return entry ? *entry : (struct node){.type = NODE_MAP};
}

/* Argo CD also takes a count as text. */
static struct node replicas_entry(struct arena *arena, const struct node *entry)
{
    struct node count = yaml_resolve(arena, span_of(text_or(member_text(entry, "count"), "0")));
    return *node_with(arena, entry, "count", &count);
}

static void read_kustomize(struct release_reading *release, struct recipe *recipe,
                           const struct node *options)
{
    static const char *const same[] = {"namespace", "components", "commonAnnotations"};
    struct arena *arena = release->catalog->arena;
    recipe->tool = &tool_kustomize;
    for (size_t i = 0; i < COUNT_OF(same); i++)
        release_add_edit(release, recipe, options, same[i], same[i]);
    if (!node_is_true(node_get(options, "labelWithoutSelector")))
        release_add_edit(release, recipe, options, "commonLabels", "commonLabels");
    release_add_patches(release, recipe, node_get(options, "patches"));

    const struct node *images = node_get(options, "images"), *sizes = node_get(options, "replicas");
    LIST(struct node) entries = {0}, counts = {0};
    NODE_EACH (image, images)
        LIST_PUSH(arena, entries, image_entry(arena, text_or(node_string(image), "")));
    NODE_EACH (size, sizes)
        LIST_PUSH(arena, counts, replicas_entry(arena, size));
    struct node list = {
        .type = NODE_LIST, .children = entries.items, .length = (uint32_t)entries.count};
    release_add_images(release, recipe, &list);
    list = (struct node){
        .type = NODE_LIST, .children = counts.items, .length = (uint32_t)counts.count};
    if (counts.count)
        recipe->edits = node_with(arena, recipe->edits, "replicas", &list);
}

static bool read_folder(struct release_reading *release, struct recipe *recipe,
                        const struct node *source)
{
    struct arena *arena = release->catalog->arena;
    const struct node *directory = node_get(source, "directory");
    release->claim = recipe->folder;
    if (node_is_set(node_get(source, "plugin")))
        return release_withhold(release, "it is rendered by a plugin, and none is run");
    if (!node_count(directory) && !node_count(node_get(source, "kustomize")) &&
        is_file(chart_file(arena, recipe->folder)))
        return read_helm(release, recipe, source);
    if (!node_count(directory) && kustomization_in(arena, recipe->folder)) {
        read_kustomize(release, recipe, node_get(source, "kustomize"));
        return release_add_affixes(release, recipe, node_get(source, "kustomize"));
    }
    recipe->tool = &tool_folder;
    recipe->recurses = node_is_true(node_get(directory, "recurse"));
    recipe->include = member_text(directory, "include");
    recipe->exclude = member_text(directory, "exclude");
    return true;
}

static void read_source(struct release_reading *release, const struct node *source)
{
    struct arena *arena = release->catalog->arena;
    struct recipe recipe = {.namespace = release_namespace(release->object)};
    const char *chart = member_text(source, "chart"), *path = member_text(source, "path");
    bool is_sound = false;
    if (chart) {
        recipe_set_remote_chart(arena, &recipe, text_or(member_text(source, "repoURL"), ""), chart,
                                member_text(source, "targetRevision"));
        is_sound = read_helm(release, &recipe, source);
    } else if (path || !member_text(source, "ref")) {
        recipe.folder = resolve(release, source, path);
        is_sound = recipe.folder && read_folder(release, &recipe, source);
    }
    if (is_sound)
        LIST_PUSH(arena, release->recipes, recipe);
}

void read_argo_application(struct release_reading *release)
{
    const struct node *spec = node_get(release->object->root, "spec");
    const struct node *sources = node_get(spec, "sources");
    NODE_EACH (source, sources)
        read_source(release, source);
    if (node_count(sources))
        return;
    if (node_get(spec, "source"))
        read_source(release, node_get(spec, "source"));
    else
        release_withhold(release, "it names no source");
}
