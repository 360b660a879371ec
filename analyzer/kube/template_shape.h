/* The fields of a pod template that need more than copying when it is brought to its normal form.
 * A shape is an array of them that ends with OTHER_FIELDS, or with {0} if those need nothing. */
#ifndef ROLLAUDIT_KUBE_TEMPLATE_SHAPE_H
#define ROLLAUDIT_KUBE_TEMPLATE_SHAPE_H

#include "doc/node.h"

enum field_trait {
    FIELD_VALUE = 1 << 0,    /* no pointer in Go: 0, false and {} mean the same as absent */
    FIELD_TEXT = 1 << 1,     /* "" differs from absent */
    FIELD_QUANTITY = 1 << 2, /* compared by value */
    FIELD_IGNORED = 1 << 3,
};

/* The name of a shape's last row, which stands for every name that the others lack. */
#define OTHER_FIELDS NULL

struct shape_field {
    const char *name;
    unsigned traits;
    const struct shape_field *shape; /* of the map, or of the list's items */

    /* The default: a constant, or one that depends on the enclosing map and may be NULL. */
    enum node_type type;
    const char *fallback;
    const char *(*derive)(const struct node *map);
};

extern const struct shape_field template_shape[];

/* The spec of any kind that has fields which cannot change, as far as those go. */
extern const struct shape_field fixed_shape[];

#endif
