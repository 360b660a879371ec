#include "report/stage.h"

#include "kube/reasons.h"

/* An inferred state has no phase, but a pod that was running does not go back to pending. */
static bool has_run(const struct life *pod, const struct state *state)
{
    for (; state; state = life_state_before(pod, state)) {
        const struct pod_status *status = state_pod_status(pod, state);
        if (state->standing.ready == TRUTH_YES)
            return true;
        if (status && status->phase != PHASE_UNKNOWN)
            return status->phase == PHASE_RUNNING;
    }
    return false;
}

enum stage pod_stage(const struct life *pod, const struct state *state)
{
    if (state->is_gone)
        return STAGE_GONE;
    if (state->standing.terminating == TRUTH_YES)
        return STAGE_TERMINATING;
    if (state->standing.ready == TRUTH_YES)
        return STAGE_READY;
    if (state->standing.active == TRUTH_NO && state->standing.terminating == TRUTH_NO)
        return STAGE_FINISHED;
    if (state->standing.active != TRUTH_YES || state->standing.ready != TRUTH_NO)
        return STAGE_UNKNOWN;
    return has_run(pod, state) ? STAGE_RUNNING : STAGE_PENDING;
}

const char *stage_name(enum stage stage)
{
    static const char *const names[] = {
        [STAGE_PENDING] = "pending",         [STAGE_RUNNING] = "running",   [STAGE_READY] = "ready",
        [STAGE_TERMINATING] = "terminating", [STAGE_FINISHED] = "finished", [STAGE_GONE] = "gone",
    };
    return names[stage];
}

const char *stage_text(enum stage stage)
{
    return stage == STAGE_RUNNING ? "running, not ready" : stage_name(stage);
}

static const char *container_trouble(const struct container_statuses *containers)
{
    for (size_t i = 0; containers && i < containers->count; i++) {
        const struct container_status *container = &containers->items[i];
        const char *reason = container->waiting_reason;
        if (!text_is_empty(reason) && !text_equal(reason, REASON_CONTAINER_CREATING) &&
            !text_equal(reason, "PodInitializing"))
            return reason;
        if (container->terminated && container->terminated->exit_code != 0)
            return text_or(container->terminated->reason, "Error");
    }
    return NULL;
}

const char *pod_trouble(const struct life *pod, const struct state *state)
{
    const struct pod_status *status = state_pod_status(pod, state);
    if (!status || state->is_deleting || state->standing.ready == TRUTH_YES)
        return NULL;
    if (!text_is_empty(status->reason))
        return status->reason;
    if (status->scheduled && status->scheduled->status == TRUTH_NO)
        return status->scheduled->reason;
    return text_or(container_trouble(status->init_containers),
                   container_trouble(status->containers));
}

amount pod_restarts(const struct life *pod, const struct state *state)
{
    const struct pod_status *status = state_pod_status(pod, state);
    if (!status || !status->containers)
        return AMOUNT_UNKNOWN;
    amount restarts = 0;
    for (size_t i = 0; i < status->containers->count; i++)
        restarts += status->containers->items[i].restarts;
    return restarts;
}
