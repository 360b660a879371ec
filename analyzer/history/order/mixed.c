/* Separates clusters whose records share a file.
 *
 * In one cluster's log, time rises with the line and with the resourceVersion. So in either order,
 * another cluster can begin only where time goes back. The runs between such places are joined
 * where they share objects, and the result stands only if it parts all rivals. */
#include "history/order/clusters.h"
#include "history/order/moments.h"
#include "history/order/order.h"

struct part {
    struct lot lot; /* first, so that each converts to the other */
    bool has_rival;
    struct cluster_evidence *cluster;
};

struct sorting {
    struct arena arena;
    struct table by_uid, by_record, by_name;
};

static struct lot several;

static int by_line(const void *left, const void *right)
{
    return source_compare(&(*(const struct observation *const *)left)->source,
                          &(*(const struct observation *const *)right)->source);
}

static int by_version(const void *left, const void *right)
{
    uint64_t a = (*(const struct observation *const *)left)->version;
    uint64_t b = (*(const struct observation *const *)right)->version;
    return a != b ? COMPARE(a, b) : by_line(left, right);
}

/* Only the names of pods, nodes and Events are seldom the same in two clusters. */
static void **name_slot(struct sorting *sorting, const struct observation *record)
{
    const uintptr_t key[] = {record->kind, (uintptr_t)record->namespace, (uintptr_t)record->name};
    bool tells = record->name && (record->kind == KIND_POD || record->kind == KIND_NODE ||
                                  record->kind == KIND_EVENT);
    return tells ? table_slot(&sorting->arena, &sorting->by_name, key, sizeof key) : NULL;
}

static void place(struct sorting *sorting, const struct observation *record, struct lot *lot)
{
    lot_take(&sorting->arena, &sorting->by_uid, lot, record);
    *table_slot(&sorting->arena, &sorting->by_record, TABLE_KEY(record)) = lot;
}

static void find_runs(struct sorting *sorting, const observation_list *all, bool is_by_version)
{
    observation_list logged = {0};
    struct table dumps = {0};
    for (size_t i = 0; i < all->count; i++) {
        const struct observation *record = all->items[i];
        if (!observation_is_logged(record)) {
            void **dump = table_slot(&sorting->arena, &dumps, TABLE_KEY(record->details->capture));
            *dump = *dump ? *dump : ARENA_NEW(&sorting->arena, struct part);
            place(sorting, record, *dump);
        } else if (!is_by_version || (stored_version(record) && record->kind != KIND_EVENT)) {
            LIST_PUSH(&sorting->arena, logged, record);
        }
    }
    LIST_SORT(logged, is_by_version ? by_version : by_line);
    struct part *run = NULL;
    for (size_t i = 0; i < logged.count; i++) {
        const struct observation *record = logged.items[i], *last = logged.items[i ? i - 1 : 0];
        if (!run || record->at < last->at - CLOCK_SLACK ||
            (!is_by_version && record->source.file != last->source.file))
            run = ARENA_NEW(&sorting->arena, struct part);
        place(sorting, record, &run->lot);
    }
}

static bool parts_rivals(const struct sorting *sorting, const rivalry_list *rivalries,
                         bool is_by_version)
{
    bool is_proven = false;
    for (size_t i = 0; i < rivalries->count; i++) {
        struct part *a = (struct part *)lot_of(&sorting->by_uid, rivalries->items[i].older);
        struct part *b = (struct part *)lot_of(&sorting->by_uid, rivalries->items[i].younger);
        if (!a || !b || a == b)
            return false;
        a->has_rival = b->has_rival = true;
        is_proven |= !is_by_version || !rivalries->items[i].is_older_deleted;
    }
    return is_proven;
}

static struct lot *known_lot(const struct sorting *sorting, const struct observation *record)
{
    struct lot *lot = table_get(&sorting->by_record, TABLE_KEY(record));
    return lot ? lot_leader(lot) : lot_of(&sorting->by_uid, record);
}

static void index_names(struct sorting *sorting, const observation_list *all)
{
    for (size_t i = 0; i < all->count; i++) {
        struct lot *lot = known_lot(sorting, all->items[i]);
        void **slot = lot ? name_slot(sorting, all->items[i]) : NULL;
        if (slot)
            *slot = *slot && *slot != lot ? &several : lot;
    }
}

/* NULL where the record may be of either cluster. */
static struct part *part_of(struct sorting *sorting, const struct observation *record)
{
    struct lot *lot = known_lot(sorting, record);
    void **named = lot ? NULL : name_slot(sorting, record);
    struct part *part = named && *named != &several ? *named : (struct part *)lot;
    return part && part->has_rival ? part : NULL;
}

/* Without one of these the counts would be wrong, and without a dump's objects its findings. */
static bool is_needed(const struct observation *record)
{
    return record->kind != KIND_EVENT && observation_took_effect(record) &&
           (kind_is_counted(record->kind) || !observation_is_logged(record));
}

static struct cluster_evidence *new_part(struct run *run, struct arena *scratch,
                                         const struct cluster_evidence *whole, symbol file,
                                         size_t number)
{
    struct cluster_evidence *part = ARENA_NEW(scratch, struct cluster_evidence);
    const char *slash = strrchr(file, '/');
    const char *name = text_or(whole->coverage->cluster, slash ? slash + 1 : file);
    part->coverage = ARENA_NEW(&run->arena, struct cluster_coverage);
    part->coverage->cluster = intern(run->symbols, arena_format(scratch, "%s#%zu", name, number));
    part->coverage->mixture = whole->coverage->mixture;
    part->coverage->own_records = INTERVAL_UNKNOWN;
    return part;
}

static cluster_list deal(struct run *run, struct arena *scratch, struct sorting *sorting,
                         const struct cluster_evidence *whole)
{
    struct mixture *mixture = whole->coverage->mixture;
    mixture->is_separated = true;
    cluster_list clusters = {0};
    for (size_t i = 0; i < whole->observations.count; i++) {
        const struct observation *record = whole->observations.items[i];
        struct part *part = part_of(sorting, record);
        if (!part) {
            mixture->first_unplaced = mixture->unplaced++ ? mixture->first_unplaced : record;
            continue;
        }
        if (!part->cluster) {
            part->cluster =
                new_part(run, scratch, whole, mixture->older->source.file, clusters.count + 1);
            LIST_PUSH(scratch, clusters, part->cluster);
        }
        LIST_PUSH(NULL, part->cluster->observations, record);
        if (observation_is_logged(record))
            widen(&part->cluster->coverage->own_records, record->at);
    }
    return clusters;
}

cluster_list separate_mixed(struct run *run, struct arena *scratch, struct cluster_evidence *whole,
                            const rivalry_list *rivalries)
{
    const observation_list *all = &whole->observations;
    LIST_SORT(whole->observations, by_line);
    cluster_list clusters = {0};
    for (int is_by_version = 0; !clusters.count && is_by_version <= 1; is_by_version++) {
        struct sorting sorting = {0};
        find_runs(&sorting, all, is_by_version);
        bool is_sound = parts_rivals(&sorting, rivalries, is_by_version);
        index_names(&sorting, all);
        for (size_t i = 0; is_sound && i < all->count; i++)
            is_sound = !is_needed(all->items[i]) || part_of(&sorting, all->items[i]);
        if (is_sound)
            clusters = deal(run, scratch, &sorting, whole);
        arena_free(&sorting.arena);
    }
    return clusters;
}
