/* Renders targets in waves, and follows the releases in each wave to the next. */
#include "files.h"
#include "kube/release.h"
#include "rendering.h"

/* A path under which nothing can exist. */
#define NO_FOLDER "/dev/null/none"

/* Of releases that hold releases. A chart could make up new ones without end. */
enum { MOST_WAVES = 8 };

symbol rendering_show(struct rendering *all, const char *path)
{
    return intern(all->run->symbols,
                  all->working_folder ? path_between(all->arena, all->working_folder, path) : path);
}

const char *naming_apply(struct arena *arena, const struct naming *naming, const char *path)
{
    const char *rest = naming->from && naming->to ? path_within(naming->from, path) : NULL;
    return path_between(arena, naming->top, rest ? path_resolve(arena, naming->to, rest) : path);
}

symbol rendering_scope_of(struct rendering *all, const char *folder)
{
    const char *name = naming_apply(all->arena, &all->request.naming, folder);
    return text_equal(name, ".") ? NULL : intern(all->run->symbols, name);
}

static struct job *job_for(struct rendering *all, const struct recipe *recipe)
{
    const char *key = recipe_key(all->arena, recipe);
    struct job *job = table_get(&all->jobs_by_key, key, strlen(key));
    if (job)
        return job;
    job = ARENA_NEW(all->arena, struct job);
    *table_slot(all->arena, &all->jobs_by_key, key, strlen(key)) = job;
    *job = (struct job){
        .recipe = *recipe,
        .request = &all->request,
        .scratch = arena_format(all->arena, "%s/%zu", all->scratch, all->jobs.count),
        .scratch_fault = all->scratch_fault,
    };
    LIST_PUSH(all->arena, all->jobs, job);
    recipe->tool->prepare(job, &all->kustomizations);
    return job;
}

struct render_target *rendering_add_target(struct rendering *all, const struct recipe *recipe,
                                           symbol scope, const char *name)
{
    struct render_target *target = ARENA_NEW(all->arena, struct render_target);
    *target = (struct render_target){
        .job = job_for(all, recipe), .scope = scope, .name = intern(all->run->symbols, name)};
    if (table_get(&all->targets_by_name, TABLE_KEY(target->name)))
        target->name =
            intern(all->run->symbols, arena_format(all->arena, "%s-%zu", name, all->targets.count));
    *table_slot(all->arena, &all->targets_by_name, TABLE_KEY(target->name)) = target;
    LIST_PUSH(all->arena, all->targets, target);
    return target;
}

static void place_object(struct rendering *all, const struct render_target *target,
                         struct object *object)
{
    const struct recipe *recipe = &target->job->recipe;
    const char *namespace = text_or(recipe->namespace, all->request.default_namespace);
    bool is_given = all->request.default_namespace || (target->release && recipe->namespace);
    object->scope = target->scope;
    if (!kind_is_namespaced(object->kind))
        return;
    if (text_is_empty(object->namespace)) {
        object->namespace = intern(all->run->symbols, text_or(namespace, "default"));
        object->placing = is_given ? PLACING_GIVEN : PLACING_AS_WRITTEN;
    } else if (!is_given && recipe->tool == &tool_helm &&
               text_equal(object->namespace, "default")) {
        object->placing = PLACING_ASSUMED;
    }
}

static void take_objects(struct rendering *all, struct render_target *target)
{
    const struct job *job = target->job;
    for (size_t i = 0; job && job->state == JOB_DONE && i < job->texts.count; i++) {
        const struct job_text *text = &job->texts.items[i];
        symbol file = text->file ? rendering_show(all, text->file) : target->name;
        catalog_add_text(&all->catalog, file, &text->text);
        for (size_t k = 0; k < text->objects.count; k++) {
            struct object object = text->objects.items[k];
            object.source.file = file;
            place_object(all, target, &object);
            LIST_PUSH(all->arena, target->objects, object);
        }
    }
    catalog_add(&all->catalog, &target->objects);
}

