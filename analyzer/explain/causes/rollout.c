/* What went wrong with a rollout. */
#include "base/bisect.h"
#include "history/chain.h"
#include "pod.h"

/* Timestamps inside objects are cut to whole seconds. */
static moment start_of(const struct rollout *rollout)
{
    return moment_known(rollout->started_at) ? moment_whole_second(rollout->started_at)
                                             : MOMENT_UNKNOWN;
}

static moment or_never(moment at)
{
    return moment_known(at) ? at : MOMENT_NEVER;
}

/* A rollout with no number has no successor on its ReplicaSet. */
static bool may_be_reused(const struct workload *workload, const struct rollout *rollout)
{
    return rollout->revision > 0 && rollout != &LIST_LAST(workload->rollouts);
}

/* The time in which it may have been under way. Empty if it completed, or was superseded, at an
 * unknown time: its ReplicaSet's pods may be those of a later revision. */
static struct interval window_of(const struct workload *workload, const struct rollout *rollout)
{
    moment until = LESSER(or_never(rollout->superseded_at), workload->deleting_since);
    if (rollout->outcome == OUTCOME_COMPLETE ||
        (rollout->outcome == OUTCOME_ABORTED && moment_known(rollout->ended_at)))
        until = LESSER(until, rollout->ended_at);
    else if (may_be_reused(workload, rollout) && !moment_known(rollout->superseded_at))
        until = rollout->stall ? LESSER(until, rollout->stalled_at + SECOND) : MOMENT_UNKNOWN;
    return (struct interval){start_of(rollout), until};
}

static size_t pods_born_before(const life_list *pods, moment at)
{
    size_t leading;
    BISECT(leading, pods->count, pods->items[leading]->states.items[0].at < at);
    return leading;
}

/* How many of its first pods were gone by `at`, as far as that is cheap to tell. A ReplicaSet that
 * had no replicas brings none along, and nor does a revision that another had wholly replaced. */
static size_t pods_gone_before(const struct rollout *rollout, moment at)
{
    const life_list *pods = &rollout->group->pods;
    size_t born = pods_born_before(pods, at);
    if (rollout->replica_set) {
        const struct state *before = life_state_at(rollout->replica_set, at - 1);
        return before && before->replicas == 0 ? born : 0;
    }
    const struct rollout *previous =
        workload_rollout(history_workload_of(pods->items[0]), rollout->revision - 1);
    return previous && previous->outcome == OUTCOME_COMPLETE && previous->group != rollout->group
               ? born
               : 0;
}

/* The pods that can have lived in the window, so that a revision that is used again and again does
 * not have all its pods looked at each time. */
static life_list pods_of_window(const struct rollout *rollout, struct interval window)
{
    if (!rollout->group || !rollout->group->pods.count || window.until <= window.from)
        return (life_list){0};
    const life_list *pods = &rollout->group->pods;
    size_t first = moment_known(window.from) ? pods_gone_before(rollout, window.from) : 0;
    return (life_list){.items = pods->items + first,
                       .count = pods_born_before(pods, window.until) - first};
}

static bool lived_in(const struct life *pod, struct interval window)
{
    const struct state *last = life_last_state(pod);
    return !last->is_gone || last->at >= window.from;
}

static moment first_sized_at(const struct life *replica_set)
{
    for (size_t i = 0; i < replica_set->states.count; i++)
        if (replica_set->states.items[i].replicas > 0)
            return replica_set->states.items[i].at;
    return MOMENT_UNKNOWN;
}

/* Only the last few are looked at, since a Deployment can have any number. */
static bool has_older_live_set(const struct workload *workload, const struct life *own, moment at)
{
    enum { REACH = 16 };
    life_list sets = workload->replica_sets;
    moment since = first_sized_at(own);
    for (size_t i = sets.count; i-- > 0 && sets.count - i <= REACH;) {
        const struct state *state = life_state_at(sets.items[i], at);
        if (sets.items[i] == own || !state || state->is_gone || state->replicas <= 0)
            continue;
        /* One that has grown since is a newer revision, or the target of a rollback. */
        const struct state *rise = chain_resize(sets.items[i], at, DIRECTION_UP);
        if (first_sized_at(sets.items[i]) < since && !(rise && rise->at > since))
            return true;
    }
    return false;
}

/* Where the outcome is unknown, an older revision that still has replicas shows that it was under
 * way. So does a pod of its first wave that never started; one that failed may have served first.
 */
static bool was_under_way(const struct workload *workload, const struct rollout *rollout,
                          const struct explanation *trouble)
{
    if (rollout->outcome != OUTCOME_UNKNOWN ||
        (rollout->replica_set && has_older_live_set(workload, rollout->replica_set, trouble->at)))
        return true;
    if (!moment_known(rollout->started_at) || cause_is_failure(trouble->cause))
        return false;
    moment born = trouble->pod ? trouble->pod->states.items[0].at : trouble->at;
    return born <= rollout->started_at + INFERENCE_SLACK;
}

