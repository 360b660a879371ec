/* The first stage: from paths to objects and a timeline. */
#include "analysis/analysis.h"

#include "analysis/config.h"
#include "analysis/scope.h"
#include "kube/object_set.h"
#include "kube/release.h"
#include "workloads/workloads.h"

/* The reader has one context for its two callbacks, which belong to different owners. */
struct callbacks {
    const struct config *config;
    const struct input_request *caller;
};

static bool is_ignored(void *context, const char *path)
{
    const struct callbacks *callbacks = context;
    const struct input_request *caller = callbacks->caller;
    return config_ignores(callbacks->config, path) ||
           (caller->is_ignored && caller->is_ignored(caller->context, path));
}

static void pass_progress(void *context, uint64_t done_bytes, uint64_t total_bytes)
{
    const struct input_request *caller = ((const struct callbacks *)context)->caller;
    caller->progress(caller->context, done_bytes, total_bytes);
}

static bool read_evidence(struct run *run, const struct input_request *input,
                          const struct config *config, struct evidence *evidence,
                          struct error *error)
{
    struct callbacks callbacks = {config, input};
    struct input_request request = *input;
    request.is_ignored = is_ignored;
    request.progress = input->progress ? pass_progress : NULL;
    request.context = &callbacks;
    return evidence_read(run, &request, evidence, error);
}

static object_list gather_objects(struct run *run, const struct evidence *evidence,
                                  const struct timeline *timeline, const char *default_namespace)
{
    symbol namespace = intern(run->symbols, text_or(default_namespace, "default"));
    object_list objects = evidence->manifests;
    for (size_t i = 0; i < objects.count; i++) {
        struct object *object = &objects.items[i];
        if (text_is_empty(object->namespace) && kind_is_namespaced(object->kind))
            object->namespace = namespace;
    }
    for (size_t i = 0; i < timeline->histories.count; i++)
        history_objects(run, &run->arena, timeline->histories.items[i], MOMENT_NEVER, &objects);
    return objects;
}

static bool analysis_has_workloads(const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->objects.count; i++)
        if (KIND_BIT(analysis->objects.items[i].kind) & POD_MAKER_KINDS)
            return true;
    return analysis->timeline->workloads.count > 0;
}

/* What a stored release made is stored too, so it is missed only where no workload was saved. */
static void note_releases(struct analysis *analysis)
{
    struct arena *arena = &analysis->run.arena;
    unexamined_list *list = &analysis->evidence.inputs.unexamined;
    bool has_workloads = analysis_has_workloads(analysis);
    for (size_t i = 0; i < analysis->objects.count; i++) {
        const struct object *object = &analysis->objects.items[i];
        bool is_stored = object->origin != ORIGIN_MANIFEST;
        if (!object_is_unrendered_release(object) || (is_stored && has_workloads))
            continue;
        LIST_PUSH(arena, *list,
                  (struct unexamined){
                      .kind = object->kind_name,
                      .name = arena_format(arena, "%s/%s", text_or(object->namespace, ""),
                                           text_or(object->name, UNNAMED)),
                      .source = object->source,
                      .reason = "what it installs is not in the input",
                      .may_hold_workloads = true,
                  });
    }
    unexamined_sort(list);
}

static bool read_running(struct analysis *analysis, const struct analysis_request *request,
                         struct error *error)
{
    struct run *run = &analysis->run;
    struct input_request input = request->input;
    input.paths = &request->against;
    input.path_count = 1;

    /* The old render's folder is often ignored, so that it is not judged itself. */
    bool is_named_despite = config_ignores(request->config, request->against);
    struct evidence *evidence = ARENA_NEW(&run->arena, struct evidence);
    if (!read_evidence(run, &input, is_named_despite ? NULL : request->config, evidence, error))
        return error_set(error, "--against: %s", error->message);
    for (size_t i = 0; i < evidence->inputs.problems.count; i++)
        LIST_PUSH(&run->arena, analysis->evidence.inputs.problems,
                  evidence->inputs.problems.items[i]);
    analysis->running =
        gather_objects(run, evidence, timeline_build(run, evidence, workload_model_of),
                       request->default_namespace);
    return true;
}

bool analysis_read(struct analysis *analysis, const struct analysis_request *request,
                   struct error *error)
{
    *analysis = (struct analysis){.run = run_begin(GREATER(request->jobs, 1))};
    struct run *run = &analysis->run;
    if (!read_evidence(run, &request->input, request->config, &analysis->evidence, error))
        return false;
    analysis->timeline = timeline_build(run, &analysis->evidence, workload_model_of);
    analysis->objects =
        gather_objects(run, &analysis->evidence, analysis->timeline, request->default_namespace);
    note_releases(analysis);
    return (!request->against || read_running(analysis, request, error)) &&
           (!request->scope_pattern || scope_assign(analysis, request, error));
}

void analysis_end(struct analysis *analysis)
{
    if (analysis->run.symbols)
        run_end(&analysis->run);
    *analysis = (struct analysis){0};
}
