/* Scopes that define no object in common may be applied to one cluster. So what an object misses
 * in its own scope is looked for in those. */
#include "label_index.h"

/* More matches than this, all in rival scopes, are the same workload once for each environment. */
enum { MOST_TRIED = 64 };

/* One namespace of one cluster, in all scopes. */
struct shared_namespace {
    LIST(const struct space *) spaces;
    struct label_index *index; /* built when first asked for, as is the table */
    struct table makers;       /* a selected_list, by kind and name */
};

struct relating {
    struct arena arena;
    struct table namespaces; /* by cluster and namespace */
    struct table rivalries;  /* a bool, by two spaces */
};

static bool defines(const struct space *space, const struct object *object)
{
    struct member_range found = space_find(space, object->kind, object->name);
    for (size_t i = 0; i < found.count; i++)
        if (!found.items[i].object->is_context)
            return true;
    return false;
}

static bool are_rivals(struct relating *relating, const struct space *a, const struct space *b)
{
    const struct space *pair[] = {a, b};
    void **slot = table_slot(&relating->arena, &relating->rivalries, TABLE_KEY(pair));
    if (*slot)
        return *(bool *)*slot;
    bool *is_shared = *slot = ARENA_NEW(&relating->arena, bool);
    for (size_t i = 0; !*is_shared && i < a->members.count; i++) {
        const struct object *object = a->members.items[i].object;
        *is_shared =
            (KIND_BIT(object->kind) & RELATED_KINDS) && !object->is_context && defines(b, object);
    }
    return *is_shared;
}

static selected_list *makers_named(struct arena *arena, struct shared_namespace *all,
                                   enum kind kind, const char *name)
{
    const char *key = arena_format(arena, "%d %s", (int)kind, text_or(name, ""));
    void **slot = table_slot(arena, &all->makers, key, strlen(key));
    return *slot = *slot ? *slot : ARENA_NEW(arena, selected_list);
}

static void index_makers(struct arena *arena, struct shared_namespace *all)
{
    LIST(struct member) makers = {0};
    for (size_t i = 0; i < all->spaces.count; i++) {
        for (size_t k = 0; k < all->spaces.items[i]->members.count; k++) {
            struct member *member = &all->spaces.items[i]->members.items[k];
            const struct object *object = member->object;
            if (!member->maker || member->is_hook || object->is_context)
                continue;
            LIST_PUSH(arena, makers, *member);
            selected_list *named = makers_named(arena, all, object->kind, object->name);
            LIST_PUSH(arena, *named, (struct selected){member, MATCH_ALL});
        }
    }
    all->index = label_index_build(arena, (struct member_range){makers.items, makers.count});
}

static bool finds_nothing(const struct member *member)
{
    const struct autoscaler *scaler = member->autoscaler;
    if (scaler)
        return !space_find(member->space, scaler->target_kind, scaler->target_name).count;
    return !member->maker && member->selection && !member->selection->matches.count;
}

static void look_elsewhere(struct relating *relating, struct shared_namespace *all,
                           struct member *member)
{
    struct arena *arena = &relating->arena;
    if (!all->index)
        index_makers(arena, all);
    const struct autoscaler *scaler = member->autoscaler;
    selected_list found =
        scaler ? *makers_named(arena, all, scaler->target_kind, scaler->target_name)
               : label_index_select(arena, all->index, member->selector, MOST_TRIED).matches;
    bool is_budget = member->object->kind == KIND_BUDGET;
    for (size_t i = 0; i < LESSER(found.count, (size_t)MOST_TRIED); i++) {
        const struct member *other = found.items[i].member;
        if (are_rivals(relating, member->space, other->space))
            continue;
        member->elsewhere = member->elsewhere ? member->elsewhere : other->object;
        if (!is_budget)
            break;
        other->maker->may_have_budget = true;
    }
}

static struct shared_namespace *namespace_of(struct relating *relating, const struct object *object)
{
    const symbol key[] = {object->cluster, object->namespace};
    void **slot = table_slot(&relating->arena, &relating->namespaces, TABLE_KEY(key));
    return *slot = *slot ? *slot : ARENA_NEW(&relating->arena, struct shared_namespace);
}

void object_set_relate_scopes(const struct object_set *set)
{
    struct relating relating = {0};
    struct member *members = set->members.items;
    for (size_t i = 0; i < set->members.count; i += members[i].space->members.count) {
        struct shared_namespace *all = namespace_of(&relating, members[i].object);
        LIST_PUSH(&relating.arena, all->spaces, members[i].space);
    }
    for (size_t i = 0; i < set->members.count; i++) {
        if (members[i].object->is_context || !finds_nothing(&members[i]))
            continue;
        struct shared_namespace *all = namespace_of(&relating, members[i].object);
        if (all->spaces.count > 1)
            look_elsewhere(&relating, all, &members[i]);
    }
    arena_free(&relating.arena);
}
