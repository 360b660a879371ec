#include "kube/controller.h"

#include "base/buffer.h"
#include "kube/course.h"
#include "support/tree.h"

#include <criterion/criterion.h>
#include <inttypes.h>

TestSuite(controller, .timeout = 60);

static struct strategy rolling(amount surge, amount unavailable)
{
    return (struct strategy){.type = STRATEGY_ROLLING,
                             .max_surge = {surge, false},
                             .max_unavailable = {unavailable, false}};
}

/* Syncs until the controller has to wait, and lists the sums after each write. */
static const char *writes_of(struct controller *controller)
{
    controller_writes writes = {0};
    while (controller_sync(controller, &writes))
        continue;
    struct buffer text = {0};
    for (size_t i = 0; i < writes.count; i++)
        buffer_format(&text, "%" PRId64 "/%" PRId64 " ", writes.items[i].old_replicas,
                      writes.items[i].new_replicas);
    return buffer_finish(&text, test_arena());
}

/* 10 replicas whose new pods never become available, as in the recording scale-mid-rollout. */
static struct controller stuck(void)
{
    struct controller controller = {test_arena(), rolling(3, 2), 10, .new_set = CONTROLLER_NO_SET};
    LIST_PUSH(test_arena(), controller.sets, (struct controlled_set){10, 10, 10, 13});
    cr_assert_str_eq(writes_of(&controller), "10/3 8/3 8/5 ");
    controller.sets.items[0].available = 8;
    return controller;
}

Test(controller, scaling_in_mid_rollout_is_proportional)
{
    struct controller controller = stuck();
    controller.desired = 15;
    cr_expect_str_eq(writes_of(&controller), "11/5 11/7 ");
    controller.desired = 4;
    controller_writes writes = {0};
    controller_sync(&controller, &writes);
    cr_assert_eq(writes.count, 2);
    cr_expect(writes.items[0].to == 4 && writes.items[1].to == 3);
}

Test(controller, a_third_template_removes_the_unhealthy_pods_first)
{
    struct controller controller = stuck();
    controller.new_set = CONTROLLER_NO_SET;
    cr_expect_str_eq(writes_of(&controller), "13/0 8/0 8/5 ");
    cr_expect_eq(controller.sets.items[0].replicas, 8);
}

Test(controller, a_pause_stops_the_rollout_but_not_scaling)
{
    struct controller controller = stuck();
    controller.strategy.paused = true;
    controller.sets.items[1].available = 5;
    cr_expect_str_eq(writes_of(&controller), "");
    controller.desired = 0;
    cr_expect_str_eq(writes_of(&controller), "0/5 0/0 ");
}

Test(controller, recreate_stops_the_old_set_before_it_starts_the_new)
{
    struct controller controller = {
        test_arena(), {.type = STRATEGY_RECREATE}, 3, .new_set = CONTROLLER_NO_SET};
    LIST_PUSH(test_arena(), controller.sets, (struct controlled_set){3, 3, 3, 3});
    cr_expect_str_eq(writes_of(&controller), "0/0 0/3 ");
}

/* Runs the rollout with one pod becoming available at a time, which passes through every size. */
static amount slowest_peak(const struct course_request *request, amount each_old, amount each_new)
{
    amount desired = request->desired, peak = 0;
    struct controller controller = {test_arena(), request->strategy, desired,
                                    .new_set = CONTROLLER_NO_SET};
    LIST_PUSH(test_arena(), controller.sets, (struct controlled_set){desired, desired, desired, 0});
    controller_writes writes = {0};
    do {
        while (controller_sync(&controller, &writes))
            controller.sets.items[0].available = controller.sets.items[0].replicas;
    } while (controller.sets.items[1].available++ < desired);
    for (size_t i = 0; i < writes.count; i++)
        peak = GREATER(peak, writes.items[i].old_replicas * each_old +
                                 writes.items[i].new_replicas * each_new);
    return peak;
}

Test(controller, a_course_s_figures_match_its_steps_for_all_small_bounds)
{
    for (amount desired = 1; desired <= 12; desired++)
        for (amount surge = 0; surge <= 13; surge++)
            for (amount unavailable = !surge; unavailable <= desired; unavailable++) {
                struct course_request request = {rolling(surge, unavailable), desired, desired,
                                                 true, KIND_DEPLOYMENT};
                struct course course = course_plot(test_arena(), &request);
                struct course_step last = LIST_LAST(course.steps);
                cr_assert(last.old_replicas == 0 && last.new_replicas == desired);
                cr_assert_eq(course.waves,
                             (desired + surge + unavailable - 1) / (surge + unavailable));
                cr_assert_eq(course_peak(&course, 1, 5), slowest_peak(&request, 1, 5));
                cr_assert_eq(course_peak(&course, 5, 1), slowest_peak(&request, 5, 1));
            }
}
