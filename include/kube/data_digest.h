/* A ConfigMap's or a Secret's data is never kept. Its tree has a digest in that place, which is
 * keyed anew in each process: it tells whether two objects' data differ, and nothing else. */
#ifndef ROLLAUDIT_KUBE_DATA_DIGEST_H
#define ROLLAUDIT_KUBE_DATA_DIGEST_H

#include "base/known.h"
#include "kube/object.h"

#define DATA_DIGEST_KEY "(digest of the data)"

/* `root` with the digest for its data. It shares all else with `root`. */
const struct node *data_replace_by_digest(struct arena *arena, const struct node *root,
                                          enum kind kind);

/* Unknown where either was encrypted, or comes from a log or an extract. */
enum truth data_differs(const struct object *a, const struct object *b);

#endif
