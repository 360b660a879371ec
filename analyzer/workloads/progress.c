#include "workloads/progress.h"

#include "base/bisect.h"
#include "history/chain.h"

#include <stdlib.h>

typedef LIST(moment) movement_list;

moment under_way_until(const struct workload *workload, const struct rollout *rollout)
{
    if (rollout->outcome == OUTCOME_UNKNOWN)
        return MOMENT_UNKNOWN;
    bool is_open = rollout == &LIST_LAST(workload->rollouts) &&
                   rollout->outcome != OUTCOME_COMPLETE && !moment_known(rollout->ended_at);
    return LESSER(is_open ? workload->history->end : rollout->ended_at, workload->deleting_since);
}

/* A pod that was never ready has had that condition since its node took it, or has none yet. */
static bool was_never_ready(const struct life *pod)
{
    const struct state *last = life_last_state(pod);
    const struct pod_status *status = state_pod_status(pod, last);
    if (!status || last->standing.active != TRUTH_YES || last->standing.ready != TRUTH_NO)
        return false;
    moment placed =
        GREATER(pod->created, status->scheduled ? status->scheduled->since : MOMENT_UNKNOWN);
    return !status->ready || status->ready->since <= placed + INFERENCE_SLACK;
}

bool has_never_served(const struct workload *workload, const struct rollout *rollout,
                      const struct state *state)
{
    const life_list *pods = &rollout->group->pods;
    if (state != life_last_state(workload->life) || !moment_known(rollout->started_at) ||
        state_workload_status(workload->life, state)->ready > 0)
        return false;
    for (size_t i = 0;
         i < pods->count && pods->items[i]->created <= rollout->started_at + ANSWER_TIME; i++) {
        if (moment_known(pods->items[i]->created) && was_never_ready(pods->items[i]))
            return true;
    }
    return false;
}

void mark_stall(const struct workload *workload, struct rollout *rollout, struct interval during,
                const struct life *stuck_pod)
{
    moment at = during.from;
    if (rollout->stall && rollout->stalled_at <= at)
        return;
    const struct state *state = life_state_at(workload->life, at);
    rollout->stall = state && !state->is_inferred ? state : life_last_state(workload->life);
    rollout->stalled_at = at;
    rollout->moved_at = during.until;
    rollout->stuck_pod = stuck_pod;
    if (rollout->outcome != OUTCOME_COMPLETE)
        rollout->outcome = OUTCOME_STALLED;
}

static void add_movement(movement_list *movements, moment at)
{
    if (moment_known(at) && at != MOMENT_NEVER)
        LIST_PUSH(NULL, *movements, at);
}

/* A pod that flaps makes no progress, so only its first readiness counts. A dump shows just its
 * last change, which may have been that. */
static void add_pod_movements(movement_list *movements, const struct life *pod)
{
    add_movement(movements, pod->states.items[0].at);
    add_movement(movements, pod_deleted_at(pod));
    const struct state *last = life_last_state(pod);
    for (const struct state *state = pod->states.items; state <= last; state++) {
        const struct pod_status *status = state_pod_status(pod, state);
        if (!state->write && status && status->ready)
            add_movement(movements, status->ready->since);
        else if (state->standing.ready == TRUTH_YES)
            add_movement(movements, state->at);
        if (state->standing.ready == TRUTH_YES)
            return;
    }
}

static int earliest_first(const void *left, const void *right)
{
    return COMPARE(*(const moment *)left, *(const moment *)right);
}

/* The list is on the heap. */
static movement_list gather_movements(const struct workload *workload)
{
    movement_list movements = {0};
    for (size_t i = 0; i < workload->pods.count; i++)
        add_pod_movements(&movements, workload->pods.items[i]);
    for (size_t i = 0; i < workload->spec_changes.count; i++) {
        if (workload->spec_changes.items[i]->write)
            add_movement(&movements, workload->spec_changes.items[i]->at);
    }
    for (size_t i = 0; i < workload->rollouts.count; i++)
        add_movement(&movements, workload->rollouts.items[i].started_at);
    LIST_SORT(movements, earliest_first);
    return movements;
}

