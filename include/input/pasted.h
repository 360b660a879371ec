/* What a word processor, a chat or a web page leaves in a manifest that was pasted from it: curly
 * quotes, and spaces that cannot be seen. YAML takes them for letters, so that `kind: “Pod”` parses
 * and means something else. In prose, and in what a cluster has stored, they are left alone. */
#ifndef ROLLAUDIT_INPUT_PASTED_H
#define ROLLAUDIT_INPUT_PASTED_H

#include "doc/node.h"

struct pasted {
    const char *cause; /* static text: what stands there, and what to do; NULL if nothing does */
    uint32_t line, column;
    const char *key; /* of the member that it spoils; may be NULL */
};

/* The cause for the character that `text` begins with, or NULL. */
const char *pasted_cause(struct span text);

/* In both, `text` is the YAML that was parsed, and begins on `first_line`. */

/* The first that spoils a key or a value of a manifest. */
struct pasted pasted_in_manifest(const struct node *manifest, struct span text,
                                 uint32_t first_line);

/* The one that explains a fault in the syntax, or else a tab that does. */
struct pasted pasted_at_fault(struct span text, uint32_t first_line, uint32_t fault_line);

#endif
