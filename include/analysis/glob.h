/* The patterns that users write for names and paths. `*` and `?` stop at a slash and `**` does
 * not; `{name}` is like `*`, but is not empty and is captured. */
#ifndef ROLLAUDIT_ANALYSIS_GLOB_H
#define ROLLAUDIT_ANALYSIS_GLOB_H

#include "base/pattern.h"

#define GLOB_MOST_CAPTURES 8

enum glob_reach {
    GLOB_WHOLE, /* all of the text */

    /* As in .gitignore: a relative path or a folder above it, from its start if the glob has a
     * slash before its end, else at any depth. */
    GLOB_PATH,

    GLOB_INSIDE, /* whole parts anywhere in a path */
};

/* Release it with pattern_free(). NULL, with an error, if a brace is not closed. */
struct pattern *glob_compile(const char *glob, enum glob_reach reach, struct error *error);

/* NULL text matches nothing. */
bool glob_matches(const struct pattern *glob, const char *text);

#endif
