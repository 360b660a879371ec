/* The targets that need no release to point at them, and what becomes of each plain file. */
#include "chart.h"
#include "files.h"
#include "kube/release.h"
#include "rendering.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789-"

enum { LONGEST_RELEASE = 53 };

static bool is_part_of_chart(const struct rendering *all, const char *path)
{
    static const char *const parts[] = {"/templates/", "/charts/", "/crds/", "/ci/", "/values"};
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        if (!table_get(&all->chart_folders, path, (size_t)(slash - path)))
            continue;
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            if (text_starts_with(slash, parts[i]))
                return true;
        if (text_equal(slash, "/templates") || text_equal(slash, "/charts"))
            return true;
    }
    return false;
}

const char *rendering_real_path(struct rendering *all, symbol file)
{
    void **slot = table_slot(all->arena, &all->real_paths, TABLE_KEY(file));
    if (!*slot) {
        const char *real = path_real(all->arena, file);
        const char *archive =
            real ? NULL : path_real(all->arena, arena_text(all->arena, file, strcspn(file, "!")));
        *slot = (void *)text_or(archive && is_part_of_chart(all, archive) ? archive : real, "");
    }
    return *(const char *)*slot ? *slot : NULL;
}

bool rendering_reads(const struct rendering *rendering, const char *path)
{
    return rendering && path &&
           (path_set_has(&rendering->used_files, path) || is_part_of_chart(rendering, path));
}

enum file_use rendering_use_of(struct rendering *all, symbol file)
{
    const char *path = file ? rendering_real_path(all, file) : NULL;
    if (!path)
        return FILE_PLAIN;
    if (rendering_reads(all, path))
        return FILE_RENDERED;
    if (path_set_has(&all->named_files, path))
        return FILE_PLAIN;
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        if (table_get(&all->kustomized_folders, path, (size_t)(slash - path)))
            return FILE_STRAY;
    return FILE_PLAIN;
}

static void add_root(struct rendering *all, const struct recipe *recipe, const char *file)
{
    const char *name = arena_format(all->arena, "%s#rendered", rendering_show(all, file));
    struct render_target *target =
        rendering_add_target(all, recipe, rendering_scope_of(all, recipe->folder), name);
    target->file = file;
    for (size_t i = 0; i < target->job->inputs.count; i++)
        path_set_add(all, &all->used_files, target->job->inputs.items[i]);
}

static void mark_included(struct rendering *all, const struct kustomization *own, struct table *set)
{
    for (size_t i = 0; i < own->bases.count; i++) {
        const struct kustomization *base = own->bases.items[i];
        if (path_set_has(set, base->folder))
            continue;
        path_set_add(all, set, base->folder);
        mark_included(all, base, set);
    }
}

static bool is_withheld(const struct rendering *all, const struct kustomization *own)
{
    return !own->fault && (own->plugin || (own->remote && !all->request.options.allows_remote));
}

struct candidates {
    kustomization_list list;
    struct table seen, covered; /* folders: in the list, and within one of it that will run */
};

/* Where a kustomization needs the network or a plugin and only gathers others, those are applied as
 * they are, and so are judged in its place. */
static void propose(struct rendering *all, const struct kustomization *own,
                    struct candidates *candidates)
{
    if (own->is_component || path_set_has(&candidates->seen, own->folder))
        return;
    path_set_add(all, &candidates->seen, own->folder);
    LIST_PUSH(all->arena, candidates->list, own);
    if (!is_withheld(all, own))
        mark_included(all, own, &candidates->covered);
    for (size_t i = 0; is_withheld(all, own) && own->only_gathers && i < own->bases.count; i++)
        if (!own->bases.items[i]->holds_settings &&
            !rendering_ignores(all, own->bases.items[i]->folder))
            propose(all, own->bases.items[i], candidates);
}

