/* Finds the snapshots under the user's paths, without reading any. */
#ifndef ROLLAUDIT_BATCH_INVENTORY_H
#define ROLLAUDIT_BATCH_INVENTORY_H

#include "batch/layout.h"
#include "input/input.h"

struct config;

/* A file or a folder that is one snapshot. */
struct holding {
    const char *path; /* as the user would give it */
    const char *name; /* the end of the path, which the layout describes */
    struct placement placement;
};

struct inventory_request {
    const char *const *paths;
    size_t path_count;
    const struct layout *layout; /* may be NULL */
    const struct config *config; /* may be NULL */
    const char *results;         /* a folder that is no snapshot; may be NULL */
};

struct inventory {
    LIST(struct holding) holdings; /* by path, each once */
    LIST(struct skipped) skipped;  /* likewise */
};

/* Fails where a path is missing or a folder cannot be listed. */
bool inventory_take(struct arena *arena, const struct inventory_request *request,
                    struct inventory *inventory, struct error *error);

/* path_list(), with its failure in words. */
bool folder_list(struct arena *arena, const char *folder, text_list *names, struct error *error);

/* Changes with the size or the time of the file, or of any file below the folder. */
uint64_t holding_stamp(const struct holding *holding);

/* Which of `count` shards has it. That depends on its name alone. */
size_t holding_shard(const struct holding *holding, size_t count);

#endif
