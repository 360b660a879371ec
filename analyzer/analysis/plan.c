#include "analysis/plan.h"

#include "base/table.h"
#include "kube/quantity.h"
#include "rules/object_finding.h"

struct planner {
    struct arena *arena;
    bool knows_running;
    struct table refusals; /* findings, by cluster and root */
    plan_list plans;
};

static void index_refusals(struct planner *planner, const finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = findings->items[i];
        const void *key[] = {finding->subject.cluster, finding->root};
        if (finding->is_refusal)
            *table_slot(planner->arena, &planner->refusals, TABLE_KEY(key)) = finding;
    }
}

static const struct rule *find_refusal(const struct planner *planner, const struct object *object,
                                       symbol cluster)
{
    const void *key[] = {cluster, object->root};
    const struct finding *finding = table_get(&planner->refusals, TABLE_KEY(key));
    if (!finding && cluster)
        return find_refusal(planner, object, NULL);
    return finding ? finding->rule : NULL;
}

static void add_note(struct planner *planner, struct plan *plan, const char *note)
{
    LIST_PUSH(planner->arena, plan->notes, note);
}

static void add_changes(struct planner *planner, struct plan *plan, const change_list *changes,
                        bool is_sure)
{
    for (size_t i = 0; i < changes->count; i++) {
        struct change change = changes->items[i];
        struct source source = source_of_field(plan->object, change.field);
        change.field = NULL;
        LIST_PUSH(planner->arena, plan->changes, (struct planned_change){change, source, is_sure});
    }
}

/* The pods that a dump's status counts, and those of them that have its template. */
struct progress {
    amount pods, updated;
};

static struct progress progress_of(const struct object *deployment)
{
    const struct node *status = node_get(deployment->root, "status");
    if (!node_is_set(node_get(status, "observedGeneration")))
        return (struct progress){AMOUNT_UNKNOWN, AMOUNT_UNKNOWN};
    return (struct progress){count_read(node_get(status, "replicas"), 0),
                             count_read(node_get(status, "updatedReplicas"), 0)};
}

/* Whether resuming the Deployment lets go a template that was changed during its pause. */
static enum truth releases_change(struct planner *planner, struct plan *plan,
                                  const struct member *running)
{
    if (plan->strategy.paused || !node_is_true(node_get(running->spec, "paused")))
        return TRUTH_NO;
    struct progress progress = progress_of(running->object);
    if (!amount_known(progress.pods) || !amount_known(progress.updated)) {
        add_note(planner, plan,
                 "It is resumed; only a dump would show whether a change is waiting.");
        return TRUTH_UNKNOWN;
    }
    if (progress.updated < progress.pods)
        add_note(planner, plan, "It is resumed, and a change made before is waiting to roll out.");
    return truth_of(progress.updated < progress.pods);
}

static enum truth judge_template(struct planner *planner, struct plan *plan,
                                 const struct transition *transition)
{
    struct template_effect effect = effect_on_template(planner->arena, transition);
    add_changes(planner, plan, &effect.sure, true);
    add_changes(planner, plan, &effect.possible, false);
    if (effect.changes == TRUTH_YES)
        return TRUTH_YES;
    if (effect.changes == TRUTH_UNKNOWN && plan->basis == BASIS_NONE)
        add_note(planner, plan, "To settle it, give " NEEDS_PREVIOUS_MANIFEST ".");
    enum truth released = releases_change(planner, plan, transition->running);
    return released == TRUTH_NO ? effect.changes : released;
}

static void judge_replicas(struct planner *planner, struct plan *plan,
                           const struct transition *transition)
{
    struct replica_effect effect = effect_on_replicas(transition);
    plan->running = effect.before;
    plan->desired = effect.after;
    if (effect.autoscaler && plan->basis == BASIS_RENDER)
        add_note(planner, plan,
                 "An autoscaler sets the replicas; only a dump would show how many run now.");
    if (effect.least_after != effect.after)
        add_note(planner, plan, "If the previous manifest set replicas, their number drops to 1.");
}

