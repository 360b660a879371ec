/* YAML text to the tree, read as Kubernetes reads it: `yes` is true, `010` is 8, aliases share
 * their anchor's subtree, and merge keys apply in document order. A key that overrides a merged one
 * replaces it; a key written twice stays twice. */
#ifndef ROLLAUDIT_DOC_YAML_H
#define ROLLAUDIT_DOC_YAML_H

#include "base/list.h"
#include "doc/json.h"

/* What the aliases of one document may expand to. */
#define YAML_ALIAS_NODE_LIMIT 1000000
#define YAML_ALIAS_BYTE_LIMIT ((uint64_t)128 << 20)

struct syntax_fault {
    const char *cause; /* static text */
    uint32_t line, column;
};

struct yaml_documents {
    LIST(const struct node *) roots; /* in the arena; empty documents are left out */
    struct syntax_fault fault;
    uint64_t aliased_size; /* the memory that copies of all that aliases stand for would take */
    bool is_past_limit;    /* the fault is a limit of ours, not a mistake in the text */
};

/* Parses every document of UTF-8 `text`. The trees keep no pointer into it. Positions count from
 * the line of `start`, where the text begins in its file; with NULL, from line 1. At a fault it
 * returns false, and `roots` holds the documents before it. */
bool nodes_from_yaml(struct arena *arena, struct span text, const struct source *start,
                     struct yaml_documents *documents);

/* The same for text that holds one document at most; none gives a null node. Returns NULL and fills
 * in `fault`, if given, for any other text. */
const struct node *node_from_yaml(struct arena *arena, struct span text, const struct source *start,
                                  struct syntax_fault *fault);

/* What an unquoted scalar means. The node has no position, and its text is in `arena` or static. */
struct node yaml_resolve(struct arena *arena, struct span plain);

#endif
