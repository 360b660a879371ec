/* The states of several lives in one order. */
#include "history/sweep/sweep.h"

/* Among inferred states of one moment, owners are born first and change last, and pods get ready
 * before others stop being so. The counts then never dip through the order alone. */
enum precedence {
    BIRTH_OF_WORKLOAD,
    BIRTH_OF_OTHER,
    POD_GAIN,
    POD_OTHER,
    OWNER_CHANGE,
    WORKLOAD_CHANGE,
    LOGGED
};

static enum precedence precedence_of(const struct life *life, const struct state *state)
{
    if (life->kind == KIND_POD)
        return state == life->states.items || state->standing.ready == TRUTH_YES ? POD_GAIN
                                                                                 : POD_OTHER;
    if (state == life->states.items)
        return kind_is_workload(life->kind) ? BIRTH_OF_WORKLOAD : BIRTH_OF_OTHER;
    return life->kind == KIND_REPLICA_SET ? OWNER_CHANGE : WORKLOAD_CHANGE;
}

void turns_add(turn_list *turns, const struct life *life)
{
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        uint32_t rank =
            state->rank && state->write ? LOGGED + state->rank : precedence_of(life, state);
        if (!state->write && state->rank)
            rank = UINT32_MAX - LOGGED + rank;
        if (i && state[-1].at == state->at)
            rank = GREATER(rank, LIST_LAST(*turns).rank);
        LIST_PUSH(NULL, *turns,
                  (struct turn){state->at, rank, (uint32_t)turns->count, life, state});
    }
}

static int by_time(const void *left, const void *right)
{
    const struct turn *a = left, *b = right;
    if (a->at != b->at)
        return COMPARE(a->at, b->at);
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->order, b->order);
}

void turns_sort(turn_list *turns)
{
    LIST_SORT(*turns, by_time);
}
