#include "batch/store.h"

#include "base/hash.h"
#include "base/output_file.h"
#include "base/path.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#define KEY_DIGITS 16
#define EXTENSION ".json"

static bool make_folders(struct arena *arena, const char *folder, struct error *error)
{
    size_t end = 0;
    do {
        end += strspn(folder + end, "/");
        end += strcspn(folder + end, "/");
        const char *above = arena_text(arena, folder, end);
        struct stat status;
        if (stat(above, &status) != 0 && mkdir(above, 0777) != 0 && errno != EEXIST)
            return error_set(error, "cannot make the folder %s: %s", above,
                             error_cause(errno).text);
    } while (folder[end]);
    return true;
}

static bool is_result_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           text_equal(name + KEY_DIGITS, EXTENSION);
}

static const char *file_named(struct arena *arena, const struct store *store, const char *name)
{
    const char *separator = text_ends_with(store->folder, "/") ? "" : "/";
    return arena_format(arena, "%s%s%s", store->folder, separator, name);
}

bool store_open(struct arena *arena, const char *folder, struct store *store, struct error *error)
{
    *store = (struct store){.folder = folder, .working_folder = path_working_folder(arena)};
    store->resolved_folder = path_resolve(arena, store->working_folder, folder);
    text_list names;
    if (!make_folders(arena, folder, error) || !folder_list(arena, folder, &names, error))
        return error_set(error, "--results: %s", error->message);
    for (size_t i = 0; i < names.count; i++)
        if (is_result_name(names.items[i]))
            LIST_PUSH(arena, store->files, file_named(arena, store, names.items[i]));
    return true;
}

const char *store_file_of(struct arena *arena, const struct store *store, const char *path)
{
    const char *resolved = path_resolve(arena, store->working_folder, path);
    const char *folder = store->resolved_folder;
    uint64_t key = HASH_STABLE_START;
    while (!path_within(folder, resolved) && !text_equal(folder, "/")) {
        key = hash_stable(key, "../", strlen("../"));
        folder = path_parent(arena, folder);
    }
    key = hash_stable_text(key, path_within(folder, resolved));
    return file_named(arena, store, arena_format(arena, "%0*" PRIx64 EXTENSION, KEY_DIGITS, key));
}

bool store_holds(struct arena *arena, const char *folder, const char *path)
{
    const char *real_folder = path_real(arena, folder);
    const char *name = real_folder ? path_within(real_folder, path) : NULL;
    return name && is_result_name(name);
}

/* No wait for the disk: what a power cut tears fails its checksum, and is made again. */
bool store_write(const char *file, struct span result, struct error *error)
{
    struct output_file output;
    if (!output_file_open(&output, file, error))
        return false;
    fwrite(result.data, 1, result.length, output.stream);
    return output_file_commit(&output, false, error);
}
