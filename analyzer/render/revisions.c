/* The working tree stands for whichever revision a release names. A change from one revision to
 * another would so seem to change nothing. */
#include "rendering.h"

static void **slot_of(struct arena *arena, struct table *table, const struct declaration *own)
{
    const struct object *object = own->object;
    const symbol key[] = {own->scope, object->kind_name, object->namespace, object->name};
    return table_slot(arena, table, TABLE_KEY(key));
}

static bool is_judged(const struct declaration *declaration)
{
    return declaration->holder->is_shown && declaration->targets.count;
}

static void doubt(struct rendering *all, symbol scope)
{
    *table_slot(all->arena, &all->partial_scopes, TABLE_KEY(scope)) = all;
}

void renderings_doubt_revisions(struct rendering *new, struct rendering *old, object_list *objects,
                                unexamined_list *unexamined)
{
    if (!new || !old)
        return;
    struct arena arena = {0};
    struct table before = {0}, moved = {0};
    for (size_t i = 0; i < old->declarations.count; i++)
        if (is_judged(old->declarations.items[i]))
            *slot_of(&arena, &before, old->declarations.items[i]) = old->declarations.items[i];
    for (size_t i = 0; i < new->declarations.count; i++) {
        const struct declaration *now = new->declarations.items[i];
        const struct declaration *then = *slot_of(&arena, &before, now);
        if (!is_judged(now) || !then || text_equal(now->revisions, then->revisions))
            continue;
        *table_slot(&arena, &moved, TABLE_KEY(now->scope)) = new;
        doubt(new, now->scope);
        doubt(old, now->scope);
        struct unexamined item = unexamined_release(
            new->arena, now->object,
            "it now names another revision, and what differs between the two was not compared");
        item.source = rendering_locate(new, item.source);
        item.may_hold_workloads = false;
        LIST_PUSH(new->arena, *unexamined, item);
    }
    for (size_t i = 0; moved.entries.count && i < objects->count; i++)
        objects->items[i].moves_to_revision = table_get(&moved, TABLE_KEY(objects->items[i].scope));
    arena_free(&arena);
}
