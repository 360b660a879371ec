/* Flux's Kustomizations and HelmReleases. */
#include "chart.h"
#include "files.h"
#include "kube/release.h"
#include "release.h"

/* The longest name that Helm gives a release. Flux shortens a longer one. */
enum { LONGEST_RELEASE = 53 };

static const char *text_at(const struct node *node, const char *path)
{
    const char *text = node_scalar(node_at(node, path));
    return text_is_empty(text) ? NULL : text;
}

static const struct node *find_source(const struct release_reading *release,
                                      const struct node *reference)
{
    const char *name = text_at(reference, "name");
    const char *namespace = text_or(text_at(reference, "namespace"), release->object->namespace);
    object_references found = release_find(release, text_at(reference, "kind"), namespace, name);
    return name && found.count ? node_get(found.items[0]->root, "spec") : NULL;
}

static const char *resolve_in_source(struct release_reading *release, const struct node *reference,
                                     const char *path)
{
    const char *kind = text_or(text_at(reference, "kind"), "GitRepository");
    const char *name = text_or(text_at(reference, "name"), "");
    if (!text_equal(kind, "GitRepository")) {
        release_withhold(release, "its source, the %s %s, is not in this repository", kind, name);
        return NULL;
    }
    const struct node *source = find_source(release, reference);
    const char *url = text_at(source, "url");
    release_add_revision(release, node_get(source, "ref"));
    bool is_bootstrapped = text_equal(name, BOOTSTRAP_SOURCE);
    if (!url && !is_bootstrapped)
        release->presumed = name;
    return release_resolve(release, is_bootstrapped ? NULL : url, path);
}

/* "@ALIAS/a/b/" and any stars after it, as "/a/b". */
static const char *copied_path(struct arena *arena, const char *text)
{
    const char *rest = text + strcspn(text, "/");
    return path_resolve(arena, "/", arena_text(arena, rest, strcspn(rest, "*")));
}

/* Follows a path in a generated artifact back to the folder that is copied there. */
static const char *resolve_in_artifact(struct release_reading *release,
                                       const struct node *generator, const struct node *artifact,
                                       const char *path)
{
    struct arena *arena = release->catalog->arena;
    const struct node *copies = node_get(artifact, "copy");
    for (size_t i = node_count(copies); i-- > 0;) {
        const char *from = text_or(text_at(node_child(copies, i), "from"), "");
        const char *to = text_or(text_at(node_child(copies, i), "to"), "");
        const char *rest = path_within(copied_path(arena, to), path_resolve(arena, "/", path));
        if (!rest || *from != '@' || !text_ends_with(from, "/**"))
            continue;
        const char *alias = arena_text(arena, from + 1, strcspn(from + 1, "/"));
        return resolve_in_source(release, node_find(node_get(generator, "sources"), "alias", alias),
                                 path_resolve(arena, copied_path(arena, from), rest));
    }
    release_withhold(release, "its artifact is put together from several places");
    return NULL;
}

static const char *resolve(struct release_reading *release, const struct node *reference,
                           const char *path)
{
    object_references generators = {0};
    if (text_equal(text_at(reference, "kind"), "ExternalArtifact"))
        generators = release_find(release, "ArtifactGenerator", NULL, NULL);
    for (size_t i = 0; i < generators.count; i++) {
        const struct node *generator = node_get(generators.items[i]->root, "spec");
        const struct node *artifact = node_find(node_get(generator, "artifacts"), "name",
                                                text_or(text_at(reference, "name"), ""));
        if (artifact)
            return resolve_in_artifact(release, generator, artifact, text_or(path, "."));
    }
    return resolve_in_source(release, reference, path);
}

static void add_variables(struct arena *arena, struct recipe *recipe, const struct node *map)
{
    size_t had = node_count(recipe->variables), more = node_is(map, NODE_MAP) ? map->length : 0;
    struct node *all = ARENA_ARRAY(arena, struct node, had + more);
    for (size_t i = 0; i < had + more; i++)
        all[i] = i < had ? recipe->variables->children[i] : map->children[i - had];
    struct node joined = {.type = NODE_MAP, .children = all, .length = (uint32_t)(had + more)};
    recipe->variables = arena_copy(arena, &joined, sizeof joined);
}

static void read_post_build(struct release_reading *release, struct recipe *recipe,
                            const struct node *post_build)
{
    struct arena *arena = release->catalog->arena;
    const struct node *sources = node_get(post_build, "substituteFrom");
    recipe->has_all_variables = true;
    NODE_EACH (source, sources) {
        const struct node *data =
            release_find_data(release, text_at(source, "kind"), text_at(source, "name"));
        recipe->has_all_variables &= data != NULL;
        add_variables(arena, recipe, data);
    }
    add_variables(arena, recipe, node_get(post_build, "substitute"));
}

