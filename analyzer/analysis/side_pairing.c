/* A scope's name comes from a folder, and a change may rename that folder, or make a kustomization
 * of it. Its objects still run, so a new scope takes over those of an old one that is gone, and
 * plain files that have moved. What a render that is still there has lost is removed. */
#include "base/path.h"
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
    const struct rendering *old_rendering;
    struct table old_scopes, new_scopes;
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

static bool may_hand_over(const struct move *move, symbol scope)
{
    return !table_get(&move->new_scopes, TABLE_KEY(scope)) ||
           (!scope && rendering_origin_of(move->old_rendering, scope) == SCOPE_OF_FILES);
}

static void count_claims(struct move *move, const object_list *new, const object_list *old)
{
    for (size_t i = 0; i < new->count; i++) {
        if (new->items[i].is_context)
            continue;
        *slot_of(move, &move->new_objects, new->items[i].scope, &new->items[i]) = move;
        *table_slot(&move->arena, &move->new_scopes, TABLE_KEY(new->items[i].scope)) = move;
    }
    for (size_t i = 0; i < old->count; i++) {
        const struct object *object = &old->items[i];
        if (object->is_context)
            continue;
        *table_slot(&move->arena, &move->old_scopes, TABLE_KEY(object->scope)) = move;
        if (may_hand_over(move, object->scope) && !is_in_new(move, object->scope, object))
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

static void follow_moves(struct arena *arena, const object_list *new, struct side *old_side)
{
    object_list *old = &old_side->objects;
    struct move move = {.old_rendering = old_side->rendering};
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

/* A rendered object's file is that of its root, then "#" and more. */
static const char *root_file_of(struct arena *arena, symbol file)
{
    return arena_text(arena, file, strcspn(file, "#"));
}

static bool is_left_behind(struct arena *arena, const struct side *new, const struct side *old,
                           const struct object *object)
{
    const struct naming *naming = &old->naming;
    const char *path = path_real(arena, root_file_of(arena, object->source.file));
    const char *rest = path && naming->from && naming->to ? path_within(naming->to, path) : NULL;
    return rest && rendering_origin_of(new->rendering, object->scope) != SCOPE_OF_RELEASE &&
           rendering_includes(old->rendering, path_resolve(arena, naming->from, rest)) &&
           !rendering_includes(new->rendering, path);
}

/* A base that an overlay has dropped, or the folder of a deleted release, now looks like something
 * to apply by itself. Taken so, it would hide that its objects are removed. */
static void drop_left_behind(struct arena *arena, struct side *new, const struct side *old)
{
    symbol file = NULL, scope = NULL;
    bool is_dropped = false;
    size_t kept = 0;
    for (size_t i = 0; i < new->objects.count; i++) {
        const struct object *object = &new->objects.items[i];
        if (object->source.file != file || object->scope != scope) {
            file = object->source.file;
            scope = object->scope;
            is_dropped = file && is_left_behind(arena, new, old, object);
            if (is_dropped)
                LIST_PUSH(arena, new->evidence->inputs.unexamined,
                          (struct unexamined){.kind = "File",
                                              .source.file = root_file_of(arena, file),
                                              .reason = "nothing includes it any more"});
        }
        if (!is_dropped)
            new->objects.items[kept++] = *object;
    }
    new->objects.count = kept;
}

static void **slot_of_release(struct arena *arena, struct table *table,
                              const struct unexamined *release)
{
    const char *key = arena_format(arena, "%s %s", release->kind, text_or(release->name, ""));
    return table_slot(arena, table, key, strlen(key));
}

/* A path that never was here may be on another branch. One that the change loses is a fault. */
static void fail_broken_releases(struct side *new, const struct side *old)
{
    struct arena arena = {0};
    struct table rendered = {0};
    for (size_t i = 0; i < old->objects.count; i++) {
        if (!old->objects.items[i].is_rendered)
            continue;
        struct unexamined release = unexamined_release(&arena, &old->objects.items[i], NULL);
        *slot_of_release(&arena, &rendered, &release) = new;
    }
    const unexamined_list *before = &old->evidence->inputs.unexamined;
    for (size_t i = 0; i < before->count; i++)
        *slot_of_release(&arena, &rendered, &before->items[i]) = NULL;
    const unexamined_list *after = &new->evidence->inputs.unexamined;
    for (size_t i = 0; i < after->count; i++)
        if (after->items[i].points_nowhere && *slot_of_release(&arena, &rendered, &after->items[i]))
            after->items[i].has_failed = true;
    arena_free(&arena);
}

void sides_pair(struct run *run, struct side *new, struct side *old)
{
    if (old->rendering)
        drop_left_behind(&run->arena, new, old);
    fail_broken_releases(new, old);
    renderings_doubt_revisions(new->rendering, old->rendering, &new->objects,
                               &new->evidence->inputs.unexamined);
    mark_unpaired(new, old);
    mark_unpaired(old, new);
    follow_moves(&run->arena, &new->objects, old);
}
