/* After sync.go, rolling.go and recreate.go in pkg/controller/deployment. */
#include "kube/controller.h"

#include <math.h>

struct sync {
    struct controller *controller;
    struct bounds bounds;
    controller_writes *writes;
};

amount controller_requested(const struct controller *controller)
{
    amount total = 0;
    for (size_t i = 0; i < controller->sets.count; i++)
        total += controller->sets.items[i].replicas;
    return total;
}

static struct controlled_set *new_set(const struct controller *controller)
{
    return controller->new_set == CONTROLLER_NO_SET ? NULL
                                                    : &controller->sets.items[controller->new_set];
}

static bool is_old_and_active(const struct controller *controller, size_t index)
{
    return index != controller->new_set && controller->sets.items[index].replicas > 0;
}

/* Models scaleReplicaSet. False if the size stays as it is. */
static bool resize(struct sync *sync, size_t index, amount size)
{
    struct controller *controller = sync->controller;
    struct controlled_set *set = &controller->sets.items[index];
    struct controller_write write = {.set = index, .from = set->replicas, .to = size};
    if (size == set->replicas)
        return false;
    *set = (struct controlled_set){size, set->available, controller->desired, sync->bounds.ceiling};
    write.new_replicas = new_set(controller) ? new_set(controller)->replicas : 0;
    write.old_replicas = controller_requested(controller) - write.new_replicas;
    LIST_PUSH(controller->arena, *sync->writes, write);
    return true;
}

static bool stop_old_sets(struct sync *sync)
{
    bool has_written = false;
    for (size_t i = 0; i < sync->controller->sets.count; i++)
        if (is_old_and_active(sync->controller, i))
            has_written |= resize(sync, i, 0);
    return has_written;
}

/* Models NewRSNewReplicas. */
static amount new_set_target(const struct sync *sync, amount size)
{
    const struct controller *controller = sync->controller;
    if (controller->strategy.type == STRATEGY_RECREATE)
        return controller->desired;
    amount room = GREATER(0, sync->bounds.ceiling - controller_requested(controller));
    return LESSER(size + room, controller->desired);
}

/* Models getNewReplicaSet and reconcileNewReplicaSet. True if it resized a set that existed. */
static bool reconcile_new_set(struct sync *sync)
{
    struct controller *controller = sync->controller;
    if (controller->new_set != CONTROLLER_NO_SET)
        return resize(sync, controller->new_set,
                      new_set_target(sync, new_set(controller)->replicas));
    amount size = new_set_target(sync, 0);
    controller->new_set = controller->sets.count;
    LIST_PUSH(controller->arena, controller->sets,
              (struct controlled_set){.replicas = AMOUNT_UNKNOWN});
    resize(sync, controller->new_set, size);
    return false;
}

/* Models cleanupUnhealthyReplicas. False if a status lags behind its spec, which ends the sync. */
static bool remove_unhealthy(struct sync *sync, amount budget)
{
    for (size_t i = 0; i < sync->controller->sets.count && budget > 0; i++) {
        const struct controlled_set *set = &sync->controller->sets.items[i];
        if (!is_old_and_active(sync->controller, i))
            continue;
        amount cut = LESSER(budget, set->replicas - set->available);
        if (cut < 0)
            return false;
        resize(sync, i, set->replicas - cut);
        budget -= cut;
    }
    return true;
}

/* Models reconcileOldReplicaSets and scaleDownOldReplicaSetsForRollingUpdate. */
static void reconcile_old_sets(struct sync *sync)
{
    const struct controller *controller = sync->controller;
    const struct controlled_set *newest = new_set(controller), *sets = controller->sets.items;
    amount budget = controller_requested(controller) - sync->bounds.floor -
                    (newest->replicas - newest->available);
    amount spare = newest->available - sync->bounds.floor;
    for (size_t i = 0; i < controller->sets.count; i++)
        spare += is_old_and_active(controller, i) ? sets[i].available : 0;
    if (budget <= 0 || !remove_unhealthy(sync, budget))
        return;
    for (size_t i = 0; i < controller->sets.count && spare > 0; i++) {
        amount cut = is_old_and_active(controller, i) ? LESSER(sets[i].replicas, spare) : 0;
        resize(sync, i, sets[i].replicas - cut);
        spare -= cut;
    }
}

