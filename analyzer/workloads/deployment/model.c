/* A Deployment. Its status mirrors the newest revision's number, and its Progressing condition
 * declares completions and stalls. */
#include "history/model.h"

/* Models DeploymentComplete. */
static enum rollout_progress read_progress(const struct workload *workload,
                                           const struct rollout *rollout, const struct state *state)
{
    const struct workload_status *status = state_workload_status(workload->life, state);
    if (!rollout->revision || state->revision != rollout->revision)
        return PROGRESS_SILENT;
    bool is_complete = status->updated == state->replicas && status->replicas == state->replicas &&
                       status->available == state->replicas &&
                       state_is_observed(workload->life, state);
    return is_complete ? PROGRESS_COMPLETE : PROGRESS_UNFINISHED;
}

const struct workload_model model_deployment = {
    .kind = KIND_DEPLOYMENT,
    .read_progress = read_progress,
    .is_sized_like_its_sets = true,
};
