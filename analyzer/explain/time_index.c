/* The spells are sorted by their start, and read as a search tree whose root is the middle one. */
#include "explain/time_index.h"

struct time_index_span {
    struct interval during;
    moment reach; /* the latest end in the part of the tree that it is the root of */
    size_t order;
    struct life *life;
};

struct time_index time_index_of(struct arena *arena, life_list lives,
                                bool (*matters)(const struct state *state))
{
    return (struct time_index){.arena = arena, .unread = lives, .matters = matters};
}

static bool is_sized(const struct state *state)
{
    return !state->is_gone && state->replicas != 0;
}

struct time_index time_index_of_sized_sets(struct arena *arena, const struct workload *workload)
{
    return time_index_of(arena, workload->replica_sets, is_sized);
}

void time_index_add(struct time_index *time_index, struct life *life, struct interval during)
{
    struct time_index_span spell = {
        .during = during, .order = time_index->spells.count, .life = life};
    LIST_PUSH(time_index->arena, time_index->spells, spell);
}

static void add_spells(struct time_index *time_index, struct life *life)
{
    const struct state *last = life_last_state(life);
    for (const struct state *state = life->states.items; state <= last; state++) {
        if (!time_index->matters(state))
            continue;
        moment from = state->at;
        while (state < last && time_index->matters(state + 1))
            state++;
        if (state == last)
            time_index_add(time_index, life, (struct interval){from, MOMENT_NEVER});
        else if (state[1].at > from)
            time_index_add(time_index, life, (struct interval){from, state[1].at - 1});
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct time_index_span *a = left, *b = right;
    int order = COMPARE(a->during.from, b->during.from);
    return order ? order : COMPARE(a->order, b->order);
}

static moment set_reach(struct time_index_span *spells, size_t count)
{
    if (!count)
        return MOMENT_UNKNOWN;
    struct time_index_span *root = spells + count / 2;
    moment earlier = set_reach(spells, count / 2), later = set_reach(root + 1, (count - 1) / 2);
    root->reach = GREATER(root->during.until, GREATER(earlier, later));
    return root->reach;
}

static void find_hits(struct time_index *time_index, const struct time_index_span *spells,
                      size_t count, moment at)
{
    if (!count || spells[count / 2].reach < at)
        return;
    const struct time_index_span *root = spells + count / 2;
    find_hits(time_index, spells, count / 2, at);
    if (root->during.from > at)
        return;
    if (root->during.until >= at)
        LIST_PUSH(time_index->arena, time_index->hits, root);
    find_hits(time_index, root + 1, (count - 1) / 2, at);
}

static int compare_hits(const void *left, const void *right)
{
    const struct time_index_span *const *a = left, *const *b = right;
    return COMPARE((*a)->order, (*b)->order);
}

life_list time_index_at(struct time_index *time_index, moment at)
{
    if (!time_index->is_indexed) {
        for (size_t i = 0; i < time_index->unread.count; i++)
            add_spells(time_index, time_index->unread.items[i]);
        LIST_SORT(time_index->spells, compare_starts);
        set_reach(time_index->spells.items, time_index->spells.count);
        time_index->is_indexed = true;
    }
    time_index->hits.count = time_index->answer.count = 0;
    find_hits(time_index, time_index->spells.items, time_index->spells.count, at);
    LIST_SORT(time_index->hits, compare_hits);
    for (size_t i = 0; i < time_index->hits.count; i++)
        LIST_PUSH(time_index->arena, time_index->answer, time_index->hits.items[i]->life);
    return time_index->answer;
}
