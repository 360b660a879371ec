/* Who owns which field of an object's `spec`, by its `metadata.managedFields`. */
#ifndef ROLLAUDIT_KUBE_MANAGED_FIELDS_H
#define ROLLAUDIT_KUBE_MANAGED_FIELDS_H

#include "doc/node.h"

/* The entry of the manager that applies the object's manifests, which is taken to be one that owns
 * its selector. NULL if there is none, or it is a command that keeps no manifest. */
const struct node *managed_fields_applier(const struct node *root);

bool managed_fields_is_server_side(const struct node *entry);

/* `root`'s spec without the fields that only `applier` owns and that `next`, the spec that it
 * applies now, gives up. The result shares subtrees with `root`. */
const struct node *managed_fields_prune(struct arena *arena, const struct node *root,
                                        const struct node *applier, const struct node *next);

/* The member's name or the item's merge key that a key of FieldsV1 stands for; NULL for ".". */
const char *managed_fields_element(struct arena *arena, const char *element, const char *merge_key);

#endif
