/* Tells clusters apart that nothing names. Files that share an object are of one cluster; those in
 * which two objects of one name are alive at once are of two. */
#include "history/order/clusters.h"

#include <stdlib.h>

struct group {
    struct lot lot; /* first, so that each converts to the other */
    struct unnamed_file *file;
    struct span folder; /* of a leader: the deepest that holds all the files that it leads */
    symbol first_file;  /* of a leader: by name */
    bool has_rival;
    bool shares_folder; /* with a rival */
};

struct search {
    struct arena arena;
    struct table groups; /* by file */
    struct table by_uid;
};

static struct group *leader_of(struct group *group)
{
    return (struct group *)lot_leader(&group->lot);
}

/* With its last slash. */
static struct span common_folder(struct span a, struct span b)
{
    size_t length = 0;
    for (size_t i = 0; i < a.length && i < b.length && a.data[i] == b.data[i]; i++)
        length = a.data[i] == '/' ? i + 1 : length;
    return (struct span){a.data, length};
}

static struct group *group_of(struct search *search, struct unnamed_file *file)
{
    void **slot = table_slot(&search->arena, &search->groups, TABLE_KEY(file));
    if (!*slot) {
        struct span name = span_of(file->name);
        struct group group = {{0}, file, common_folder(name, name), file->name, false, false};
        *slot = arena_copy(&search->arena, &group, sizeof group);
    }
    return *slot;
}

static void form_groups(struct search *search, struct file_placement *placement,
                        const observation_list *records)
{
    for (size_t i = 0; i < records->count; i++)
        lot_take(&search->arena, &search->by_uid,
                 &group_of(search, placement_file(placement, records->items[i]))->lot,
                 records->items[i]);
    for (size_t i = 0; i < search->groups.entries.count; i++) {
        struct group *group = search->groups.entries.items[i].value, *leader = leader_of(group);
        leader->folder = common_folder(leader->folder, group->folder);
        if (text_compare(group->first_file, leader->first_file) < 0)
            leader->first_file = group->first_file;
    }
}

static bool holds(struct span folder, struct span inner)
{
    return common_folder(folder, inner).length == folder.length;
}

static void mark_rivals(const struct search *search, struct rivalry rivalry)
{
    struct group *a = (struct group *)lot_of(&search->by_uid, rivalry.older);
    struct group *b = (struct group *)lot_of(&search->by_uid, rivalry.younger);
    if (a == b)
        return;
    a->has_rival = b->has_rival = true;
    a->shares_folder |= holds(a->folder, b->folder);
    b->shares_folder |= holds(b->folder, a->folder);
}

/* The folders that are one cluster's own, and what all the rivals' paths begin with. */
static struct span gather_folders(struct search *search, struct table *folders)
{
    struct span common = {0};
    for (int is_shared = 0; is_shared <= 1; is_shared++) {
        for (size_t i = 0; i < search->groups.entries.count; i++) {
            struct group *group = search->groups.entries.items[i].value;
            if (!group->has_rival || group->shares_folder != is_shared)
                continue;
            common = common.data ? common_folder(common, group->folder) : group->folder;
            *table_slot(&search->arena, folders, group->folder.data, group->folder.length) =
                is_shared ? NULL : group;
        }
    }
    return common;
}

/* A cluster is called by its folder, or else by its first file. Empty if the group has neither. */
static struct span path_of(const struct table *folders, const struct group *group)
{
    struct span folder = group->folder;
    while (folder.length && !group->has_rival && !table_get(folders, folder.data, folder.length))
        folder = common_folder(folder, (struct span){folder.data, folder.length - 1});
    if (folder.length && table_get(folders, folder.data, folder.length))
        return (struct span){folder.data, folder.length - 1};
    return span_of(group->has_rival ? group->first_file : NULL);
}

void separate_namesakes(const struct shared_tables *shared, struct file_placement *placement,
                        const observation_list *all)
{
    struct search search = {0};
    observation_list unplaced = {0};
    for (size_t i = 0; i < all->count; i++) {
        if (!placement_cluster(placement, all->items[i]))
            LIST_PUSH(NULL, unplaced, all->items[i]);
    }
    rivalry_list rivalries = find_rivals(&search.arena, &unplaced, &shared->newest_by_capture);
    if (rivalries.count)
        form_groups(&search, placement, &unplaced);
    free(unplaced.items);
    for (size_t i = 0; i < rivalries.count; i++)
        mark_rivals(&search, rivalries.items[i]);
    struct table folders = {0};
    struct span common = gather_folders(&search, &folders);
    for (size_t i = 0; common.data && i < search.groups.entries.count; i++) {
        struct group *group = search.groups.entries.items[i].value;
        struct span path = path_of(&folders, leader_of(group));
        group->file->is_named_by_path = path.length > common.length;
        if (group->file->is_named_by_path)
            group->file->cluster = intern_bytes(shared->run->symbols, path.data + common.length,
                                                path.length - common.length);
    }
    arena_free(&search.arena);
}
