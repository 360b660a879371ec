/* A workload that runs one pod on each node, seen node by node. For other kinds all is empty. Lists
 * live in the arena that is passed. */
#ifndef ROLLAUDIT_EXPLAIN_NODES_H
#define ROLLAUDIT_EXPLAIN_NODES_H

#include "explain/stretch.h"
#include "explain/time_index.h"

/* Each pod is on it for as long as it answers for its node: until the next one comes, or the node
 * is no longer wanted. */
struct time_index time_index_of_nodes(struct arena *arena, const struct workload *workload);

/* The nodes that should have a ready pod at that moment and are known to have none, by name. */
text_list nodes_without_ready_pod(struct time_index *nodes, const struct workload *workload,
                                  moment at);

/* A time in which more nodes than maxSurge allows held a new pod beside one that served. */
struct node_surge {
    struct stretch stretch;
    amount peak, allowed;
    const struct life *pod; /* whose creation passed the limit */
};

typedef LIST(struct node_surge) node_surge_list;

node_surge_list node_surges_find(struct arena *arena, const struct workload *workload);

#endif
