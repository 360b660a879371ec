/* Which harms share an origin. An account that many pipelines share joins nothing: only one write
 * does, one run of a tool, one command, or one lost node. The dips of one impact are one story too.
 */
#include "turns.h"

#include "base/buffer.h"
#include "history/tolerances.h"

static const void *chained(struct change_keys *keys, const void *const place[2], const char *kind,
                           const char *name, moment at, int64_t gap)
{
    struct buffer key = {0};
    buffer_add(&key, place, 2 * sizeof *place);
    buffer_format(&key, "%s %s", kind, text_or(name, ""));
    void **slot = table_slot(keys->arena, &keys->latest, key.data, key.length);
    buffer_free(&key);
    moment *last = *slot;
    if (!last || (moment_known(at) && moment_known(*last) && at - *last > gap))
        *slot = last = ARENA_NEW(keys->arena, moment);
    *last = at;
    return last;
}

const void *change_of_edit(struct change_keys *keys, const struct edit *edit)
{
    if (edit->delivery)
        return edit->delivery;
    if (edit->record->kind != KIND_POD || edit->effect != EDIT_DELETE)
        return edit;
    symbol node = edit->record->subresource == SUBRESOURCE_EVICTION ? pod_node(edit->life) : NULL;
    const void *place[] = {edit->record->actor,
                           node ? (const void *)edit->history->cluster : edit->history};
    return chained(keys, place, edit->object.kind, node, edit->at, node ? EVENT_GAP : COMMAND_GAP);
}

const void *change_of_origin(struct change_keys *keys, const struct origin *origin)
{
    if (origin->edit)
        return change_of_edit(keys, origin->edit);
    const void *place[] = {origin->history->cluster, origin->object.namespace};
    return chained(keys, place, origin->object.kind, origin->object.name, origin->at, EVENT_GAP);
}

moment casualty_onset(const struct casualty *casualty)
{
    const struct harm *harm = casualty->harm;
    moment symptom = harm->kind == HARM_ROLLOUT ? harm->lead.at : MOMENT_UNKNOWN;
    const struct impact *impact = harm_impact(harm);
    if (harm->lead.cause == CAUSE_STUCK_POD && harm->origins.count)
        symptom = harm->origins.items[0].symptom.at;
    if (impact)
        symptom = impact->started_at;
    if (!moment_known(symptom) || !moment_known(casualty->at))
        return GREATER(symptom, casualty->at);
    return LESSER(symptom, casualty->at);
}

/* The last ready pod comes back before the others do. */
static moment end_of(const struct casualty *casualty)
{
    const struct impact *impact = harm_impact(casualty->harm);
    bool is_whole = impact && moment_known(casualty->until);
    return is_whole ? GREATER(impact->ended_at, casualty->until) : casualty->until;
}

static int by_time(const void *left, const void *right)
{
    const struct strand *a = left, *b = right;
    int order = COMPARE(a->origin->at, b->origin->at);
    order = order ? order : COMPARE(a->casualty, b->casualty);
    return order ? order : COMPARE(a->origin, b->origin);
}

/* Each set is known by its first, and so worst, casualty. */
static size_t root_of(size_t *parents, size_t index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

struct sets {
    size_t *parents;
    struct table members; /* the place in `parents` of one casualty, by what it shares */
};

static void join(struct arena *arena, struct sets *sets, const void *shared, size_t index)
{
    if (!shared)
        return;
    void **slot = table_slot(arena, &sets->members, TABLE_KEY(shared));
    if (!*slot)
        *slot = &sets->parents[index];
    size_t a = root_of(sets->parents, index);
    size_t b = root_of(sets->parents, (size_t)((size_t *)*slot - sets->parents));
    sets->parents[GREATER(a, b)] = LESSER(a, b);
}

static void add_casualty(struct arena *arena, struct table *listed, struct incident *incident,
                         const struct casualty *casualty)
{
    const struct life *life = casualty->harm->life;
    const void *key[] = {incident, life->history, life->name, kind_name(life->kind)};
    void **slot = table_slot(arena, listed, TABLE_KEY(key));
    moment onset = casualty_onset(casualty), end = end_of(casualty);
    if (!incident->casualties.count) {
        incident->at = onset;
        incident->until = end;
    } else {
        if (moment_known(onset) && (!moment_known(incident->at) || onset < incident->at))
            incident->at = onset;
        incident->until = moment_known(incident->until) && moment_known(end)
                              ? GREATER(incident->until, end)
                              : MOMENT_UNKNOWN;
    }
    incident->is_ongoing |= casualty->is_ongoing;
    if (!*slot)
        LIST_PUSH(arena, incident->casualties, casualty);
    *slot = incident;
}

incident_list incidents_find(struct arena *arena, const struct casualty *casualties, size_t count)
{
    LIST(struct strand) strands = {0};
    size_t *parents = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        parents[i] = i;
        const origin_list *origins = &casualties[i].harm->origins;
        for (size_t o = 0; o < origins->count; o++)
            LIST_PUSH(arena, strands, (struct strand){&casualties[i], &origins->items[o], NULL});
    }
    LIST_SORT(strands, by_time);

    struct change_keys keys = {.arena = arena};
    struct table listed = {0};
    struct sets sets = {.parents = parents};
    for (size_t i = 0; i < strands.count; i++) {
        struct strand *strand = &strands.items[i];
        strand->change = change_of_origin(&keys, strand->origin);
        size_t index = (size_t)(strand->casualty - casualties);
        join(arena, &sets, strand->change, index);
        join(arena, &sets, harm_impact(strand->casualty->harm), index);
    }

    struct incident *by_root = ARENA_ARRAY(arena, struct incident, count);
    strand_list *strands_by_root = ARENA_ARRAY(arena, strand_list, count);
    for (size_t i = 0; i < strands.count; i++) {
        size_t root = root_of(parents, (size_t)(strands.items[i].casualty - casualties));
        LIST_PUSH(arena, strands_by_root[root], &strands.items[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (casualties[i].harm->origins.count)
            add_casualty(arena, &listed, &by_root[root_of(parents, i)], &casualties[i]);
    incident_list incidents = {0};
    for (size_t i = 0; i < count; i++) {
        if (!by_root[i].casualties.count)
            continue;
        incident_find_turns(arena, strands_by_root[i], &by_root[i]);
        LIST_PUSH(arena, incidents, by_root[i]);
    }
    return incidents;
}
