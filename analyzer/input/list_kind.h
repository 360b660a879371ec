/* What the kind of a list says about its items. */
#ifndef ROLLAUDIT_INPUT_LIST_KIND_H
#define ROLLAUDIT_INPUT_LIST_KIND_H

#include "chunk.h"

bool is_list_kind(struct span kind);

/* "Pod" for "PodList"; NULL for "List", and for what is no list. */
symbol item_kind(struct symbols *symbols, struct span list_kind);
struct hints hints_of_list(struct symbols *symbols, struct scanner *scanner, struct span list);

#endif
