/* The one decision on which of the values that users put into objects may be shown. No list of what
 * secrets look like is complete, so a value is hidden unless its field holds names, or the value is
 * plainly harmless. These are pure functions, which any thread may call.
 *
 * They give what the default shows. Formats go through analysis/privacy.h, which adds the flags. */
#ifndef ROLLAUDIT_VALUES_VALUE_H
#define ROLLAUDIT_VALUES_VALUE_H

#include "base/buffer.h"
#include "doc/node.h"

#define VALUE_MASK "***"

enum value_role {
    VALUE_TEXT,     /* free text: an annotation, a path, and any field that is not known */
    VALUE_VARIABLE, /* of a variable or a header */
    VALUE_ARGUMENT, /* one item of `args` or `command` */
    VALUE_AMOUNT,   /* of a resource */
    VALUE_NAME, /* Kubernetes gives it a meaning: a name, an image, a label, a policy, a count */
};

struct value {
    enum value_role role;
    const char *name; /* that it is given under; of an argument, the one before. May be NULL. */
    const char *text;
};

/* The text itself, VALUE_MASK, or a flag's name with the mask for its value. */
const char *value_default(struct arena *arena, struct value value);

/* For a message that quotes the field at `path`: its scalar, or compact JSON, as the default shows
 * it. NULL for NULL. The path is written "spec.containers[app].env[MODE].value"; its last keys are
 * enough. */
const char *value_shown(struct arena *arena, const char *path, const struct node *value);

/* A scalar's own text, or compact JSON. */
const char *value_text(struct arena *arena, const struct node *value);

/* Gives the text to put in a value's place. */
typedef const char *(*value_filter)(void *context, struct value value);

/* A copy of `tree`, the field at `path`, with each scalar put through `filter`. */
struct node value_filter_tree(struct arena *arena, const char *path, const struct node *tree,
                              value_filter filter, void *context);

/* Whether the field at `path` can only hold text, so that what looks like JSON in it is text too.
 */
bool value_is_text_field(struct arena *arena, const char *path);

/* Whether an item's name may stand in a path. A slip such as "name: MODE=fast" puts a value there.
 */
static inline bool value_may_name_item(const char *name)
{
    return name && !strpbrk(name, "= ");
}

/* Appends the step from `parent` to its child: a key, an item's name, or else its index. */
void value_path_extend(struct buffer *path, const struct node *parent, const struct node *child);

/* The path to `node`, which lies in the tree of `root`; NULL if it does not. */
const char *value_path(struct arena *arena, const struct node *root, const struct node *node);

#endif
