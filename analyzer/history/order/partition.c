/* Sorts observations into the namespaces of their clusters, and those into epochs. */
#include "history/order/clocks.h"
#include "history/order/clusters.h"
#include "history/order/order.h"

#include <stdlib.h>

/* Events about nodes are stored in "default", but belong with their node. */
static symbol namespace_of(const struct observation *observation)
{
    if (observation->kind == KIND_EVENT && observation->facts && observation->event &&
        observation->event->about_kind == KIND_NODE)
        return NULL;
    return kind_is_namespaced(observation->kind) ? observation->namespace : NULL;
}

static void note_capture_time(struct shared_tables *shared, struct arena *scratch,
                              const struct observation *dumped)
{
    void **slot =
        table_slot(scratch, &shared->newest_by_capture, TABLE_KEY(dumped->details->capture));
    if (!*slot || dumped->newest > *(const moment *)*slot)
        *slot = (void *)&dumped->newest;
}

/* An object in a dump goes with the whole dump; an Event speaks of its own time. */
static size_t epoch_of(const struct shared_tables *shared, const struct cluster_coverage *coverage,
                       const struct observation *observation)
{
    if (!coverage->restores.count || observation_is_logged(observation))
        return coverage_epoch_at(coverage, observation->at);
    if (observation->kind == KIND_EVENT)
        return coverage_epoch_at(coverage, observation_newest(observation));
    return coverage_epoch_at(coverage, capture_time(shared, observation->details->capture));
}

static struct builder *new_builder(struct shared_tables *shared, struct arena *scratch,
                                   const struct cluster_coverage *coverage, symbol namespace,
                                   size_t epoch)
{
    const interval_list *restores = &coverage->restores;
    struct builder *builder = ARENA_NEW(scratch, struct builder);
    builder->shared = shared;
    builder->history = ARENA_NEW(&shared->run->arena, struct history);
    builder->history->cluster = coverage->cluster;
    builder->history->namespace = namespace;
    builder->history->coverage = coverage;
    builder->history->epoch = (struct interval){
        epoch ? restores->items[epoch - 1].until : MOMENT_UNKNOWN,
        epoch < restores->count ? restores->items[epoch].until - 1 : MOMENT_NEVER};
    return builder;
}

static int by_place(const void *left, const void *right)
{
    const struct history *a = (*(struct builder *const *)left)->history;
    const struct history *b = (*(struct builder *const *)right)->history;
    int order = text_compare(a->namespace, b->namespace);
    return order ? order : COMPARE(a->epoch.from, b->epoch.from);
}

static struct builder *builder_at(const struct table *places, symbol namespace, size_t epoch)
{
    const uintptr_t place[] = {(uintptr_t) namespace, epoch};
    return table_get(places, place, sizeof place);
}

static void distribute(struct shared_tables *shared, struct arena *scratch,
                       struct cluster_evidence *cluster)
{
    const struct cluster_coverage *coverage = cluster->coverage;
    struct table places = {0};
    struct arena growth = {0};
    observation_list namespaces = {0};
    for (size_t i = 0; i < cluster->observations.count; i++) {
        const struct observation *observation = observation_in_turn(&cluster->observations, i);
        symbol namespace = namespace_of(observation);
        const uintptr_t place[] = {(uintptr_t) namespace, epoch_of(shared, coverage, observation)};
        void **slot = table_slot(scratch, &places, place, sizeof place);
        struct builder *builder = *slot;
        if (!builder) {
            *slot = builder = new_builder(shared, scratch, coverage, namespace, place[1]);
            LIST_PUSH(scratch, cluster->builders, builder);
        }
        if (observation_is_other_write(observation))
            LIST_PUSH(&shared->run->arena, builder->history->other_writes, observation);
        else
            LIST_PUSH(&growth, builder->observations, observation);
        if (observation->kind == KIND_NAMESPACE && observation->name)
            LIST_PUSH(scratch, namespaces, observation);
    }
    for (size_t i = 0; i < namespaces.count; i++) {
        const struct observation *own = namespaces.items[i];
        struct builder *inside = builder_at(&places, own->name, epoch_of(shared, coverage, own));
        if (inside)
            LIST_PUSH(&inside->scratch, inside->own_records, own);
    }
    LIST_SORT(cluster->builders, by_place);
    for (size_t i = 0; i < cluster->builders.count; i++) {
        struct history *history = cluster->builders.items[i]->history;
        struct builder *wide =
            builder_at(&places, NULL, coverage_epoch_at(coverage, history->epoch.from));
        history->cluster_wide = wide ? wide->history : NULL;
        LIST_MOVE(&cluster->builders.items[i]->scratch, cluster->builders.items[i]->observations);
    }
    arena_free(&growth);
}

static void drop_builders(struct cluster_evidence *cluster)
{
    for (; cluster->builders.count; cluster->builders.count--)
        arena_free(&LIST_LAST(cluster->builders)->scratch);
}

struct rival_search {
    const builder_list *builders;
    rivalry_list *found; /* one list for each */
};

