/* How each rollout ended. */
#include "history/logged.h"
#include "history/sweep/sweep.h"
#include "kube/reasons.h"

bool condition_is_about(const struct condition *condition, const struct rollout *rollout)
{
    if (moment_known(rollout->started_at) && moment_known(condition->updated) &&
        condition->updated < moment_whole_second(rollout->started_at))
        return false;
    struct meaning progress = progress_meaning(condition->message);
    return !rollout->replica_set || progress.sign != SIGN_SET_PROGRESS ||
           span_is(progress.name, text_or(rollout->replica_set->name, ""));
}

static bool says(const struct workload_status *status, const char *reason,
                 const struct rollout *rollout)
{
    return status->progressing && text_equal(status->progressing->reason, reason) &&
           condition_is_about(status->progressing, rollout);
}

/* A dump shows a condition later than it was written. */
static moment condition_time(const struct state *state, const struct condition *condition,
                             const struct rollout *rollout)
{
    bool is_seen_written = state->write && state->write->subresource == SUBRESOURCE_STATUS &&
                           state->write->body != BODY_NONE;
    if (!moment_known(condition->updated) ||
        (is_seen_written && state->at - condition->updated < CLOCK_SLACK))
        return state->at;
    return GREATER(condition->updated, rollout->started_at);
}

static enum rollout_progress progress_in(const struct workload *workload,
                                         const struct rollout *rollout, const struct state *state)
{
    return state_workload_status(workload->life, state)
               ? workload->model->read_progress(workload, rollout, state)
               : PROGRESS_SILENT;
}

/* Returns whether the workload's status is known for the whole of the rollout. */
static bool read_statuses(struct rollout *rollout, const struct workload *workload, moment until)
{
    const struct life *life = workload->life;
    bool is_whole = moment_known(rollout->started_at);
    enum rollout_progress progress = PROGRESS_SILENT;
    size_t first = life_states_until(life, rollout->begun_by - 1);
    for (size_t i = first ? first - 1 : 0;
         i < life->states.count && life->states.items[i].at <= until; i++) {
        const struct state *state = &life->states.items[i];
        const struct workload_status *status = state_workload_status(life, state);
        is_whole &= lasting_status(life, state) != NULL;
        bool is_seen_to_end = state->write && (is_whole || progress == PROGRESS_UNFINISHED);
        progress = progress_in(workload, rollout, state);
        if (progress == PROGRESS_SILENT)
            continue;
        if (!rollout->stall && says(status, REASON_PROGRESS_DEADLINE_EXCEEDED, rollout)) {
            rollout->stall = state;
            rollout->stalled_at = condition_time(state, status->progressing, rollout);
        }
        bool is_declared = says(status, REASON_NEW_REPLICA_SET_AVAILABLE, rollout) &&
                           (rollout->replica_set || status->updated == status->replicas);
        if (rollout->outcome == OUTCOME_COMPLETE || (!is_declared && progress != PROGRESS_COMPLETE))
            continue;
        rollout->outcome = OUTCOME_COMPLETE;
        if (is_declared)
            rollout->ended_at = condition_time(state, status->progressing, rollout);
        else if (is_seen_to_end || status->progressing)
            rollout->ended_at = state->at;
    }
    return is_whole;
}

/* Without a status, the counts show it: its ReplicaSet alone has all the pods, and they serve. */
static void read_counts(struct rollout *rollout, const struct workload *workload, moment until)
{
    const struct sample *sample = workload_sample_at(workload, rollout->started_at);
    const struct sample *end = workload->samples.items + workload->samples.count;
    for (sample = sample ? sample : workload->samples.items; sample < end && sample->at < until;
         sample++) {
        const struct counts *counts = &sample->counts;
        moment at = GREATER(sample->at, rollout->started_at);
        const struct state *set = life_state_at(rollout->replica_set, at);
        amount serving = amount_known(counts->available) ? counts->available : counts->ready;
        /* With no pod to spare, the controller empties the old ones only once the new all serve. */
        if (!amount_known(serving) && counts->floor == counts->desired &&
            rollout->trigger != TRIGGER_CREATE && counts->ceiling > counts->desired)
            serving = counts->desired;
        moment next = sample + 1 < end ? LESSER(sample[1].at, until) : until;
        if (set && counts->desired > 0 && set->replicas == counts->desired &&
            counts->requested == counts->desired && counts->active == counts->desired &&
            serving == counts->desired && at > rollout->started_at && next - CLOCK_SLACK > at) {
            rollout->outcome = OUTCOME_COMPLETE;
            rollout->ended_at = at;
            return;
        }
    }
}

/* `next` is NULL for the newest. */
static void judge(struct rollout *rollout, const struct rollout *next,
                  const struct workload *workload)
{
    const struct state *last = life_last_state(workload->life);
    bool is_last = !next && !last->is_gone;
    if (next && (!next->revision || !rollout->revision || next->revision - 1 == rollout->revision))
        rollout->superseded_at = next->started_at;
    else if (!next && last->is_gone && last->write)
        rollout->superseded_at = last->at;

    moment until = next ? next->begun_by : MOMENT_NEVER;
    bool is_followed = read_statuses(rollout, workload, until) ||
                       (is_last && lasting_status(workload->life, last) &&
                        progress_in(workload, rollout, last) == PROGRESS_UNFINISHED);
    bool has_known_span =
        moment_known(rollout->started_at) && (!next || moment_known(rollout->superseded_at));
    if (!rollout->outcome && !is_followed && !rollout->stall && rollout->replica_set &&
        has_known_span)
        read_counts(rollout, workload, until);
    if (rollout->outcome == OUTCOME_COMPLETE)
        return;
    rollout->ended_at = rollout->superseded_at;
    if (rollout->stall)
        rollout->outcome = OUTCOME_STALLED;
    else if (is_followed)
        rollout->outcome = is_last ? OUTCOME_IN_PROGRESS : OUTCOME_SUPERSEDED;
}

void judge_rollouts(struct workload *workload)
{
    struct rollout *rollouts = workload->rollouts.items;
    for (size_t i = 0; rollouts && i < workload->rollouts.count; i++)
        judge(&rollouts[i], i + 1 < workload->rollouts.count ? &rollouts[i + 1] : NULL, workload);
}
