#include "loss_ruling.h"

#include "explain/steps.h"
#include "history/actor.h"
#include "history/model.h"

/* The controller counts only available pods, so it may cut the others whenever it likes. */
static bool cuts_only_unavailable(const struct life *replica_set, const struct state *resize)
{
    const struct state *before = life_state_before(replica_set, resize);
    const struct workload_status *status = state_workload_status(replica_set, resize);
    if (!status && before)
        status = state_workload_status(replica_set, before);
    return status && status->replicas > 0 && resize->replicas >= status->available;
}

/* What the ReplicaSets' own counters said would stay available. Where that differs from the pods,
 * the controller was misinformed or the log lacks a pod's write; it broke no promise. */
static amount available_to_controller(const struct workload *workload,
                                      struct time_index *sized_sets, moment at)
{
    amount sum = 0;
    life_list sets = time_index_at(sized_sets, at);
    for (size_t i = 0; i < sets.count; i++) {
        const struct life *replica_set = sets.items[i];
        const struct state *state = life_state_at(replica_set, at);
        if (state->owner != workload->life)
            continue;
        const struct workload_status *status = state_workload_status(replica_set, state);
        sum =
            amount_add(sum, status ? LESSER(status->available, state->replicas) : state->replicas);
    }
    return sum;
}

/* Whether the last `count` mishaps all came too late for the controller to know of them at its cut.
 */
static bool are_surprises(explanation_list mishaps, size_t count, moment cut)
{
    if (count > mishaps.count)
        return false;
    for (size_t i = mishaps.count - count; i < mishaps.count; i++)
        if (mishaps.items[i].at < cut - SETTLING_TIME)
            return false;
    return true;
}

static amount requested_at(const struct workload *workload, moment at)
{
    const struct sample *sample = workload_sample_at(workload, at);
    return sample ? sample->counts.requested : AMOUNT_UNKNOWN;
}

/* Inferred times can put a pod's end on either side of the cut that caused it. Unknown is least. */
static amount least_requested_around(const struct workload *workload, const struct step *step)
{
    const struct sample *last = workload_sample_at(workload, step->at + INFERENCE_SLACK);
    const struct sample *first = workload->samples.items;
    amount least = step->counts->requested;
    for (const struct sample *sample = last; sample && sample->at >= step->at - INFERENCE_SLACK;
         sample = sample > first ? sample - 1 : NULL)
        least = LESSER(least, sample->counts.requested);
    return least;
}

/* For a loss that the controller caused, or may have. It can lower the floor or shift the blame. */
static enum loss_ruling judge_scale_down(const struct workload *workload,
                                         struct time_index *sized_sets, const struct step *step,
                                         explanation_list mishaps, struct shortfall *shortfall)
{
    const struct life *owner = step->life->kind == KIND_POD ? step->before->owner : step->life;
    const struct state *resize = chain_resize(owner, step->at, DIRECTION_DOWN);
    if (resize && resize->is_inferred)
        resize = NULL;
    struct leeway leeway = chain_leeway(workload, resize ? resize->at : step->at, resize);
    shortfall->resize = resize ? resize->proof : NULL;

    if (!amount_known(leeway.floor) || leeway.least_desired == 0)
        return RULING_EXCUSED;
    if (leeway.may_recreate &&
        (resize ? resize->replicas == 0 : least_requested_around(workload, step) <= 0))
        return RULING_PLANNED;
    if (counts_are_down(step->counts) && leeway.floor == 0)
        return RULING_HARM;
    if (!step_is_exact(workload, step) || !resize || shortfall->loss.cause != CAUSE_ROLLOUT)
        return RULING_EXCUSED;

    shortfall->floor = LESSER(shortfall->floor, leeway.floor);
    amount lacking = shortfall->floor - step->counts->ready;
    if (lacking <= 0)
        return RULING_EXCUSED;
    if (are_surprises(mishaps, (size_t)lacking, resize->at)) {
        shortfall->loss = LIST_LAST(mishaps);
        return RULING_HARM;
    }
    amount available = available_to_controller(workload, sized_sets, resize->at);
    if (workload->has_lost_records || !amount_known(available) || available >= shortfall->floor)
        return RULING_EXCUSED;
    return counts_are_down(step->counts) || !cuts_only_unavailable(owner, resize) ? RULING_HARM
                                                                                  : RULING_EXCUSED;
}

