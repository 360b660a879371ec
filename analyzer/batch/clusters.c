/* Tells apart the clusters of snapshots that name none. No two clusters have an object's UID in
 * common, so snapshots are of one cluster where a chain of shared UIDs joins them. */
#include "task.h"

struct joining {
    struct arena arena;
    snapshot_list snapshots; /* those with no cluster and some UID, oldest first */
    size_t *leaders;         /* for each: an older one of its cluster, or itself */
    struct table by_uid;     /* a place in `leaders` */
};

static size_t leader_of(const struct joining *joining, size_t index)
{
    size_t *leaders = joining->leaders;
    while (leaders[index] != index)
        index = leaders[index] = leaders[leaders[index]];
    return index;
}

static void join(struct joining *joining, struct snapshot *snapshot)
{
    size_t index = joining->snapshots.count;
    joining->leaders[index] = index;
    bool has_uid = false;
    for (size_t i = 0; i < snapshot->presence_count; i++) {
        symbol uid = snapshot->presences[i].uid;
        if (!uid)
            continue;
        has_uid = true;
        void **slot = table_slot(&joining->arena, &joining->by_uid, TABLE_KEY(uid));
        *slot = *slot ? *slot : &joining->leaders[index];
        size_t one = leader_of(joining, (size_t)((size_t *)*slot - joining->leaders));
        size_t other = leader_of(joining, index);
        joining->leaders[GREATER(one, other)] = LESSER(one, other);
    }
    if (has_uid)
        LIST_PUSH(&joining->arena, joining->snapshots, snapshot);
}

static void set_cluster(struct run *run, struct snapshot *snapshot, symbol cluster)
{
    snapshot->cluster = cluster;
    for (size_t i = 0; i < snapshot->sightings.count; i++) {
        struct finding finding;
        memcpy(&finding, snapshot->sightings.items[i].finding, sizeof finding);
        finding.subject.cluster = cluster;
        snapshot->sightings.items[i].finding =
            (const void *)intern_bytes(run->symbols, &finding, sizeof finding);
    }
}

void batch_separate_clusters(struct batch *batch)
{
    struct joining joining = {0};
    joining.leaders = ARENA_ARRAY(&joining.arena, size_t, batch->snapshots.count);
    for (size_t i = 0; i < batch->snapshots.count; i++)
        if (!batch->snapshots.items[i]->cluster)
            join(&joining, batch->snapshots.items[i]);

    bool are_several = false;
    for (size_t i = 0; i < joining.snapshots.count; i++)
        are_several |= leader_of(&joining, i) != 0;
    for (size_t i = 0; are_several && i < joining.snapshots.count; i++) {
        const struct snapshot *first = joining.snapshots.items[leader_of(&joining, i)];
        const char *name = arena_format(&joining.arena, "unnamed:%s", first->name);
        set_cluster(&batch->run, joining.snapshots.items[i], intern(batch->run.symbols, name));
    }
    arena_free(&joining.arena);
}
