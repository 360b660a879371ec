#include "kube/course.h"

#include "kube/controller.h"
#include "kube/quantity.h"

static struct controller settled_controller(struct arena *arena,
                                            const struct course_request *request)
{
    struct controller controller = {.arena = arena,
                                    .strategy = request->strategy,
                                    .desired = request->desired,
                                    .new_set = CONTROLLER_NO_SET};
    amount running = request->running;
    if (!amount_known(running))
        return controller;
    amount ceiling = bounds_resolve(&request->strategy, running).ceiling;
    LIST_PUSH(arena, controller.sets, (struct controlled_set){running, running, running, ceiling});
    if (!request->has_new_template)
        controller.new_set = 0;
    return controller;
}

/* Lets the controller write until it has to wait. */
static void sync_until_quiet(struct arena *arena, struct controller *controller,
                             struct course *course)
{
    controller_writes writes = {0};
    while (controller_sync(controller, &writes))
        for (size_t i = 0; i < controller->sets.count; i++) {
            struct controlled_set *set = &controller->sets.items[i];
            set->available = LESSER(set->available, set->replicas);
        }
    for (size_t i = 0; i < writes.count; i++)
        LIST_PUSH(arena, course->steps,
                  (struct course_step){writes.items[i].old_replicas, writes.items[i].new_replicas,
                                       course->waves});
}

static void find_extremes(const struct course_request *request, struct bounds bounds,
                          struct course *course)
{
    amount desired = request->desired, surge = LESSER(bounds.surge, desired);
    bool replaces = request->has_new_template && request->running > 0;
    course->extremes[0] = course->extremes[1] = (struct course_step){.new_replicas = desired};
    if (request->strategy.paused && !amount_known(request->running)) {
        course->extremes[0] = course->extremes[1] = (struct course_step){0};
    } else if (request->strategy.paused && request->has_new_template) {
        course->extremes[0] = course->extremes[1] = (struct course_step){.old_replicas = desired};
    } else if (replaces) {
        course->extremes[0] = (struct course_step){.old_replicas = desired, .new_replicas = surge};
        course->extremes[1].old_replicas = LESSER(surge, bounds.floor);
    }
}

static struct course plot_replica_sets(struct arena *arena, const struct course_request *request,
                                       struct bounds bounds)
{
    struct arena scratch = {0};
    struct controller controller = settled_controller(&scratch, request);
    struct course course = {0};
    for (;; course.waves++) {
        sync_until_quiet(arena, &controller, &course);
        if (controller.new_set == CONTROLLER_NO_SET)
            break;
        struct controlled_set *set = &controller.sets.items[controller.new_set];
        if (set->available == set->replicas)
            break;
        if (course.steps.count >= COURSE_STEP_LIMIT) {
            amount wave_size = bounds.surge + bounds.unavailable;
            course.waves += (request->desired - set->available + wave_size - 1) / wave_size;
            course.is_cut = true;
            break;
        }
        set->available = set->replicas;
    }
    arena_free(&scratch);
    find_extremes(request, bounds, &course);
    return course;
}

static amount waves_for(amount pods, amount wave_size)
{
    return pods ? (pods + wave_size - 1) / wave_size : 0;
}

/* The pods that run now and stay, and those of them that the controller replaces. */
static amount count_kept(const struct course_request *request)
{
    return amount_known(request->running) ? LESSER(request->running, request->desired) : 0;
}

static amount count_replaced(const struct course_request *request)
{
    const struct strategy *strategy = &request->strategy;
    if (!request->has_new_template || strategy->paused || strategy->type == STRATEGY_ON_DELETE)
        return 0;
    return GREATER(count_kept(request) - strategy->partition, 0);
}

/* A StatefulSet adds its new ordinals, and then replaces the others from the top. A DaemonSet that
 * surges starts the new pod beside the old one. */
static struct course plot_in_place(struct arena *arena, const struct course_request *request,
                                   struct bounds bounds)
{
    amount kept = count_kept(request), replaced = count_replaced(request);
    amount added = request->desired - kept, surge = LESSER(bounds.surge, replaced);
    amount size = GREATER(bounds.surge ? bounds.surge : bounds.unavailable, 1);
    bool is_ordered = request->strategy.is_ordered;
    struct course_step step = {.old_replicas = request->has_new_template ? kept : 0};
    step.new_replicas = kept - step.old_replicas;
    amount last_old = step.old_replicas - replaced;
    struct course course = {
        .waves = is_ordered ? added + waves_for(replaced, size)
                            : GREATER(added > 0, waves_for(replaced, size)),
        .extremes = {{step.old_replicas, step.new_replicas + added + surge, 0},
                     {last_old + surge, request->desired - last_old, 0}},
    };
    for (; step.waves < course.waves && !course.is_cut; step.waves++) {
        amount adding = is_ordered ? LESSER(added, 1) : added;
        amount replacing = is_ordered && adding ? 0 : LESSER(size, replaced);
        added -= adding;
        replaced -= replacing;
        step.new_replicas += adding + replacing;
        step.old_replicas -= surge ? 0 : replacing;
        LIST_PUSH(arena, course.steps, step);
        step.old_replicas -= surge ? replacing : 0;
        course.is_cut = course.steps.count >= COURSE_STEP_LIMIT && step.waves + 1 < course.waves;
    }
    return course;
}

/* With no ceiling, a whole new revision starts beside the old one. */
static struct course plot_argo(const struct course_request *request, struct bounds bounds)
{
    amount desired = request->desired, replaced = count_replaced(request);
    if (!replaced) {
        struct course_step all = {.new_replicas = desired};
        return (struct course){.waves = desired > count_kept(request), .extremes = {all, all}};
    }
    amount surge = request->strategy.has_no_ceiling ? desired : LESSER(bounds.surge, desired);
    return (struct course){
        .waves = waves_for(desired, GREATER(surge + bounds.unavailable, 1)),
        .extremes = {{desired, surge, 0}, {surge, desired, 0}},
    };
}

struct course course_plot(struct arena *arena, const struct course_request *request)
{
    const struct strategy *strategy = &request->strategy;
    struct bounds bounds = bounds_resolve(strategy, request->desired);
    if (!amount_known(bounds.floor) || !amount_known(strategy->partition) ||
        (!amount_known(bounds.ceiling) && !strategy->has_no_ceiling))
        return (struct course){.waves = AMOUNT_UNKNOWN};
    if (strategy->type == STRATEGY_CANARY || strategy->type == STRATEGY_BLUE_GREEN)
        return plot_argo(request, bounds);
    bool is_in_place = request->kind == KIND_STATEFUL_SET || request->kind == KIND_DAEMON_SET;
    return (is_in_place ? plot_in_place : plot_replica_sets)(arena, request, bounds);
}

amount course_peak(const struct course *course, amount each_old, amount each_new)
{
    amount peak = amount_known(course->waves) ? 0 : AMOUNT_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(course->extremes) && amount_known(peak); i++) {
        amount total = quantity_add(quantity_times(each_old, course->extremes[i].old_replicas),
                                    quantity_times(each_new, course->extremes[i].new_replicas));
        peak = amount_known(total) ? GREATER(peak, total) : AMOUNT_UNKNOWN;
    }
    return peak == INT64_MAX ? AMOUNT_UNKNOWN : peak;
}
