/* Label selectors. Labels are a map node, and NULL is no labels. A selector lives in the arena
 * that it was read into, and borrows from the tree that it was read from. */
#ifndef ROLLAUDIT_KUBE_SELECTOR_H
#define ROLLAUDIT_KUBE_SELECTOR_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/list.h"
#include "doc/node.h"

enum selector_operator { SELECTOR_IN, SELECTOR_NOT_IN, SELECTOR_EXISTS, SELECTOR_ABSENT };

struct requirement {
    const char *key;
    enum selector_operator test;
    bool has_placeholder;       /* in its key or a value */
    text_list values;           /* as written */
    const char **sorted_values; /* the same, for searching */
};

/* With no requirement it matches everything. */
struct selector {
    LIST(struct requirement) requirements;
};

/* Adds a requirement whose key, test and values are set, and works out its other fields. */
void selector_add(struct arena *arena, struct selector *selector, struct requirement requirement);

/* From `matchLabels` and `matchExpressions`. False if it is absent or malformed. */
bool selector_read(struct arena *arena, const struct node *node, struct selector *selector);

/* From a plain map, as a Service has. False if it is absent or malformed. */
bool selector_read_map(struct arena *arena, const struct node *map, struct selector *selector);

/* From kubectl's syntax: "app=web,tier in (a,b),!legacy". */
bool selector_parse(struct arena *arena, const char *text, struct selector *selector,
                    struct error *error);

bool selector_has_placeholder(const struct selector *selector);
bool selector_matches(const struct selector *selector, const struct node *labels);

/* A label's text, with null read as ""; NULL if the label is absent or no scalar. */
const char *label_value(const struct node *label);

/* `value` is that of the label which the requirement names, or NULL where there is none. */
bool requirement_accepts(const struct requirement *requirement, const char *value);

/* In kubectl's syntax. */
void requirement_format(struct buffer *out, const struct requirement *requirement);
const char *selector_format(struct arena *arena, const struct selector *selector);

#endif