void read_flux_kustomization(struct release_reading *release)
{
    const struct node *spec = node_get(release->object->root, "spec");
    struct recipe recipe = {
        .tool = &tool_kustomize,
        .folder = resolve(release, node_get(spec, "sourceRef"), text_at(spec, "path")),
    };
    if (!recipe.folder || !release_add_affixes(release, &recipe, spec))
        return;
    release_add_edit(release, &recipe, spec, "targetNamespace", "namespace");
    release_add_edit(release, &recipe, spec, "components", "components");
    release_add_patches(release, &recipe, node_get(spec, "patches"));
    release_add_images(release, &recipe, node_get(spec, "images"));
    if (node_count(node_get(spec, "postBuild")))
        read_post_build(release, &recipe, node_get(spec, "postBuild"));
    LIST_PUSH(release->catalog->arena, release->recipes, recipe);
}

static bool find_remote_chart(struct release_reading *release, struct recipe *recipe,
                              const struct node *reference, const struct node *chart)
{
    const struct node *source = find_source(release, reference);
    const char *url = text_at(source, "url");
    if (!url)
        return release_withhold(release, "its chart is remote, and the %s %s is not in the input",
                                text_at(reference, "kind"),
                                text_or(text_at(reference, "name"), ""));
    const char *version = text_or(text_at(source, "ref.semver"), text_at(source, "ref.tag"));
    recipe_set_remote_chart(release->catalog->arena, recipe, url, text_at(chart, "chart"),
                            text_or(text_at(chart, "version"), version));
    return true;
}

static bool find_chart(struct release_reading *release, struct recipe *recipe,
                       const struct node *spec)
{
    const struct node *chart = node_at(spec, "chart.spec");
    const struct node *reference =
        chart ? node_get(chart, "sourceRef") : node_get(spec, "chartRef");
    const char *kind = text_at(reference, "kind");
    if (!kind)
        return release_withhold(release, "it does not say where its chart is");
    if (text_equal(kind, "HelmRepository") || text_equal(kind, "OCIRepository"))
        return find_remote_chart(release, recipe, reference, chart);

    recipe->folder = resolve(release, reference, text_at(chart, "chart"));
    if (!recipe->folder)
        return false;
    if (!is_file(chart_file(release->catalog->arena, recipe->folder)))
        return release_withhold(release, "%s is not the folder of a chart", recipe->folder);
    release->claim = recipe->folder;

    const struct node *files = node_get(chart, "valuesFiles");
    bool are_optional = node_is_true(node_get(chart, "ignoreMissingValuesFiles"));
    NODE_EACH (file, files) {
        const char *reason = release->reason;
        const char *path = resolve(release, reference, node_string(file));
        if (!path && are_optional)
            release->reason = reason;
        else if (!path || !release_add_values(release, recipe, path, are_optional))
            return false;
    }
    return true;
}

/* What lands on a `targetPath` overrides all else, as --set does. */
static bool read_values(struct release_reading *release, struct recipe *recipe,
                        const struct node *spec)
{
    struct arena *arena = release->catalog->arena;
    const struct node *sources = node_get(spec, "valuesFrom");
    NODE_EACH (source, sources) {
        const char *kind = text_or(text_at(source, "kind"), ""), *name = text_at(source, "name");
        const char *key = text_or(text_at(source, "valuesKey"), "values.yaml");
        const char *text = node_scalar(node_get(release_find_data(release, kind, name), key));
        const char *target = text_at(source, "targetPath");
        if (!text && !node_is_true(node_get(source, "optional")))
            return release_withhold(release,
                                    "it takes values from the %s %s, which the input does not show",
                                    kind, text_or(name, ""));
        if (text && target)
            LIST_PUSH(arena, recipe->flags, arena_format(arena, "--set=%s=%s", target, text));
        else if (text)
            LIST_PUSH(arena, recipe->value_texts, text);
    }
    if (node_count(node_get(spec, "values"))) {
        struct buffer text = {0};
        node_to_json(&text, node_get(spec, "values"));
        LIST_PUSH(arena, recipe->value_texts, buffer_finish(&text, arena));
    }
    return true;
}

void read_flux_helm_release(struct release_reading *release)
{
    struct arena *arena = release->catalog->arena;
    const struct node *spec = node_get(release->object->root, "spec");
    const char *target = text_at(spec, "targetNamespace");
    const char *name = arena_format(arena, "%s%s%s", text_or(target, ""), target ? "-" : "",
                                    text_or(release->object->name, ""));
    struct recipe recipe = {
        .tool = &tool_helm,
        .release = text_or(text_at(spec, "releaseName"), name),
        .namespace = release_namespace(release->object),
        .ignores_schema = node_is_true(node_at(spec, "install.disableSchemaValidation")) ||
                          node_is_true(node_at(spec, "upgrade.disableSchemaValidation")),
    };
    if (!find_chart(release, &recipe, spec) || !read_values(release, &recipe, spec))
        return;
    if (strlen(recipe.release) > LONGEST_RELEASE) {
        release_withhold(release, "Flux shortens the name of its release; set releaseName");
        return;
    }
    const struct node *renderers = node_get(spec, "postRenderers");
    NODE_EACH (renderer, renderers) {
        release_add_patches(release, &recipe, node_at(renderer, "kustomize.patches"));
        release_add_images(release, &recipe, node_at(renderer, "kustomize.images"));
    }
    LIST_PUSH(arena, release->recipes, recipe);
}
