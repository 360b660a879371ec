/* Finds the pods that a selector matches without trying them all: only those are tried that have
 * the selector's rarest label. It serves the object set, for one namespace at a time. */
#ifndef ROLLAUDIT_KUBE_LABEL_INDEX_H
#define ROLLAUDIT_KUBE_LABEL_INDEX_H

#include "kube/object_set.h"

struct label_index;

/* The members' pods must have been read. The index lives in `scratch`. */
struct label_index *label_index_build(struct arena *scratch, struct member_range members);

/* A selection with only its `matches`, which live in `arena`. It stops once `workload_limit`
 * different workloads match for sure. */
struct selection label_index_select(struct arena *arena, struct label_index *index,
                                    const struct selector *selector, size_t workload_limit);

#endif
