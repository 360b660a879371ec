/* Why a ready pod was lost. */
#include "history/actor.h"
#include "history/chain.h"
#include "history/model.h"
#include "kube/reasons.h"
#include "pod.h"

static bool is_serving(const struct state *state)
{
    return state && state->owner && !state->is_gone && state->standing.ready == TRUTH_YES;
}

bool step_loses_ready_pod(const struct workload *workload, const struct step *step)
{
    if (!step->life)
        return false;
    amount before = step_counts_before(workload, step)->ready, after = step->counts->ready;
    if (amount_known(before) && amount_known(after))
        return after < before;
    return step->life->kind == KIND_POD && is_serving(step->before) &&
           (step->after->is_gone || step->after->standing.ready == TRUTH_NO ||
            (!step->after->owner && !step->after->is_inferred));
}

static void blame_node_of_pod(struct explanation *loss, enum cause cause, const char *detail)
{
    loss->cause = cause;
    loss->node = pod_node(loss->pod);
    loss->detail = detail;
}

/* `means` tells an eviction that no budget restrains. */
static void blame_eviction(struct explanation *loss, enum sign means, const char *detail)
{
    blame_node_of_pod(loss, CAUSE_EVICTED, detail);
    loss->meaning.sign = means;
}

/* Of a pod's ReplicaSet; a workload that owns its pods needs none to remove one. */
static const struct state *resize_behind(const struct step *step)
{
    const struct life *owner = step->before->owner;
    return owner && owner->kind == KIND_REPLICA_SET ? chain_resize(owner, step->at, DIRECTION_DOWN)
                                                    : NULL;
}

static void explain_scale_down(struct explanation *loss, const struct workload *workload,
                               const struct state *resize)
{
    if (workload->model->explain_removal) {
        const struct rollout *rollout = workload_rollout_at(workload, loss->at);
        bool is_surplus =
            workload->model->explain_removal(workload, loss->pod, loss->at) == REMOVAL_SURPLUS;
        loss->cause = CAUSE_ROLLOUT;
        loss->write = is_surplus ? chain_request(workload, loss->at)
                      : rollout  ? rollout->write
                                 : NULL;
        return;
    }
    enum role role = resize ? actor_role(state_actor(resize)) : ROLE_UNKNOWN;
    bool is_edit = role == ROLE_CLIENT || role == ROLE_AUTOSCALER;
    loss->cause = is_edit ? CAUSE_REPLICASET_EDITED : CAUSE_ROLLOUT;
    loss->write = chain_origin(workload, resize);
}

/* The request that deleted or orphaned a ReplicaSet. */
static void explain_owner_removal(struct explanation *loss, const struct life *replica_set)
{
    loss->cause = CAUSE_REPLICASET_EDITED;
    for (size_t i = 0; replica_set && i < replica_set->states.count; i++) {
        const struct state *state = &replica_set->states.items[i];
        if (state_is_leaving(state) && write_is_by_client(state->write)) {
            loss->write = state->write;
            loss->detail = "the ReplicaSet was deleted";
            return;
        }
    }
}

static const char *disruption_of(const struct life *pod, const struct state *state)
{
    const struct pod_status *status = state_pod_status(pod, state);
    if (state->is_inferred && !(status && status->disruption))
        status = state_pod_status(pod, life_last_state(pod));
    const struct condition *disruption = status ? status->disruption : NULL;
    return disruption && disruption->status == TRUTH_YES ? disruption->reason : NULL;
}

/* With no record of the request, the pod's condition and Events may still tell. */
static void explain_unlogged_deletion(struct explanation *loss, const struct workload *workload,
                                      const struct step *step)
{
    const struct life *pod = step->life, *owner = step->before->owner;
    const char *disruption = disruption_of(pod, step->after);
    struct interval when = around(step->at);
    const struct state *resize = resize_behind(step);

    if (text_equal(disruption, "EvictionByEvictionAPI"))
        blame_node_of_pod(loss, CAUSE_EVICTED, NULL);
    else if (text_equal(disruption, REASON_PREEMPTION_BY_SCHEDULER) ||
             life_event_during(pod, SIGN_BIT(SIGN_PREEMPTED), when))
        blame_node_of_pod(loss, CAUSE_PREEMPTED, NULL);
    else if (text_starts_with(disruption, "DeletionBy") ||
             life_event_during(pod, SIGN_BIT(SIGN_TAINT_EVICTION), when))
        explain_removal_with_node(loss, !text_equal(disruption, "DeletionByPodGC"));
    else if (life_event_during(pod, SIGN_BIT(SIGN_KUBELET_EVICTION), when))
        blame_eviction(loss, SIGN_KUBELET_EVICTION, "by the kubelet");
    else if ((resize && resize->at >= when.from) ||
             (owner && owner_reports_deletion(owner, pod, when)))
        explain_scale_down(loss, workload, resize);
}