/* "clusters/prod:apps": the folder that holds the release, and its name. */
static symbol scope_of_release(struct rendering *all, const struct render_target *holder,
                               const struct object *release)
{
    const char *folder = holder->job ? holder->job->recipe.folder : NULL;
    const char *file = rendering_real_path(all, release->source.file);
    if (file)
        folder = path_parent(all->arena, file);
    symbol place = folder ? rendering_scope_of(all, folder) : holder->scope;
    return intern(all->run->symbols, arena_format(all->arena, "%s:%s", text_or(place, "."),
                                                  text_or(release->name, "")));
}

/* Flux's and Argo CD's first release most often points at the folder that holds it. */
static bool leads_back(const struct render_target *holder, const struct job *job,
                       const struct object *release)
{
    for (; holder && holder->release; holder = holder->parent)
        if (holder->job == job && holder->release->name == release->name)
            return true;
    return false;
}

bool rendering_ignores(struct rendering *all, const char *path)
{
    const struct input_request *input = all->request.input;
    return path && input->is_ignored &&
           input->is_ignored(input->context, rendering_show(all, path));
}

static void follow_recipe(struct rendering *all, struct declaration *declaration,
                          const struct recipe *recipe, bool joins)
{
    const struct object *release = declaration->object;
    const struct job *job = job_for(all, recipe);
    if (leads_back(declaration->holder, job, release))
        return;
    const void *key[] = {job, declaration->scope, joins ? release : NULL};
    struct render_target *target = table_get(&all->targets_by_key, TABLE_KEY(key));
    if (!target) {
        target = rendering_add_target(
            all, recipe, declaration->scope,
            arena_format(all->arena, "%s#%s", release->source.file, text_or(release->name, "")));
        target->release = release;
        target->parent = declaration->holder;
        target->joins_parent = joins;
        *table_slot(all->arena, &all->targets_by_key, TABLE_KEY(key)) = target;
    }
    LIST_PUSH(all->arena, declaration->holder->children, target);
    LIST_PUSH(all->arena, declaration->targets, target);
}

static void follow_release(struct rendering *all, struct render_target *holder,
                           struct object *object, bool is_last_wave)
{
    static void (*const readers[])(struct release_reading *) = {
        [RELEASE_FLUX_KUSTOMIZATION] = read_flux_kustomization,
        [RELEASE_FLUX_HELM] = read_flux_helm_release,
        [RELEASE_ARGO_APPLICATION] = read_argo_application,
        [RELEASE_OTHER] = NULL,
    };
    enum release_type type = release_type_of(object);
    struct release_reading release = {.catalog = &all->catalog, .object = object};
    if (is_last_wave)
        release_withhold(&release, "it lies within more than %d other releases", MOST_WAVES - 1);
    else if (readers[type])
        readers[type](&release);
    else
        release_withhold(&release, "objects of this kind are not rendered");
    if (release.claim)
        path_set_add(all, &all->claimed_folders, release.claim);

    bool joins = type == RELEASE_FLUX_HELM;
    struct declaration *declaration = ARENA_NEW(all->arena, struct declaration);
    *declaration = (struct declaration){
        .object = object,
        .holder = holder,
        .scope = joins ? holder->scope : scope_of_release(all, holder, object),
        .reason = release.reason,
        .revisions = release.revisions,
        .presumed = release.presumed,
        .points_nowhere = release.reason && release.points_nowhere,
    };
    LIST_PUSH(all->arena, all->declarations, declaration);
    for (size_t i = 0; i < release.recipes.count; i++)
        if (!rendering_ignores(all, release.recipes.items[i].folder))
            follow_recipe(all, declaration, &release.recipes.items[i], joins);
}

struct wave {
    struct job **jobs;
    struct symbols *symbols;
};

static void run_job(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const struct wave *wave = context;
    if (wave->jobs[index]->state == JOB_WAITING)
        job_run(wave->jobs[index], wave->symbols);
}

