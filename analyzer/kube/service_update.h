#ifndef ROLLAUDIT_KUBE_SERVICE_UPDATE_H
#define ROLLAUDIT_KUBE_SERVICE_UPDATE_H

#include "doc/node.h"

/* A Service's merged spec as the API server goes on to validate it: without what only its former
 * type had a use for, where the update left that as it was. It shares subtrees with `merged`. */
const struct node *service_after_update(struct arena *arena, const struct node *live,
                                        const struct node *merged);

#endif