static void explain_deletion(struct explanation *loss, const struct workload *workload,
                             const struct step *step)
{
    const struct observation *write = step->after->write;
    const struct life *owner = step->before->owner;
    bool is_request =
        write && (write->verb == VERB_DELETE || write->verb == VERB_DELETE_COLLECTION);
    enum role role = is_request ? actor_role(write->actor) : ROLE_UNKNOWN;

    if (write && write->subresource == SUBRESOURCE_EVICTION) {
        blame_node_of_pod(loss, CAUSE_EVICTED, NULL);
        loss->write = write;
    } else if (role == ROLE_POD_CONTROLLER) {
        explain_scale_down(loss, workload, resize_behind(step));
    } else if (role == ROLE_SCHEDULER) {
        blame_node_of_pod(loss, CAUSE_PREEMPTED, NULL);
    } else if (role == ROLE_NODE_CONTROLLER || role == ROLE_POD_COLLECTOR) {
        explain_removal_with_node(loss, role == ROLE_NODE_CONTROLLER);
    } else if (role == ROLE_GARBAGE_COLLECTOR) {
        explain_owner_removal(loss, owner);
    } else if (role == ROLE_CLIENT) {
        bool is_preemption =
            text_equal(disruption_of(step->life, step->after), REASON_PREEMPTION_BY_SCHEDULER);
        loss->cause = is_preemption ? CAUSE_PREEMPTED : CAUSE_DELETED;
        loss->write = write;
    } else {
        explain_unlogged_deletion(loss, workload, step);
    }
}

static const struct observation *request_that_disowned(const struct step *step)
{
    return write_is_by_client(step->after->write) ? step->after->write
                                                  : chain_relabelling(step->life, step->after);
}

static void explain_release(struct explanation *loss, const struct step *step)
{
    if (actor_role(state_actor(step->after)) == ROLE_GARBAGE_COLLECTOR) {
        explain_owner_removal(loss, step->before->owner);
        return;
    }
    loss->cause = CAUSE_RELEASED;
    loss->write = request_that_disowned(step);
}

/* The kubelet ends a pod by itself under pressure, for a critical pod, or at shutdown. */
static bool explain_end_by_kubelet(struct explanation *loss, const struct pod_status *status)
{
    const char *reason = status ? status->reason : NULL;
    if (text_equal(reason, REASON_EVICTED))
        blame_eviction(loss, SIGN_KUBELET_EVICTION, "by the kubelet, for lack of resources");
    else if (text_equal(reason, "Preempting"))
        blame_node_of_pod(loss, CAUSE_PREEMPTED, "by the kubelet, for a critical pod");
    else if (text_equal(reason, "Terminated") || text_ends_with(reason, "Shutdown"))
        blame_node_of_pod(loss, CAUSE_NODE_LOST, "it shut down");
    return loss->cause != CAUSE_UNKNOWN;
}

static bool is_marked_for_node(const struct step *step, const struct pod_status *status)
{
    enum role role = actor_role(state_actor(step->after));
    if (role == ROLE_NODE_CONTROLLER || role == ROLE_KUBELET)
        return role == ROLE_NODE_CONTROLLER;
    return has_mark_of_node_controller(status) ||
           life_event_during(step->life, SIGN_BIT(SIGN_NODE_NOT_READY), around(step->at));
}

/* The status that shows how the pod stood after an inferred step: a later one will do if its Ready
 * condition dates from that step. */
static const struct pod_status *status_after(const struct step *step)
{
    if (!step->after->is_inferred)
        return state_pod_status(step->life, step->after);
    const struct pod_status *last = state_pod_status(step->life, life_last_state(step->life));
    struct interval when = around(step->at);
    bool is_from_then =
        last && last->ready && last->ready->since >= when.from && last->ready->since <= when.until;
    return is_from_then ? last : NULL;
}

static bool has_ended_container(const struct pod_status *status)
{
    const struct container_statuses *containers = status->containers;
    for (size_t i = 0; containers && i < containers->count; i++)
        if (containers->items[i].terminated || containers->items[i].waiting_reason)
            return true;
    return false;
}

