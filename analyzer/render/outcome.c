/* Puts what was rendered in the place of what went into it, and names what was not. */
#include "chart.h"
#include "files.h"
#include "kube/object_set.h"
#include "kube/release.h"
#include "rendering.h"

#define STRAY_REASON "no kustomization includes it"

struct outcome {
    struct rendering *all;
    object_list objects;
    unexamined_list unexamined;
    struct table rendered; /* releases, by file and root */
    struct table presumed; /* the sources that the working tree stood for */
    struct table problems; /* the first in each file of the input, by its real path */
};

struct unexamined unexamined_release(struct arena *arena, const struct object *release,
                                     const char *reason)
{
    return (struct unexamined){
        .kind = release->kind_name,
        .name = arena_format(arena, "%s/%s", text_or(release->namespace, ""),
                             text_or(release->name, "(unnamed)")),
        .source = release->source,
        .reason = reason,
        .may_hold_workloads = true,
    };
}

static void add_unexamined(struct outcome *outcome, struct unexamined item)
{
    item.reason = reason_tidy(outcome->all, item.reason);
    LIST_PUSH(outcome->all->arena, outcome->unexamined, item);
}

static void mark_partial(struct rendering *all, symbol scope)
{
    *table_slot(all->arena, &all->partial_scopes, TABLE_KEY(scope)) = all;
}

static void index_problems(struct outcome *outcome, const struct inputs *inputs)
{
    struct rendering *all = outcome->all;
    for (size_t i = inputs->problems.count; i-- > 0;) {
        const char *path = rendering_real_path(all, inputs->problems.items[i].source.file);
        if (path)
            *table_slot(all->arena, &outcome->problems, path, strlen(path)) =
                &inputs->problems.items[i];
    }
}

static const struct problem *find_damaged_resource(struct outcome *outcome, const struct job *job)
{
    if (job->state != JOB_FAILED || !job->kustomization)
        return NULL;
    kustomization_list layers = kustomization_layers(outcome->all->arena, job->kustomization);
    const struct problem *problem = NULL;
    for (size_t i = 0; !problem && i < layers.count; i++) {
        const text_list *files = &layers.items[i]->resources;
        for (size_t k = 0; !problem && k < files->count; k++)
            problem = table_get(&outcome->problems, files->items[k], strlen(files->items[k]));
    }
    return problem;
}

/* Our reading of a file gives the place and the cause, which kustomize's message often lacks. */
static void take_reason(struct outcome *outcome, const struct job *job, struct unexamined *item)
{
    reason_take(outcome->all, job, item);
    const struct problem *problem = find_damaged_resource(outcome, job);
    if (!problem || !problem->source.line)
        return;
    item->reason = arena_format(outcome->all->arena, "%s:%u: %s", problem->source.file,
                                (unsigned)problem->source.line, problem->message);
    item->quotes_input = false;
}

/* Once for each repository or revision, at the first release that names it. */
static void note_presumed_source(struct outcome *outcome, const struct declaration *declaration)
{
    struct rendering *all = outcome->all;
    const char *reason = arena_format(all->arena,
                                      "nothing shows that %s is this working tree, and the same "
                                      "paths here were judged in its place",
                                      reason_tidy(all, declaration->presumed));
    void **slot = table_slot(all->arena, &outcome->presumed, reason, strlen(reason));
    if (*slot)
        return;
    *slot = outcome;
    struct source source = rendering_locate(all, declaration->object->source);
    add_unexamined(outcome,
                   (struct unexamined){.kind = "Source", .source = source, .reason = reason});
}

static void conclude_release(struct outcome *outcome, const struct declaration *declaration)
{
    struct rendering *all = outcome->all;
    const struct object *object = declaration->object;
    struct unexamined item = unexamined_release(all->arena, object, declaration->reason);
    item.points_nowhere = declaration->points_nowhere;
    for (size_t i = 0; i < declaration->targets.count; i++) {
        const struct job *job = declaration->targets.items[i]->job;
        if (job->state == JOB_FAILED || !item.reason)
            take_reason(outcome, job, &item);
    }
    if (declaration->presumed && declaration->targets.count)
        note_presumed_source(outcome, declaration);
    if (!item.reason) {
        const void *key[] = {object->source.file, object->root};
        *table_slot(all->arena, &outcome->rendered, TABLE_KEY(key)) = outcome;
        return;
    }
    item.source = rendering_locate(all, item.source);
    add_unexamined(outcome, item);
    if (declaration->scope == declaration->holder->scope)
        return;

    /* The rules must know that its other sources are not all that there is. */
    mark_partial(all, declaration->scope);
    struct object context = *object;
    context.scope = declaration->scope;
    context.is_context = true;
    if (declaration->targets.count)
        LIST_PUSH(all->arena, outcome->objects, context);
}

