/* The spells are sorted by their start, and read as a search tree whose root is the middle one. */
#include "rules/roster.h"

struct roster_spell {
    struct interval during;
    moment reach; /* the latest end in the part of the tree that it is the root of */
    size_t order;
    struct life *life;
};

struct roster roster_of(struct arena *arena, life_list lives,
                        bool (*matters)(const struct state *state))
{
    return (struct roster){.arena = arena, .unread = lives, .matters = matters};
}

static bool is_sized(const struct state *state)
{
    return !state->is_gone && state->replicas != 0;
}

struct roster roster_of_sized_sets(struct arena *arena, const struct deployment *deployment)
{
    return roster_of(arena, deployment->replica_sets, is_sized);
}

void roster_add(struct roster *roster, struct life *life, struct interval during)
{
    struct roster_spell spell = {.during = during, .order = roster->spells.count, .life = life};
    LIST_PUSH(roster->arena, roster->spells, spell);
}

static void add_spells(struct roster *roster, struct life *life)
{
    const struct state *last = life_last_state(life);
    for (const struct state *state = life->states.items; state <= last; state++) {
        if (!roster->matters(state))
            continue;
        moment from = state->at;
        while (state < last && roster->matters(state + 1))
            state++;
        if (state == last)
            roster_add(roster, life, (struct interval){from, MOMENT_NEVER});
        else if (state[1].at > from)
            roster_add(roster, life, (struct interval){from, state[1].at - 1});
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct roster_spell *a = left, *b = right;
    int order = COMPARE(a->during.from, b->during.from);
    return order ? order : COMPARE(a->order, b->order);
}

static moment set_reach(struct roster_spell *spells, size_t count)
{
    if (!count)
        return MOMENT_UNKNOWN;
    struct roster_spell *root = spells + count / 2;
    moment earlier = set_reach(spells, count / 2), later = set_reach(root + 1, (count - 1) / 2);
    root->reach = GREATER(root->during.until, GREATER(earlier, later));
    return root->reach;
}

static void find_hits(struct roster *roster, const struct roster_spell *spells, size_t count,
                      moment at)
{
    if (!count || spells[count / 2].reach < at)
        return;
    const struct roster_spell *root = spells + count / 2;
    find_hits(roster, spells, count / 2, at);
    if (root->during.from > at)
        return;
    if (root->during.until >= at)
        LIST_PUSH(roster->arena, roster->hits, root);
    find_hits(roster, root + 1, (count - 1) / 2, at);
}

static int compare_hits(const void *left, const void *right)
{
    const struct roster_spell *const *a = left, *const *b = right;
    return COMPARE((*a)->order, (*b)->order);
}

life_list roster_at(struct roster *roster, moment at)
{
    if (!roster->is_indexed) {
        for (size_t i = 0; i < roster->unread.count; i++)
            add_spells(roster, roster->unread.items[i]);
        LIST_SORT(roster->spells, compare_starts);
        set_reach(roster->spells.items, roster->spells.count);
        roster->is_indexed = true;
    }
    roster->hits.count = roster->answer.count = 0;
    find_hits(roster, roster->spells.items, roster->spells.count, at);
    LIST_SORT(roster->hits, compare_hits);
    for (size_t i = 0; i < roster->hits.count; i++)
        LIST_PUSH(roster->arena, roster->answer, roster->hits.items[i]->life);
    return roster->answer;
}
