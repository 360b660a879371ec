/* An Argo Rollout. It numbers ReplicaSets and declares its progress as a Deployment does, but a
 * revision is done only once it has been promoted to stable. */
#include "argo_rollout.h"

/* Blue-green keeps the old pods for a while after the switch, so they do not count against it. */
static enum rollout_progress read_progress(const struct workload *workload,
                                           const struct rollout *rollout, const struct state *state)
{
    const struct workload_status *status = state_workload_status(workload->life, state);
    if (!rollout->revision || state->revision != rollout->revision ||
        (rollout->group && !text_equal(status->newest_revision, rollout->group->hash)))
        return PROGRESS_SILENT;
    if (!status->settled_revision || status->settled_revision != status->newest_revision)
        return PROGRESS_UNFINISHED;
    return status->updated == state->replicas && status->available == state->replicas
               ? PROGRESS_COMPLETE
               : PROGRESS_UNSETTLED;
}

static const struct life *template_source(const struct workload *workload, moment at)
{
    const struct state *state = life_state_at(workload->life, at);
    if (!state || !state->spec)
        state = life_last_with_spec(workload->life);
    const struct node *reference = state ? node_get(state->spec->root, "workloadRef") : NULL;
    enum kind kind = kind_of_object(span_of(node_string(node_get(reference, "apiVersion"))),
                                    span_of(node_string(node_get(reference, "kind"))));
    return kind_keeps_pods(kind)
               ? history_find(workload->history, kind, node_string(node_get(reference, "name")))
               : NULL;
}

const struct workload_model model_argo_rollout = {
    .kind = KIND_ARGO_ROLLOUT,
    .read_progress = read_progress,
    .template_source = template_source,
    .conclude = follow_steps,
    .written_template = template_as_written,
};
