/* The names of built-in kinds. An audit record with no bodies gives only the resource. */
#ifndef ROLLAUDIT_KUBE_RESOURCE_H
#define ROLLAUDIT_KUBE_RESOURCE_H

#include "base/text.h"

/* "NetworkPolicy" for "networkpolicies" in "networking.k8s.io". Static text; NULL for a custom
 * resource that `enum kind` lacks, and for built-in ones that people do not write. */
const char *resource_kind(struct span group, struct span resource);

/* Whether a built-in kind that `enum kind` lacks is known to have no namespace. */
bool built_in_is_cluster_wide(const char *kind);

#endif
