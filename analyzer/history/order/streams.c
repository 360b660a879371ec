/* Files that hold objects in several versions, and do not say which were deleted: a watch that was
 * saved without its events, or Lists one after another. */
#include "history/order/order.h"

/* A watch prints each object at the start of a line. */
static bool is_list_item(const struct observation *observation)
{
    return observation->source.column > 1;
}

static bool is_alike(const struct observation *a, const struct observation *b)
{
    const struct facts *one = a->facts, *other = b->facts;
    return one->labels == other->labels && one->annotations == other->annotations &&
           one->spec == other->spec && one->replicas == other->replicas &&
           one->owner == other->owner && one->deleting == other->deleting &&
           one->workload == other->workload && observation_newest(a) == observation_newest(b) &&
           node_equal(node_get(a->details->tree, "status"), node_get(b->details->tree, "status"));
}

/* A watch prints a deleted object once more, with only its version changed. So it does after a
 * change to what is not kept of it, such as its managedFields. */
static void judge_last_version(struct builder *builder, struct tracked_object *tracked)
{
    const life_entry_list *entries = &tracked->working->entries;
    struct life_entry *last = &LIST_LAST(*entries);
    const struct facts *facts = last->observation->facts;
    bool is_pod = tracked->life.kind == KIND_POD;
    bool is_repeated = entries->count > 1 && last[-1].snapshot == last->snapshot &&
                       is_alike(last[-1].observation, last->observation);
    if (moment_known(facts->deleting) && (is_pod ? facts->grace_seconds == 0 : is_repeated)) {
        struct observation deletion = *last->observation;
        deletion.verb = VERB_DELETE;
        last->observation = arena_copy(builder->arena, &deletion, sizeof deletion);
    } else if (!is_pod && (is_repeated || moment_known(facts->deleting))) {
        tracked->working->may_be_deleted = true;
    }
}

/* The last List of a dump, read backwards. */
struct last_list {
    const struct observation *first;
    struct table items; /* by kind and name */
    kind_set kinds;     /* none if the dump is several files, or is no List */
    bool is_complete;
};

static int last_in_file_first(const void *left, const void *right)
{
    return source_compare(&(*(const struct observation *const *)right)->source,
                          &(*(const struct observation *const *)left)->source);
}

/* kubectl lists one kind after another, each in the order of its names. */
static void extend(struct arena *arena, struct last_list *list, const struct observation *item)
{
    const struct observation *next = list->first;
    if (!is_list_item(item) || (next && next->source.file != item->source.file))
        *list = (struct last_list){.is_complete = true};
    else if (next)
        list->is_complete |= next->kind == item->kind ? text_compare(item->name, next->name) >= 0
                                                      : (list->kinds & KIND_BIT(item->kind)) != 0;
    if (list->is_complete)
        return;
    const uintptr_t key[] = {item->kind, (uintptr_t)item->name};
    *table_slot(arena, &list->items, key, sizeof key) = list;
    list->kinds |= KIND_BIT(item->kind);
    list->first = item;
}

static void read_last_lists(struct builder *builder, const struct table *lists)
{
    observation_list items = {0};
    for (size_t i = 0; i < builder->observations.count; i++) {
        const struct observation *item = builder->observations.items[i];
        if (!observation_is_logged(item) && item->kind > KIND_CUSTOM && item->kind != KIND_EVENT &&
            table_get(lists, TABLE_KEY(item->details->capture)))
            LIST_PUSH(&builder->scratch, items, item);
    }
    LIST_SORT(items, last_in_file_first);
    for (size_t i = 0; i < items.count; i++)
        extend(&builder->scratch, table_get(lists, TABLE_KEY(items.items[i]->details->capture)),
               items.items[i]);
}

void find_hidden_deletions(struct builder *builder)
{
    struct table lists = {0}; /* by capture */
    for (size_t i = 0; i < builder->snapshots.count; i++) {
        const struct dump_view *snapshot = builder->snapshots.items[i];
        if (snapshot->has_repeats && !snapshot->is_stream)
            *table_slot(&builder->scratch, &lists, TABLE_KEY(snapshot->capture)) =
                ARENA_NEW(&builder->scratch, struct last_list);
    }
    if (!lists.entries.count)
        return;
    read_last_lists(builder, &lists);
    for (size_t i = 0; i < builder->objects.count; i++) {
        struct tracked_object *tracked = builder->objects.items[i];
        const life_entry_list *entries = &tracked->working->entries;
        const struct dump_view *snapshot = entries->count ? LIST_LAST(*entries).snapshot : NULL;
        const struct last_list *list =
            snapshot ? table_get(&lists, TABLE_KEY(snapshot->capture)) : NULL;
        const uintptr_t key[] = {tracked->life.kind, (uintptr_t)tracked->life.name};
        if (!list)
            continue;
        judge_last_version(builder, tracked);
        if ((list->kinds & KIND_BIT(tracked->life.kind)) &&
            !table_get(&list->items, key, sizeof key))
            tracked->working->may_be_deleted = true;
    }
}
