/* Decides what applying does to each workload. */
#include "kube/workload_kind.h"
#include "planner.h"
#include "rules/object_finding.h"

static void index_refusals(struct planner *planner, const finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = findings->items[i];
        const void *key[] = {finding->subject.cluster, finding->subject.scope, finding->root};
        if (finding->is_refusal)
            *table_slot(planner->arena, &planner->refusals, TABLE_KEY(key)) = finding;
    }
}

static const struct rule *find_refusal(const struct planner *planner, const struct object *object,
                                       symbol cluster)
{
    const void *key[] = {cluster, object->scope, object->root};
    const struct finding *finding = table_get(&planner->refusals, TABLE_KEY(key));
    if (!finding && cluster)
        return find_refusal(planner, object, NULL);
    return finding ? finding->rule : NULL;
}

static void add_changes(struct planner *planner, struct plan *plan, const change_list *changes,
                        bool is_sure)
{
    for (size_t i = 0; i < changes->count; i++) {
        struct change change = changes->items[i];
        struct source source = rendering_locate(planner->analysis->rendering,
                                                source_of_field(plan->object, change.field));
        change.field = NULL;
        LIST_PUSH(planner->arena, plan->changes, (struct planned_change){change, source, is_sure});
    }
}

/* Whether resuming the workload lets go a template that was changed during its pause. */
static enum truth releases_change(struct planner *planner, struct plan *plan,
                                  const struct member *running)
{
    struct strategy before =
        strategy_of(plan->object->kind, running->spec, running->object->api_version);
    bool is_resumed = before.paused && !plan->strategy.paused;
    bool is_opened = plan->strategy.type == STRATEGY_ROLLING &&
                     (before.type == STRATEGY_ON_DELETE ||
                      (amount_known(plan->strategy.partition) &&
                       plan->strategy.partition < LESSER(before.partition, plan->running)));
    if (!is_resumed && !is_opened)
        return TRUTH_NO;
    const char *event = is_resumed ? "It is resumed" : "Its strategy now updates more of its pods";
    struct plan_progress progress = plan_progress_of(running->object);
    if (!amount_known(progress.pods) || !amount_known(progress.updated)) {
        plan_note(planner, plan,
                  arena_format(planner->arena,
                               "%s; only a dump would show whether a change is waiting.", event));
        return TRUTH_UNKNOWN;
    }
    if (progress.updated < progress.pods)
        plan_note(planner, plan,
                  arena_format(planner->arena,
                               "%s, and a change made before is waiting to roll out.", event));
    return truth_of(progress.updated < progress.pods);
}

static enum truth judge_template(struct planner *planner, struct plan *plan,
                                 const struct transition *transition)
{
    struct template_effect effect = effect_on_template(planner->arena, transition);
    add_changes(planner, plan, &effect.sure, true);
    add_changes(planner, plan, &effect.possible, false);
    if (plan->object->moves_to_revision) {
        plan_note(planner, plan,
                  "Its release moves to another revision. To settle it, give a render of each, "
                  "the old one with --against.");
        return TRUTH_UNKNOWN;
    }
    if (effect.changes == TRUTH_YES)
        return TRUTH_YES;
    if (effect.changes == TRUTH_UNKNOWN && plan->basis == BASIS_NONE)
        plan_note(planner, plan, "To settle it, give " NEEDS_PREVIOUS_MANIFEST ".");
    if (plan->object->has_random_template) {
        plan_note(planner, plan,
                  "Its chart puts a new value in the template at each render. That restarts its "
                  "pods, unless the chart looks the old one up in the cluster.");
        effect.changes = TRUTH_UNKNOWN;
    }
    enum truth released = releases_change(planner, plan, transition->running);
    return released == TRUTH_NO ? effect.changes : released;
}

static bool has_replicas(const struct object *object)
{
    return object->kind != KIND_DAEMON_SET && object->kind != KIND_JOB &&
           object->kind != KIND_CRON_JOB;
}

static void judge_replicas(struct planner *planner, struct plan *plan,
                           const struct transition *transition)
{
    if (!has_replicas(plan->object)) {
        plan->running = plan->desired = plan_progress_of(transition->running->object).pods;
        return;
    }
    struct replica_effect effect = effect_on_replicas(transition);
    plan->running = effect.before;
    plan->desired = effect.after;
    if (effect.autoscaler && plan->basis == BASIS_RENDER)
        plan_note(planner, plan,
                  "An autoscaler sets the replicas; only a dump would show how many run now.");
    if (effect.least_after != effect.after)
        plan_note(planner, plan, "If the previous manifest set replicas, their number drops to 1.");
}

/* A Rollout's workloadRef takes the template of a Deployment, which most often has no pods itself.
 */
static void plan_as_partner(struct planner *planner, struct plan *plan,
                            const struct member *rollout)
{
    plan->strategy = strategy_of(KIND_ARGO_ROLLOUT, rollout->spec, rollout->object->api_version);
    plan->running = plan->desired = replicas_read(rollout->spec);
    plan_note(planner, plan,
              arena_format(planner->arena,
                           "The Rollout %s runs this template; the figures are its.",
                           text_or(rollout->object->name, UNNAMED)));
}