static void add_object(struct outcome *outcome, struct object object)
{
    const void *key[] = {object.source.file, object.root};
    object.is_rendered = table_get(&outcome->rendered, TABLE_KEY(key)) != NULL;
    LIST_PUSH(outcome->all->arena, outcome->objects, object);
}

/* A chart whose values turn off all its workloads would pass for one that has none. */
static void note_dormant_chart(struct outcome *outcome, const struct render_target *target)
{
    struct rendering *all = outcome->all;
    for (size_t i = 0; i < target->objects.count; i++)
        if (KIND_BIT(target->objects.items[i].kind) & POD_MAKER_KINDS)
            return;
    if (!chart_has_workloads(all->arena, target->job->recipe.folder))
        return;
    struct unexamined item = unexamined_file(FORM_CHART, rendering_show(all, target->file));
    item.reason = "its values turn off every workload in it; give others with --values or --set";
    item.may_hold_workloads = true;
    add_unexamined(outcome, item);
}

static void note_skipped_schema(struct outcome *outcome, const struct job *job)
{
    struct rendering *all = outcome->all;
    add_unexamined(
        outcome, (struct unexamined){
                     .kind = "Schema",
                     .source.file = rendering_show(all, chart_file(all->arena, job->recipe.folder)),
                     .reason = "the values were not checked, since a values.schema.json of the "
                               "chart may refer to a URL" NEEDS_REMOTE});
}

static void conclude_target(struct outcome *outcome, const struct render_target *target)
{
    struct rendering *all = outcome->all;
    const struct job *job = target->job;
    for (size_t i = 0; i < target->objects.count; i++) {
        struct object object = target->objects.items[i];
        object.template_file = NULL; /* findings are put on the template itself */
        add_object(outcome, object);
    }
    bool is_chart = job->recipe.tool == &tool_helm;
    if (!target->release && job->state == JOB_DONE && is_chart)
        note_dormant_chart(outcome, target);
    if (job->state == JOB_DONE && job->skips_schema)
        note_skipped_schema(outcome, job);
    if (target->release || job->state == JOB_DONE)
        return;
    struct unexamined item = unexamined_file(is_chart ? FORM_CHART : FORM_KUSTOMIZATION,
                                             rendering_show(all, target->file));
    take_reason(outcome, job, &item);
    item.may_hold_workloads = true;

    /* It was not meant to be rendered by itself, if a release has it in a way that we cannot. */
    item.has_failed &= !path_set_has(&all->claimed_folders, job->recipe.folder);
    add_unexamined(outcome, item);
    mark_partial(all, target->scope);
}

static void add_stray(struct outcome *outcome, symbol file, bool may_hold_workloads)
{
    unexamined_list *list = &outcome->unexamined;
    if (!list->count || LIST_LAST(*list).source.file != file)
        add_unexamined(outcome, (struct unexamined){
                                    .kind = "File", .source.file = file, .reason = STRAY_REASON});
    LIST_LAST(*list).may_hold_workloads |= may_hold_workloads;
}

static void keep_plain_objects(struct outcome *outcome, const object_list *objects)
{
    symbol file = NULL;
    enum file_use use = FILE_PLAIN;
    for (size_t i = 0; i < objects->count; i++) {
        const struct object *object = &objects->items[i];
        if (object->source.file != file)
            use = rendering_use_of(outcome->all, file = object->source.file);
        if (use == FILE_PLAIN || (use == FILE_STRAY && object->origin != ORIGIN_MANIFEST))
            add_object(outcome, *object);
        else if (use == FILE_STRAY)
            add_stray(outcome, file, KIND_BIT(object->kind) & POD_MAKER_KINDS);
    }
}

/* A component that nothing uses, or a circle of kustomizations. Its files go with it. */
static void conclude_unused(struct outcome *outcome, struct unexamined item)
{
    struct rendering *all = outcome->all;
    const char *folder = path_parent(all->arena, rendering_real_path(all, item.source.file));
    const struct kustomization *own = kustomization_read(&all->kustomizations, folder);
    item.has_failed = own->fault && !own->is_component;
    item.reason = item.has_failed ? own->fault : STRAY_REASON;
    add_unexamined(outcome, item);
    for (size_t i = 0; i < own->resources.count; i++)
        path_set_add(all, &all->used_files, own->resources.items[i]);
    for (size_t i = 0; i < own->others.count; i++)
        path_set_add(all, &all->used_files, own->others.items[i]);
}

