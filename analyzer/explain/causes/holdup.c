/* What keeps a workload's new pods from serving, whether or not a rollout made them. */
#include "base/bisect.h"
#include "kube/reasons.h"
#include "pod.h"

/* Races that the controller's next try gets past, and the end of the namespace. */
static bool is_passing(const struct explanation *refusal)
{
    return refusal->meaning.sign == SIGN_PASSING || refusal->meaning.sign == SIGN_NAMESPACE_ENDING;
}

static void keep_earliest(struct explanation *earliest, struct interval window,
                          struct explanation refusal)
{
    if (is_within(window, refusal.at) && !is_passing(&refusal) &&
        (!earliest->proof || refusal.at < earliest->at))
        *earliest = refusal;
}

/* A StatefulSet and a DaemonSet have no condition for it, and the clouds log no Events. */
static void find_refused_request(const struct life *owner, struct interval window,
                                 struct explanation *earliest)
{
    enum { REACH = 4096 };
    const observation_list *refusals = &owner->history->refusals;
    size_t first;
    BISECT(first, refusals->count, refusals->items[first]->at < window.from);
    for (size_t i = first; i < LESSER(refusals->count, first + REACH) && !earliest->proof; i++) {
        const struct observation *request = refusals->items[i];
        const struct owner *maker = request->facts ? request->facts->owner : NULL;
        if (request->at >= window.until)
            break;
        if (request->kind == KIND_POD && request->verb == VERB_CREATE && !request->subresource &&
            !request->is_dry_run && request->code != HTTP_CONFLICT && maker &&
            maker->name == owner->name && text_equal(maker->kind, kind_name(owner->kind)))
            keep_earliest(earliest, window,
                          explain_refusal(request->details->refusal, request->at, request));
    }
}

void find_refusal(const struct life *life, struct interval window, struct explanation *earliest)
{
    const struct state *state = life_state_at(life, window.from), *last = life_last_state(life);
    for (state = state ? state : life->states.items; state <= last; state++) {
        if (state->at >= window.until)
            break;
        const struct workload_status *status = state_workload_status(life, state);
        const struct condition *failure = status ? status->replica_failure : NULL;
        if (!failure || failure->status != TRUTH_YES ||
            !text_equal(failure->reason, REASON_FAILED_CREATE))
            continue;
        moment at = !state->write && is_within(window, failure->since) ? failure->since : state->at;
        keep_earliest(earliest, window, explain_refusal(failure->message, at, state->proof));
    }

    const struct observation *proof = life_event_during(life, SIGNS_OF_REFUSAL, window);
    if (proof) {
        const struct event_facts *event = proof->event;
        moment at = event->first >= window.from ? event->first : event->last;
        keep_earliest(earliest, window, explain_refusal(event->message, at, proof));
    }
    if (!earliest->proof && life->kind != KIND_REPLICA_SET)
        find_refused_request(life, window, earliest);
}

static bool got_past_soon(const struct explanation *obstacle)
{
    const struct life *pod = obstacle->pod;
    moment soon = obstacle->at + ROUTINE_START;
    const struct state *state = life_state_at(pod, soon);
    if (pod_deleted_at(pod) < obstacle->at + BRIEF_WAIT ||
        (obstacle->is_overcome && obstacle_holds_at(obstacle, soon) == TRUTH_NO))
        return true;
    if (!obstacle->is_overcome)
        return false;
    const struct pod_status *status = state ? state_pod_status(pod, state) : NULL;
    return soon > pod->history->end || !state || state_is_leaving(state) ||
           state->standing.ready != TRUTH_NO || (status && status->phase == PHASE_RUNNING);
}

static void add_refusal(struct arena *arena, const struct workload *workload, struct interval when,
                        explanation_list *list)
{
    struct explanation refusal = explanation_of(CAUSE_UNKNOWN, MOMENT_UNKNOWN, NULL);
    const struct rollout *rollouts[] = {workload_rollout_at(workload, when.from),
                                        workload_rollout_at(workload, when.until)};
    for (size_t i = 0; i < COUNT_OF(rollouts); i++)
        if (rollouts[i] && rollouts[i]->replica_set)
            find_refusal(rollouts[i]->replica_set, when, &refusal);
    if (!refusal.proof)
        find_refusal(workload->life, when, &refusal);
    if (refusal.proof)
        LIST_PUSH(arena, *list, refusal);
}