/* The pods that came last are the ones that a rollout waits for. */
static bool awaits_own_pod(const struct workload *workload, const struct rollout *rollout,
                           moment at)
{
    const life_list *pods = &rollout->group->pods;
    const struct state *own = life_state_at(workload->life, at);
    size_t born;
    BISECT(born, pods->count, pods->items[born]->states.items[0].at <= at);
    for (amount left = own->replicas; born-- > 0 && left-- > 0;) {
        const struct standing *standing = &life_state_at(pods->items[born], at)->standing;
        if (standing->active == TRUTH_YES && standing->ready == TRUTH_NO)
            return true;
    }
    return false;
}

/* With no log of the time, only a standstill that lasts into the last state can be judged. */
static bool stands_still(const struct workload *workload, const struct rollout *rollout,
                         struct interval quiet, hold_reader *read_hold)
{
    moment due = quiet.from + DEFAULT_DEADLINE;
    const struct state *state = life_state_at(workload->life, due);
    bool is_logged = coverage_is_logged(workload->history->coverage, quiet.from, due) &&
                     state_workload_status(workload->life, state);
    if (!is_logged && quiet.until < workload->history->end)
        return false;
    moment at = is_logged ? due : MOMENT_NEVER;
    state = life_state_at(workload->life, at);
    return state->is_whole && state_workload_status(workload->life, state) &&
           (!read_hold(workload, state) || awaits_own_pod(workload, rollout, at));
}

/* With no date for its start, a rollout is known to be as old as its newest pod. */
static moment known_since(const struct rollout *rollout)
{
    const life_list *pods = &rollout->group->pods;
    if (moment_known(rollout->started_at) || !pods->count || rollout->trigger == TRIGGER_ROLLBACK)
        return rollout->begun_by;
    return LESSER(rollout->begun_by, LIST_LAST(*pods)->states.items[0].at);
}

static void find_stall(const struct workload *workload, struct rollout *rollout,
                       const movement_list *movements, hold_reader *read_hold)
{
    moment from = known_since(rollout), until = under_way_until(workload, rollout);
    size_t next;
    BISECT(next, movements->count, movements->items[next] <= from);
    for (; moment_known(until) && from < until; next++) {
        struct interval quiet = {from,
                                 next < movements->count ? movements->items[next] : MOMENT_NEVER};
        if (LESSER(quiet.until, until) - from >= DEFAULT_DEADLINE &&
            stands_still(workload, rollout, quiet, read_hold)) {
            mark_stall(workload, rollout, (struct interval){from + DEFAULT_DEADLINE, quiet.until},
                       NULL);
            return;
        }
        from = quiet.until;
    }
}

void find_silent_stalls(struct workload *workload, hold_reader *read_hold)
{
    movement_list movements = gather_movements(workload);
    for (size_t i = 0; i < workload->rollouts.count; i++)
        find_stall(workload, &workload->rollouts.items[i], &movements, read_hold);
    free(movements.items);
}

void find_last_hold(struct workload *workload, hold_reader *read_hold)
{
    const struct life *life = workload->life;
    const struct state *last = life_last_state(life);
    const struct workload_status *status = state_workload_status(life, last);
    if (!status || !workload->rollouts.count || workload->deleting_since != MOMENT_NEVER ||
        !read_hold(workload, last))
        return;
    const struct rollout *rollout = &LIST_LAST(workload->rollouts);
    const struct state *first = last;
    while (first > life->states.items && first[-1].at >= rollout->begun_by &&
           state_workload_status(life, first - 1) && read_hold(workload, first - 1))
        first--;
    workload->hold = (struct hold){
        .reason = read_hold(workload, last),
        .since = first->write ? first->at : MOMENT_UNKNOWN,
        .state = last,
        .updated = status->updated,
        .step = AMOUNT_UNKNOWN,
        .steps = AMOUNT_UNKNOWN,
    };
}