/* Why a new template replaces no pod for now. NULL if it does replace them. */
static const char *find_hold(const struct plan *plan)
{
    const struct strategy *strategy = &plan->strategy;
    enum kind kind = plan->object->kind;
    if (kind == KIND_JOB || kind == KIND_CRON_JOB || kind == KIND_REPLICA_SET ||
        kind == KIND_REPLICATION_CONTROLLER)
        return "Only the pods that it makes from now on get the new template.";
    if (strategy->type == STRATEGY_ON_DELETE)
        return "Under OnDelete a pod gets the new template only when it is deleted.";
    amount kept = LESSER(plan->running, plan->desired);
    if (kept > 0 && strategy->partition >= kept)
        return "Its partition holds back every pod that runs now.";
    return NULL;
}

/* Returns whether the template changes. */
static enum truth judge_update(struct planner *planner, struct plan *plan,
                               const struct transition *transition)
{
    judge_replicas(planner, plan, transition);
    enum truth changes = judge_template(planner, plan, transition);
    const struct member *partner = transition->proposed->maker->partner;
    if (partner && plan->object->kind == KIND_DEPLOYMENT && changes != TRUTH_NO)
        plan_as_partner(planner, plan, partner);

    /* A DaemonSet that fits no node now may fit some with its new template. */
    if (plan->object->kind == KIND_DAEMON_SET && changes != TRUTH_NO && plan->running == 0)
        plan->running = plan->desired = AMOUNT_UNKNOWN;

    const char *hold = find_hold(plan);
    bool is_held = hold || plan->strategy.paused;
    bool has_pods = plan->running != 0 && plan->desired != 0;
    if (changes == TRUTH_YES && is_held)
        plan->action = PLAN_HOLD;
    else if (changes != TRUTH_NO && has_pods && !is_held)
        plan->action = changes == TRUTH_YES ? PLAN_ROLL : PLAN_UNKNOWN;
    else
        plan->action = plan->running == plan->desired ? PLAN_NOTHING : PLAN_SCALE;
    if (hold && plan->action == PLAN_HOLD)
        plan_note(planner, plan, hold);
    return changes;
}

bool plan_covers(const struct object *object, bool is_compared)
{
    kind_set kinds = is_compared ? POD_MAKER_KINDS & ~KIND_BIT(KIND_POD) : workload_kinds();
    return (KIND_BIT(object->kind) & kinds) && (!object->owner || kind_is_workload(object->kind));
}

static void plan_workload(struct planner *planner, const struct transition *transition,
                          bool is_compared)
{
    const struct member *proposed = transition->proposed;
    const struct object *object = proposed->object;
    struct plan plan = {
        .object = object,
        .source = rendering_locate(planner->analysis->rendering, object->source),
        .cluster = transition->cluster,
        .basis = transition->applied.basis,
        .refusal = find_refusal(planner, object, transition->cluster),
        .running = AMOUNT_UNKNOWN,
        .desired = has_replicas(object) ? replicas_read(proposed->spec) : AMOUNT_UNKNOWN,
        .strategy = strategy_of(object->kind,
                                kind_is_workload(object->kind) ? transition->applied.most : NULL,
                                object->api_version),
    };
    bool has_new_template = true;
    if (transition->running) {
        has_new_template = judge_update(planner, &plan, transition) != TRUTH_NO;
    } else if (transition->needs) {
        plan_note(planner, &plan,
                  arena_format(planner->arena, "To settle it, give %s.", transition->needs));
    } else if (is_compared) {
        plan.action = PLAN_CREATE;
    } else if (proposed->maker->autoscaler) {
        plan.desired = proposed->maker->least;
        plan_note(planner, &plan,
                  "An autoscaler sets the replicas; the figures are for its minimum.");
    }
    if (plan.refusal)
        plan.action = PLAN_REFUSED;
    plan.restarts =
        plan.action == PLAN_UNKNOWN ? TRUTH_UNKNOWN : truth_of(plan.action == PLAN_ROLL);
    plan_measure(planner, &plan, transition, has_new_template);
    LIST_PUSH(planner->arena, planner->plans.workloads, plan);
}

static void visit(void *context, const struct transition *transition)
{
    struct planner *planner = context;
    const struct member *proposed = transition->proposed;
    bool is_compared = analysis_ran(planner->analysis, GROUP_CHANGE);
    if (proposed->maker && plan_covers(proposed->object, is_compared))
        plan_workload(planner, transition, is_compared);
    else if (transition->running)
        plan_add_changed_data(planner, transition);
}

struct plans plans_make(struct arena *arena, const struct analysis *analysis)
{
    struct planner planner = {.arena = arena, .analysis = analysis};
    index_refusals(&planner, &analysis->findings);
    transitions_visit(&analysis->running, &analysis->objects, visit, &planner);
    plan_find_stale_readers(&planner);
    if (analysis_ran(analysis, GROUP_CHANGE))
        plan_add_differences(&planner);
    return planner.plans;
}

const char *plan_action_name(enum plan_action action)
{
    static const char *const names[] = {
        [PLAN_ROLL] = "roll",    [PLAN_REMOVE] = "remove", [PLAN_CREATE] = "create",
        [PLAN_SCALE] = "scale",  [PLAN_HOLD] = "hold",     [PLAN_REFUSED] = "refused",
        [PLAN_NOTHING] = "none",
    };
    return names[action];
}
