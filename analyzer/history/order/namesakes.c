/* Tells clusters apart that nothing names. Files that share an object are of one cluster; those in
 * which two objects of one name are alive at once are of two. */
#include "history/order/clusters.h"
#include "history/order/moments.h"

/* Files that share objects. */
struct group {
    struct group *leader; /* NULL for the leader itself */
    struct unnamed_file *file;
    struct span folder; /* of a leader: the deepest that holds all of its group */
    symbol first_file;  /* of a leader: by name */
    bool has_rival;
    bool shares_folder; /* with a rival */
};

/* The time in which one object is known to have existed. */
struct presence {
    const struct observation *witness;
    struct group *group;
    struct interval during;
};

struct search {
    struct arena arena;
    struct table groups;    /* by file */
    struct table presences; /* by uid */
};

static struct group *leader_of(struct group *group)
{
    while (group->leader) {
        group->leader = group->leader->leader ? group->leader->leader : group->leader;
        group = group->leader;
    }
    return group;
}

/* With its last slash. */
static struct span common_folder(struct span a, struct span b)
{
    size_t length = 0;
    for (size_t i = 0; i < a.length && i < b.length && a.data[i] == b.data[i]; i++)
        length = a.data[i] == '/' ? i + 1 : length;
    return (struct span){a.data, length};
}

static void unite(struct group *a, struct group *b)
{
    a = leader_of(a);
    b = leader_of(b);
    if (a == b)
        return;
    b->leader = a;
    a->folder = common_folder(a->folder, b->folder);
    a->first_file = text_compare(a->first_file, b->first_file) < 0 ? a->first_file : b->first_file;
}

static struct group *group_of(struct search *search, struct unnamed_file *file)
{
    void **slot = table_slot(&search->arena, &search->groups, TABLE_KEY(file));
    if (!*slot) {
        struct span name = span_of(file->name);
        struct group group = {NULL, file, common_folder(name, name), file->name, false, false};
        *slot = arena_copy(&search->arena, &group, sizeof group);
    }
    return *slot;
}

static void note_presence(struct search *search, struct group *group,
                          const struct observation *observation)
{
    const struct facts *facts = observation->facts;
    bool is_event = observation->kind == KIND_EVENT;
    symbol uid = !is_event            ? observation->uid
                 : observation->event ? observation->event->about_uid
                                      : NULL;
    /* A kubelet gives its node's name for the uid, in every cluster. */
    if (!uid || (is_event && observation->event->about_kind == KIND_NODE))
        return;
    void **slot = table_slot(&search->arena, &search->presences, TABLE_KEY(uid));
    struct presence *presence = *slot;
    if (!presence) {
        *slot = presence = ARENA_NEW(&search->arena, struct presence);
        *presence = (struct presence){NULL, group, INTERVAL_UNKNOWN};
    }
    unite(presence->group, group);
    /* A pod's name can pass to the next within less than clocks differ. */
    if (is_event || observation->kind <= KIND_CUSTOM || observation->kind == KIND_POD ||
        !observation->name || observation_is_other_write(observation))
        return;
    presence->witness = observation;
    widen(&presence->during,
          observation_is_logged(observation) ? observation->at : observation->details->newest);
    if (facts && observation->body == BODY_STORED && (facts->known & FACT_CREATED))
        widen(&presence->during, facts->created);
}

static int compare_names(const struct observation *a, const struct observation *b)
{
    int order = a->kind != b->kind ? COMPARE(a->kind, b->kind) : text_compare(a->name, b->name);
    return order ? order : text_compare(a->namespace, b->namespace);
}

static int by_name_and_start(const void *left, const void *right)
{
    const struct presence *a = *(struct presence *const *)left,
                          *b = *(struct presence *const *)right;
    int order = compare_names(a->witness, b->witness);
    if (!order)
        order = COMPARE(a->during.from, b->during.from);
    return order ? order : text_compare(a->witness->uid, b->witness->uid);
}

static bool holds(struct span folder, struct span inner)
{
    return common_folder(folder, inner).length == folder.length;
}

static bool find_rivals(struct search *search)
{
    LIST(struct presence *) all = {0};
    for (size_t i = 0; i < search->presences.entries.count; i++) {
        struct presence *presence = search->presences.entries.items[i].value;
        if (presence->witness && moment_known(presence->during.from))
            LIST_PUSH(&search->arena, all, presence);
    }
    LIST_SORT(all, by_name_and_start);
    bool are_any = false;
    const struct presence *longest = NULL;
    for (size_t i = 0; i < all.count; i++) {
        const struct presence *next = all.items[i];
        bool is_namesake = longest && compare_names(longest->witness, next->witness) == 0;
        if (is_namesake && longest->during.until > next->during.from + LOG_SILENCE) {
            struct group *a = leader_of(longest->group), *b = leader_of(next->group);
            if (a == b) {
                a->file->mixes_clusters = true;
            } else {
                are_any = a->has_rival = b->has_rival = true;
                a->shares_folder |= holds(a->folder, b->folder);
                b->shares_folder |= holds(b->folder, a->folder);
            }
        }
        if (!is_namesake || next->during.until > longest->during.until)
            longest = next;
    }
    return are_any;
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

void separate_namesakes(struct run *run, struct file_placement *placement,
                        const observation_list *all)
{
    struct search search = {0};
    for (size_t i = 0; i < all->count; i++) {
        const struct observation *observation = all->items[i];
        if (placement_cluster(placement, observation))
            continue;
        struct group *group = group_of(&search, placement_file(placement, observation));
        if (observation_took_effect(observation) &&
            (observation->body == BODY_STORED || observation->verb != VERB_CREATE))
            note_presence(&search, group, observation);
    }
    struct table folders = {0};
    struct span common =
        find_rivals(&search) ? gather_folders(&search, &folders) : (struct span){0};
    for (size_t i = 0; common.data && i < search.groups.entries.count; i++) {
        struct group *group = search.groups.entries.items[i].value;
        struct span path = path_of(&folders, leader_of(group));
        group->file->is_named_by_path = path.length > common.length;
        if (group->file->is_named_by_path)
            group->file->cluster =
                intern_bytes(run->symbols, path.data + common.length, path.length - common.length);
    }
    arena_free(&search.arena);
}
