/* Runs kustomize. A release's edits go into a kustomization of ours, which includes the user's. */
#include "chart.h"
#include "files.h"
#include "job.h"

static const struct node *list_of(struct arena *arena, const text_list *texts)
{
    struct node *items = ARENA_ARRAY(arena, struct node, texts->count);
    for (size_t i = 0; i < texts->count; i++)
        items[i] = node_make(NODE_STRING, texts->items[i]);
    struct node list = {.type = NODE_LIST, .children = items, .length = (uint32_t)texts->count};
    return arena_copy(arena, &list, sizeof list);
}

/* kustomize takes no absolute path for a folder. */
static const struct node *list_paths(struct job *job, const text_list *paths)
{
    text_list relative = {0};
    for (size_t i = 0; i < paths->count; i++)
        LIST_PUSH(&job->arena, relative, path_between(&job->arena, job->scratch, paths->items[i]));
    return list_of(&job->arena, &relative);
}

static bool write_overlay(struct job *job, const text_list *resources)
{
    struct arena *arena = &job->arena;
    const struct node *edits = job->recipe.edits, *named = node_get(edits, "components");
    text_list components = {0};
    NODE_EACH (component, named)
        LIST_PUSH(arena, components,
                  path_resolve(arena, job->recipe.folder, text_or(node_string(component), "")));
    edits = node_with(arena, edits, "components", named ? list_paths(job, &components) : NULL);
    edits = node_with(arena, edits, "resources", list_paths(job, resources));
    struct buffer text = {0};
    node_to_json(&text, edits);
    return job_write(job, "kustomization.yaml", job_keep(job, &text)) != NULL;
}

/* What Flux applies of a folder with no kustomization. */
static void list_resources(struct arena *arena, const char *folder, text_list *resources)
{
    if (kustomization_in(arena, folder)) {
        LIST_PUSH(arena, *resources, folder);
        return;
    }
    if (is_file(chart_file(arena, folder)))
        return;
    text_list entries = folder_entries(arena, folder);
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];
        struct arena scratch = {0};
        if (is_folder(path))
            list_resources(arena, path, resources);
        else if ((text_ends_with(path, ".yaml") || text_ends_with(path, ".yml")) &&
                 may_hold_objects(file_text(&scratch, path)))
            LIST_PUSH(arena, *resources, path);
        arena_free(&scratch);
    }
}

static void add_inputs(struct job *job, const text_list *files)
{
    for (size_t i = 0; i < files->count; i++)
        LIST_PUSH(&job->arena, job->inputs, files->items[i]);
}

static void prepare(struct job *job, struct kustomizations *kustomizations)
{
    const char *folder = job->recipe.folder;
    if (job->recipe.edits || !kustomization_in(&job->arena, folder)) {
        text_list resources = {0};
        list_resources(&job->arena, folder, &resources);
        if (!resources.count)
            job->state = JOB_DONE;
        if (!resources.count || !write_overlay(job, &resources))
            return;
        folder = job->scratch;
    }

    const struct kustomization *top = kustomization_read(kustomizations, folder);
    job->kustomization = top;
    kustomization_list layers = kustomization_layers(&job->arena, top);
    for (size_t i = 0; i < layers.count; i++) {
        LIST_PUSH(&job->arena, job->inputs, layers.items[i]->file);
        add_inputs(job, &layers.items[i]->resources);
        add_inputs(job, &layers.items[i]->others);
    }
    if (top->fault)
        job_settle(job, JOB_FAILED, "%s", top->fault);
    else if (top->plugin)
        job_settle(job, JOB_WITHHELD, "%s, and none is run", top->plugin);
    else if (top->remote && !job->request->options.allows_remote)
        job_settle(job, JOB_WITHHELD, "%s" NEEDS_REMOTE, top->remote);
}

static bool build(struct job *job, const char *folder, bool needs_helm, struct span *text)
{
    static const char *const programs[][2] = {{"kustomize", "build"}, {"kubectl", "kustomize"}};
    struct buffer output = {0};
    struct error error = {0};
    enum program_end end = PROGRAM_MISSING;
    for (size_t i = 0; end == PROGRAM_MISSING && i < COUNT_OF(programs); i++) {
        struct program_call call = job_call(job);
        WORDS_ADD(&job->arena, call.words, programs[i][0], programs[i][1], folder,
                  "--load-restrictor=LoadRestrictionsNone", needs_helm ? "--enable-helm" : NULL);
        error_clear(&error);
        end = program_run(&call, &output, &error);
    }
    *text = job_keep(job, &output);
    if (end == PROGRAM_MISSING)
        error_set(&error, "neither kustomize nor kubectl is on the PATH; install one, or give "
                          "--no-render");
    job->quotes_input = end == PROGRAM_COMPLAINED;
    return end == PROGRAM_SUCCEEDED || job_fail(job, &error);
}

static void run(struct job *job)
{
    struct job_text text = {0};
    if (build(job, job->kustomization->folder, job->kustomization->needs_helm, &text.text))
        LIST_PUSH(&job->arena, job->texts, text);
}

bool kustomize_edit_output(struct job *job, struct span *text)
{
    text_list resources = {0};
    LIST_PUSH(&job->arena, resources, job_write(job, "rendered.yaml", *text));
    return resources.items[0] && write_overlay(job, &resources) &&
           build(job, job->scratch, false, text);
}

const struct tool tool_kustomize = {prepare, run};
