/* The first stage: from paths to objects and a timeline. */
#include "analysis/analysis.h"

#include "base/path.h"
#include "kube/object_set.h"
#include "kube/release.h"
#include "scope.h"

static bool analysis_has_workloads(const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->objects.count; i++)
        if (KIND_BIT(analysis->objects.items[i].kind) & POD_MAKER_KINDS)
            return true;
    return analysis->timeline->workloads.count > 0;
}

const struct unexamined *analysis_missed_workloads(const struct analysis *analysis)
{
    const unexamined_list *list = &analysis->evidence.inputs.unexamined;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].may_hold_workloads)
            return analysis_has_workloads(analysis) ? NULL : &list->items[i];
    return NULL;
}

/* Rendering names the manifests that it leaves. What a stored release made is stored too, so that
 * is missed only where no workload was saved. */
static void note_releases(struct analysis *analysis)
{
    struct arena *arena = &analysis->run.arena;
    unexamined_list *list = &analysis->evidence.inputs.unexamined;
    bool has_workloads = analysis_has_workloads(analysis);
    for (size_t i = 0; i < analysis->objects.count; i++) {
        const struct object *object = &analysis->objects.items[i];
        bool is_missed = object->origin == ORIGIN_MANIFEST ? !analysis->rendering : !has_workloads;
        if (is_missed && object_is_unrendered_release(object))
            LIST_PUSH(arena, *list,
                      unexamined_release(arena, object, "what it installs is not in the input"));
    }
    unexamined_sort(list);
}

static bool check_chart_flags(const struct analysis_request *request, const struct side *side,
                              struct error *error)
{
    const struct render_options *options = &request->render;
    if ((!options->values.count && !options->sets.count) || rendering_count_charts(side->rendering))
        return true;
    return error_set(error, "--%s is for a chart, and the paths hold none",
                     options->values.count ? "values" : "set");
}

static const char *find_top(struct arena *arena, const struct analysis_request *request)
{
    const char *first = request->input.path_count ? request->input.paths[0] : ".";
    if (request->is_of_repository)
        return side_find_top(arena, first);
    return path_resolve(arena, path_working_folder(arena), first);
}

bool analysis_read(struct analysis *analysis, const struct analysis_request *request,
                   struct error *error)
{
    *analysis = (struct analysis){.run = run_begin(GREATER(request->jobs, 1))};
    struct run *run = &analysis->run;
    struct side *new = ARENA_NEW(&run->arena, struct side), *old = NULL;
    *new = (struct side){
        .input = request->input,
        .config = request->config,
        .naming.top = find_top(&run->arena, request),
        .evidence = &analysis->evidence,
    };
    if (!side_read(run, request, new, error) || !check_chart_flags(request, new, error))
        return false;
    if (analysis_compares(request)) {
        old = ARENA_NEW(&run->arena, struct side);
        if (!side_read_old(run, request, new, old, error))
            return false;
    }
    if (!scope_assign(run, request, new, old, error))
        return false;
    if (request->against_ref)
        side_name_revision(run, request->against_ref, old);

    analysis->timeline = new->timeline;
    analysis->objects = new->objects;
    analysis->rendering = new->rendering;
    analysis->running = old ? old->objects : (object_list){0};
    note_releases(analysis);
    return true;
}

void analysis_end(struct analysis *analysis)
{
    if (analysis->run.symbols)
        run_end(&analysis->run);
    *analysis = (struct analysis){0};
}
