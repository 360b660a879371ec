/* Finds a restore in dumps: one that was taken later holds an older copy of an object.
 *
 * A dump's timestamps give only the earliest that it can have been taken, and a change need not
 * leave one. So a lower version in the dump that seems later proves nothing by itself: the other
 * dump must also show when the change was made that this one lacks. */
#include "base/bisect.h"
#include "history/order/clusters.h"
#include "history/order/moments.h"
#include "history/order/order.h"

/* What one dump, or the log, holds of the namespace. */
struct holding {
    moment at;           /* the earliest that it can have been taken, or the end of the log */
    bool is_dated;       /* it was taken at `at`, and no later */
    moment_list stamps;  /* the times in it, rising; of the log, only its start */
    struct table births; /* an owner and a kind to the last that it has of that kind */
};

struct copy {
    const struct observation *record;
    const struct holding *holding;
};

typedef LIST(struct copy) copy_list;

static bool is_copy(const struct observation *record)
{
    return record->kind > KIND_CUSTOM && record->kind != KIND_EVENT && record->name &&
           record->uid && record->facts && record->body == BODY_STORED && stored_version(record);
}

static void note_dumped(struct arena *arena, struct holding *holding,
                        const struct observation *record)
{
    const struct facts *facts = record->facts;
    LIST_PUSH(arena, holding->stamps, facts->created);
    LIST_PUSH(arena, holding->stamps, observation_newest(record));
    if (!facts->owner)
        return;
    const uintptr_t key[] = {(uintptr_t)facts->owner->uid, record->kind};
    void **last = table_slot(arena, &holding->births, key, sizeof key);
    if (!*last || *(const moment *)*last < facts->created)
        *last = (void *)&facts->created;
}

static struct holding *new_dump(struct arena *arena, const struct builder *builder,
                                const struct capture *capture)
{
    struct holding *dump = ARENA_NEW(arena, struct holding);
    dump->at = capture_time(builder->shared, capture);
    dump->is_dated = capture && moment_known(capture->taken_at);
    if (dump->is_dated)
        LIST_PUSH(arena, dump->stamps, capture->taken_at);
    return dump;
}

static copy_list gather_copies(struct arena *arena, const struct builder *builder)
{
    struct table dumps = {0};
    copy_list copies = {0};
    struct interval logged = INTERVAL_UNKNOWN;
    for (size_t i = 0; i < builder->observations.count; i++) {
        const struct observation *record = builder->observations.items[i];
        if (observation_is_logged(record)) {
            widen(&logged, record->at);
        } else if (is_copy(record) && record->details->watch == WATCH_NONE) {
            void **slot = table_slot(arena, &dumps, TABLE_KEY(record->details->capture));
            *slot = *slot ? *slot : new_dump(arena, builder, record->details->capture);
            note_dumped(arena, *slot, record);
            LIST_PUSH(arena, copies, (struct copy){record, *slot});
        }
    }
    if (dumps.entries.count + moment_known(logged.from) < 2)
        return (copy_list){0};
    for (size_t i = 0; i < dumps.entries.count; i++)
        LIST_SORT(((struct holding *)dumps.entries.items[i].value)->stamps, by_moment);

    struct holding *log = ARENA_NEW(arena, struct holding);
    *log = (struct holding){logged.until, .is_dated = true};
    LIST_PUSH(arena, log->stamps, logged.from);
    for (size_t i = 0; i < builder->observations.count; i++) {
        const struct observation *record = builder->observations.items[i];
        if (observation_is_logged(record) && is_copy(record))
            LIST_PUSH(arena, copies, (struct copy){record, log});
    }
    return copies;
}

static int by_name_and_time(const void *left, const void *right)
{
    const struct copy *a = left, *b = right;
    int order = compare_names(a->record, b->record);
    order = order ? order : COMPARE(a->holding->at, b->holding->at);
    order = order ? order : COMPARE(a->record->version, b->record->version);
    return order ? order : source_compare(&a->record->source, &b->record->source);
}

/* A pod's conditions do not serve: a kubelet that comes back writes its old times again. */
static moment last_condition(const struct observation *record)
{
    const struct workload_status *status =
        kind_keeps_pods(record->kind) ? record->facts->workload : NULL;
    return GREATER(status && status->progressing ? status->progressing->updated : MOMENT_UNKNOWN,
                   status && status->availability ? status->availability->since : MOMENT_UNKNOWN);
}

static bool lacks_a_birth(const struct copy *later, const struct copy *earlier)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        const uintptr_t key[] = {(uintptr_t)later->record->uid, kind};
        const moment *own = table_get(&later->holding->births, key, sizeof key);
        const moment *other = table_get(&earlier->holding->births, key, sizeof key);
        if (own && other && *own < *other)
            return true;
    }
    return false;
}

static bool goes_back(const struct copy *earlier, const struct copy *later)
{
    const struct observation *a = earlier->record, *b = later->record;
    if (a->uid != b->uid)
        return moment_known(b->facts->created) && b->facts->created < a->facts->created;
    int generations = a->facts->generation && b->facts->generation
                          ? COMPARE(b->facts->generation, a->facts->generation)
                          : 0;
    if (b->version >= a->version)
        return generations < 0;
    return generations > 0 || earlier->holding->is_dated || lacks_a_birth(later, earlier) ||
           (moment_known(last_condition(a)) && moment_known(last_condition(b)) &&
            last_condition(a) != last_condition(b));
}

void find_reversions(struct arena *arena, struct builder *builder)
{
    struct arena scratch = {0};
    copy_list copies = gather_copies(&scratch, builder);
    LIST_SORT(copies, by_name_and_time);
    for (size_t i = 1; i < copies.count; i++) {
        const struct copy *earlier = &copies.items[i - 1], *later = &copies.items[i];
        const moment_list *stamps = &later->holding->stamps;
        moment from = earlier->holding->at;
        if (compare_names(earlier->record, later->record) || !moment_known(from) ||
            LIST_LAST(*stamps) <= from + REQUEST_TIMEOUT || !goes_back(earlier, later))
            continue;
        size_t first; /* what is that new was not in the backup */
        BISECT(first, stamps->count, stamps->items[first] <= from + LOG_SILENCE);
        LIST_PUSH(arena, builder->reversals, (struct interval){from, stamps->items[first]});
    }
    arena_free(&scratch);
}
