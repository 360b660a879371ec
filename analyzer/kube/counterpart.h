/* Which of a running object's definitions a manifest replaces: old/prod/web.yaml is the one for
 * new/prod/web.yaml, since its path has the longest ending in common. */
#ifndef ROLLAUDIT_KUBE_COUNTERPART_H
#define ROLLAUDIT_KUBE_COUNTERPART_H

#include "kube/object_set.h"

/* The paths of the object that was last asked about, so that asking for each of its definitions in
 * turn costs their sum. A zeroed one is ready. Free its arena afterwards. */
struct counterparts {
    struct arena arena;
    const struct member *definitions;
    struct ending *all;  /* the empty ending */
    struct table longer; /* by an ending and the byte before it */
};

/* NULL if `space`, which may be NULL, has no such object. Among equals it gives the first. */
const struct member *counterpart_find(struct counterparts *counterparts, const struct space *space,
                                      const struct object *manifest);

#endif