struct share {
    size_t set;
    amount size;
    int64_t rank; /* among sets of one size */
};

static int compare_shares(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->rank, b->rank);
}

/* Models getReplicaSetFraction. */
static amount fraction_of(const struct sync *sync, const struct controlled_set *set, amount total)
{
    if (sync->controller->desired == 0)
        return -set->replicas;
    amount former = set->stamped_ceiling > 0 ? set->stamped_ceiling : total;
    double size = (double)set->replicas * (double)sync->bounds.ceiling / (double)former;
    return llround(size) - set->replicas;
}

/* Spreads a change of size over the active sets, the largest first. Models GetProportion. */
static void scale_in_proportion(struct sync *sync)
{
    struct controller *controller = sync->controller;
    struct controlled_set *sets = controller->sets.items;
    amount total = controller_requested(controller);
    int64_t delta = (controller->desired > 0 ? sync->bounds.ceiling : 0) - total, left = delta;
    LIST(struct share) shares = {0};
    for (size_t i = 0; i < controller->sets.count; i++)
        if (sets[i].replicas > 0)
            LIST_PUSH(controller->arena, shares,
                      (struct share){i, sets[i].replicas, delta > 0 ? -(int64_t)i : (int64_t)i});
    LIST_SORT(shares, compare_shares);

    for (size_t i = 0; i < shares.count && left != 0; i++) {
        int64_t wanted = fraction_of(sync, &sets[shares.items[i].set], total);
        int64_t given = delta > 0 ? LESSER(wanted, left) : GREATER(wanted, left);
        shares.items[i].size += given;
        left -= given;
    }
    for (size_t i = 0; i < shares.count; i++) {
        struct share share = shares.items[i];
        resize(sync, share.set, GREATER(0, share.size + (i == 0 ? left : 0)));
        sets[share.set].stamped_desired = controller->desired;
        sets[share.set].stamped_ceiling = sync->bounds.ceiling;
    }
}

/* Models FindActiveOrLatest: CONTROLLER_NO_SET where several are active, or there is none. */
static size_t sole_set(const struct controller *controller)
{
    size_t active = 0, found = controller->new_set;
    if (found == CONTROLLER_NO_SET && controller->sets.count > 0)
        found = controller->sets.count - 1;
    for (size_t i = 0; i < controller->sets.count; i++)
        if (controller->sets.items[i].replicas > 0)
            found = active++ ? CONTROLLER_NO_SET : i;
    return found;
}

/* Models IsSaturated. */
static bool is_saturated(const struct controlled_set *set, amount desired)
{
    return set && set->replicas == desired && set->available == desired &&
           set->stamped_desired == desired;
}

static void scale(struct sync *sync)
{
    const struct controller *controller = sync->controller;
    size_t sole = sole_set(controller);
    if (sole != CONTROLLER_NO_SET)
        resize(sync, sole, controller->desired);
    else if (is_saturated(new_set(controller), controller->desired))
        stop_old_sets(sync);
    else if (controller->strategy.type == STRATEGY_ROLLING)
        scale_in_proportion(sync);
}

/* Models isScalingEvent. */
static bool is_scaling_event(const struct controller *controller)
{
    for (size_t i = 0; i < controller->sets.count; i++) {
        const struct controlled_set *set = &controller->sets.items[i];
        if (set->replicas > 0 && amount_known(set->stamped_desired) &&
            set->stamped_desired != controller->desired)
            return true;
    }
    return false;
}

bool controller_sync(struct controller *controller, controller_writes *writes)
{
    struct sync sync = {controller, bounds_resolve(&controller->strategy, controller->desired),
                        writes};
    size_t earlier = writes->count;
    if (controller->strategy.paused || is_scaling_event(controller)) {
        scale(&sync);
    } else if (controller->strategy.type == STRATEGY_RECREATE) {
        if (!stop_old_sets(&sync))
            reconcile_new_set(&sync);
    } else if (!reconcile_new_set(&sync)) {
        reconcile_old_sets(&sync);
    }
    return writes->count > earlier;
}