explanation_list workload_holdups(struct arena *arena, const struct workload *workload,
                                  struct stretch during)
{
    explanation_list list = {0};
    if (!moment_known(during.at))
        return list;
    struct interval when = {during.at - CLOCK_SLACK,
                            during.is_ongoing ? MOMENT_NEVER : during.seen_until};
    life_list pods = workload->pods;
    size_t first;
    BISECT(first, pods.count, pods.items[first]->states.items[0].at < when.from);
    for (size_t i = first; i < pods.count && pods.items[i]->states.items[0].at < when.until; i++) {
        explanation_list troubles = explain_pod(arena, pods.items[i]);
        for (size_t t = 0; t < troubles.count; t++) {
            const struct explanation *trouble = &troubles.items[t];
            if (is_within(when, trouble->at) &&
                (cause_is_failure(trouble->cause) || !got_past_soon(trouble)))
                LIST_PUSH(arena, list, *trouble);
        }
    }
    add_refusal(arena, workload, when, &list);
    explanations_sort(&list);
    return list;
}

/* A reason that tells only that a container has yet to start. */
static bool is_plain_wait(const char *reason)
{
    return text_is_empty(reason) || text_equal(reason, REASON_CONTAINER_CREATING) ||
           text_equal(reason, "PodInitializing");
}

static const char *labelled(struct arena *arena, const char *reason, const char *message)
{
    return text_is_empty(message) ? reason : arena_format(arena, "%s: %s", reason, message);
}

static bool take_container_error(struct arena *arena, const struct container_status *container,
                                 struct explanation *why)
{
    const struct termination *end = container->terminated;
    const char *reason = container->waiting_reason;
    if (!is_plain_wait(reason) || (reason && !text_is_empty(container->waiting_message)))
        why->detail = labelled(arena, reason, container->waiting_message);
    else if (end && end->exit_code != 0)
        why->detail = describe_exit(arena, end);
    if (message_meaning(reason, NULL).sign == SIGN_CRASH_LOOP)
        why->cause = CAUSE_CRASHED;
    why->container = why->detail ? container->name : NULL;
    return why->detail != NULL;
}

static void take_error(struct arena *arena, const struct pod_status *status,
                       struct explanation *why)
{
    const struct container_status *container;
    for (size_t index = 0; (container = pod_container_at(status, index)); index++)
        if (take_container_error(arena, container, why))
            return;
    const struct condition *scheduled = status ? status->scheduled : NULL;
    if (scheduled && scheduled->status == TRUTH_NO && !text_is_empty(scheduled->reason))
        why->detail = labelled(arena, scheduled->reason, scheduled->message);
    else if (status && !text_is_empty(status->reason))
        why->detail = status->reason;
}

/* What a pod with no error is waiting for; NULL if it does not say. */
static const char *wait_in(struct arena *arena, const struct pod_status *status)
{
    const struct container_statuses *inits = status ? status->init_containers : NULL;
    for (size_t i = 0; inits && status->phase == PHASE_PENDING && i < inits->count; i++)
        if (moment_known(inits->items[i].running_since))
            return arena_format(arena, "init container %s is still running",
                                text_or(inits->items[i].name, "?"));
    return status && status->ready && !text_is_empty(status->ready->message)
               ? status->ready->message
               : NULL;
}

struct explanation explain_complaint(struct arena *arena, const struct life *pod, moment since)
{
    const struct state *last = life_last_state(pod);
    struct explanation why = explanation_of(CAUSE_UNKNOWN, last->at, last->proof);
    why.pod = pod;
    take_error(arena, state_pod_status(pod, last), &why);
    for (size_t i = pod->events.count; !why.detail && i-- > 0;) {
        const struct event_facts *event = pod->events.items[i]->event;
        if (event->last < since)
            break;
        if (event->is_warning && event->reason && event->sign != SIGN_PASSING) {
            why.detail = labelled(arena, event->reason, event->message);
            why.proof = pod->events.items[i];
        }
    }
    return why;
}

struct explanation explain_unready_pods(struct arena *arena, life_list pods)
{
    struct explanation complaint = explanation_of(CAUSE_UNKNOWN, MOMENT_UNKNOWN, NULL);
    struct explanation wait = complaint;
    for (size_t i = pods.count; i-- > 0;) {
        const struct state *last = life_last_state(pods.items[i]);
        if (last->standing.ready == TRUTH_YES || state_is_leaving(last))
            continue;
        explanation_list troubles = explain_pod(arena, pods.items[i]);
        if (troubles.count && !LIST_LAST(troubles).is_overcome)
            return LIST_LAST(troubles);
        if (!complaint.detail)
            complaint = explain_complaint(arena, pods.items[i], MOMENT_UNKNOWN);
        if (!complaint.detail && !wait.detail) {
            wait = complaint;
            wait.detail = wait_in(arena, state_pod_status(pods.items[i], last));
        }
    }
    if (complaint.detail)
        return complaint;
    return wait.detail ? wait : explanation_of(CAUSE_UNKNOWN, MOMENT_UNKNOWN, NULL);
}