static bool is_outdated(const struct workload *workload, const struct step *step)
{
    const struct rollout *rollout = workload_rollout_at(workload, step->at);
    const struct pod_group *group = step->life->kind == KIND_POD ? pod_group_of(step->life) : NULL;
    return group && rollout ? !text_equal(group->hash, rollout->group->hash)
                            : rollout_is_under_way(rollout, step->at);
}

/* A corrected clock is not exact, so a pod that is ready just after the step may have been before.
 */
static bool may_be_misordered(const struct workload *workload, const struct step *step,
                              amount floor)
{
    const struct sample *soon = workload_sample_at(workload, step->at + VERSION_TOLERANCE);
    return workload->history->coverage->skews.count && soon && soon->counts.ready >= floor;
}

/* For an update that took a pod while others were missing. `mishaps` may be why they were. */
static enum loss_ruling judge_update(const struct workload *workload, const struct step *step,
                                     enum removal removal, explanation_list mishaps,
                                     struct shortfall *shortfall)
{
    struct leeway leeway = chain_leeway(workload, step->at, NULL);
    bool is_down = counts_are_down(step->counts);
    if (is_down && leeway.floor == 0)
        return leeway.least_desired <= 1 ? RULING_PLANNED : RULING_HARM;
    if (!amount_known(leeway.floor) || !step_is_exact(workload, step) || workload->has_lost_records)
        return RULING_EXCUSED;
    shortfall->floor = LESSER(shortfall->floor, leeway.floor);
    amount lacking = shortfall->floor - step->counts->ready;
    if (lacking <= 0 || (removal == REMOVAL_HANDOVER && !is_down) ||
        may_be_misordered(workload, step, shortfall->floor))
        return RULING_EXCUSED;
    bool has_promised = removal == REMOVAL_UPDATE;
    if (has_promised ? are_surprises(mishaps, (size_t)lacking, step->at)
                     : (size_t)lacking <= mishaps.count) {
        shortfall->loss = LIST_LAST(mishaps);
        return RULING_HARM;
    }
    bool was_short = counts_are_short(step_counts_before(workload, step)) == TRUTH_YES;
    return is_down || (has_promised && !was_short) ? RULING_HARM : RULING_EXCUSED;
}

/* For a workload that owns its pods. Its controller removes one to update it, or because the
 * ordinal or the node is no longer wanted; a DaemonSet lowers `desired` only after that. */
static enum loss_ruling judge_removal(const struct workload *workload, const struct step *step,
                                      explanation_list mishaps, struct shortfall *shortfall)
{
    enum cause cause = shortfall->loss.cause;
    bool is_pod = step->life->kind == KIND_POD;
    const struct spec *spec = step->workload->spec;
    if (spec && spec->strategy.type == STRATEGY_ON_DELETE && cause == CAUSE_DELETED &&
        step->counts->desired == 1 && is_outdated(workload, step))
        return RULING_PLANNED;
    if (cause != CAUSE_ROLLOUT && cause != CAUSE_UNKNOWN)
        return RULING_HARM;
    /* Where the records of a pod merely end, the status stands in, and that lags. */
    if (cause == CAUSE_UNKNOWN && is_pod && step->after->standing.active == TRUTH_YES)
        return step->after->standing.ready == TRUTH_UNKNOWN ? RULING_EXCUSED : RULING_HARM;

    enum removal removal =
        is_pod ? workload->model->explain_removal(workload, step->life, step->at) : REMOVAL_UNKNOWN;
    if (removal == REMOVAL_SURPLUS)
        return RULING_EXCUSED;
    if (cause == CAUSE_ROLLOUT)
        return judge_update(workload, step, removal, mishaps, shortfall);
    if (is_outdated(workload, step))
        return judge_update(workload, step, REMOVAL_UNKNOWN, mishaps, shortfall);
    return is_pod || step_is_exact(workload, step) ? RULING_HARM : RULING_EXCUSED;
}

