/* Trees that share what they have in common. Most of one spec stands in a hundred others. What is
 * shared lives as long as `symbols`, and any thread may call these. */
#ifndef ROLLAUDIT_DOC_SHARING_H
#define ROLLAUDIT_DOC_SHARING_H

#include "base/symbols.h"
#include "doc/node.h"

/* Parses JSON into a tree with no positions. Equal subtrees are shared where they have the same
 * path, so that within one tree a node's address still tells its place. NULL if it is not JSON. */
const struct node *node_shared_from_json(struct symbols *symbols, struct span text);

/* A copy in `arena` that keeps its positions, and shares only its keys and texts. */
const struct node *node_clone_sharing_texts(struct arena *arena, struct symbols *symbols,
                                            const struct node *node);

#endif
