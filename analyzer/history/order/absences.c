/* What a dump's silence says. A dump may be of one object or one label, so that it lacks an object
 * shows its end only where the dump evidently would have held it. */
#include "history/order/order.h"

/* The workload that a life belongs to, or else the highest of its owners. */
static const struct tracked_object *family_of(const struct tracked_object *tracked)
{
    while (tracked->working->presumed_owner)
        tracked = tracked->working->presumed_owner;
    return tracked;
}

/* Lives wait in queues, the longest unseen first, so that a snapshot looks only at those it would
 * hold. A queue is of one kind, and of one family's name, one last snapshot, or `never_dumped`. */
struct queue {
    LIST(const struct tracked_object *) waiting;
    size_t next;
};

struct search {
    struct arena *arena;
    struct table queues;
    struct table forerunners; /* snapshot → the earlier ones with which it shares an object */
};

static const char never_dumped;

static moment last_seen(const struct tracked_object *tracked)
{
    const struct working_state *working = tracked->working;
    return working->entries.count ? GREATER(working->first_seen, LIST_LAST(working->entries).at)
                                  : working->first_seen;
}

static int by_last_seen(const void *left, const void *right)
{
    return COMPARE(last_seen(*(struct tracked_object *const *)left),
                   last_seen(*(struct tracked_object *const *)right));
}

static void enqueue(struct search *search, const void *group, const struct tracked_object *tracked)
{
    const uintptr_t key[] = {(uintptr_t)group, tracked->life.kind};
    void **slot = table_slot(search->arena, &search->queues, key, sizeof key);
    struct queue *queue = *slot = *slot ? *slot : ARENA_NEW(search->arena, struct queue);
    LIST_PUSH(search->arena, queue->waiting, tracked);
}

static void form_queues(struct search *search, const struct builder *builder)
{
    LIST(const struct tracked_object *) lives = {0};
    for (size_t i = 0; i < builder->objects.count; i++) {
        const struct tracked_object *tracked = builder->objects.items[i];
        if (tracked->life.kind > KIND_CUSTOM &&
            last_seen(tracked) < LIST_LAST(builder->snapshots)->at)
            LIST_PUSH(search->arena, lives, tracked);
    }
    LIST_SORT(lives, by_last_seen);
    for (size_t i = 0; i < lives.count; i++) {
        const struct tracked_object *tracked = lives.items[i];
        const life_entry_list *sightings = &tracked->working->sightings;
        const void *last = sightings->count ? LIST_LAST(*sightings).snapshot : NULL;
        enqueue(search, last ? last : &never_dumped, tracked);
        enqueue(search, family_of(tracked)->life.name, tracked);
    }
}

static void note_forerunners(struct search *search, const life_entry_list *sightings)
{
    for (size_t i = 1; i < sightings->count; i++) {
        void **slot = table_slot(search->arena, &search->forerunners,
                                 TABLE_KEY(sightings->items[i].snapshot));
        struct table *earlier = *slot = *slot ? *slot : ARENA_NEW(search->arena, struct table);
        struct dump_view *forerunner = sightings->items[i - 1].snapshot;
        *table_slot(search->arena, earlier, TABLE_KEY(forerunner)) = forerunner;
    }
}

/* The snapshot would hold these kinds of the group, so it lacks all that were last seen before. */
static void mark_missing(const struct search *search, const struct dump_view *snapshot,
                         const void *group, kind_set kinds)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!(kinds & snapshot->kinds & KIND_BIT(kind)))
            continue;
        const uintptr_t key[] = {(uintptr_t)group, kind};
        struct queue *queue = table_get(&search->queues, key, sizeof key);
        while (queue && queue->next < queue->waiting.count &&
               last_seen(queue->waiting.items[queue->next]) < snapshot->at) {
            struct working_state *working = queue->waiting.items[queue->next++]->working;
            working->missing_from = working->missing_from ? working->missing_from : snapshot;
        }
    }
}

/* The kinds of each workload that the dump holds with all that they own and count. */
static kind_set whole_families_in(kind_set dumped)
{
    kind_set whole = 0;
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        kind_set family =
            KIND_BIT(kind->kind) | KIND_BIT(kind_owned_by(kind->kind)) | KIND_BIT(KIND_POD);
        whole |= (dumped & family) == family ? family : 0;
    }
    return whole;
}

static void search_snapshot(const struct search *search, const struct dump_view *snapshot)
{
    const struct table *earlier = table_get(&search->forerunners, TABLE_KEY(snapshot));
    for (size_t i = 0; earlier && i < earlier->entries.count; i++)
        mark_missing(search, snapshot, earlier->entries.items[i].value, snapshot->kinds);

    kind_set broad = whole_families_in(snapshot->kinds);
    mark_missing(search, snapshot, &never_dumped, broad);
    for (size_t i = 0; i < snapshot->members.count; i++)
        mark_missing(search, snapshot, family_of(snapshot->members.items[i])->life.name,
                     broad | workload_kinds());
}

void find_absences(struct builder *builder)
{
    if (!builder->snapshots.count)
        return;
    struct search search = {.arena = &builder->scratch};
    form_queues(&search, builder);
    for (size_t i = 0; i < builder->objects.count; i++)
        note_forerunners(&search, &builder->objects.items[i]->working->sightings);
    for (size_t i = 0; i < builder->snapshots.count; i++) {
        const struct dump_view *snapshot = builder->snapshots.items[i];
        if (!snapshot->is_stream && !snapshot->has_repeats)
            search_snapshot(&search, snapshot);
    }
}
