/* A scope's name comes from a folder, and a change may rename that folder, or make a kustomization
 * of it. Its objects still run, so a new scope takes over those that an old one has lost. */
#include "kube/release.h"
#include "side.h"

typedef LIST(symbol) scope_list;

/* What one new scope has in common with one old one. */
struct claim {
    symbol old, new;
    size_t objects;
};

struct move {
    struct arena arena;
    struct table old_scopes;
    struct table new_objects; /* by scope, kind and name */
    struct table lost;        /* the old scopes that have lost an object, by kind and name */
    struct table claims;      /* by the new and the old scope */
    struct table heirs;       /* the new scopes that take over, by the old one */
};

static void **slot_of(struct move *move, struct table *table, symbol scope,
                      const struct object *object)
{
    const symbol key[] = {scope, object->kind_name, object->name};
    return table_slot(&move->arena, table, TABLE_KEY(key));
}

static bool is_in_new(const struct move *move, symbol scope, const struct object *object)
{
    const symbol key[] = {scope, object->kind_name, object->name};
    return table_get(&move->new_objects, TABLE_KEY(key));
}

static void add_scope(struct move *move, void **slot, symbol scope)
{
    if (!*slot)
        *slot = ARENA_NEW(&move->arena, scope_list);
    scope_list *scopes = *slot;
    if (!scopes->count || LIST_LAST(*scopes) != scope)
        LIST_PUSH(&move->arena, *scopes, scope);
}

static void count_claims(struct move *move, const object_list *new, const object_list *old)
{
    for (size_t i = 0; i < new->count; i++)
        if (!new->items[i].is_context)
            *slot_of(move, &move->new_objects, new->items[i].scope, &new->items[i]) = move;
    for (size_t i = 0; i < old->count; i++) {
        const struct object *object = &old->items[i];
        if (object->is_context)
            continue;
        *table_slot(&move->arena, &move->old_scopes, TABLE_KEY(object->scope)) = move;
        if (!is_in_new(move, object->scope, object))
            add_scope(move, slot_of(move, &move->lost, NULL, object), object->scope);
    }
    for (size_t i = 0; i < new->count; i++) {
        const struct object *object = &new->items[i];
        if (object->is_context || table_get(&move->old_scopes, TABLE_KEY(object->scope)))
            continue;
        const scope_list *losers = *slot_of(move, &move->lost, NULL, object);
        for (size_t k = 0; losers && k < losers->count; k++) {
            const symbol key[] = {object->scope, losers->items[k]};
            void **slot = table_slot(&move->arena, &move->claims, TABLE_KEY(key));
            if (!*slot)
                *slot = arena_copy(&move->arena, &(struct claim){key[1], key[0], 0},
                                   sizeof(struct claim));
            ((struct claim *)*slot)->objects++;
        }
    }
}

static size_t common_ending(const struct claim *claim)
{
    struct span a = span_of(claim->old), b = span_of(claim->new);
    size_t length = 0;
    while (length < LESSER(a.length, b.length) &&
           a.data[a.length - 1 - length] == b.data[b.length - 1 - length])
        length++;
    return length;
}

static void find_heirs(struct move *move)
{
    struct table best = {0};
    for (size_t i = 0; i < move->claims.entries.count; i++) {
        struct claim *claim = move->claims.entries.items[i].value;
        void **slot = table_slot(&move->arena, &best, TABLE_KEY(claim->new));
        const struct claim *rival = *slot;
        if (!rival || claim->objects > rival->objects ||
            (claim->objects == rival->objects && common_ending(claim) > common_ending(rival)))
            *slot = claim;
    }
    for (size_t i = 0; i < best.entries.count; i++) {
        const struct claim *claim = best.entries.items[i].value;
        add_scope(move, table_slot(&move->arena, &move->heirs, TABLE_KEY(claim->old)), claim->new);
    }
}

/* What no heir has is removed, and goes to the first, whose workloads may miss it. */
static void hand_over(const struct move *move, struct arena *arena, struct object object,
                      object_list *moved)
{
    const scope_list *heirs = table_get(&move->heirs, TABLE_KEY(object.scope));
    if (!heirs || object.is_context || is_in_new(move, object.scope, &object)) {
        LIST_PUSH(arena, *moved, object);
        return;
    }
    size_t before = moved->count;
    for (size_t i = heirs->count; i-- > 0;) {
        object.scope = heirs->items[i];
        if (is_in_new(move, object.scope, &object) || (!i && moved->count == before))
            LIST_PUSH(arena, *moved, object);
    }
}

static void follow_moves(struct arena *arena, const object_list *new, object_list *old)
{
    struct move move = {0};
    count_claims(&move, new, old);
    find_heirs(&move);
    object_list moved = {0};
    for (size_t i = 0; move.heirs.entries.count && i < old->count; i++)
        hand_over(&move, arena, old->items[i], &moved);
    if (moved.count)
        *old = moved;
    arena_free(&move.arena);
}

static const void *const *release_key(const struct object *release, const void *key[3])
{
    key[0] = release->scope;
    key[1] = release->namespace;
    key[2] = release->name;
    return key;
}

/* A HelmRelease's objects share its scope, so that scope is partial on the side where the release
 * alone is not rendered. */
static void mark_unpaired(struct side *own, const struct side *other)
{
    struct arena arena = {0};
    struct table unrendered = {0}, partial = {0};
    const void *key[3];
    for (size_t i = 0; i < other->objects.count; i++) {
        const struct object *object = &other->objects.items[i];
        if (release_type_of(object) == RELEASE_FLUX_HELM && !object->is_rendered)
            *table_slot(&arena, &unrendered, release_key(object, key), sizeof key) = own;
    }
    for (size_t i = 0; unrendered.entries.count && i < own->objects.count; i++) {
        const struct object *object = &own->objects.items[i];
        if (release_type_of(object) == RELEASE_FLUX_HELM && object->is_rendered &&
            table_get(&unrendered, release_key(object, key), sizeof key))
            *table_slot(&arena, &partial, TABLE_KEY(object->scope)) = own;
    }
    for (size_t i = 0; i < own->objects.count; i++) {
        struct object *object = &own->objects.items[i];
        object->lacks_other_side |= rendering_is_partial(other->rendering, object->scope) ||
                                    table_get(&partial, TABLE_KEY(object->scope));
    }
    arena_free(&arena);
}

void sides_pair(struct run *run, struct side *new, struct side *old)
{
    mark_unpaired(new, old);
    mark_unpaired(old, new);
    follow_moves(&run->arena, &new->objects, &old->objects);
}
