#include "explain/nodes.h"

#include "base/table.h"
#include "history/chain.h"
#include "history/model.h"

/* For each of the workload's pods, the next one on its node; NULL if it has none. */
static const struct life **successors_of(struct arena *arena, const struct workload *workload)
{
    const struct life **successors = ARENA_ARRAY(arena, const struct life *, workload->pods.count);
    struct table next = {0};
    for (size_t i = workload->pods.count; i-- > 0;) {
        const char *node = pod_place(workload, workload->pods.items[i]);
        if (!node)
            continue;
        void **slot = table_slot(arena, &next, node, strlen(node));
        successors[i] = *slot;
        *slot = workload->pods.items[i];
    }
    return successors;
}

struct time_index time_index_of_nodes(struct arena *arena, const struct workload *workload)
{
    struct time_index nodes = {.arena = arena};
    const struct life **successors =
        workload->kind->pins_pods ? successors_of(arena, workload) : NULL;
    for (size_t i = 0; successors && i < workload->pods.count; i++) {
        struct life *pod = workload->pods.items[i];
        moment deleted = pod_deleted_at(pod), until = MOMENT_NEVER;
        if (deleted != MOMENT_NEVER &&
            workload->model->explain_removal(workload, pod, deleted) == REMOVAL_SURPLUS)
            until = deleted - 1;
        else if (successors[i])
            until = GREATER(deleted, successors[i]->states.items[0].at);
        if (pod_place(workload, pod) && until >= pod->states.items[0].at)
            time_index_add(&nodes, pod, (struct interval){pod->states.items[0].at, until});
    }
    return nodes;
}

/* Rising: the best of its pods stands for a node. */
enum node_standing { NODE_IS_VACANT = 1, NODE_IS_UNREADY, NODE_IS_UNKNOWN, NODE_IS_READY };

struct node_tally {
    const char *node;
    enum node_standing standing;
};

static enum node_standing standing_of(const struct state *state)
{
    if (state->is_gone)
        return NODE_IS_VACANT;
    if (state->standing.ready == TRUTH_UNKNOWN)
        return NODE_IS_UNKNOWN;
    return state->standing.ready == TRUTH_YES ? NODE_IS_READY : NODE_IS_UNREADY;
}

/* A node that has no pod at all may have left the cluster, so those count only if `desired` has
 * room for every one of them. */
text_list nodes_without_ready_pod(struct time_index *nodes, const struct workload *workload,
                                  moment at)
{
    struct arena scratch = {0};
    struct table tallies = {0};
    life_list pods = time_index_at(nodes, at);
    for (size_t i = 0; i < pods.count; i++) {
        const char *node = pod_place(workload, pods.items[i]);
        void **slot = table_slot(&scratch, &tallies, node, strlen(node));
        struct node_tally *best = *slot = *slot ? *slot : ARENA_NEW(&scratch, struct node_tally);
        enum node_standing standing = standing_of(life_state_at(pods.items[i], at));
        *best = (struct node_tally){node, GREATER(best->standing, standing)};
    }
    const struct sample *sample = workload_sample_at(workload, at);
    bool are_all_wanted = sample && sample->counts.desired >= (amount)tallies.entries.count;
    text_list names = {0};
    for (size_t i = 0; i < tallies.entries.count; i++) {
        const struct node_tally *best = tallies.entries.items[i].value;
        if (best->standing == NODE_IS_UNREADY ||
            (best->standing == NODE_IS_VACANT && are_all_wanted))
            LIST_PUSH(nodes->arena, names, best->node);
    }
    arena_free(&scratch);
    text_list_sort(&names);
    return names;
}

/* The controller may put a pod beside one that is unavailable, or that it believes to be, whatever
 * maxSurge says. */
static bool has_long_served(const struct workload *workload, const struct life *pod, moment at)
{
    const struct state *own = life_state_at(workload->life, at);
    amount wait = own && own->spec ? own->spec->strategy.min_ready_seconds : AMOUNT_UNKNOWN;
    const struct state *state = life_state_at(pod, at);
    for (; amount_known(wait) && state; state = life_state_before(pod, state)) {
        if (state->standing.ready != TRUTH_YES || state->is_inferred ||
            state->owner != workload->life)
            return false;
        if (state->at <= at - wait * SECOND - ANSWER_TIME)
            return true;
    }
    return false;
}

/* Until the new pod is ready or goes, or the old one is no longer known to serve. */
static moment overlap_end(const struct life *old, const struct life *new)
{
    moment end = MOMENT_NEVER;
    for (const struct state *state = new->states.items;
         state <= life_last_state(new) && end == MOMENT_NEVER; state++)
        end = state->standing.ready != TRUTH_NO || state->standing.active != TRUTH_YES ? state->at
                                                                                       : end;
    for (const struct state *state = life_state_at(old, new->states.items[0].at);
         state <= life_last_state(old); state++)
        if (state->standing.ready != TRUTH_YES)
            return LESSER(end, state->at);
    return end;
}

struct overlap_edge {
    moment at;
    int change;
    const struct life *pod;
};

static int compare_edges(const void *left, const void *right)
{
    const struct overlap_edge *a = left, *b = right;
    int order = a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->change, b->change);
    return order ? order : text_compare(a->pod->name, b->pod->name);
}

typedef LIST(struct overlap_edge) edge_list;

static edge_list find_overlaps(struct arena *arena, const struct workload *workload)
{
    edge_list edges = {0};
    const struct life **successors = successors_of(arena, workload);
    for (size_t i = 0; i < workload->pods.count; i++) {
        const struct life *old = workload->pods.items[i], *new = successors[i];
        const struct state *birth = new ? new->states.items : NULL;
        if (!birth || !birth->write || birth->write->verb != VERB_CREATE ||
            birth->at >= workload->deleting_since || !has_long_served(workload, old, birth->at))
            continue;
        moment end = overlap_end(old, new);
        if (end > birth->at) {
            LIST_PUSH(arena, edges, (struct overlap_edge){birth->at, 1, new});
            LIST_PUSH(arena, edges, (struct overlap_edge){end, -1, new});
        }
    }
    LIST_SORT(edges, compare_edges);
    return edges;
}

node_surge_list node_surges_find(struct arena *arena, const struct workload *workload)
{
    node_surge_list surges = {0};
    if (!workload->kind->pins_pods || workload->has_lost_records)
        return surges;
    edge_list edges = find_overlaps(arena, workload);
    struct node_surge *open = NULL;
    amount count = 0;
    for (size_t i = 0; i < edges.count; i++) {
        const struct overlap_edge *edge = &edges.items[i];
        count += edge->change;
        if (open) {
            open->peak = GREATER(open->peak, count);
            if (count > open->allowed)
                continue;
            open->stretch = stretch_from(workload->history, open->stretch.at,
                                         LESSER(edge->at, workload->deleting_since));
            open = NULL;
        } else if (edge->change > 0) {
            struct leeway leeway = chain_leeway(workload, edge->at, NULL);
            amount allowed = leeway.ceiling - leeway.least_desired;
            if (!amount_known(leeway.ceiling) || !amount_known(leeway.least_desired) ||
                count <= allowed)
                continue;
            LIST_PUSH(arena, surges,
                      (struct node_surge){{.at = edge->at}, count, allowed, edge->pod});
            open = &LIST_LAST(surges);
        }
    }
    return surges;
}
