#include "analysis/scope.h"

#include "analysis/glob.h"
#include "base/path.h"
#include "base/table.h"

static symbol scope_of(struct run *run, const struct pattern *glob, const char *path)
{
    struct span captures[GLOB_MOST_CAPTURES] = {0};
    if (!path || pattern_match(glob, span_of(path), captures, COUNT_OF(captures)) != TRUTH_YES)
        return NULL;
    struct buffer name = {0};
    for (size_t i = 0; i < COUNT_OF(captures) && captures[i].data; i++) {
        buffer_add_text(&name, i ? "/" : "");
        buffer_add(&name, captures[i].data, captures[i].length);
    }
    symbol scope = intern(run->symbols, buffer_text(&name));
    buffer_free(&name);
    return scope;
}

/* Matches each file's path from `base` on, or all of it if it lies elsewhere. Returns how many
 * objects have a scope. */
static size_t assign(struct run *run, const struct pattern *glob, const char *base,
                     object_list *objects)
{
    const char *working = path_working_folder(&run->arena);
    const char *folder = path_resolve(&run->arena, working, base);
    symbol file = NULL;
    symbol scope = NULL;
    size_t count = 0;
    for (size_t i = 0; i < objects->count; i++) {
        struct object *object = &objects->items[i];
        if (object->source.file && object->source.file != file) {
            file = object->source.file;
            const char *path = path_resolve(&run->arena, working, file);
            scope = scope_of(run, glob, text_or(path_within(folder, path), path));
        }
        object->scope = object->source.file ? scope : NULL;
        count += object->scope != NULL;
    }
    return count;
}

static bool assign_by(struct run *run, const char *pattern, const char *base, object_list *objects,
                      struct error *error)
{
    struct pattern *glob = glob_compile(pattern, GLOB_INSIDE, error);
    if (!glob)
        return false;
    size_t count = assign(run, glob, base, objects);
    pattern_free(glob);
    return count > 0;
}

static void share_among_scopes(struct analysis *analysis)
{
    struct arena *arena = &analysis->run.arena;
    object_list shared = analysis->running;
    struct table seen = {0};
    analysis->running = (object_list){0};
    for (size_t i = 0; i < analysis->objects.count; i++) {
        symbol scope = analysis->objects.items[i].scope;
        size_t known = seen.entries.count;
        table_slot(arena, &seen, TABLE_KEY(scope));
        for (size_t j = 0; seen.entries.count > known && j < shared.count; j++) {
            LIST_PUSH(arena, analysis->running, shared.items[j]);
            LIST_LAST(analysis->running).scope = scope;
        }
    }
}

/* The previous render may lie anywhere, so from "rendered/{env}" only "{env}" need fit it. What has
 * no such layout, as one dump has not, is what runs in every scope. */
static void assign_running(struct analysis *analysis, const struct analysis_request *request,
                           struct error *error)
{
    const char *pattern = request->scope_pattern;
    const char *tail = strchr(pattern, '{');
    while (tail > pattern && tail[-1] != '/')
        tail--;
    bool has_layout =
        (tail != pattern && assign_by(&analysis->run, pattern, ".", &analysis->running, error)) ||
        assign_by(&analysis->run, tail, request->against, &analysis->running, error);
    if (!has_layout)
        share_among_scopes(analysis);
}

bool scope_assign(struct analysis *analysis, const struct analysis_request *request,
                  struct error *error)
{
    const char *pattern = request->scope_pattern;
    size_t parts = 0;
    for (const char *at = pattern; *at; at++)
        parts += *at == '{';
    if (parts > GLOB_MOST_CAPTURES)
        return error_set(error, "--scope takes at most %d parts in braces", GLOB_MOST_CAPTURES);
    if (!parts)
        return error_set(error, "--scope needs a part in braces, as in 'rendered/{env}'");
    if (!assign_by(&analysis->run, pattern, ".", &analysis->objects, error))
        return error->message ? error_set(error, "--scope: %s", error->message)
                              : error_set(error, "--scope '%s' matches no input's path", pattern);
    if (request->against)
        assign_running(analysis, request, error);
    return true;
}