static void explain_unreadiness(struct arena *arena, struct explanation *loss,
                                const struct step *step)
{
    const struct pod_status *status = status_after(step);
    if (explain_end_by_kubelet(loss, status))
        return;
    /* The pod collector fails the pods of a node that is gone, and only then deletes them. */
    if (actor_role(state_actor(step->after)) == ROLE_POD_COLLECTOR ||
        text_equal(disruption_of(step->life, step->after), "DeletionByPodGC")) {
        explain_removal_with_node(loss, false);
        return;
    }
    if (is_marked_for_node(step, status)) {
        blame_lost_node(loss);
        return;
    }
    if (pod_failure_at(arena, step->life, step->after, loss)) {
        loss->at = step->at;
        return;
    }
    const struct observation *probe =
        life_event_during(step->life, SIGN_BIT(SIGN_READINESS_FAILED), around(step->at));
    if (status && status->ready && text_equal(status->ready->reason, "ReadinessGatesNotReady")) {
        loss->cause = CAUSE_NOT_READY;
        loss->detail = status->ready->message;
    } else if (status ? !has_ended_container(status) : probe != NULL) {
        loss->cause = CAUSE_NOT_READY;
        loss->detail = probe ? probe->event->message : NULL;
    } else if (status && status == state_pod_status(step->life, life_last_state(step->life))) {
        loss->detail = explain_complaint(arena, step->life, step->at - INFERENCE_SLACK).detail;
    }
}

/* A ReplicaSet that is deleted or disowned takes its pods with it. */
static void explain_set_change(struct explanation *loss, const struct step *step)
{
    if (state_is_leaving(step->after)) {
        explain_owner_removal(loss, step->life);
    } else if (step->before && step->before->owner != step->after->owner) {
        loss->cause = CAUSE_REPLICASET_EDITED;
        loss->detail = "the ReplicaSet was taken from its owner";
        loss->write = request_that_disowned(step);
    }
}

struct explanation explain_loss(struct arena *arena, const struct workload *workload,
                                const struct step *step)
{
    const struct state *before = step->before, *after = step->after;
    struct explanation loss = explanation_of(CAUSE_UNKNOWN, step->at, after ? after->proof : NULL);
    if (!step->life || !after || !moment_known(step->at))
        return loss;
    if (step->life->kind == KIND_REPLICA_SET)
        explain_set_change(&loss, step);
    if (step->life->kind != KIND_POD || !before)
        return loss;

    loss.pod = step->life;
    if (state_is_leaving(after))
        explain_deletion(&loss, workload, step);
    else if (after->owner != before->owner)
        explain_release(&loss, step);
    else
        explain_unreadiness(arena, &loss, step);
    return loss;
}

/* A pod that never was ready has had its Ready condition since a kubelet took it. */
static moment unready_since(const struct life *pod, const struct pod_status *status)
{
    if (!status || !status->ready || status->ready->status != TRUTH_NO)
        return MOMENT_UNKNOWN;
    moment placed = status->scheduled ? status->scheduled->since : MOMENT_UNKNOWN;
    placed = GREATER(placed, pod->created);
    bool has_flipped = moment_known(placed) && status->ready->since > placed + INFERENCE_SLACK;
    return has_flipped ? status->ready->since : MOMENT_UNKNOWN;
}

struct explanation explain_absence(struct arena *arena, const struct life *pod)
{
    const struct state *last = life_last_state(pod);
    const struct pod_status *status = state_pod_status(pod, last);
    struct explanation loss =
        explanation_of(CAUSE_UNKNOWN, unready_since(pod, status), last->proof);
    loss.pod = pod;
    if (!moment_known(loss.at) || explain_end_by_kubelet(&loss, status))
        return loss;
    if (has_mark_of_node_controller(status)) {
        blame_lost_node(&loss);
    } else if (last->standing.active == TRUTH_YES) {
        explanation_list failures = pod_failures(arena, pod);
        if (failures.count && LIST_LAST(failures).at >= loss.at - INFERENCE_SLACK) {
            loss.cause = LIST_LAST(failures).cause;
            loss.detail = LIST_LAST(failures).detail;
        } else if (!has_ended_container(status)) {
            loss.cause = CAUSE_NOT_READY;
        }
    }
    if (!loss.detail && loss.cause != CAUSE_NODE_LOST) {
        struct explanation complaint = explain_complaint(arena, pod, loss.at - COMPLAINT_REACH);
        loss.detail = complaint.detail;
        loss.cause = loss.cause == CAUSE_UNKNOWN ? complaint.cause : loss.cause;
    }
    return loss;
}
