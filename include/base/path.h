/* Paths, and small files that are read whole. Results live in the arena. */
#ifndef ROLLAUDIT_BASE_PATH_H
#define ROLLAUDIT_BASE_PATH_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/list.h"

/* Absolute; "/" if it cannot be found out. */
const char *path_working_folder(struct arena *arena);

/* `path` as seen from the absolute `folder`: absolute, and with no "." or "..". It goes by the
 * text alone, so the path need not exist. */
const char *path_resolve(struct arena *arena, const char *folder, const char *path);

/* The rest of `path` after `folder`, or NULL if it lies outside. Both must be resolved. */
const char *path_within(const char *folder, const char *path);

/* With all links followed. NULL if there is no such file. */
const char *path_real(struct arena *arena, const char *path);

/* Of a resolved path. The root is its own parent. */
const char *path_parent(struct arena *arena, const char *path);

/* The first of `names` that exists in `folder` or the nearest folder above it; else NULL. */
const char *path_find_upward(struct arena *arena, const char *folder, const char *const *names,
                             size_t name_count);

/* The names in a folder, sorted, without "." and "..". Returns 0, or else the error's number, and
 * the names that came before the error. */
int path_list(struct arena *arena, const char *folder, text_list *names);

/* Appends the file's content. Refuses more than `limit` bytes. */
bool path_read(const char *path, size_t limit, struct buffer *content, struct error *error);

#endif
