/* Shippers for Elasticsearch turn the dots in keys into underscores. The prefix of a label or an
 * annotation is a DNS name, which can hold no underscore, so there the dots can be put back. */
#ifndef ROLLAUDIT_DECODE_DOTS_H
#define ROLLAUDIT_DECODE_DOTS_H

#include "scan/scan.h"

/* Of the loaded audit record, whose own `annotations` these are. */
bool has_lost_dots(struct scanner *scanner, struct span annotations);

/* Loads a copy of the loaded record that has its dots back, and that lives in `arena`. */
void restore_dots(struct scanner *scanner, struct arena *arena);

#endif
