/* --results: a folder with one file for each snapshot's result. A file is named by the way from
 * the folder to its snapshot, so the two can move together, and appears whole or not at all. So
 * threads, shards and runs that get killed need no lock and no index. */
#ifndef ROLLAUDIT_BATCH_STORE_H
#define ROLLAUDIT_BATCH_STORE_H

#include "base/buffer.h"
#include "batch/inventory.h"

struct store {
    const char *folder;
    const char *working_folder, *resolved_folder;
    text_list files; /* the paths of the results that it had when it was opened, sorted */
};

/* Makes the folder if need be. All lives in the arena. */
bool store_open(struct arena *arena, const char *folder, struct store *store, struct error *error);

/* Where the result of the snapshot at `path` is, or will be. */
const char *store_file_of(struct arena *arena, const struct store *store, const char *path);

/* Whether the file at the real `path` is one of the results in `folder`. */
bool store_holds(struct arena *arena, const char *folder, const char *path);

/* On failure an older file stays as it was. */
bool store_write(const char *file, struct span result, struct error *error);

#endif
