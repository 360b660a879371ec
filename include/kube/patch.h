/* The API server's ways to patch an object. Results live in `arena` and share subtrees with both
 * arguments. */
#ifndef ROLLAUDIT_KUBE_PATCH_H
#define ROLLAUDIT_KUBE_PATCH_H

#include "doc/node.h"

/* Audit records do not name a patch's type, so it is told from the body. An apply names its kind.
 */
bool patch_is_apply(const struct node *patch);

/* A list is a JSON patch. A map counts as a strategic merge patch, which is what kubectl sends; a
 * plain merge patch differs only in replacing every list. An apply is merged likewise: which fields
 * it removes depends on their managers, which the caller may know. NULL if the patch is malformed
 * or does not fit `base`. */
const struct node *patch_apply(struct arena *arena, const struct node *base,
                               const struct node *patch);

/* RFC 6902 alone. Also NULL where the result would be deeper than NODE_DEPTH_LIMIT, or where the
 * operations copy more than the API server would let them. */
const struct node *patch_apply_operations(struct arena *arena, const struct node *base,
                                          const struct node *operations);

#endif
