#include "side.h"

#include "analysis/config.h"
#include "base/path.h"
#include "render/git.h"
#include "workloads/workloads.h"

#include <sys/stat.h>

/* The reader has one context for its two callbacks, which belong to different owners. */
struct callbacks {
    const struct side *side;
    struct table ignored_by_git; /* as the reader spells the paths */
};

static bool is_ignored_by_config(const struct side *side, const char *path)
{
    const char *relative = side->checkout ? path_within(side->checkout, path) : NULL;
    if (!relative)
        return config_ignores(side->config, path);
    struct arena arena = {0};
    bool result = config_ignores(side->config, path_resolve(&arena, side->naming.top, relative));
    arena_free(&arena);
    return result;
}

static bool is_ignored(void *context, const char *path)
{
    const struct callbacks *callbacks = context;
    const struct input_request *caller = &callbacks->side->input;
    return table_get(&callbacks->ignored_by_git, path, strlen(path)) ||
           is_ignored_by_config(callbacks->side, path) ||
           (caller->is_ignored && caller->is_ignored(caller->context, path));
}

static void pass_progress(void *context, uint64_t done_bytes, uint64_t total_bytes)
{
    const struct input_request *caller = &((const struct callbacks *)context)->side->input;
    caller->progress(caller->context, done_bytes, total_bytes);
}

static const char *real_folder(struct arena *arena, const char *path)
{
    struct stat status;
    bool is_folder = !text_equal(path, "-") && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    return is_folder ? path_real(arena, path) : NULL;
}

/* What the user names is read, whatever git makes of it. */
static struct table find_ignored_by_git(struct arena *arena, const struct input_request *input,
                                        unsigned seconds)
{
    struct table paths = {0};
    for (size_t i = 0; i < input->path_count; i++) {
        const char *given = input->paths[i], *folder = real_folder(arena, given);
        text_list ignored = folder ? git_ignored(arena, folder, seconds) : (text_list){0};
        if (!text_ends_with(given, "/"))
            given = text_equal(given, ".") ? "" : arena_format(arena, "%s/", given);
        for (size_t k = 0; k < ignored.count; k++) {
            const char *path = arena_format(arena, "%s%s", given, ignored.items[k]);
            *table_slot(arena, &paths, path, strlen(path)) = arena;
        }
    }
    for (size_t i = 0; paths.entries.count && i < input->path_count; i++)
        *table_slot(arena, &paths, input->paths[i], strlen(input->paths[i])) = NULL;
    return paths;
}

const char *side_find_top(struct arena *arena, const char *path)
{
    const char *working = path_working_folder(arena);
    const char *real = text_equal(path, "-") ? NULL : path_real(arena, path);
    const char *top = git_top(arena, text_or(real, working));
    if (top || !real || path_within(working, real))
        return text_or(top, working);
    return text_or(real_folder(arena, real), path_parent(arena, real));
}

#define PART_THEM "give each cluster a file of its own"

static bool refuse_mixture(const struct mixture *mixture, struct error *error)
{
    const struct observation *one = mixture->older, *other = mixture->younger;
    return error_set(error,
                     "%s:%u: %s %s%s%s is alive under another uid at the same time (%s:%u). So "
                     "these are two clusters, and their records cannot be told apart: " PART_THEM,
                     one->source.file, one->source.line, kind_name(one->kind),
                     text_or(one->namespace, ""), one->namespace ? "/" : "", one->name,
                     other->source.file, other->source.line);
}

static bool report_mixtures(struct arena *arena, struct side *side, struct error *error)
{
    const struct coverage *coverage = &side->timeline->coverage;
    struct table told = {0};
    for (size_t i = 0; i < coverage->clusters.count; i++) {
        const struct mixture *mixture = coverage->clusters.items[i]->mixture;
        if (mixture && !mixture->is_separated)
            return refuse_mixture(mixture, error);
        if (!mixture || !mixture->unplaced || table_get(&told, TABLE_KEY(mixture)))
            continue;
        *table_slot(arena, &told, TABLE_KEY(mixture)) = side;
        LIST_PUSH(arena, side->evidence->inputs.problems,
                  (struct problem){mixture->first_unplaced->source,
                                   "this record may be of either of two clusters, so it is left "
                                   "out and no origin is named: " PART_THEM,
                                   mixture->unplaced});
    }
    return true;
}

bool side_read(struct run *run, const struct analysis_request *request, struct side *side,
               struct error *error)
{
    struct arena *arena = &run->arena;
    struct callbacks *callbacks = ARENA_NEW(arena, struct callbacks);
    struct input_request *input = arena_copy(arena, &side->input, sizeof *input);
    callbacks->side = side;
    if (input->will_render && !side->checkout)
        callbacks->ignored_by_git = find_ignored_by_git(arena, input, request->render.seconds);
    input->is_ignored = is_ignored;
    input->progress = input->progress ? pass_progress : NULL;
    input->context = callbacks;
    if (!evidence_read(run, input, side->evidence, error))
        return false;
    symbols_trim(run->symbols);
    side->timeline = timeline_build(run, side->evidence, workload_model_of);
    symbols_trim(run->symbols);
    if (!input->will_extract && !report_mixtures(arena, side, error))
        return false;
    side->objects =
        objects_of_evidence(run, side->evidence, side->timeline, request->default_namespace);
    if (!input->will_render || !render_is_needed(side->evidence))
        return true;

    const char *top = side->checkout ? side->checkout : side_find_top(arena, input->paths[0]);
    struct render_request render = {
        .options = request->render,
        .input = input,
        .default_namespace = request->default_namespace,
        .kube_minor = request->settings.kube_minor,
        .is_compared = analysis_compares(request),
        .top = top,
        .working_tree = side->checkout ? side->naming.top : top,
        .naming = side->naming,
    };
    side->rendering = render_all(run, &render, side->evidence, &side->objects);
    return true;
}
