/* What a namespace's workloads take of its quota at the least. */
#include "kube/quantity.h"
#include "relations.h"

static amount least_use(const struct member *member, enum quota_measure measure)
{
    const struct object *object = member->object;
    bool is_bare_pod = object->kind == KIND_POD && !object->owner &&
                       !text_equal(node_string(node_at(member->spec, "restartPolicy")), "Never");
    if (!(member->is_workload || is_bare_pod) || !member->maker->pod.node)
        return 0;
    amount use = quantity_times(quota_charge(&member->maker->pod, measure), member->maker->least);
    return amount_known(use) ? use : 0;
}

static const amount *share_quota_use(struct arena *arena, struct member_range definitions)
{
    amount *least = ARENA_ARRAY(arena, amount, QUOTA_MEASURE_COUNT);
    for (size_t i = 0; i < definitions.count; i++) {
        definitions.items[i].maker->quota_use = least;
        for (enum quota_measure measure = 0; measure < QUOTA_MEASURE_COUNT; measure++) {
            amount use = least_use(&definitions.items[i], measure);
            least[measure] = i ? LESSER(least[measure], use) : use;
        }
    }
    return least;
}

void sum_quota_use(struct arena *arena, struct space *space)
{
    space->quota_use = ARENA_ARRAY(arena, amount, QUOTA_MEASURE_COUNT);
    for (size_t i = 0; i < space->members.count; i += space->members.items[i].definitions.count) {
        if (!space->members.items[i].maker)
            continue;
        const amount *use = share_quota_use(arena, space->members.items[i].definitions);
        for (enum quota_measure measure = 0; measure < QUOTA_MEASURE_COUNT; measure++)
            space->quota_use[measure] = quantity_add(space->quota_use[measure], use[measure]);
    }
}
