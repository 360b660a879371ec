/* A StatefulSet. Its pods are named after their ordinals, and it replaces them from the highest
 * down to its partition. */
#include "stateful_set.h"
#include "workloads/progress.h"

static const char *ordinal_of(const struct life *pod)
{
    const char *dash = pod->name ? strrchr(pod->name, '-') : NULL;
    int64_t ordinal;
    return dash && span_to_integer(span_of(dash + 1), &ordinal) ? dash + 1 : NULL;
}

bool pod_index(const struct life *pod, const struct strategy *strategy, int64_t *index)
{
    if (!amount_known(strategy->first_ordinal) || !span_to_integer(span_of(ordinal_of(pod)), index))
        return false;
    *index -= strategy->first_ordinal;
    return true;
}

static const char *newest_hash(const struct workload *workload, const struct state *state)
{
    return revision_hash(state_workload_status(workload->life, state)->newest_revision);
}

/* The status counts a terminating pod among `replicas`, and not among the updated. */
static bool has_outdated_pod(const struct workload *workload, const struct rollout *rollout,
                             const struct state *state)
{
    const struct workload_status *status = state_workload_status(workload->life, state);
    if (status->updated >= status->replicas)
        return false;
    if (status->settled_revision != status->newest_revision)
        return true;
    for (size_t i = 0; state == life_last_state(workload->life) && i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        const struct pod_group *group = pod_group_of(pod);
        if (group && !text_equal(group->hash, rollout->group->hash) &&
            life_last_state(pod)->standing.active == TRUTH_YES)
            return true;
    }
    return false;
}

/* Under OnDelete the controller does not move `currentRevision` on, so that alone shows nothing. */
static enum rollout_progress read_progress(const struct workload *workload,
                                           const struct rollout *rollout, const struct state *state)
{
    const struct workload_status *status = state_workload_status(workload->life, state);
    if (!status->newest_revision || !state_is_observed(workload->life, state) ||
        !text_equal(newest_hash(workload, state), rollout->group->hash))
        return PROGRESS_SILENT;
    const struct strategy *strategy = state->spec ? &state->spec->strategy : NULL;
    amount serving =
        strategy && strategy->min_ready_seconds > 0 ? status->available : status->ready;
    if (status->updated == state->replicas && status->replicas == state->replicas &&
        serving == state->replicas)
        return PROGRESS_COMPLETE;
    bool is_rolling = strategy && strategy->type == STRATEGY_ROLLING &&
                      status->settled_revision != status->newest_revision;
    return is_rolling || has_outdated_pod(workload, rollout, state) ||
                   has_never_served(workload, rollout, state)
               ? PROGRESS_UNFINISHED
               : PROGRESS_UNSETTLED;
}

static enum hold_reason read_hold(const struct workload *workload, const struct state *state)
{
    const struct workload_status *status = state_workload_status(workload->life, state);
    if (!state->spec || !state_is_observed(workload->life, state) ||
        status->updated >= state->replicas ||
        !has_outdated_pod(workload, &LIST_LAST(workload->rollouts), state))
        return HOLD_NONE;
    const struct strategy *strategy = &state->spec->strategy;
    if (strategy->type == STRATEGY_ON_DELETE)
        return HOLD_ON_DELETE;
    return strategy->partition > 0 && status->updated >= state->replicas - strategy->partition
               ? HOLD_PARTITION
               : HOLD_NONE;
}

static void conclude(struct arena *arena, struct workload *workload)
{
    (void)arena;
    find_stuck_pods(workload);
    find_silent_stalls(workload, read_hold);
    find_last_hold(workload, read_hold);
}

/* The controller's cache lags, so any size of the last few seconds may be the one that it saw. */
static enum removal explain_removal(const struct workload *workload, const struct life *pod,
                                    moment at)
{
    enum removal removal = REMOVAL_UNKNOWN;
    for (const struct state *state = life_state_at(workload->life, at + SECOND); state;
         state = life_state_before(workload->life, state)) {
        int64_t index;
        if (!state->spec || !amount_known(state->replicas) ||
            !pod_index(pod, &state->spec->strategy, &index))
            return REMOVAL_UNKNOWN;
        if (index < 0 || index >= state->replicas)
            return REMOVAL_SURPLUS;
        removal = state->spec->strategy.is_ordered ? REMOVAL_UPDATE : REMOVAL_HEEDLESS_UPDATE;
        if (state->at <= at - SETTLING_TIME)
            break;
    }
    return removal;
}

const struct workload_model model_stateful_set = {
    .kind = KIND_STATEFUL_SET,
    .read_progress = read_progress,
    .newest_hash = newest_hash,
    .conclude = conclude,
    .place_noun = "ordinal",
    .place_of = ordinal_of,
    .explain_removal = explain_removal,
};