static void render_in_waves(struct rendering *all)
{
    for (size_t wave = 0, first_job = 0, first = 0; first < all->targets.count; wave++) {
        if (first_job < all->jobs.count)
            pool_for_each(all->run->jobs, all->jobs.count - first_job, run_job,
                          &(struct wave){all->jobs.items + first_job, all->run->symbols});
        first_job = all->jobs.count;
        size_t end = all->targets.count;
        for (size_t i = first; i < end; i++)
            take_objects(all, all->targets.items[i]);
        for (; first < end; first++) {
            struct render_target *target = all->targets.items[first];
            for (size_t i = 0; i < target->objects.count; i++)
                if (release_type_of(&target->objects.items[i]) != RELEASE_NONE)
                    follow_release(all, target, &target->objects.items[i], wave == MOST_WAVES);
        }
    }
}

static text_list find_bases(struct arena *arena, const struct render_request *request)
{
    text_list bases = {0};
    LIST_PUSH(arena, bases, request->top);
    const char *given = path_real(arena, request->input->paths[0]);
    if (!given || !path_within(request->top, given) || text_equal(given, request->top))
        return bases;
    for (const char *slash = given + strlen(request->top); (slash = strchr(slash + 1, '/'));)
        LIST_PUSH(arena, bases, arena_text(arena, given, (size_t)(slash - given)));
    LIST_PUSH(arena, bases, given);
    return bases;
}

bool render_is_needed(const struct evidence *evidence)
{
    const unexamined_list *found = &evidence->inputs.unexamined;
    for (size_t i = 0; i < found->count; i++)
        if (found->items[i].form == FORM_CHART || found->items[i].form == FORM_KUSTOMIZATION)
            return true;
    for (size_t i = 0; i < evidence->manifests.count; i++)
        if (release_type_of(&evidence->manifests.items[i]) != RELEASE_NONE)
            return true;
    return false;
}

struct rendering *render_all(struct run *run, const struct render_request *request,
                             struct evidence *evidence, object_list *objects)
{
    struct arena *arena = &run->arena;
    struct error fault = {0};
    const char *made = scratch_make(arena, &fault), *scratch = text_or(made, NO_FOLDER);
    struct rendering *all = ARENA_NEW(arena, struct rendering);
    *all = (struct rendering){
        .run = run,
        .arena = arena,
        .request = *request,
        .working_folder = *request->input->paths[0] == '/' ? NULL : path_working_folder(arena),
        .scratch = scratch,
        .scratch_fault = fault.message,
        .kustomizations = {.arena = arena, .top = request->top, .scratch = scratch},
        .catalog = {.arena = arena, .request = &all->request, .bases = find_bases(arena, request)},
    };
    catalog_add(&all->catalog, objects);
    unexamined_sort(&evidence->inputs.unexamined);
    roots_find(all, &evidence->inputs.unexamined, objects);
    render_in_waves(all);
    scratch_remove(made);
    error_clear(&fault);
    for (size_t i = 0; i < all->jobs.count; i++)
        arena_adopt(arena, &all->jobs.items[i]->arena);

    targets_select(all);
    outcome_deliver(all, evidence, objects);
    return all;
}

bool rendering_is_partial(const struct rendering *rendering, symbol scope)
{
    return rendering && table_get(&rendering->partial_scopes, TABLE_KEY(scope));
}

bool rendering_includes(const struct rendering *rendering, const char *path)
{
    return rendering && path_set_has(&rendering->included_files, path);
}

enum scope_origin rendering_origin_of(const struct rendering *rendering, symbol scope)
{
    const struct render_target *target =
        rendering ? table_get(&rendering->scopes, TABLE_KEY(scope)) : NULL;
    return !target ? SCOPE_OF_FILES : target->release ? SCOPE_OF_RELEASE : SCOPE_OF_ROOT;
}

size_t rendering_count_charts(const struct rendering *rendering)
{
    return rendering ? rendering->chart_count : 0;
}
