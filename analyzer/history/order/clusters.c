/* Places the files that name no cluster. */
#include "history/order/clusters.h"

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

struct unnamed_file *placement_file(struct file_placement *placement,
                                    const struct observation *observation)
{
    symbol file = file_of(observation);
    void **slot = table_slot(placement->scratch, &placement->files, TABLE_KEY(file));
    if (!*slot)
        *slot = arena_copy(placement->scratch, &(struct unnamed_file){.name = file},
                           sizeof(struct unnamed_file));
    return *slot;
}

/* Stand-ins are only worth their ugliness where they tell two clusters apart. */
static bool name_by_system_uids(struct file_placement *placement, const observation_list *all)
{
    symbol first = NULL;
    bool are_several = false;
    for (size_t i = 0; i < all->count; i++) {
        const struct observation *observation = all->items[i];
        if (observation->kind != KIND_NAMESPACE || !observation->uid || observation->cluster ||
            !text_equal(observation->name, "kube-system"))
            continue;
        struct unnamed_file *file = placement_file(placement, observation);
        if (!file->system_uid || text_compare(observation->uid, file->system_uid) < 0)
            file->system_uid = observation->uid;
        are_several |= first && first != observation->uid;
        first = observation->uid;
    }
    for (size_t i = 0; are_several && i < placement->files.entries.count; i++) {
        struct unnamed_file *file = placement->files.entries.items[i].value;
        file->cluster = file->system_uid;
    }
    return are_several;
}

symbol placement_cluster(const struct file_placement *placement,
                         const struct observation *observation)
{
    symbol name = file_of(observation);
    const struct unnamed_file *file =
        named_cluster(observation) ? NULL : table_get(&placement->files, TABLE_KEY(name));
    return file && file->cluster && !file->is_ambiguous ? file->cluster : observation->cluster;
}

static symbol telling_uid(const struct observation *observation)
{
    bool is_event = observation->kind == KIND_EVENT && observation->facts && observation->event;
    return is_event ? observation->event->about_uid : observation->uid;
}

/* A file with no name joins the one named cluster with which it shares objects. */
static void join_by_shared_uids(struct file_placement *placement, const observation_list *all,
                                bool only_to_names)
{
    static const char several[] = "";
    struct table clusters_by_uid = {0};
    observation_list unplaced = {0};
    for (size_t i = 0; i < all->count; i++) {
        symbol cluster = only_to_names ? named_cluster(all->items[i])
                                       : placement_cluster(placement, all->items[i]);
        symbol uid = telling_uid(all->items[i]);
        if (uid && cluster) {
            void **slot = table_slot(placement->scratch, &clusters_by_uid, TABLE_KEY(uid));
            *slot = (void *)(*slot && *slot != cluster ? several : cluster);
        } else if (uid) {
            LIST_PUSH(placement->scratch, unplaced, all->items[i]);
        }
    }
    for (size_t i = 0; i < unplaced.count; i++) {
        symbol uid = telling_uid(unplaced.items[i]);
        symbol cluster = table_get(&clusters_by_uid, TABLE_KEY(uid));
        if (!cluster || cluster == several)
            continue;
        struct unnamed_file *file = placement_file(placement, unplaced.items[i]);
        file->is_ambiguous |= file->cluster && file->cluster != cluster;
        file->cluster = cluster;
    }
}

void place_files(const struct shared_tables *shared, struct file_placement *placement,
                 const observation_list *all)
{
    size_t named = 0, placed = 0;
    bool is_one_file = true;
    for (size_t i = 0; i < all->count; i++) {
        named += named_cluster(observation_in_turn(all, i)) != NULL;
        placed += all->items[i]->cluster != NULL;
        is_one_file &= file_of(all->items[i]) == file_of(all->items[0]);
    }
    if (is_one_file && !placed)
        return;
    bool has_stand_ins = name_by_system_uids(placement, all) || placed > named;
    if (named && named < all->count)
        join_by_shared_uids(placement, all, true);
    if (has_stand_ins && placed < all->count)
        join_by_shared_uids(placement, all, false);
    if (placed < all->count)
        separate_namesakes(shared, placement, all);
}
