/* What a pod's node had to do with its loss. */
#include "history/actor.h"
#include "kube/placement.h"
#include "pod.h"

static const struct life *node_of(const struct life *pod)
{
    const struct history *cluster = pod->history->cluster_wide;
    symbol name = pod_node(pod);
    return name && cluster ? history_find(cluster, KIND_NODE, name) : NULL;
}

/* Of that time, or else of a later state. */
static const struct condition *node_readiness(const struct life *node, moment at)
{
    const struct state *states[] = {node ? life_state_at(node, at) : NULL,
                                    node ? life_last_state(node) : NULL};
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (states[i] && states[i]->facts->node && states[i]->facts->node->ready)
            return states[i]->facts->node->ready;
    return NULL;
}

static moment last_kubelet_write(const struct life *life, moment before)
{
    for (const struct state *state = life ? life_state_at(life, before) : NULL; state;
         state = life_state_before(life, state))
        if (actor_role(state_actor(state)) == ROLE_KUBELET)
            return state->at;
    return MOMENT_UNKNOWN;
}

void blame_lost_node(struct explanation *loss)
{
    const struct life *node = node_of(loss->pod);
    const struct condition *ready = node_readiness(node, loss->at);
    moment heard = last_kubelet_write(loss->pod, loss->at);
    moment node_write = last_kubelet_write(node, loss->at);
    heard = GREATER(heard, node_write);
    if (ready && ready->updated <= loss->at)
        heard = GREATER(heard, ready->updated);
    loss->cause = CAUSE_NODE_LOST;
    loss->node = pod_node(loss->pod);
    loss->node_last_heard = heard;
}

static const struct node *taints_of(const struct state *state)
{
    return state && state->spec ? node_get(state->spec->root, "taints") : NULL;
}

bool has_mark_of_node_controller(const struct pod_status *status)
{
    return status && status->ready && status->ready->status == TRUTH_NO &&
           !text_starts_with(status->ready->reason, "ReadinessGates") && status->containers_ready &&
           status->containers_ready->status == TRUTH_YES;
}

bool node_was_lost(const struct life *pod, moment at)
{
    struct interval before = {at - NODE_REQUEST_REACH, at + INFERENCE_SLACK};
    const struct life *node = node_of(pod);
    const struct state *state = node ? life_state_at(node, before.until) : NULL;
    const struct condition *ready = node_readiness(node, before.until);
    if ((state && state->is_gone) ||
        (ready && ready->status != TRUTH_YES && ready->since <= before.until) ||
        node_find(taints_of(state), "key", "node.kubernetes.io/unreachable") ||
        node_find(taints_of(state), "key", "node.kubernetes.io/not-ready"))
        return true;

    const struct pod_status *last = state_pod_status(pod, life_last_state(pod));
    return (has_mark_of_node_controller(last) && last->ready->since <= before.until) ||
           life_event_during(pod, SIGN_BIT(SIGN_NODE_NOT_READY), before);
}

/* Those that the pod would not have borne from `since` until it was lost. */
static size_t count_evicting_taints(const struct state *state, const struct explanation *loss,
                                    moment since)
{
    const struct pod_group *group = pod_group_of(loss->pod);
    const struct state *holder = group && group->holder ? life_last_with_spec(group->holder) : NULL;
    const struct node *spec = holder ? node_get(holder->spec->template, "spec") : NULL;
    size_t count = 0;
    NODE_EACH (taint, taints_of(state)) {
        amount seconds = taint_evicts_after(taint, spec);
        count += amount_known(seconds) && seconds <= (loss->at + INFERENCE_SLACK - since) / SECOND;
    }
    return count;
}

/* A client's deletion or tainting of the node, shortly before. */
static const struct observation *recent_node_request(const struct explanation *loss)
{
    const struct life *node = node_of(loss->pod);
    for (const struct state *state = node ? life_state_at(node, loss->at) : NULL;
         state && state->at > loss->at - NODE_REQUEST_REACH;
         state = life_state_before(node, state)) {
        if (!write_is_by_client(state->write))
            continue;
        const struct state *before = life_state_before(node, state);
        bool may_set_taints =
            !state->write->details->patch || text_contains(state->write->details->patch, "taints");
        if (state->is_gone ||
            (may_set_taints && count_evicting_taints(state, loss, state->at) >
                                   count_evicting_taints(before, loss, state->at)))
            return state->write;
    }
    return NULL;
}

void explain_removal_with_node(struct explanation *loss, bool is_by_taint)
{
    loss->write = recent_node_request(loss);
    if (!is_by_taint || node_was_lost(loss->pod, loss->at)) {
        blame_lost_node(loss);
        return;
    }
    loss->cause = CAUSE_EVICTED;
    loss->meaning.sign = SIGN_TAINT_EVICTION;
    loss->node = pod_node(loss->pod);
    loss->detail = "by a NoExecute taint";
}

struct explanation explain_lingering(const struct life *pod, moment at)
{
    struct explanation why = explanation_of(CAUSE_UNKNOWN, at, life_last_state(pod)->proof);
    why.pod = pod;
    if (node_was_lost(pod, at))
        blame_lost_node(&why);
    return why;
}
