/* Nodes by name, in order of arrival: a map's members, or a list's items by their merge key. It is
 * what merging and comparing work on, and lookups stay quick however wide the input is. It lives in
 * its arena and borrows names and nodes. */
#ifndef ROLLAUDIT_KUBE_KEYED_H
#define ROLLAUDIT_KUBE_KEYED_H

#include "base/table.h"
#include "doc/node.h"

struct keyed_entry {
    const char *name;
    const struct node *node; /* NULL once removed */
    size_t repeats;          /* later items of the list that had the same key */
};

struct keyed {
    struct arena *arena;
    LIST(struct keyed_entry) entries;
    struct table places; /* filled only once there are many entries */
};

/* The field that identifies the items of the list `field`, which is a member of the map or of the
 * items of `parent`. "" for a set of scalars; NULL for a list that is only ever replaced whole. */
const char *merge_key_of(const char *parent, const char *field);

struct keyed keyed_members(struct arena *arena, const struct node *map);

/* A second item with the same key gets a name of its own, so that it pairs with the second such
 * item of another list. Items without the key are named "". */
struct keyed keyed_items(struct arena *arena, const struct node *list, const char *merge_key);

/* Its items with a merge key, and else its members. */
struct keyed keyed_parts(struct arena *arena, const struct node *node, const char *merge_key);

const struct node *keyed_get(const struct keyed *keyed, const char *name);

/* A NULL `node` removes. */
void keyed_set(struct keyed *keyed, const char *name, const struct node *node);

/* Removes every item that has this value of the merge key. */
void keyed_remove_items(struct keyed *keyed, const char *name);

/* A map or a list of what is left, at the position of `place`, which may be NULL. */
const struct node *keyed_build(const struct keyed *keyed, enum node_type type,
                               const struct node *place);

/* The list `merged`, sorted as a strategic merge leaves it: what `order` names in that order, and
 * each other item before the first of those that it preceded in the original list, whose items are
 * the first `original_count` entries. Models normalizeElementOrder. */
const struct node *keyed_build_ordered(const struct keyed *merged, size_t original_count,
                                       const struct keyed *order, const struct node *place);

#endif
