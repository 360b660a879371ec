/* A plan's bounds, course, peak and least duration. */
#include "kube/quantity.h"
#include "kube/quota.h"
#include "kube/workload_kind.h"
#include "planner.h"

#include <inttypes.h>

struct plan_progress plan_progress_of(const struct object *workload)
{
    const struct workload_kind *kind = workload_kind_of(workload->kind);
    const struct node *status = node_get(workload->root, "status");
    if (!kind || !node_is_set(node_get(status, "observedGeneration")))
        return (struct plan_progress){AMOUNT_UNKNOWN, AMOUNT_UNKNOWN};
    const char *pods = text_or(kind->status.desired, kind->status.replicas);
    return (struct plan_progress){count_read(node_get(status, pods), 0),
                                  count_read(node_get(status, kind->status.updated), 0)};
}

/* The least time from a pod's creation until it is ready. Containers start side by side. */
static amount least_start_seconds(const struct pod_template *pod)
{
    static const enum probe_type gates[] = {PROBE_STARTUP, PROBE_READINESS};
    amount least = 0;
    EACH_CONTAINER (container, pod) {
        for (size_t i = 0; i < COUNT_OF(gates) && container->role != ROLE_INIT; i++) {
            const struct node *probe = container->probes[gates[i]];
            amount delay = probe ? probe_delay(probe) : 0;
            if (!amount_known(delay))
                return AMOUNT_UNKNOWN;
            least = GREATER(least, delay);
        }
    }
    return least;
}

static const struct node *template_in(const struct plan *plan, const struct node *spec)
{
    return node_at(spec,
                   plan->object->kind == KIND_CRON_JOB ? "jobTemplate.spec.template" : "template");
}

/* A LimitRange that runs still holds where the manifests bring none. */
static amount peak_request(const struct plan *plan, const struct transition *transition,
                           const struct pod_template *new, const char *resource)
{
    const struct member *running = transition->running;
    const struct pod_template *old = running && running->maker ? &running->maker->pod : new;
    const struct space *proposed = transition->proposed->space;
    const struct space *before = transition->space ? transition->space : proposed;
    const struct space *after = proposed->kinds & KIND_BIT(KIND_LIMIT_RANGE) ? proposed : before;
    struct quota_measure measure = {.resource = resource};
    return course_peak(&plan->course, quota_charge_in(before, old, measure),
                       quota_charge_in(after, new, measure));
}

static void weigh(struct plan *plan, const struct transition *transition)
{
    struct pod_template new =
        pod_template_read(transition->scratch, template_in(plan, transition->applied.most));
    const struct course *course = &plan->course;
    plan->peak_pods = course_peak(course, 1, 1);
    plan->peak_cpu = plan->peak_memory = AMOUNT_UNKNOWN;
    plan->wave_seconds = amount_add(least_start_seconds(&new), plan->strategy.min_ready_seconds);
    plan->least_seconds = quantity_times(plan->wave_seconds, course->waves);
    if (!new.spec)
        return;
    plan->peak_cpu = peak_request(plan, transition, &new, "cpu");
    plan->peak_memory = peak_request(plan, transition, &new, "memory");
}

/* With some pods replaced already, a course from a settled state bounds no duration. */
static void allow_for_progress(struct planner *planner, struct plan *plan,
                               const struct member *running)
{
    struct plan_progress progress = plan_progress_of(running->object);
    if (progress.updated <= 0 || progress.updated >= progress.pods)
        return;
    plan_note(
        planner, plan,
        arena_format(planner->arena,
                     "A rollout is under way; the figures are those of a %s that has settled.",
                     plan->object->kind_name));
    plan->least_seconds = AMOUNT_UNKNOWN;
}

static void note_argo_waits(struct planner *planner, struct plan *plan, const struct node *spec)
{
    const struct node *steps = node_at(spec, "strategy.canary.steps");
    const struct node *promotes = node_at(spec, "strategy.blueGreen.autoPromotionEnabled");
    size_t manual = 0;
    NODE_EACH (step, steps)
        if (!manual && node_get(step, "pause") && !node_is_set(node_at(step, "pause.duration")))
            manual = (size_t)(step - steps->children) + 1;
    if (node_count(steps))
        plan_note(planner, plan,
                  arena_format(planner->arena, "Its canary has %zu step%s, which add to the time.",
                               node_count(steps), text_plural((int64_t)node_count(steps))));
    if (manual)
        plan_note(planner, plan,
                  arena_format(planner->arena, "At step %zu it waits to be promoted.", manual));
    if (node_is(promotes, NODE_BOOLEAN) && !node_is_true(promotes))
        plan_note(planner, plan, "The old pods serve until it is promoted.");
}

static void note_limits(struct planner *planner, struct plan *plan, const struct node *spec)
{
    amount partition = plan->strategy.partition;
    if (partition > 0 && plan->strategy.type == STRATEGY_ROLLING)
        plan_note(planner, plan,
                  arena_format(planner->arena,
                               "Its partition keeps the first %" PRId64
                               " pod%s on the old template.",
                               partition, text_plural(partition)));
    if (plan->object->kind == KIND_DAEMON_SET && !amount_known(plan->desired))
        plan_note(planner, plan,
                  "It has a pod on each node that it fits; only a dump would show how many.");
    note_argo_waits(planner, plan, spec);
}

void plan_measure(struct planner *planner, struct plan *plan, const struct transition *transition,
                  bool has_new_template)
{
    plan->bounds = bounds_resolve(&plan->strategy, plan->desired);
    struct course_request request = {plan->strategy, plan->running, plan->desired, has_new_template,
                                     plan->object->kind};
    if (plan->action != PLAN_CREATE && !amount_known(plan->running))
        request.running = plan->desired;
    plan->course = plan->action == PLAN_REFUSED ? (struct course){.waves = AMOUNT_UNKNOWN}
                                                : course_plot(planner->arena, &request);
    weigh(plan, transition);
    if (plan->restarts != TRUTH_NO)
        note_limits(planner, plan, transition->applied.most);
    if (transition->running)
        allow_for_progress(planner, plan, transition->running);
}
