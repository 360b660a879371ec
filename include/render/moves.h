/* Where a path of the working tree lay at a revision that lacks it. Git's own search for renames
 * reads the working tree through the user's filters, which are programs. Paths are absolute, and
 * results live in the arena. */
#ifndef ROLLAUDIT_RENDER_MOVES_H
#define ROLLAUDIT_RENDER_MOVES_H

#include "base/list.h"

/* The folders and the files of objects that `checkout` has and `top` lacks, as paths in `checkout`.
 * What lies within one of `read` is left out. */
text_list moves_find_vanished(struct arena *arena, const char *checkout, const char *top,
                              text_list read);

/* Takes the one that is most like `path` out of `vanished`, with all that lies within it or around
 * it. NULL if none is like it at all. */
const char *moves_take_origin(struct arena *arena, text_list *vanished, const char *path);

#endif
