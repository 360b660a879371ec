/* Sorts a workload's pods by the template that they were made from. */
#include "history/sweep/sweep.h"

static struct pod_group *add_group(struct builder *builder, struct workload *workload,
                                   const struct life *holder, const char *name)
{
    struct pod_group *group = ARENA_NEW(builder->arena, struct pod_group);
    *group = (struct pod_group){.holder = holder, .name = name, .hash = revision_hash(name)};
    LIST_PUSH(builder->arena, workload->groups, group);
    if (holder) {
        tracked_of(holder)->workload = workload;
        tracked_of(holder)->group = group;
    }
    return group;
}

static void **hash_slot(struct builder *builder, struct table *groups, const char *hash)
{
    return table_slot(&builder->scratch, groups, hash, strlen(hash));
}

struct pod_group *group_for_hash(struct builder *builder, struct workload *workload,
                                 struct table *groups, const char *hash)
{
    if (!hash)
        return add_group(builder, workload, NULL, NULL);
    void **slot = hash_slot(builder, groups, hash);
    if (!*slot)
        *slot = add_group(builder, workload, NULL,
                          arena_format(builder->arena, "%s-%s", workload->life->name, hash));
    return *slot;
}

static const char *hash_of_pod(const struct workload *workload, const struct life *pod)
{
    for (size_t i = 0; i < pod->states.count; i++) {
        const struct node *hash = node_get(pod->states.items[i].labels, workload->kind->hash_label);
        if (node_string(hash))
            return revision_hash(node_string(hash));
    }
    return NULL;
}

static void group_by_owner(struct builder *builder, struct workload *workload)
{
    for (size_t i = 0; i < workload->replica_sets.count; i++) {
        const struct life *set = workload->replica_sets.items[i];
        struct pod_group *group = add_group(builder, workload, set, set->name);
        group->pods = set->owned;
        for (size_t j = 0; j < set->owned.count; j++)
            tracked_of(set->owned.items[j])->group = group;
    }
}

/* A ControllerRevision that was pruned can come back under its name, and then has the new pods. */
static void group_by_label(struct builder *builder, struct workload *workload, struct table *groups)
{
    const life_list *holders = &working_of(workload->life)->controller_revisions;
    for (size_t i = 0; i < holders->count; i++) {
        struct pod_group *group =
            add_group(builder, workload, holders->items[i], holders->items[i]->name);
        void **slot = hash_slot(builder, groups, text_or(group->hash, ""));
        *slot = *slot ? *slot : group;
    }
    for (size_t i = 0, born = 0; i < workload->pods.count; i++) {
        struct life *pod = workload->pods.items[i];
        for (; born < holders->count &&
               working_of(holders->items[born])->first_seen <= pod->states.items[0].at;
             born++) {
            struct pod_group *group = workload->groups.items[born];
            *hash_slot(builder, groups, text_or(group->hash, "")) = group;
        }
        const char *hash = hash_of_pod(workload, pod);
        if (!hash)
            continue;
        struct pod_group *group = group_for_hash(builder, workload, groups, hash);
        LIST_PUSH(builder->arena, group->pods, pod);
        tracked_of(pod)->group = group;
    }
}

struct table group_pods(struct builder *builder, struct workload *workload)
{
    struct table groups = {0};
    if (workload->kind->revision_kind == KIND_REPLICA_SET)
        group_by_owner(builder, workload);
    else
        group_by_label(builder, workload, &groups);
    return groups;
}
