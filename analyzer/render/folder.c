/* A folder of plain manifests, as Argo CD applies it. No program runs. */
#include "base/span.h"
#include "files.h"
#include "job.h"

#include <fnmatch.h>

/* "*.yaml", or several as "{config.json,env-*}". */
static bool matches(struct arena *arena, const char *patterns, const char *path)
{
    struct span rest = span_of(patterns);
    if (!span_starts_with(rest, "{") || !span_ends_in(rest, '}'))
        return fnmatch(patterns, path, 0) == 0;
    for (rest = (struct span){rest.data + 1, rest.length - 2}; rest.length;) {
        struct span one = take_until(&rest, ',');
        if (fnmatch(arena_text(arena, one.data, one.length), path, 0) == 0)
            return true;
    }
    return false;
}

static bool is_chosen(struct job *job, const char *path)
{
    const struct recipe *recipe = &job->recipe;
    const char *relative = path_within(recipe->folder, path);
    return (text_is_empty(recipe->include) || matches(&job->arena, recipe->include, relative)) &&
           (text_is_empty(recipe->exclude) || !matches(&job->arena, recipe->exclude, relative));
}

static void list_files(struct job *job, const char *folder)
{
    text_list entries = folder_entries(&job->arena, folder);
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];
        if (is_folder(path)) {
            if (job->recipe.recurses)
                list_files(job, path);
        } else if (!is_chosen(job, path)) {
            continue;
        } else if (text_ends_with(path, ".jsonnet")) {
            job_settle(job, JOB_WITHHELD, "%s is jsonnet, which is not run", path);
        } else if (text_ends_with(path, ".yaml") || text_ends_with(path, ".yml") ||
                   text_ends_with(path, ".json")) {
            LIST_PUSH(&job->arena, job->inputs, path);
        }
    }
}

static void prepare(struct job *job, struct kustomizations *kustomizations)
{
    (void)kustomizations;
    list_files(job, job->recipe.folder);
}

static void run(struct job *job)
{
    for (size_t i = 0; i < job->inputs.count; i++) {
        const char *file = job->inputs.items[i];
        struct span text = file_text(&job->arena, file);
        if (!text.data)
            job_settle(job, JOB_FAILED, "%s cannot be read", file);
        LIST_PUSH(&job->arena, job->texts, (struct job_text){.file = file, .text = text});
    }
}

const struct tool tool_folder = {prepare, run};
