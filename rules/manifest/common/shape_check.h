/* Holds a tree against a shape. */
#ifndef ROLLAUDIT_MANIFEST_SHAPE_CHECK_H
#define ROLLAUDIT_MANIFEST_SHAPE_CHECK_H

#include "manifest/common/faults.h"
#include "manifest/common/schema.h"

/* Adds a fault for each field that the rules read and that is misspelt, misplaced, of the wrong
 * type or given twice. An unknown key that resembles no such field passes, since a later Kubernetes
 * may know it. */
void shape_check(const struct shape *shape, const struct node *root, struct faults *faults);

#endif
