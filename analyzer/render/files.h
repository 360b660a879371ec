/* The files that rendering reads and writes. Paths are absolute, and results live in the arena. */
#ifndef ROLLAUDIT_RENDER_FILES_H
#define ROLLAUDIT_RENDER_FILES_H

#include "base/path.h"
#include "doc/yaml.h"

bool is_folder(const char *path);
bool is_file(const char *path);

/* The way from `folder` to `path`, with ".." where it needs it; "." if they are the same. */
const char *path_between(struct arena *arena, const char *folder, const char *path);

/* No data if it is not a regular file, or cannot be read. */
struct span file_text(struct arena *arena, const char *path);

/* The documents of a YAML or JSON file, up to any fault. */
struct yaml_documents file_documents(struct arena *arena, const char *path);

/* Its first document; NULL if it has none. */
const struct node *file_tree(struct arena *arena, const char *path);

/* Whether the text has the two keys that every object has. */
bool may_hold_objects(struct span text);

/* The kustomization in a folder; NULL if it has none. */
const char *kustomization_in(struct arena *arena, const char *folder);

/* The files and folders in a folder, in order, but for hidden ones and links to folders. */
text_list folder_entries(struct arena *arena, const char *folder);

/* A new folder under TMPDIR that only the user can enter. NULL if it cannot be made. */
const char *scratch_make(struct arena *arena, struct error *error);

/* Removes it, and follows no link. Takes NULL. */
void scratch_remove(const char *folder);

/* These make the folders above `path` too. */
bool scratch_write(const char *path, struct span text, struct error *error);
bool scratch_link(const char *path, const char *target, struct error *error);

#endif
