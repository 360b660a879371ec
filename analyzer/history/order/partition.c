/* Sorts observations into the namespaces of their clusters. */
#include "history/order/order.h"

/* Evidence that names no cluster is placed file by file. */
struct unnamed_file {
    symbol cluster;
    symbol system_uid; /* of its kube-system Namespace, the usual stand-in for a cluster's name */
    bool is_ambiguous;
};

struct partition {
    struct shared_tables *shared;
    struct arena *scratch;
    struct table unnamed_files, builders_by_place;
    builder_list builders;
};

/* A collector knows its cluster only by a uid, which gives way to a name that a cloud's log has. */
static symbol named_cluster(const struct observation *observation)
{
    const struct capture *capture = observation->details->capture;
    return capture && capture->cluster == observation->cluster ? NULL : observation->cluster;
}

static symbol file_of(const struct observation *observation)
{
    const struct capture *capture = observation->details->capture;
    return capture ? capture->name : observation->source.file;
}

static struct unnamed_file *unnamed_file(struct partition *partition,
                                         const struct observation *observation)
{
    symbol file = file_of(observation);
    void **slot = table_slot(partition->scratch, &partition->unnamed_files, TABLE_KEY(file));
    if (!*slot)
        *slot = ARENA_NEW(partition->scratch, struct unnamed_file);
    return *slot;
}

/* Stand-ins are only worth their ugliness where they tell two clusters apart. */
static bool name_by_system_uids(struct partition *partition, const observation_list *all)
{
    symbol first = NULL;
    bool are_several = false;
    for (size_t i = 0; i < all->count; i++) {
        const struct observation *observation = all->items[i];
        if (observation->kind != KIND_NAMESPACE || !observation->uid || observation->cluster ||
            !text_equal(observation->name, "kube-system"))
            continue;
        struct unnamed_file *file = unnamed_file(partition, observation);
        if (!file->system_uid || text_compare(observation->uid, file->system_uid) < 0)
            file->system_uid = observation->uid;
        are_several |= first && first != observation->uid;
        first = observation->uid;
    }
    for (size_t i = 0; are_several && i < partition->unnamed_files.entries.count; i++) {
        struct unnamed_file *file = partition->unnamed_files.entries.items[i].value;
        file->cluster = file->system_uid;
    }
    return are_several;
}

static symbol cluster_of(const struct partition *partition, const struct observation *observation)
{
    symbol name = file_of(observation);
    const struct unnamed_file *file =
        named_cluster(observation) ? NULL : table_get(&partition->unnamed_files, TABLE_KEY(name));
    return file && file->cluster && !file->is_ambiguous ? file->cluster : observation->cluster;
}

static symbol telling_uid(const struct observation *observation)
{
    bool is_event =
        observation->kind == KIND_EVENT && observation->facts && observation->facts->event;
    return is_event ? observation->facts->event->about_uid : observation->uid;
}

/* A file with no name joins the one named cluster with which it shares objects. */
static void join_by_shared_uids(struct partition *partition, const observation_list *all,
                                bool only_to_names)
{
    static const char several[] = "";
    struct table clusters_by_uid = {0};
    observation_list unplaced = {0};
    for (size_t i = 0; i < all->count; i++) {
        symbol cluster =
            only_to_names ? named_cluster(all->items[i]) : cluster_of(partition, all->items[i]);
        symbol uid = telling_uid(all->items[i]);
        if (uid && cluster) {
            void **slot = table_slot(partition->scratch, &clusters_by_uid, TABLE_KEY(uid));
            *slot = (void *)(*slot && *slot != cluster ? several : cluster);
        } else if (uid) {
            LIST_PUSH(partition->scratch, unplaced, all->items[i]);
        }
    }
    for (size_t i = 0; i < unplaced.count; i++) {
        symbol uid = telling_uid(unplaced.items[i]);
        symbol cluster = table_get(&clusters_by_uid, TABLE_KEY(uid));
        if (!cluster || cluster == several)
            continue;
        struct unnamed_file *file = unnamed_file(partition, unplaced.items[i]);
        file->is_ambiguous |= file->cluster && file->cluster != cluster;
        file->cluster = cluster;
    }
}

