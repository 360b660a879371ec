/* One side of an analysis, read and rendered: the input, or what it is compared with. */
#ifndef ROLLAUDIT_ANALYSIS_SIDE_H
#define ROLLAUDIT_ANALYSIS_SIDE_H

#include "analysis/analysis.h"
#include "base/table.h"

struct side {
    /* Given. */
    struct input_request input;
    const struct config *config; /* whose `ignore` applies; may be NULL */
    struct naming naming;
    const char *checkout; /* the top of the revision that the paths lie in, or NULL */

    /* Read. */
    struct evidence *evidence;
    const struct timeline *timeline;
    object_list objects;
    struct rendering *rendering; /* NULL if there was nothing to render */
};

/* The top of the repository that holds the path; else the working folder, or the path's own. */
const char *side_find_top(struct arena *arena, const char *path);

/* Fills in what is read. `evidence` must point to room for it. */
bool side_read(struct run *run, const struct analysis_request *request, struct side *side,
               struct error *error);

/* Reads what --against or --against-ref names. */
bool side_read_old(struct run *run, const struct analysis_request *request, struct side *new,
                   struct side *old, struct error *error);

/* Gives the files of a checkout names such as "origin/main:web.yaml". */
void side_name_revision(struct run *run, const char *revision, struct side *old);

/* Makes the two comparable, once each has its scopes: leaves out what nothing includes any more,
 * follows objects that have moved to a new scope, and marks those whose other version could not be
 * rendered. */
void sides_pair(struct run *run, struct side *new, struct side *old);

#endif