/* Returns whether the template changes. */
static enum truth judge_update(struct planner *planner, struct plan *plan,
                               const struct transition *transition)
{
    judge_replicas(planner, plan, transition);
    enum truth changes = judge_template(planner, plan, transition);
    bool has_pods = plan->running != 0 && plan->desired != 0;
    if (changes == TRUTH_YES && plan->strategy.paused)
        plan->action = PLAN_HOLD;
    else if (changes != TRUTH_NO && has_pods && !plan->strategy.paused)
        plan->action = changes == TRUTH_YES ? PLAN_ROLL : PLAN_UNKNOWN;
    else
        plan->action = plan->running == plan->desired ? PLAN_NOTHING : PLAN_SCALE;
    return changes;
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

static void measure(struct plan *plan, const struct transition *transition)
{
    const struct node *template = node_get(transition->applied.most, "template");
    struct pod_template new = pod_template_read(transition->scratch, template);
    const struct pod_template *old = transition->running ? &transition->running->maker->pod : &new;
    const struct course *course = &plan->course;
    plan->peak_pods = course_peak(course, 1, 1);
    plan->peak_cpu = course_peak(course, pod_request(old, "cpu"), pod_request(&new, "cpu"));
    plan->peak_memory =
        course_peak(course, pod_request(old, "memory"), pod_request(&new, "memory"));
    plan->wave_seconds = amount_add(least_start_seconds(&new), plan->strategy.min_ready_seconds);
    plan->least_seconds = quantity_times(plan->wave_seconds, course->waves);
}

/* With some pods replaced already, a course from a settled state bounds no duration. */
static void allow_for_progress(struct planner *planner, struct plan *plan,
                               const struct member *running)
{
    struct progress progress = progress_of(running->object);
    if (progress.updated <= 0 || progress.updated >= progress.pods)
        return;
    add_note(planner, plan,
             "A rollout is under way; the figures are those of a Deployment that has settled.");
    plan->least_seconds = AMOUNT_UNKNOWN;
}

static void make_plan(void *context, const struct transition *transition)
{
    struct planner *planner = context;
    const struct member *proposed = transition->proposed;
    if (proposed->object->kind != KIND_DEPLOYMENT)
        return;
    struct plan plan = {
        .object = proposed->object,
        .cluster = transition->cluster,
        .basis = transition->applied.basis,
        .refusal = find_refusal(planner, proposed->object, transition->cluster),
        .running = AMOUNT_UNKNOWN,
        .desired = replicas_read(proposed->spec),
        .strategy = strategy_read(transition->applied.most, proposed->object->api_version),
    };
    bool has_new_template = true;
    if (transition->running) {
        has_new_template = judge_update(planner, &plan, transition) != TRUTH_NO;
    } else if (transition->is_unplaced) {
        add_note(planner, &plan, "To settle it, give " NEEDS_NAMESPACE ".");
    } else if (planner->knows_running) {
        plan.action = PLAN_CREATE;
    } else if (proposed->maker->autoscaler) {
        plan.desired = proposed->maker->least;
        add_note(planner, &plan,
                 "An autoscaler sets the replicas; the figures are for its minimum.");
    }
    if (plan.refusal)
        plan.action = PLAN_REFUSED;
    plan.restarts =
        plan.action == PLAN_UNKNOWN ? TRUTH_UNKNOWN : truth_of(plan.action == PLAN_ROLL);
    plan.bounds = bounds_resolve(&plan.strategy, plan.desired);

    struct course_request request = {plan.strategy, plan.running, plan.desired, has_new_template};
    if (plan.action != PLAN_CREATE && !amount_known(plan.running))
        request.running = plan.desired;
    plan.course = plan.action == PLAN_REFUSED ? (struct course){.waves = AMOUNT_UNKNOWN}
                                              : course_plot(planner->arena, &request);
    measure(&plan, transition);
    if (transition->running)
        allow_for_progress(planner, &plan, transition->running);
    LIST_PUSH(planner->arena, planner->plans, plan);
}

plan_list plans_make(struct arena *arena, const struct analysis *analysis)
{
    struct planner planner = {.arena = arena,
                              .knows_running = analysis_ran(analysis, GROUP_CHANGE)};
    index_refusals(&planner, &analysis->findings);
    transitions_visit(&analysis->running, &analysis->objects, make_plan, &planner);
    return planner.plans;
}

const char *plan_action_name(enum plan_action action)
{
    static const char *const names[] = {
        [PLAN_ROLL] = "roll", [PLAN_CREATE] = "create",   [PLAN_SCALE] = "scale",
        [PLAN_HOLD] = "hold", [PLAN_REFUSED] = "refused", [PLAN_NOTHING] = "none",
    };
    return names[action];
}
