/* What a namespace's workloads take of its quotas at the least. */
#include "kube/quantity.h"
#include "kube/quota.h"
#include "relations.h"

/* A bare pod that is not restarted will end, if it has not yet. */
static bool keeps_running(const struct member *member)
{
    const struct object *object = member->object;
    if (object->kind != KIND_POD)
        return member->is_workload;
    const char *policy = node_string(node_get(member->spec, "restartPolicy"));
    const char *phase = node_string(node_at(object->root, "status.phase"));
    return !object->owner && !member->is_hook && !text_equal(policy, "Never") &&
           !text_equal(phase, "Succeeded") && !text_equal(phase, "Failed");
}

static amount least_use(const struct member *member, struct quota_measure measure)
{
    if (!keeps_running(member) || !member->maker->pod.node)
        return 0;
    amount use = quantity_times(quota_charge(member, measure), member->maker->least);
    return amount_known(use) ? use : 0;
}

/* An object that is defined several times takes the least among its definitions. */
static amount share_of(struct arena *arena, struct member_range definitions, const char *key,
                       struct quota_measure measure)
{
    amount least = INT64_MAX;
    for (size_t i = 0; i < definitions.count; i++)
        least = LESSER(least, least_use(&definitions.items[i], measure));
    if (least > 0)
        *table_slot(arena, &definitions.items[0].maker->quota_use, key, strlen(key)) =
            arena_copy(arena, &least, sizeof least);
    return least;
}

static void sum_key(struct arena *arena, struct space *space, const char *key)
{
    struct quota_measure measure;
    if (!quota_measure_named(key, &measure) || table_get(&space->quota_use, key, strlen(key)))
        return;
    amount *sum = *table_slot(arena, &space->quota_use, key, strlen(key)) =
        ARENA_NEW(arena, amount);
    for (size_t i = 0; i < space->members.count; i += space->members.items[i].definitions.count) {
        const struct member *member = &space->members.items[i];
        if (member->maker)
            *sum = quantity_add(*sum, share_of(arena, member->definitions, key, measure));
    }
}

void sum_quota_use(struct arena *arena, struct space *space)
{
    struct member_range quotas = space_of_kind(space, KIND_QUOTA);
    for (size_t i = 0; i < quotas.count; i++) {
        const struct node *limits = node_get(quotas.items[i].spec, "hard");
        NODE_EACH (limit, limits)
            sum_key(arena, space, limit->key);
    }
}

amount quota_use_by_others(const struct member *member, const char *key)
{
    const amount *all = table_get(&member->space->quota_use, key, strlen(key));
    const amount *own = table_get(&member->definitions.items[0].maker->quota_use, key, strlen(key));
    return all ? *all - (own ? *own : 0) : 0;
}
