/* What the input is compared with: other files, or the same paths at a git revision. */
#include "analysis/config.h"
#include "base/path.h"
#include "render/git.h"
#include "render/moves.h"
#include "side.h"

#include <unistd.h>

static bool read_paths(struct run *run, const struct analysis_request *request, struct side *new,
                       struct side *old, struct error *error)
{
    struct arena *arena = &run->arena;
    old->input.paths = &request->against;
    old->input.path_count = 1;
    if (new->input.path_count == 1) {
        old->naming.from = path_real(arena, request->against);
        old->naming.to = path_real(arena, new->input.paths[0]);
    }
    /* The old render's folder is often ignored, so that it is not judged itself. */
    if (config_ignores(request->config, request->against))
        old->config = NULL;
    if (!side_read(run, request, old, error))
        return error_set(error, "--against: %s", error->message);

    const struct inputs *read = &old->evidence->inputs;
    for (size_t i = 0; i < read->problems.count; i++)
        LIST_PUSH(arena, new->evidence->inputs.problems, read->problems.items[i]);
    for (size_t i = 0; i < read->unexamined.count; i++)
        if (read->unexamined.items[i].has_failed)
            LIST_PUSH(arena, new->evidence->inputs.unexamined, read->unexamined.items[i]);
    return true;
}

typedef bool file_test(struct arena *arena, const struct side *side, symbol file,
                       const void *context);

/* The old version of each file that passes the test is not known. */
static void doubt_files(struct arena *arena, struct side *side, file_test *test,
                        const void *context)
{
    symbol file = NULL;
    bool is_doubted = false;
    for (size_t i = 0; i < side->objects.count; i++) {
        struct object *object = &side->objects.items[i];
        if (object->source.file != file)
            is_doubted = test(arena, side, file = object->source.file, context);
        object->lacks_other_side |= is_doubted;
    }
}

/* A render's file, or an archive's, has more after its path. */
static bool lies_in(struct arena *arena, const struct side *side, symbol file, const void *path)
{
    (void)side;
    const char *real = path_real(arena, arena_text(arena, file, strcspn(file, "#!")));
    return real && path_within(path, real);
}

/* A path that the revision lacks may have been renamed. What it holds is surely new only once all
 * that has vanished since is read. */
static void add_origins(struct arena *arena, struct side *new, const struct side *old,
                        text_list lacking, text_list *paths)
{
    text_list vanished = moves_find_vanished(arena, old->checkout, new->naming.top, *paths);
    for (size_t i = 0; i < lacking.count; i++) {
        const char *origin = moves_take_origin(arena, &vanished, lacking.items[i]);
        if (origin)
            LIST_PUSH(arena, *paths, origin);
    }
    for (size_t i = 0; vanished.count && i < lacking.count; i++)
        doubt_files(arena, new, lies_in, lacking.items[i]);
}

static bool find_paths(struct arena *arena, const struct analysis_request *request,
                       struct side *new, struct side *old, struct error *error)
{
    text_list paths = {0}, lacking = {0};
    for (size_t i = 0; i < new->input.path_count; i++) {
        const char *given = new->input.paths[i];
        const char *real = text_equal(given, "-") ? NULL : path_real(arena, given);
        const char *relative = real ? path_within(new->naming.top, real) : NULL;
        const char *path = relative ? path_resolve(arena, old->checkout, relative) : NULL;
        if (path && access(path, F_OK) == 0)
            LIST_PUSH(arena, paths, path);
        else if (!path || git_ignores(arena, real, request->render.seconds))
            return error_set(error, "%s is not kept in git; give its old version with --against",
                             real ? given : "what is piped in");
        else
            LIST_PUSH(arena, lacking, real);
    }
    if (lacking.count)
        add_origins(arena, new, old, lacking, &paths);
    old->input.paths = paths.items;
    old->input.path_count = paths.count;
    return true;
}

static const char *name_of_file(struct arena *arena, const struct side *side, const char *file)
{
    return naming_apply(arena, &side->naming,
                        path_resolve(arena, path_working_folder(arena), file));
}

static bool is_among(struct arena *arena, const struct side *side, symbol file, const void *names)
{
    const char *name = name_of_file(arena, side, file);
    return table_get(names, name, strlen(name)) != NULL;
}

/* A change may be the very one that mends a file, so its old faults must not stop the run. */
static void doubt_damaged_files(struct arena *arena, struct side *new, const struct side *old)
{
    const struct inputs *read = &old->evidence->inputs;
    struct table damaged = {0};
    for (size_t i = 0; i < read->problems.count; i++) {
        const char *name = name_of_file(arena, old, read->problems.items[i].source.file);
        *table_slot(arena, &damaged, name, strlen(name)) = arena;
    }
    if (damaged.entries.count)
        doubt_files(arena, new, is_among, &damaged);
}

/* A checkout has an empty folder in place of each. */
static bool is_in_submodule(struct arena *arena, const struct side *side, symbol file,
                            const void *working)
{
    const char *top = git_top(arena, path_parent(arena, path_resolve(arena, working, file)));
    return top && !text_equal(top, side->naming.top) && path_within(side->naming.top, top);
}

static bool read_revision(struct run *run, const struct analysis_request *request, struct side *new,
                          struct side *old, struct error *error)
{
    struct arena *arena = &run->arena;
    const char *top = new->naming.top;
    if (!git_top(arena, top))
        return error_set(error, "--against-ref: %s is not in a git repository", top);
    struct checkout checkout;
    bool is_read =
        git_check_out(arena, top, request->against_ref, request->render.seconds, &checkout, error);
    old->checkout = old->naming.from = checkout.top;
    old->naming.to = top;
    old->input.may_be_empty = true;
    is_read = is_read && find_paths(arena, request, new, old, error) &&
              side_read(run, request, old, error);
    checkout_remove(&checkout);
    if (!is_read)
        return error_set(error, "--against-ref: %s", error->message);
    doubt_damaged_files(arena, new, old);
    doubt_files(arena, new, is_in_submodule, path_working_folder(arena));
    return true;
}

bool side_read_old(struct run *run, const struct analysis_request *request, struct side *new,
                   struct side *old, struct error *error)
{
    *old = (struct side){
        .input = new->input,
        .config = new->config,
        .naming = new->naming,
        .evidence = ARENA_NEW(&run->arena, struct evidence),
    };
    return (request->against_ref ? read_revision : read_paths)(run, request, new, old, error);
}

void side_name_revision(struct run *run, const char *revision, struct side *old)
{
    symbol file = NULL, name = NULL;
    for (size_t i = 0; i < old->objects.count; i++) {
        struct source *source = &old->objects.items[i].source;
        if (source->file != file) {
            file = source->file;
            name =
                intern(run->symbols, arena_format(&run->arena, "%s:%s", revision,
                                                  text_or(path_within(old->checkout, file), file)));
        }
        source->file = name;
    }
}
