/* The controller replaces nothing while a pod is not ready, not even that pod. So one that a bad
 * revision left behind blocks the rollback or the fix, until someone deletes it. */
#include "history/chain.h"
#include "stateful_set.h"
#include "workloads/progress.h"

/* The time up to its deletion, or the end, in which the pod was not ready. One that came round by
 * itself was only slow. */
static struct interval last_unready_spell(const struct life *pod)
{
    struct interval spell = {MOMENT_NEVER, pod->history->end};
    const struct state *state = life_last_state(pod);
    for (; state && state->standing.active == TRUTH_NO; state = life_state_before(pod, state))
        spell.until = state->at;
    for (; state && state->standing.active == TRUTH_YES && state->standing.ready == TRUTH_NO;
         state = life_state_before(pod, state)) {
        const struct pod_status *status = state_pod_status(pod, state);
        spell.from = LESSER(spell.from, state->at);
        if (!state->write && status && status->ready && moment_known(status->ready->since))
            spell.from = LESSER(spell.from, status->ready->since);
    }
    return spell;
}

/* Behind a partition or under OnDelete the pod is meant to stay. */
static bool is_due_for_update(const struct life *pod, const struct state *workload)
{
    const struct strategy *strategy = workload->spec ? &workload->spec->strategy : NULL;
    int64_t index;
    return strategy && strategy->type == STRATEGY_ROLLING && amount_known(strategy->partition) &&
           pod_index(pod, strategy, &index) && index >= strategy->partition;
}

/* A dump may have been taken any time after its last timestamp, and a pod that backs off or fits no
 * node writes no new one. */
static bool is_dumped_in_trouble(const struct life *pod)
{
    const struct state *last = life_last_state(pod);
    const struct pod_status *status = state_pod_status(pod, last);
    if (!status || observation_is_logged(last->proof))
        return false;
    const struct container_statuses *lists[] = {status->init_containers, status->containers};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; lists[i] && j < lists[i]->count; j++) {
            const char *reason = lists[i]->items[j].waiting_reason;
            if (text_ends_with(reason, "BackOff") || text_contains(reason, "Err"))
                return true;
        }
    }
    return status->scheduled && status->scheduled->status == TRUTH_NO;
}

/* The evidence may end before the wait has lasted, and a dump does not show when an undo came. A
 * pod that is still stuck at the end will stay so, if it has been down that long or shows why. */
static void judge_wait(struct workload *workload, struct rollout *rollout, const struct life *pod,
                       struct interval spell)
{
    moment until = LESSER(spell.until, under_way_until(workload, rollout));
    moment due = GREATER(spell.from, rollout->begun_by) + STUCK_POD_WAIT;
    if (due > until && until >= workload->history->end) {
        moment noticed = rollout->begun_by + (moment_known(rollout->started_at) ? BEGIN_TIME : 0);
        due = is_dumped_in_trouble(pod) ? until : GREATER(spell.from + STUCK_POD_WAIT, noticed);
    }
    if (due > until)
        return;
    const struct state *state = life_state_at(workload->life, due);
    if (!state || (!state->spec && until >= workload->history->end))
        state = life_last_state(workload->life);
    if (is_due_for_update(pod, state))
        mark_stall(workload, rollout, (struct interval){due, pod_deleted_at(pod)}, pod);
}

void find_stuck_pods(struct workload *workload)
{
    struct rollout *rollouts = workload->rollouts.items;
    for (size_t i = 0; rollouts && i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        const struct pod_group *group = pod_group_of(pod);
        struct interval spell = last_unready_spell(pod);
        if (!group || spell.from > spell.until)
            continue;
        const struct rollout *first = workload_rollout_at(workload, spell.from);
        for (size_t r = first ? (size_t)(first - rollouts) : 0;
             r < workload->rollouts.count && rollouts[r].begun_by <= spell.until; r++) {
            if (rollouts[r].group->hash && !text_equal(rollouts[r].group->hash, group->hash))
                judge_wait(workload, &rollouts[r], pod, spell);
        }
    }
}
