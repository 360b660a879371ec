/* One tree for YAML and JSON. It keeps positions, key order and repeated keys, lives in an arena,
 * and is never changed once built, so trees may share subtrees. Every accessor takes NULL, and a
 * node of the wrong type, as "absent". No tree is deeper than NODE_DEPTH_LIMIT. */
#ifndef ROLLAUDIT_DOC_NODE_H
#define ROLLAUDIT_DOC_NODE_H

#include "base/arena.h"
#include "base/text.h"

#define NODE_DEPTH_LIMIT 256

enum node_type { NODE_NULL, NODE_BOOLEAN, NODE_NUMBER, NODE_STRING, NODE_LIST, NODE_MAP };

struct node {
    const char *key; /* set on a map's members */
    union {
        const char *text; /* scalars: terminated; numbers and booleans as JSON spells them */
        const struct node *children;
    };
    uint32_t length;       /* of the text in bytes, or the number of children */
    uint32_t line, column; /* from 1, of the key if there is one; 0 in a tree that no file holds */
    enum node_type type;
};

static inline bool node_is(const struct node *node, enum node_type type)
{
    return node && node->type == type;
}

/* Present, and not null. */
static inline bool node_is_set(const struct node *node)
{
    return node && node->type != NODE_NULL;
}

/* The number of children of a list or a map; else 0. */
static inline size_t node_count(const struct node *node)
{
    return node && node->type >= NODE_LIST ? node->length : 0;
}

static inline const struct node *node_child(const struct node *node, size_t index)
{
    return node && index < node_count(node) ? &node->children[index] : NULL;
}

static inline const struct node *node_next(const struct node *parent, const struct node *child)
{
    return parent ? node_child(parent, (size_t)(child - parent->children) + 1) : NULL;
}

/* `parent` is evaluated on every turn. */
#define NODE_EACH(child, parent)                                                                   \
    for (const struct node *(child) = node_child((parent), 0); (child);                            \
         (child) = node_next((parent), (child)))

/* Of a repeated key the last one counts, as it does for Kubernetes. */
const struct node *node_get(const struct node *map, const char *key);

/* For many questions to one map, which node_get() would answer in the time of its width each. */
struct node_index {
    const struct node *map;
    const struct table *by_key; /* NULL where a search is quicker */
};

/* Takes nothing from the arena for a narrow map. */
struct node_index node_index_of(struct arena *arena, const struct node *map);
const struct node *node_index_get(const struct node_index *index, const char *key);

/* Follows keys joined by dots: "spec.template.metadata". */
const struct node *node_at(const struct node *map, const char *path);

/* The first map in `list` whose member `key` is the scalar `value`. */
const struct node *node_find(const struct node *list, const char *key, const char *value);

/* Whether `list` holds the scalar `text`. */
bool node_list_has(const struct node *list, const char *text);

/* A string's text, else NULL. */
const char *node_string(const struct node *node);

/* The text of a string, a number or a boolean, else NULL. */
const char *node_scalar(const struct node *node);
bool node_integer(const struct node *node, int64_t *value);
int64_t node_integer_or(const struct node *node, int64_t fallback);
bool node_is_true(const struct node *node);

/* The same data, whatever the order of keys and the positions. NULL equals null. */
bool node_equal(const struct node *a, const struct node *b);

/* A copy that shares nothing with the original. */
const struct node *node_clone(struct arena *arena, const struct node *node);

/* A scalar with no position. `text` is borrowed. */
struct node node_make(enum node_type type, const char *text);

/* `map` (or an empty one) with `key` set to `value`, or without it if `value` is NULL. The result
 * borrows `key` and shares subtrees with both. */
const struct node *node_with(struct arena *arena, const struct node *map, const char *key,
                             const struct node *value);

#endif
