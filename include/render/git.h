/* What lint and plan ask of git. It changes nothing in the repository, fetches nothing, and runs no
 * hook or filter. Paths are absolute and have no links in them; results live in the arena. */
#ifndef ROLLAUDIT_RENDER_GIT_H
#define ROLLAUDIT_RENDER_GIT_H

#include "base/error.h"
#include "base/list.h"

/* The top of the working tree that holds the path; NULL if there is none. Starts no program. */
const char *git_top(struct arena *arena, const char *path);

/* The files and folders that git ignores in `folder`, as paths from it. None where that is all of
 * it, since the user has asked for it; and none where git cannot say. */
text_list git_ignored(struct arena *arena, const char *folder, unsigned seconds);

bool git_ignores(struct arena *arena, const char *path, unsigned seconds);

/* The URLs of the remotes that are on another machine. */
text_list git_remotes(struct arena *arena, const char *top, unsigned seconds);

/* The files of one revision, in a temporary folder. */
struct checkout {
    const char *top;
    const char *scratch; /* which holds it */
};

/* Call checkout_remove() whether it fails or not. */
bool git_check_out(struct arena *arena, const char *top, const char *revision, unsigned seconds,
                   struct checkout *checkout, struct error *error);
void checkout_remove(const struct checkout *checkout);

#endif