static void revise_inputs(struct outcome *outcome, struct inputs *inputs)
{
    struct rendering *all = outcome->all;
    for (size_t i = 0; i < inputs->unexamined.count; i++) {
        struct unexamined item = inputs->unexamined.items[i];
        if (item.form == FORM_CHART || rendering_use_of(all, item.source.file) == FILE_RENDERED)
            continue;
        if (item.form != FORM_KUSTOMIZATION)
            add_unexamined(outcome, item);
        else if (rendering_real_path(all, item.source.file))
            conclude_unused(outcome, item);
    }
    size_t kept = 0;
    for (size_t i = 0; i < inputs->problems.count; i++) {
        symbol file = inputs->problems.items[i].source.file;
        enum file_use use = rendering_use_of(all, file);
        if (use == FILE_STRAY)
            add_stray(outcome, file, false);
        else if (use == FILE_PLAIN)
            inputs->problems.items[kept++] = inputs->problems.items[i];
    }
    inputs->problems.count = kept;
    kept = 0;
    for (size_t i = 0; i < inputs->skipped.count; i++)
        if (rendering_use_of(all, inputs->skipped.items[i].path) != FILE_RENDERED)
            inputs->skipped.items[kept++] = inputs->skipped.items[i];
    inputs->skipped.count = kept;
}

static int compare_totals(const void *a, const void *b)
{
    return text_compare(((const struct kind_total *)a)->kind_name,
                        ((const struct kind_total *)b)->kind_name);
}

static struct kind_total *total_of(struct arena *arena, struct table *totals, symbol kind_name)
{
    void **slot = table_slot(arena, totals, TABLE_KEY(kind_name));
    if (!*slot)
        *slot = arena_copy(arena, &(struct kind_total){kind_name, 0}, sizeof(struct kind_total));
    return *slot;
}

static void count_manifests(struct arena *arena, struct table *totals, const object_list *objects,
                            bool is_added)
{
    struct table seen = {0};
    for (size_t i = 0; i < objects->count; i++) {
        const struct object *object = &objects->items[i];
        const symbol key[] = {object->kind_name, object->namespace, object->name};
        void **slot = table_slot(arena, &seen, TABLE_KEY(key));
        if (*slot || object->origin != ORIGIN_MANIFEST)
            continue;
        *slot = &seen;
        struct kind_total *total = total_of(arena, totals, object->kind_name);
        total->count = is_added ? total->count + 1 : total->count - (total->count > 0);
    }
}

/* What a cluster stored stays counted. */
static void recount(struct rendering *all, struct evidence *evidence, const object_list *before,
                    const object_list *after)
{
    struct arena arena = {0};
    struct table totals = {0};
    bool has_stored = false;
    for (size_t i = 0; i < after->count; i++)
        has_stored |= after->items[i].origin != ORIGIN_MANIFEST;
    for (size_t i = 0; has_stored && i < evidence->objects.count; i++)
        *total_of(&arena, &totals, evidence->objects.items[i].kind_name) =
            evidence->objects.items[i];
    count_manifests(&arena, &totals, before, false);
    count_manifests(&arena, &totals, after, true);
    evidence->objects.count = 0;
    for (size_t i = 0; i < totals.entries.count; i++) {
        const struct kind_total *total = totals.entries.items[i].value;
        if (total->count)
            LIST_PUSH(all->arena, evidence->objects, *total);
    }
    LIST_SORT(evidence->objects, compare_totals);
    arena_free(&arena);
}

void outcome_deliver(struct rendering *all, struct evidence *evidence, object_list *objects)
{
    struct outcome outcome = {.all = all};
    index_problems(&outcome, &evidence->inputs);
    for (size_t i = 0; i < all->declarations.count; i++)
        if (all->declarations.items[i]->holder->is_shown)
            conclude_release(&outcome, all->declarations.items[i]);
    for (size_t i = 0; i < all->targets.count; i++)
        if (all->targets.items[i]->is_shown && all->targets.items[i]->job)
            conclude_target(&outcome, all->targets.items[i]);
    revise_inputs(&outcome, &evidence->inputs);
    keep_plain_objects(&outcome, objects);

    recount(all, evidence, objects, &outcome.objects);
    evidence->inputs.unexamined = outcome.unexamined;
    *objects = outcome.objects;
}
