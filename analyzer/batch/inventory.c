#include "batch/inventory.h"

#include "analysis/config.h"
#include "base/path.h"

#include <errno.h>
#include <sys/stat.h>

struct search {
    struct arena *arena;
    const struct inventory_request *request;
    struct inventory *inventory;
    struct error *error;
    const char *working_folder;
    struct stat results;
    bool has_results;
    struct table seen; /* by resolved path */
};

bool folder_list(struct arena *arena, const char *folder, text_list *names, struct error *error)
{
    int cause = path_list(arena, folder, names);
    return !cause || error_set(error, "cannot list %s: %s", folder, error_cause(cause).text);
}

static const char *joined(struct arena *arena, const char *folder, const char *name)
{
    /* "-" alone would be read as standard input. */
    if (!*folder || (text_equal(folder, ".") && !text_equal(name, "-")))
        return name;
    return arena_format(arena, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
}

static bool is_first_visit(struct search *search, const char *path)
{
    const char *resolved = path_resolve(search->arena, search->working_folder, path);
    void **slot = table_slot(search->arena, &search->seen, resolved, strlen(resolved));
    bool is_first = !*slot;
    *slot = search;
    return is_first;
}

static void skip(struct search *search, const char *path, const char *reason, bool is_named)
{
    LIST_PUSH(search->arena, search->inventory->skipped, (struct skipped){path, reason, is_named});
}

static bool is_results(const struct search *search, const struct stat *status)
{
    return search->has_results && status->st_dev == search->results.st_dev &&
           status->st_ino == search->results.st_ino;
}

static bool search_folder(struct search *search, const char *folder, const char *name,
                          size_t depth);

/* `depth` counts the levels that the layout has below this entry. */
static bool visit_entry(struct search *search, const char *path, const char *name, size_t depth)
{
    /* What cannot be looked at is a snapshot that will fail, and say why. */
    struct stat status;
    bool is_there = stat(path, &status) == 0;
    bool is_folder = is_there && S_ISDIR(status.st_mode);
    if (is_folder && is_results(search, &status))
        return true;

    struct holding holding = {path, name, {.taken_at = MOMENT_UNKNOWN}};
    if (config_ignores(search->request->config, path))
        skip(search, path, "ignored by the configuration", false);
    else if (depth && is_folder)
        return search_folder(search, path, name, depth - 1);
    else if (is_there && !is_folder && !S_ISREG(status.st_mode))
        skip(search, path, "not a regular file", true);
    else if (depth || !layout_place(search->arena, search->request->layout, name, is_folder,
                                    &holding.placement))
        skip(search, path, "it does not fit the layout", true);
    else if (is_first_visit(search, path))
        LIST_PUSH(search->arena, search->inventory->holdings, holding);
    return true;
}

/* Hidden entries are tools' own, or copies under way. */
static bool search_folder(struct search *search, const char *folder, const char *name, size_t depth)
{
    struct arena *arena = search->arena;
    text_list entries;
    bool is_sound = folder_list(arena, folder, &entries, search->error);
    for (size_t i = 0; is_sound && i < entries.count; i++) {
        const char *entry = entries.items[i];
        is_sound = *entry == '.' || visit_entry(search, joined(arena, folder, entry),
                                                joined(arena, name, entry), depth);
    }
    return is_sound;
}

/* The layout is held against the end of its path. It is a snapshot even if that does not fit. */
static void add_named_file(struct search *search, const char *path)
{
    const struct layout *layout = search->request->layout;
    const char *resolved = path_resolve(search->arena, search->working_folder, path);
    const char *slash = resolved + strlen(resolved);
    for (size_t depth = layout_depth(layout); depth && slash > resolved;)
        depth -= *--slash == '/';
    struct holding holding = {path, slash + 1, {.taken_at = MOMENT_UNKNOWN}};
    layout_place(search->arena, layout, holding.name, false, &holding.placement);
    if (is_first_visit(search, path))
        LIST_PUSH(search->arena, search->inventory->holdings, holding);
}

static bool search_path(struct search *search, const char *path)
{
    struct stat status;
    if (text_equal(path, "-"))
        return error_set(search->error, "standard input cannot be a snapshot; name a file");
    if (stat(path, &status) != 0)
        return error_set(search->error, "cannot read %s: %s", path, error_cause(errno).text);
    if (is_results(search, &status))
        return error_set(search->error, "%s cannot hold both snapshots and results", path);
    if (S_ISDIR(status.st_mode))
        return search_folder(search, path, "", layout_depth(search->request->layout) - 1);
    if (!S_ISREG(status.st_mode))
        return error_set(search->error, "%s is neither a file nor a folder", path);
    add_named_file(search, path);
    return true;
}

static int compare_holdings(const void *a, const void *b)
{
    return strcmp(((const struct holding *)a)->path, ((const struct holding *)b)->path);
}

static int compare_skipped(const void *a, const void *b)
{
    return strcmp(((const struct skipped *)a)->path, ((const struct skipped *)b)->path);
}

bool inventory_take(struct arena *arena, const struct inventory_request *request,
                    struct inventory *inventory, struct error *error)
{
    *inventory = (struct inventory){0};
    struct search search = {.arena = arena,
                            .request = request,
                            .inventory = inventory,
                            .error = error,
                            .working_folder = path_working_folder(arena)};
    search.has_results = request->results && stat(request->results, &search.results) == 0;
    for (size_t i = 0; i < request->path_count; i++)
        if (!search_path(&search, request->paths[i]))
            return false;
    LIST_SORT(inventory->holdings, compare_holdings);
    LIST_SORT(inventory->skipped, compare_skipped);
    return true;
}
