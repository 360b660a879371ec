#include "analysis/extract_scope.h"

#include "base/table.h"
#include "explain/origin.h"

/* Kept on both sides of a window, so that what happens at its edge is seen to begin and to end. */
#define MARGIN (10 * MINUTE)

struct needs {
    struct arena *arena;
    struct table namespaces; /* empty if all are needed */
    struct interval time;
    struct table last_pods; /* by namespace and name: the last state of any pod of that name */
    struct table ended;     /* the namespaces of which nothing was left when `time` begins */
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

static void need_origin(struct needs *needs, const struct origin *origin)
{
    need_time(needs, origin->at, origin->mend ? origin->mend->record->at : MOMENT_UNKNOWN);
    if (!needs->namespaces.entries.count)
        return;
    need_namespace(needs, origin->object.namespace);
    for (size_t i = 0; i < origin->via.count; i++)
        need_namespace(needs, origin->via.items[i].namespace);
    if (origin->hit)
        need_namespace(needs, origin->hit->history->namespace);
}

static void need_finding(struct needs *needs, const struct finding *finding)
{
    need_time(needs, finding->at, finding->is_ongoing ? MOMENT_NEVER : finding->until);
    for (size_t i = 0; finding->harm && i < finding->harm->origins.count; i++)
        need_origin(needs, &finding->harm->origins.items[i]);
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

static moment end_of(const struct state *last)
{
    return last->is_gone ? last->at : MOMENT_NEVER;
}

static void note_lives(struct needs *needs, const struct history *history)
{
    bool has_ended = history->teardowns.count && history->end < needs->time.from;
    for (size_t i = 0; i < history->lives.count; i++) {
        const struct life *life = history->lives.items[i];
        const struct state *last = life_last_state(life);
        const symbol key[] = {history->namespace, life->name};
        has_ended &= end_of(last) < needs->time.from;
        if (life->kind != KIND_POD)
            continue;
        void **slot = table_slot(needs->arena, &needs->last_pods, TABLE_KEY(key));
        if (!*slot || end_of(last) > end_of(*slot))
            *slot = (void *)last;
    }

    /* Other clusters may have a namespace of that name. */
    size_t known = needs->ended.entries.count;
    void **slot = table_slot(needs->arena, &needs->ended, TABLE_KEY(history->namespace));
    *slot = has_ended && (*slot || needs->ended.entries.count > known) ? needs : NULL;
}

/* kube-system's uid is what tells one cluster from another. */
static bool is_in_place(const struct needs *needs, const struct record_subject *subject)
{
    return !needs->namespaces.entries.count || !subject->namespace ||
           table_get(&needs->namespaces, TABLE_KEY(subject->namespace)) ||
           (subject->kind == KIND_NAMESPACE && text_equal(subject->name, "kube-system"));
}

/* An origin may lie days before its harm, and a workload with half of its records would read as
 * harmed. So of the time before, only what can go without a trace does. */
static bool is_past(const struct needs *needs, const struct record_subject *subject)
{
    if (!moment_known(subject->at) || subject->at >= needs->time.from || !subject->namespace)
        return false;
    const symbol key[] = {subject->namespace, subject->name};
    const struct state *pod = table_get(&needs->last_pods, TABLE_KEY(key));
    if (subject->is_job_pod)
        return !pod;
    if (subject->is_event_of_pod && pod && end_of(pod) < needs->time.from)
        return true;
    return table_get(&needs->ended, TABLE_KEY(subject->namespace)) != NULL;
}

static bool keeps(const void *context, const struct record_subject *subject)
{
    const struct needs *needs = context;
    return is_in_place(needs, subject) && !is_past(needs, subject) &&
           !(subject->is_logged && subject->at > needs->time.until);
}

/* The records that show them may be left out. */
static log_loss_list losses_of(struct arena *arena, const struct coverage *coverage, moment until)
{
    log_loss_list losses = {0};
    for (size_t i = 0; i < coverage->clusters.count; i++) {
        const struct cluster_coverage *own = coverage->clusters.items[i];
        if (own->loses_records)
            LIST_PUSH(arena, losses,
                      (struct log_loss){own->cluster, MOMENT_UNKNOWN, MOMENT_UNKNOWN});
        for (size_t k = 0; k < own->gaps.count && own->gaps.items[k].from < until; k++)
            LIST_PUSH(arena, losses,
                      (struct log_loss){own->cluster, own->gaps.items[k].from,
                                        LESSER(own->gaps.items[k].until, until)});
    }
    return losses;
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
        note_lives(needs, timeline->histories.items[i]);
    struct extract_scope scope = {needs->time.until, keeps, needs, {0}};
    /* A gap in one part of a log may be filled by another part. */
    if (filter->namespace || filter_has_window(filter) || analysis->evidence.losses.count)
        scope.losses = losses_of(arena, &timeline->coverage, scope.until);
    return scope;
}
