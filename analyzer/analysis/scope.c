#include "scope.h"

#include "analysis/glob.h"
#include "base/path.h"
#include "environments.h"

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
        if (object->source.file && scope) {
            object->scope = scope;
            count++;
        }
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

static bool has_scopes(const object_list *objects)
{
    for (size_t i = 0; i < objects->count; i++)
        if (objects->items[i].scope)
            return true;
    return false;
}

static bool has_stored(const object_list *objects)
{
    for (size_t i = 0; i < objects->count; i++)
        if (objects->items[i].origin != ORIGIN_MANIFEST)
            return true;
    return false;
}

/* Where several scopes share it, what one of them lacks is not thereby removed. */
static void share_among_scopes(struct arena *arena, const object_list *new, object_list *old)
{
    object_list shared = *old;
    struct table seen = {0};
    for (size_t i = 0; i < new->count; i++)
        table_slot(arena, &seen, TABLE_KEY(new->items[i].scope));
    *old = (object_list){0};
    for (size_t i = 0; i < seen.entries.count; i++) {
        for (size_t j = 0; j < shared.count; j++) {
            LIST_PUSH(arena, *old, shared.items[j]);
            memcpy(&LIST_LAST(*old).scope, seen.entries.items[i].key, sizeof(symbol));
            LIST_LAST(*old).lacks_other_side |= seen.entries.count > 1;
        }
    }
}

/* The previous render may lie anywhere, so from "rendered/{env}" only "{env}" need fit it. */
static void assign_old(struct run *run, const struct analysis_request *request, struct side *old,
                       struct error *error)
{
    const char *pattern = request->scope_pattern;
    if (old->checkout) {
        const char *here = path_within(old->naming.top, path_working_folder(&run->arena));
        assign_by(run, pattern, path_resolve(&run->arena, old->checkout, text_or(here, ".")),
                  &old->objects, error);
        return;
    }
    const char *tail = strchr(pattern, '{');
    while (tail > pattern && tail[-1] != '/')
        tail--;
    if (tail == pattern || !assign_by(run, pattern, ".", &old->objects, error))
        assign_by(run, tail, request->against, &old->objects, error);
}

static bool assign_by_pattern(struct run *run, const struct analysis_request *request,
                              struct side *new, struct side *old, struct error *error)
{
    const char *pattern = request->scope_pattern;
    size_t parts = 0;
    for (const char *at = pattern; *at; at++)
        parts += *at == '{';
    if (parts > GLOB_MOST_CAPTURES)
        return error_set(error, "--scope takes at most %d parts in braces", GLOB_MOST_CAPTURES);
    if (!parts)
        return error_set(error, "--scope needs a part in braces, as in 'rendered/{env}'");
    if (!assign_by(run, pattern, ".", &new->objects, error))
        return error->message ? error_set(error, "--scope: %s", error->message)
                              : error_set(error, "--scope '%s' matches no input's path", pattern);
    if (old)
        assign_old(run, request, old, error);
    return true;
}

bool scope_assign(struct run *run, const struct analysis_request *request, struct side *new,
                  struct side *old, struct error *error)
{
    struct layout_side sides[] = {{&new->objects, &new->naming},
                                  {old ? &old->objects : NULL, old ? &old->naming : NULL}};
    if (!request->scope_pattern)
        environments_assign(run, sides, old ? 2 : 1);
    else if (!assign_by_pattern(run, request, new, old, error))
        return false;
    if (!old)
        return true;

    /* What has no layout, as one dump has not, is what runs in every scope. */
    bool is_one_whole = !old->checkout && !has_scopes(&old->objects) &&
                        (request->scope_pattern || has_stored(&old->objects));
    if (is_one_whole && has_scopes(&new->objects))
        share_among_scopes(&run->arena, &new->objects, &old->objects);
    else if (has_scopes(&new->objects) || has_scopes(&old->objects) || new->rendering ||
             old->rendering)
        sides_pair(run, new, old);
    return true;
}
