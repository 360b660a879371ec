/* What stands for a snapshot without reading it: its stamp, and its shard. */
#include "batch/inventory.h"

#include "base/hash.h"
#include "base/table.h"

#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define NANOSECONDS(status) ((status).st_mtimensec)
#else
#define NANOSECONDS(status) ((status).st_mtim.tv_nsec)
#endif

static uint64_t add_number(uint64_t stamp, uint64_t number)
{
    for (int shift = 0; shift < 64; shift += 8)
        stamp = hash_stable(stamp, &(unsigned char){(unsigned char)(number >> shift)}, 1);
    return stamp;
}

static void add_entries(struct arena *arena, struct table *folders, const char *folder,
                        const struct stat *status, text_list *paths)
{
    uint64_t identity[] = {(uint64_t)status->st_dev, (uint64_t)status->st_ino};
    void **slot = table_slot(arena, folders, TABLE_KEY(identity));
    if (*slot)
        return;
    *slot = folders;

    /* Reading the snapshot names a folder that cannot be listed. */
    struct error unlisted = {0};
    text_list names;
    folder_list(arena, folder, &names, &unlisted);
    error_clear(&unlisted);
    for (size_t i = 0; i < names.count; i++)
        LIST_PUSH(arena, *paths, arena_format(arena, "%s/%s", folder, names.items[i]));
}

uint64_t holding_stamp(const struct holding *holding)
{
    struct arena arena = {0};
    struct table folders = {0};
    text_list paths = {0};
    LIST_PUSH(&arena, paths, holding->path);
    uint64_t stamp = HASH_STABLE_START;
    for (size_t i = 0; i < paths.count; i++) {
        struct stat status;
        stamp = hash_stable_text(stamp, paths.items[i] + strlen(holding->path));
        if (stat(paths.items[i], &status) != 0)
            continue;
        /* A folder's result may lack a part that could not be read then. */
        if (i > 0)
            stamp = add_number(stamp, access(paths.items[i], R_OK) == 0);
        if (S_ISDIR(status.st_mode)) {
            add_entries(&arena, &folders, paths.items[i], &status, &paths);
        } else {
            stamp = add_number(stamp, (uint64_t)status.st_size);
            stamp = add_number(stamp, (uint64_t)status.st_mtime);
            stamp = add_number(stamp, (uint64_t)NANOSECONDS(status));
        }
    }
    arena_free(&arena);
    return stamp;
}

/* The hash's low bits hardly differ among names that are much alike. */
size_t holding_shard(const struct holding *holding, size_t count)
{
    uint64_t hash = add_number(hash_stable_text(HASH_STABLE_START, holding->name), 0);
    return (size_t)((hash >> 32) % count);
}
