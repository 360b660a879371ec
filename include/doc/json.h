/* JSON text to and from the tree. This is for objects that rules look into; the bulk of the input
 * goes through the scanner, which builds no tree. */
#ifndef ROLLAUDIT_DOC_JSON_H
#define ROLLAUDIT_DOC_JSON_H

#include "base/buffer.h"
#include "base/source.h"
#include "doc/node.h"

/* Parses one whole value. The tree keeps no pointer into `text`. Positions count from `start`,
 * where the text begins in its file; with NULL the tree has none. Returns NULL where the
 * text is not JSON or is nested too deeply; scan_load() says why. Unlike that, it lets bytes that
 * are not UTF-8 through. */
const struct node *node_from_json(struct arena *arena, struct span text,
                                  const struct source *start);

/* Appends compact JSON, keys in their order. */
void node_to_json(struct buffer *out, const struct node *node);

/* Appends `text` as a JSON string. */
void json_text_quote(struct buffer *out, struct span text);

#endif
