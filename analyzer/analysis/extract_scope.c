#include "analysis/extract_scope.h"

#include "base/table.h"

/* Kept on both sides of a window, so that what happens at its edge is seen to begin and to end. */
#define MARGIN (10 * MINUTE)

struct needs {
    struct arena *arena;
    struct table namespaces; /* empty if all are needed */
    struct interval time;
    struct table pods; /* by namespace and name: those that were not yet gone when that begins */
};

static void need_namespace(struct needs *needs, symbol namespace)
{
    *table_slot(needs->arena, &needs->namespaces, TABLE_KEY(namespace)) = needs;
}

static void need_time(struct needs *needs, moment from, moment until)
{
    if (moment_known(from))
        needs->time.from = LESSER(needs->time.from, from);
    needs->time.until = GREATER(needs->time.until, until);
}

static void need_finding(struct needs *needs, const struct finding *finding)
{
    need_time(needs, finding->at, finding->is_ongoing ? MOMENT_NEVER : finding->until);
}

static void need_rollouts(struct needs *needs, const struct workload *workload,
                          const struct filter *filter)
{
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        if (filter_keeps_rollout(filter, rollout))
            need_time(needs, rollout->started_at,
                      moment_known(rollout->ended_at) ? rollout->ended_at : MOMENT_NEVER);
    }
}

static void need_pods(struct needs *needs, const struct history *history)
{
    for (size_t i = 0; i < history->lives.count; i++) {
        const struct life *life = history->lives.items[i];
        const struct state *last = life_last_state(life);
        const symbol key[] = {history->namespace, life->name};
        if (life->kind == KIND_POD && (!last->is_gone || last->at >= needs->time.from))
            *table_slot(needs->arena, &needs->pods, TABLE_KEY(key)) = needs;
    }
}

/* kube-system's uid is what tells one cluster from another. */
static bool is_in_place(const struct needs *needs, const struct record_subject *subject)
{
    return !needs->namespaces.entries.count || !subject->namespace ||
           table_get(&needs->namespaces, TABLE_KEY(subject->namespace)) ||
           (subject->kind == KIND_NAMESPACE && text_equal(subject->name, "kube-system"));
}

/* An origin may lie days before its harm, so of the time before only the bulk is left out: Events,
 * and the pods that were gone. */
static enum extract_choice choose(const void *context, const struct record_subject *subject)
{
    const struct needs *needs = context;
    if (!is_in_place(needs, subject) || (subject->is_logged && subject->at > needs->time.until))
        return EXTRACT_LEAVE_OUT;
    if (!moment_known(subject->at) || subject->at >= needs->time.from)
        return EXTRACT_KEEP;
    const symbol key[] = {subject->namespace, subject->name};
    bool is_bulk = subject->kind == KIND_EVENT ||
                   (subject->kind == KIND_POD && !table_get(&needs->pods, TABLE_KEY(key)));
    return is_bulk ? EXTRACT_LEAVE_OUT : EXTRACT_KEEP_AS_CONTEXT;
}

struct extract_scope extract_scope_of(struct analysis *analysis, const struct filter *filter)
{
    struct arena *arena = &analysis->run.arena;
    struct needs *needs = ARENA_NEW(arena, struct needs);
    *needs = (struct needs){.arena = arena, .time = filter->window};
    if (filter->namespace)
        need_namespace(needs, intern(analysis->run.symbols, filter->namespace));
    for (size_t i = 0; i < analysis->findings.count; i++)
        if (filter_keeps_finding(filter, analysis->findings.items[i]))
            need_finding(needs, analysis->findings.items[i]);

    const struct timeline *timeline = analysis->timeline;
    for (size_t i = 0; i < timeline->workloads.count; i++)
        if (filter_keeps_workload(filter, timeline->workloads.items[i]))
            need_rollouts(needs, timeline->workloads.items[i], filter);
    needs->time.from -= moment_known(needs->time.from) ? MARGIN : 0;
    needs->time.until += moment_known(needs->time.until) ? MARGIN : 0;
    for (size_t i = 0; moment_known(needs->time.from) && i < timeline->histories.count; i++)
        need_pods(needs, timeline->histories.items[i]);
    return (struct extract_scope){needs->time.from, needs->time.until, choose, needs};
}