static void place_unnamed_files(struct partition *partition, const observation_list *all)
{
    size_t named = 0, placed = 0;
    for (size_t i = 0; i < all->count; i++) {
        named += named_cluster(all->items[i]) != NULL;
        placed += all->items[i]->cluster != NULL;
    }
    bool has_stand_ins = name_by_system_uids(partition, all) || placed > named;
    if (named && named < all->count)
        join_by_shared_uids(partition, all, true);
    if (has_stand_ins && placed < all->count)
        join_by_shared_uids(partition, all, false);
}

static void add(struct partition *partition, symbol cluster, symbol namespace,
                const struct observation *observation)
{
    symbol place[] = {cluster, namespace};
    void **slot = table_slot(partition->scratch, &partition->builders_by_place, TABLE_KEY(place));
    struct builder *builder = *slot;
    if (!builder) {
        *slot = builder = ARENA_NEW(partition->scratch, struct builder);
        builder->shared = partition->shared;
        builder->history = ARENA_NEW(&partition->shared->run->arena, struct history);
        builder->history->cluster = cluster;
        builder->history->namespace = namespace;
        LIST_PUSH(partition->scratch, partition->builders, builder);
    }
    if (observation_is_other_write(observation))
        LIST_PUSH(&partition->shared->run->arena, builder->history->other_writes, observation);
    else
        LIST_PUSH(&builder->scratch, builder->observations, observation);
}

/* Events about nodes are stored in "default", but belong with their node. */
static symbol namespace_of(const struct observation *observation)
{
    if (observation->kind == KIND_EVENT && observation->facts && observation->facts->event &&
        observation->facts->event->about_kind == KIND_NODE)
        return NULL;
    return kind_is_namespaced(observation->kind) ? observation->namespace : NULL;
}

static void note_capture_time(struct partition *partition, const struct details *details)
{
    void **slot = table_slot(partition->scratch, &partition->shared->newest_by_capture,
                             TABLE_KEY(details->capture));
    if (!*slot || details->newest > *(const moment *)*slot)
        *slot = (void *)&details->newest;
}

static int by_place(const void *left, const void *right)
{
    const struct history *a = (*(struct builder *const *)left)->history;
    const struct history *b = (*(struct builder *const *)right)->history;
    int order = text_compare(a->cluster, b->cluster);
    return order ? order : text_compare(a->namespace, b->namespace);
}

builder_list partition_evidence(struct shared_tables *shared, struct arena *scratch,
                                const struct evidence *evidence)
{
    struct partition partition = {.shared = shared, .scratch = scratch};
    const observation_list *all = &evidence->observations;
    place_unnamed_files(&partition, all);
    for (size_t i = 0; i < all->count; i++) {
        const struct observation *observation = all->items[i];
        symbol cluster = cluster_of(&partition, observation);
        add(&partition, cluster, namespace_of(observation), observation);
        if (!observation_is_logged(observation))
            note_capture_time(&partition, observation->details);
    }
    for (size_t i = 0; i < all->count; i++) {
        const struct observation *observation = all->items[i];
        if (observation->kind != KIND_NAMESPACE || !observation->name)
            continue;
        symbol place[] = {cluster_of(&partition, observation), observation->name};
        struct builder *inside = table_get(&partition.builders_by_place, TABLE_KEY(place));
        if (inside)
            LIST_PUSH(&inside->scratch, inside->own_records, observation);
    }

    LIST_SORT(partition.builders, by_place);
    const struct history *cluster_wide = NULL;
    for (size_t i = 0; i < partition.builders.count; i++) {
        struct history *history = partition.builders.items[i]->history;
        if (!history->namespace)
            cluster_wide = history;
        if (cluster_wide && cluster_wide->cluster == history->cluster)
            history->cluster_wide = cluster_wide;
    }
    return partition.builders;
}