/* Pods often wait a moment for a node or a mount. A dump does not show how long it was taken after
 * its last timestamp, so only a log or a deletion can show that the wait was brief. */
static bool is_brief_wait(const struct explanation *obstacle)
{
    if (obstacle->cause != CAUSE_UNSCHEDULABLE && obstacle->cause != CAUSE_VOLUME)
        return false;
    moment end = pod_deleted_at(obstacle->pod);
    if (end == MOMENT_NEVER && observation_is_logged(obstacle->proof))
        end = obstacle->pod->history->end;
    return end < obstacle->at + BRIEF_WAIT;
}

/* In a rollout that completed, a pod that is known only from Events may have got past unseen. */
static bool is_lasting(const struct rollout *rollout, const struct explanation *obstacle)
{
    /* What someone mended in the end is still why the rollout stalled, or took so long. */
    if (obstacle->is_overcome && (rollout->stall || rollout->outcome == OUTCOME_COMPLETE))
        return obstacle_holds_at(obstacle, rollout->stall
                                               ? rollout->stalled_at
                                               : obstacle->at + 3 * ROUTINE_START) == TRUTH_YES;
    return !obstacle->is_overcome && !is_brief_wait(obstacle) &&
           (rollout->outcome != OUTCOME_COMPLETE || !life_last_state(obstacle->pod)->is_inferred);
}

static void add_pod_troubles(struct arena *arena, const struct workload *workload,
                             const struct rollout *rollout, const struct life *pod,
                             explanation_list *list)
{
    struct interval window = window_of(workload, rollout);
    /* With no date for a rollback, only the pods that are still there are surely its own. */
    bool is_undated = !moment_known(window.from) && rollout->trigger == TRIGGER_ROLLBACK;
    if (!lived_in(pod, window) || (is_undated && pod_deleted_at(pod) != MOMENT_NEVER))
        return;
    explanation_list troubles = explain_pod(arena, pod);
    for (size_t i = 0; i < troubles.count; i++) {
        struct explanation trouble = troubles.items[i];
        if (!cause_is_failure(trouble.cause)) {
            if (!is_lasting(rollout, &trouble) || pod_deleted_at(pod) <= window.from)
                continue;
            /* A rollback takes over the pods of its ReplicaSet, stuck as they are. */
            trouble.at = GREATER(trouble.at, rollout->started_at);
        }
        if (is_within(window, trouble.at) && was_under_way(workload, rollout, &trouble))
            LIST_PUSH(arena, *list, trouble);
    }
}

static struct explanation first_refusal(const struct workload *workload,
                                        const struct rollout *rollout)
{
    struct interval window = window_of(workload, rollout);
    struct explanation earliest = explanation_of(CAUSE_UNKNOWN, MOMENT_UNKNOWN, NULL);
    const struct life *replica_set = rollout->replica_set;
    if (replica_set)
        find_refusal(replica_set, window, &earliest);
    /* The Deployment copies the condition from any of its ReplicaSets, so it is the last resort. */
    if (!earliest.proof && (!replica_set || !life_last_with_spec(replica_set)))
        find_refusal(workload->life, window, &earliest);
    return earliest;
}

/* The scheduler and a kubelet can disagree once, about a node that has just filled up. */
static void drop_lone_rejection(explanation_list *list)
{
    size_t count = 0, last = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += list->items[i].cause == CAUSE_REJECTED;
        last = list->items[i].cause == CAUSE_REJECTED ? i : last;
    }
    if (count == 1)
        list->items[last] = list->items[--list->count];
}

static bool has_long_been_ready(const struct life *pod)
{
    const struct pod_status *status = state_pod_status(pod, life_last_state(pod));
    return status && status->ready && status->ready->status == TRUTH_YES &&
           moment_known(status->ready->since) &&
           pod->history->end - status->ready->since > DEFAULT_DEADLINE;
}

/* With no Progressing condition, a dump does not say when the newest rollout ended. It is long over
 * if only its pods are left, and one of them has long been ready. */
static bool is_long_over(const struct workload *workload, const struct rollout *rollout)
{
    const struct state *last = life_last_state(workload->life);
    const struct workload_status *status = state_workload_status(workload->life, last);
    if (!status || status->progressing || observation_is_logged(last->proof) || rollout->stall ||
        !workload->rollouts.count || rollout != &LIST_LAST(workload->rollouts) ||
        (rollout->write && rollout->outcome == OUTCOME_COMPLETE))
        return false;
    bool has_served = false;
    for (size_t i = 0; i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        const struct state *state = life_last_state(pod);
        if (state->is_gone || state->standing.active != TRUTH_YES)
            continue;
        if (pod_group_of(pod) != rollout->group)
            return false;
        has_served |= has_long_been_ready(pod);
    }
    return has_served;
}

