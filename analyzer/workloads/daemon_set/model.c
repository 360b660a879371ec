/* A DaemonSet. Its status counts nodes, each by its oldest pod, and names no revision. */
#include "base/bisect.h"
#include "history/chain.h"
#include "workloads/progress.h"

/* On each pod: the count of its DaemonSet's templates when it was made. */
#define GENERATION_LABEL "pod-template-generation"

/* A creation that is logged without its answer may have been given to a sibling, so the node that
 * it asks for serves only until the pod is seen on one. */
static const char *node_of(const struct life *pod)
{
    const char *pinned_to = NULL;
    for (size_t i = pod->states.count; i-- > 0;) {
        const struct pod_status *status = state_pod_status(pod, &pod->states.items[i]);
        if (status && status->node)
            return status->node;
        pinned_to = pinned_to || !status ? pinned_to : status->pinned_to;
    }
    return pinned_to;
}

/* Only the youngest pod can be of the newest template. */
static const char *newest_hash(const struct workload *workload, const struct state *state)
{
    const life_list *pods = &workload->pods;
    size_t born;
    BISECT(born, pods->count, pods->items[born]->states.items[0].at <= state->at);
    const struct life *pod = born ? pods->items[born - 1] : NULL;
    const struct pod_group *group = pod ? pod_group_of(pod) : NULL;
    const char *stamp =
        group ? node_string(node_get(life_last_state(pod)->labels, GENERATION_LABEL)) : NULL;
    return stamp && text_equal(stamp, state_annotation(state, TEMPLATE_GENERATION_ANNOTATION))
               ? group->hash
               : NULL;
}

static enum rollout_progress read_progress(const struct workload *workload,
                                           const struct rollout *rollout, const struct state *state)
{
    const struct workload_status *status = state_workload_status(workload->life, state);
    if (!state_is_observed(workload->life, state) || !rollout->spec || !state_template_id(state) ||
        state_template_id(state) != rollout->spec->template_id)
        return PROGRESS_SILENT;
    if (status->updated >= status->desired && status->available >= status->desired)
        return PROGRESS_COMPLETE;
    return status->updated < status->replicas || has_never_served(workload, rollout, state)
               ? PROGRESS_UNFINISHED
               : PROGRESS_UNSETTLED;
}

static enum hold_reason read_hold(const struct workload *workload, const struct state *state)
{
    const struct workload_status *status = state_workload_status(workload->life, state);
    bool waits = state->spec && state->spec->strategy.type == STRATEGY_ON_DELETE &&
                 state_is_observed(workload->life, state) && status->updated < status->replicas;
    return waits ? HOLD_ON_DELETE : HOLD_NONE;
}

static void conclude(struct arena *arena, struct workload *workload)
{
    (void)arena;
    find_silent_stalls(workload, read_hold);
    find_last_hold(workload, read_hold);
}

/* The controller leaves a node before it lowers `desired`, and does so only once the pod is gone if
 * it has had no other reason to write. */
static bool shrinks_after(const struct workload *workload, const struct life *pod, moment at)
{
    const struct life *life = workload->life;
    moment gone = life_gone_at(pod);
    moment until = LESSER(gone, at + CACHE_LAG_LIMIT) + ANSWER_TIME;
    const struct state *state = life_state_at(life, at - SETTLING_TIME);
    for (; state && state < life_last_state(life) && state[1].at <= until; state++) {
        if (amount_known(state[1].replicas) && state[1].replicas < state->replicas)
            return true;
    }
    return false;
}

static enum removal explain_removal(const struct workload *workload, const struct life *pod,
                                    moment at)
{
    if (shrinks_after(workload, pod, at))
        return REMOVAL_SURPLUS;
    const struct rollout *rollout = workload_rollout_at(workload, at);
    const struct pod_group *group = pod_group_of(pod);
    if (!rollout || !group || text_equal(group->hash, rollout->group->hash))
        return REMOVAL_UNKNOWN;
    struct leeway leeway = chain_leeway(workload, at, NULL);
    return leeway.ceiling > leeway.least_desired ? REMOVAL_HANDOVER : REMOVAL_UPDATE;
}

const struct workload_model model_daemon_set = {
    .kind = KIND_DAEMON_SET,
    .read_progress = read_progress,
    .newest_hash = newest_hash,
    .conclude = conclude,
    .place_noun = "node",
    .place_of = node_of,
    .explain_removal = explain_removal,
};
