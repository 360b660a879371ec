/* What the API server makes of a pod template: it fills in defaults, and forgets the empty values
 * that its types cannot tell from absent ones. */
#ifndef ROLLAUDIT_KUBE_DEFAULTS_H
#define ROLLAUDIT_KUBE_DEFAULTS_H

#include "doc/node.h"

/* One form for all the ways to write one template: with defaults, with keys sorted and not
 * repeated, with quantities spelt by their value, and without the pod-template-hash label. It lives
 * in `arena`, borrows text from `template` and keeps its positions; defaults have none. Models
 * SetObjectDefaults_Deployment. */
const struct node *template_with_defaults(struct arena *arena, const struct node *template);

struct shape_field;

/* The same for any map, by a shape of template_shape.h. */
const struct node *with_defaults(struct arena *arena, const struct node *map,
                                 const struct shape_field *shape);

#endif