explanation_list rollout_troubles(struct arena *arena, const struct workload *workload,
                                  const struct rollout *rollout)
{
    explanation_list list = {0};
    if (is_long_over(workload, rollout))
        return list;
    life_list pods = pods_of_window(rollout, window_of(workload, rollout));
    for (size_t i = 0; i < pods.count; i++)
        add_pod_troubles(arena, workload, rollout, pods.items[i], &list);

    drop_lone_rejection(&list);

    struct explanation refusal = first_refusal(workload, rollout);
    if (refusal.proof && was_under_way(workload, rollout, &refusal))
        LIST_PUSH(arena, list, refusal);
    explanations_sort(&list);
    return list;
}

explanation_list rollout_early_failures(struct arena *arena, const struct rollout *rollout,
                                        int64_t span)
{
    explanation_list list = {0};
    if (rollout->outcome != OUTCOME_COMPLETE || !moment_known(rollout->ended_at) ||
        !moment_known(rollout->started_at))
        return list;
    struct interval window = {start_of(rollout),
                              LESSER(rollout->ended_at + span, or_never(rollout->superseded_at))};
    life_list pods = pods_of_window(rollout, window);
    for (size_t i = 0; i < pods.count; i++) {
        if (!lived_in(pods.items[i], window))
            continue;
        explanation_list failures = pod_failures(arena, pods.items[i]);
        for (size_t f = 0; f < failures.count; f++)
            if (is_within(window, failures.items[f].at))
                LIST_PUSH(arena, list, failures.items[f]);
    }
    explanations_sort(&list);
    return list;
}

/* Whether all its containers run, and it is still not ready. */
static bool is_running_unready(const struct life *pod, const struct state *state)
{
    const struct pod_status *status = state_pod_status(pod, state);
    if (!status || !status->containers || state->standing.active != TRUTH_YES ||
        state->standing.ready != TRUTH_NO)
        return false;
    for (size_t i = 0; i < status->containers->count; i++)
        if (!moment_known(status->containers->items[i].running_since))
            return false;
    return true;
}

static struct explanation find_unready_pod(const struct rollout *rollout, moment at)
{
    life_list pods = pods_of_window(rollout, (struct interval){start_of(rollout), at + SECOND});
    for (size_t i = 0; i < pods.count; i++) {
        const struct life *pod = pods.items[i];
        const struct state *state = life_state_at(pod, at);
        if (state && state->is_inferred && state->standing.ready != TRUTH_YES &&
            !life_last_state(pod)->is_inferred)
            state = life_last_state(pod);
        if (!state || !is_running_unready(pod, state))
            continue;
        struct explanation unready = explanation_of(CAUSE_NOT_READY, state->at, state->proof);
        const struct observation *probe = life_event_during(
            pod, SIGNS_OF_FAILED_PROBE, (struct interval){start_of(rollout), MOMENT_NEVER});
        unready.pod = pod;
        unready.detail = probe ? probe->event->message : NULL;
        return unready;
    }
    return explanation_of(CAUSE_UNKNOWN, MOMENT_UNKNOWN, NULL);
}

/* What the pod suffers from is the fault of its own revision, and not the reason for this stall. */
static struct explanation explain_stuck_pod(const struct rollout *rollout)
{
    const struct life *pod = rollout->stuck_pod;
    const struct state *state = life_state_at(pod, rollout->stalled_at);
    struct explanation stuck =
        explanation_of(CAUSE_STUCK_POD, rollout->stalled_at,
                       (state && !state->is_inferred ? state : life_last_state(pod))->proof);
    stuck.pod = pod;
    stuck.detail = pod->name;
    return stuck;
}

/* A workload that replaces pods in place also waits for the others: for one that does not end, or
 * that uses up what may be unavailable. */
static struct explanation find_awaited_pod(struct arena *arena, const struct workload *workload)
{
    for (size_t i = workload->pods.count; i-- > 0;) {
        const struct life *pod = workload->pods.items[i];
        const struct state *last = life_last_state(pod);
        if (last->is_gone || last->standing.ready != TRUTH_NO)
            continue;
        struct explanation why = last->is_deleting ? explain_lingering(pod, workload->history->end)
                                                   : explain_absence(arena, pod);
        if (why.cause != CAUSE_UNKNOWN)
            return why;
    }
    return explanation_of(CAUSE_UNKNOWN, MOMENT_UNKNOWN, NULL);
}

struct explanation explain_rollout(struct arena *arena, const struct workload *workload,
                                   const struct rollout *rollout)
{
    explanation_list troubles = rollout_troubles(arena, workload, rollout);
    struct explanation found = explanation_of(CAUSE_UNKNOWN, MOMENT_UNKNOWN, NULL);
    if (rollout->stuck_pod)
        found = explain_stuck_pod(rollout);
    else if (troubles.count)
        found = explanations_commonest(arena, troubles);
    else if (rollout->stall)
        found = find_unready_pod(rollout, rollout->stalled_at);
    if (!found.proof && rollout->group && !moment_known(rollout->superseded_at))
        found = explain_unready_pods(arena, rollout->group->pods);
    if (!found.proof && rollout->stall && rollout->moved_at == MOMENT_NEVER &&
        !moment_known(rollout->superseded_at))
        found = find_awaited_pod(arena, workload);
    found.write = rollout->write;
    return found;
}
