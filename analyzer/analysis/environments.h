/* Folders or files that define the same object cannot be applied together, so each is an
 * environment, and a scope of its own. */
#ifndef ROLLAUDIT_ANALYSIS_ENVIRONMENTS_H
#define ROLLAUDIT_ANALYSIS_ENVIRONMENTS_H

#include "render/render.h"

/* Manifests, and how to name the folders that they lie in. */
struct layout_side {
    object_list *objects;
    const struct naming *naming;
};

/* Gives a scope to each manifest that has none and lies in an environment. A folder that is one on
 * any side is one on all, so that the old and the new version of a file stay comparable. What lies
 * beside environments may be applied with each, so the two get each other's objects as context. So
 * do environments that have no object in common. Past a limit, `lacks_context` is set instead. */
void environments_assign(struct run *run, const struct layout_side *sides, size_t count);

#endif