static bool may_be_scale_down(const struct workload *workload, const struct step *step,
                              enum cause cause)
{
    if (cause != CAUSE_UNKNOWN)
        return cause == CAUSE_ROLLOUT;
    if (step->life->kind == KIND_POD && step->after->standing.active == TRUTH_YES)
        return false;
    amount before = requested_at(workload, step->at - INFERENCE_SLACK);
    amount least = least_requested_around(workload, step);
    return !amount_known(before) || least < before;
}

/* Of a pod that was quiet until now, its condition tells. A new pod's is false from the start. */
static bool has_just_turned_unready(const struct step *step)
{
    const struct pod_status *status = state_pod_status(step->life, step->after);
    return step->before->standing.ready == TRUTH_UNKNOWN && step->after->write && status &&
           status->ready && status->ready->status == TRUTH_NO &&
           status->ready->since >= step->at - CLOCK_SLACK &&
           step->life->states.items[0].at < step->at - FIRST_TRACE_LAG;
}

/* Counts also fall where one way of counting gives way to another. */
static bool shows_loss_itself(const struct step *step, const struct explanation *loss)
{
    if (!step->before)
        return false;
    if (step->life->kind == KIND_POD)
        return step->before->standing.ready == TRUTH_YES || has_just_turned_unready(step);
    const struct workload_status *before = state_workload_status(step->life, step->before);
    const struct workload_status *after = state_workload_status(step->life, step->after);
    return loss->write || (before && after && after->ready < before->ready);
}

/* A ReplicaSet's pod finishes only once it is deleted, or for a reason that its kubelet gives. */
static bool was_stopped(const struct life *life, const struct state *state)
{
    const struct pod_status *status = state_pod_status(life, state);
    return state_is_leaving(state) || (status && pod_is_finished(status) && !status->reason);
}

/* Its owner counted again, and did not miss it, so it was not being deleted. */
static bool is_seen_to_stay(const struct step *step)
{
    const struct life *owner = step->after->owner;
    const struct state *pod = life_state_at(step->life, step->at + ANSWER_TIME);
    const struct state *count = owner ? life_state_at(owner, step->at + ANSWER_TIME) : NULL;
    return pod->standing.active == TRUTH_YES && count && count->at >= step->at && count->is_whole &&
           state_workload_status(owner, count);
}

/* The log shows what followed from a request, and not the request. That may well have been a
 * scale-down, or the deletion of the Deployment. */
static bool lacks_its_start(const struct step *step, const struct explanation *loss)
{
    if (loss->cause == CAUSE_REPLICASET_EDITED)
        return !loss->write;
    if (loss->cause != CAUSE_UNKNOWN && loss->cause != CAUSE_NOT_READY)
        return false;
    bool is_removal = was_stopped(step->life, step->after);
    return (history_workload_of(step->life)->has_lost_records && !is_seen_to_stay(step)) ||
           (is_removal && actor_role(state_actor(step->after)) == ROLE_KUBELET);
}

enum loss_ruling rule_on_loss(const struct workload *workload, struct time_index *sized_sets,
                              const struct step *step, explanation_list mishaps,
                              struct shortfall *shortfall)
{
    if (!shows_loss_itself(step, &shortfall->loss) || lacks_its_start(step, &shortfall->loss))
        return RULING_EXCUSED;
    if (workload->model->explain_removal)
        return judge_removal(workload, step, mishaps, shortfall);
    if (may_be_scale_down(workload, step, shortfall->loss.cause))
        return judge_scale_down(workload, sized_sets, step, mishaps, shortfall);
    return RULING_HARM;
}