static void search_for_rivals(void *context, size_t index, struct arena *arena)
{
    const struct rival_search *search = context;
    search->found[index] = find_rivals(arena, &search->builders->items[index]->observations, NULL);
}

/* Gives the coverage its mixture, or none. */
static rivalry_list find_mixture(struct run *run, struct arena *scratch,
                                 const struct cluster_evidence *cluster)
{
    size_t count = cluster->builders.count;
    struct rival_search search = {&cluster->builders, ARENA_ARRAY(scratch, rivalry_list, count)};
    run_parallel(run, count, search_for_rivals, &search);
    rivalry_list all = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < search.found[i].count; j++)
            LIST_PUSH(scratch, all, search.found[i].items[j]);
    }
    cluster->coverage->mixture = all.count ? ARENA_NEW(&run->arena, struct mixture) : NULL;
    if (all.count)
        *cluster->coverage->mixture = (struct mixture){all.items->older, all.items->younger,
                                                       .cluster = cluster->coverage->cluster};
    return all;
}

static void settle_times(struct shared_tables *shared, struct arena *scratch,
                         struct cluster_evidence *cluster)
{
    find_restores(shared->run, cluster);
    if (cluster->coverage->restores.count) {
        drop_builders(cluster);
        distribute(shared, scratch, cluster);
    }
    correct_skew(&shared->run->arena, &cluster->observations, cluster->coverage);
    free(cluster->observations.items);
    cluster->observations = (observation_list){0};
}

/* Adds the cluster to the partition, or else the clusters that it turns out to be. */
static void arrange_cluster(struct shared_tables *shared, struct arena *scratch,
                            struct cluster_evidence *cluster, struct partition *partition)
{
    distribute(shared, scratch, cluster);
    rivalry_list rivalries = find_mixture(shared->run, scratch, cluster);
    cluster_list parts = rivalries.count ? separate_mixed(shared->run, scratch, cluster, &rivalries)
                                         : (cluster_list){0};
    for (size_t i = 0; i < parts.count; i++) {
        distribute(shared, scratch, parts.items[i]);
        settle_times(shared, scratch, parts.items[i]);
        LIST_PUSH(scratch, partition->clusters, parts.items[i]);
    }
    if (parts.count) {
        drop_builders(cluster);
        free(cluster->observations.items);
        return;
    }
    settle_times(shared, scratch, cluster);
    /* A restore or a wrong clock also makes an object seem to outlive its successor. */
    if (rivalries.count)
        find_mixture(shared->run, scratch, cluster);
    LIST_PUSH(scratch, partition->clusters, cluster);
}

static struct cluster_evidence *cluster_named(struct run *run, struct arena *scratch,
                                              struct table *clusters, symbol name)
{
    void **slot = table_slot(scratch, clusters, TABLE_KEY(name));
    struct cluster_evidence *cluster = *slot;
    if (!cluster) {
        *slot = cluster = ARENA_NEW(scratch, struct cluster_evidence);
        cluster->coverage = ARENA_NEW(&run->arena, struct cluster_coverage);
        cluster->coverage->cluster = name;
    }
    return cluster;
}

static int by_name(const void *left, const void *right)
{
    return text_compare((*(struct cluster_evidence *const *)left)->coverage->cluster,
                        (*(struct cluster_evidence *const *)right)->coverage->cluster);
}

struct partition partition_evidence(struct shared_tables *shared, struct arena *scratch,
                                    const struct evidence *evidence)
{
    struct run *run = shared->run;
    struct partition partition = {.placement = {.scratch = scratch}};
    const observation_list *all = &evidence->observations;
    for (size_t i = 0; i < all->count; i++) {
        if (!observation_is_logged(observation_in_turn(all, i)))
            note_capture_time(shared, scratch, all->items[i]);
    }
    place_files(shared, &partition.placement, all);

    struct table clusters = {0};
    struct cluster_evidence *cluster = NULL;
    for (size_t i = 0; i < all->count; i++) {
        symbol name = placement_cluster(&partition.placement, observation_in_turn(all, i));
        if (!cluster || cluster->coverage->cluster != name)
            cluster = cluster_named(run, scratch, &clusters, name);
        LIST_PUSH(NULL, cluster->observations, all->items[i]);
    }
    if (!all->count && evidence->stretches.count)
        cluster_named(run, scratch, &clusters, evidence->stretches.items[0].cluster);
    for (size_t i = 0; i < partition.placement.files.entries.count; i++) {
        const struct unnamed_file *file = partition.placement.files.entries.items[i].value;
        cluster = table_get(&clusters, TABLE_KEY(file->cluster));
        if (cluster)
            cluster->coverage->is_named_by_path |= file->is_named_by_path;
    }

    for (size_t i = 0; i < clusters.entries.count; i++)
        arrange_cluster(shared, scratch, clusters.entries.items[i].value, &partition);
    LIST_SORT(partition.clusters, by_name);
    for (size_t i = 0; i < partition.clusters.count; i++) {
        cluster = partition.clusters.items[i];
        for (size_t j = 0; j < cluster->builders.count; j++)
            LIST_PUSH(scratch, partition.builders, cluster->builders.items[j]);
    }
    return partition;
}