static void add_kustomizations(struct rendering *all)
{
    struct table included = {0};
    kustomization_list found = {0};
    for (size_t i = 0; i < all->kustomized_folders.entries.count; i++) {
        const struct table_entry *entry = &all->kustomized_folders.entries.items[i];
        const struct kustomization *own = kustomization_read(
            &all->kustomizations, arena_text(all->arena, entry->key, entry->key_size));
        LIST_PUSH(all->arena, found, own);
        if (!own->is_component)
            mark_included(all, own, &included);
    }
    struct candidates candidates = {0};
    for (size_t i = 0; i < found.count; i++)
        if (!path_set_has(&included, found.items[i]->folder))
            propose(all, found.items[i], &candidates);
    for (size_t i = 0; i < candidates.list.count; i++) {
        const struct kustomization *own = candidates.list.items[i];
        struct recipe recipe = {.tool = &tool_kustomize, .folder = own->folder};
        if (!path_set_has(&candidates.covered, own->folder))
            add_root(all, &recipe, own->file);
    }
}

/* A checkout has its own version of a file of the repository, or had none yet. */
static void add_user_values(struct rendering *all, struct recipe *recipe)
{
    const struct render_request *request = &all->request;
    for (size_t i = 0; i < request->options.values.count; i++) {
        const char *file = request->options.values.items[i];
        const char *relative = path_within(request->working_tree, file);
        const char *own = relative ? path_resolve(all->arena, request->top, relative) : file;
        LIST_PUSH(all->arena, recipe->value_files, is_file(own) ? own : file);
    }
    for (size_t i = 0; i < request->options.sets.count; i++)
        LIST_PUSH(all->arena, recipe->flags,
                  arena_format(all->arena, "--set=%s", request->options.sets.items[i]));
}

/* A release is most often named after its chart. */
static const char *release_name(const char *chart)
{
    size_t length = chart ? strlen(chart) : 0;
    bool fits = length && length <= LONGEST_RELEASE && strspn(chart, NAME_LETTERS) == length;
    return fits ? chart : "release-name";
}

static void add_chart(struct rendering *all, const char *folder)
{
    const char *file = chart_file(all->arena, folder);
    const struct node *chart = file_tree(all->arena, file);
    if (rendering_reads(all, file))
        return;
    path_set_add(all, &all->used_files, file);
    if (text_equal(node_string(node_get(chart, "type")), "library"))
        return;
    struct recipe recipe = {
        .tool = &tool_helm,
        .folder = folder,
        .release = release_name(node_string(node_get(chart, "name"))),
        .namespace = text_or(all->request.default_namespace, "default"),
    };
    add_user_values(all, &recipe);
    add_root(all, &recipe, file);
    all->chart_count++;
}

static void add_plain_files(struct rendering *all, const object_list *objects)
{
    struct render_target *target = NULL;
    for (size_t i = 0; i < objects->count; i++) {
        const struct object *object = &objects->items[i];
        symbol file = object->source.file;
        if (object->origin != ORIGIN_MANIFEST || release_type_of(object) == RELEASE_NONE ||
            rendering_use_of(all, file) != FILE_PLAIN)
            continue;
        if (!target || target->name != file) {
            target = ARENA_NEW(all->arena, struct render_target);
            *target = (struct render_target){.name = file, .file = rendering_real_path(all, file)};
            LIST_PUSH(all->arena, all->targets, target);
        }
        LIST_PUSH(all->arena, target->objects, *object);
    }
}

void roots_find(struct rendering *all, const unexamined_list *found, const object_list *objects)
{
    const struct input_request *input = all->request.input;
    for (size_t i = 0; i < input->path_count; i++) {
        const char *real = path_real(all->arena, input->paths[i]);
        if (real)
            path_set_add(all, &all->named_files, real);
    }
    text_list charts = {0};
    for (size_t i = 0; i < found->count; i++) {
        const struct unexamined *item = &found->items[i];
        if (item->form != FORM_CHART && item->form != FORM_KUSTOMIZATION)
            continue;
        const char *file = item->source.file, *slash = strrchr(file, '/');
        const char *folder = path_real(
            all->arena, slash ? arena_text(all->arena, file, (size_t)(slash - file) + 1) : ".");
        if (folder && item->form == FORM_CHART)
            LIST_PUSH(all->arena, charts, folder);
        if (folder)
            path_set_add(all,
                         item->form == FORM_CHART ? &all->chart_folders : &all->kustomized_folders,
                         folder);
    }
    add_kustomizations(all);
    for (size_t i = 0; i < charts.count; i++)
        add_chart(all, charts.items[i]);
    add_plain_files(all, objects);
}
