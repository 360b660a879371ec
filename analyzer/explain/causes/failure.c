/* Containers that ended although they should have run on: crashes, and kills for memory or by a
 * probe. */
#include "base/table.h"
#include "history/chain.h"
#include "kube/probe.h"
#include "kube/reasons.h"
#include "pod.h"

static bool is_out_of_memory(const struct termination *end)
{
    return text_equal(end->reason, REASON_OOM_KILLED);
}

/* Whether it is how a container ends when the kubelet stops it. */
static bool looks_stopped(const struct termination *end)
{
    return !is_out_of_memory(end) && (end->exit_code == 0 || end->exit_code == EXIT_KILLED ||
                                      end->exit_code == EXIT_TERMINATED);
}

static struct interval lifetime_of(const struct termination *end)
{
    return (struct interval){moment_known(end->started) ? end->started
                                                        : end->finished - COMPLAINT_REACH,
                             end->finished + SECOND};
}

static const char *probe_named_by(const struct event_facts *event)
{
    return event->sign == SIGN_STARTUP_KILL ? "startup probe failed" : "liveness probe failed";
}

static bool has_run_long_enough(const struct node *probe, const struct termination *end)
{
    struct probe_timing timing = probe_timing_of(probe);
    struct interval lifetime = lifetime_of(end);
    return node_is_set(probe) &&
           lifetime.until - lifetime.from >= timing.delay + (timing.failures - 1) * timing.period;
}

static bool has_kubelet_events(const struct life *pod, struct interval when)
{
    return life_event_during(pod, SIGN_BIT(SIGN_STARTED), when) != NULL;
}

/* Only an Event names a probe as the killer. Where Events are missing, a container that ends as if
 * asked to, in a pod that stays, was stopped by the one thing that does so. */
static const char *probe_that_killed(const struct life *pod, symbol container,
                                     const struct termination *end)
{
    if (is_out_of_memory(end))
        return NULL;
    const struct observation *kill = life_event_during(pod, SIGNS_OF_PROBE_KILL, lifetime_of(end));
    if (kill && (!kill->event->container || kill->event->container == container))
        return probe_named_by(kill->event);
    if (!looks_stopped(end))
        return NULL;

    if (has_kubelet_events(pod, lifetime_of(end)) &&
        !life_event_during(pod, SIGNS_OF_PROBE_KILL, INTERVAL_ALWAYS))
        return NULL;
    const struct node *spec = pod_container_spec(pod, container);
    bool is_possible = has_run_long_enough(node_get(spec, "livenessProbe"), end) ||
                       has_run_long_enough(node_get(spec, "startupProbe"), end);
    return is_possible ? "inferred from how it ended, since no Event records the kill" : NULL;
}

const char *describe_exit(struct arena *arena, const struct termination *end)
{
    bool is_plain = text_is_empty(end->reason) || text_equal(end->reason, "Error") ||
                    text_equal(end->reason, "Completed");
    return is_plain ? arena_format(arena, "exit %d", end->exit_code)
                    : arena_format(arena, "%s, exit %d", end->reason, end->exit_code);
}

static struct explanation explain_end(struct arena *arena, const struct life *pod,
                                      const struct state *state, symbol container,
                                      const struct termination *end)
{
    bool is_fresh = state->at >= end->finished && state->at - end->finished < PROMPT_REPORT;
    const char *probe = probe_that_killed(pod, container, end);
    enum cause cause = is_out_of_memory(end) ? CAUSE_OOM_KILLED
                       : probe               ? CAUSE_LIVENESS
                                             : CAUSE_CRASHED;
    struct explanation failure =
        explanation_of(cause, is_fresh ? state->at : end->finished, state->proof);
    failure.pod = pod;
    failure.container = container;
    failure.detail = probe ? probe : describe_exit(arena, end);
    return failure;
}

static bool is_init_container(const struct pod_status *status, size_t index)
{
    return status->init_containers && index < status->init_containers->count;
}

/* The newest end of a container that this state shows and that is a failure, or NULL. */
static const struct termination *failure_in(const struct life *pod, const struct state *state,
                                            size_t index, bool is_current)
{
    const struct pod_status *status = state_pod_status(pod, state);
    const struct container_status *container = pod_container_at(status, index);
    const struct termination *end = is_current ? container->terminated : container->last_terminated;

    /* These reasons say that the kubelet lost track of the container, as after a reboot. */
    if (!end || !moment_known(end->finished) || text_ends_with(end->reason, "Unknown"))
        return NULL;
    if (is_init_container(status, index) && end->exit_code == 0)
        return NULL;
    bool is_stopping = state_is_leaving(state) || pod_is_finished(status);
    if (is_current && (is_stopping || (looks_stopped(end) && state->standing.active != TRUTH_YES)))
        return NULL;
    if (is_stopping && end->finished + SECOND >= pod_deleted_at(pod))
        return NULL;
    if (looks_stopped(end) && life_event_during(pod, SIGN_BIT(SIGN_REDEFINED), lifetime_of(end)))
        return NULL;
    return end;
}

/* Each status repeats the ends that the last one showed. */
static bool is_new_end(struct arena *arena, struct table *latest, symbol container,
                       const struct termination *end)
{
    void **slot = table_slot(arena, latest, TABLE_KEY(container));
    const struct termination *known = *slot;
    if (known && (end->finished < known->finished ||
                  (end->finished == known->finished && end->started <= known->started)))
        return false;
    *slot = (void *)end;
    return true;
}

static enum cause failure_named_by(const struct event_facts *event)
{
    if (sign_is_in(event->sign, SIGNS_OF_PROBE_KILL))
        return CAUSE_LIVENESS;
    return event->sign == SIGN_CRASH_LOOP ? CAUSE_CRASHED : CAUSE_UNKNOWN;
}

static struct explanation explain_event(const struct life *pod, const struct observation *proof)
{
    const struct event_facts *event = proof->event;
    struct explanation failure = explanation_of(failure_named_by(event), event->first, proof);
    failure.pod = pod;
    failure.container = event->container;
    failure.detail = failure.cause == CAUSE_LIVENESS ? probe_named_by(event) : "CrashLoopBackOff";
    return failure;
}

/* A dump holds only a container's last ends; Events can show when the trouble began. */
static void add_earliest_event(struct arena *arena, const struct life *pod, explanation_list *list)
{
    const struct observation *earliest = NULL;
    for (size_t i = 0; i < pod->events.count; i++) {
        const struct event_facts *event = pod->events.items[i]->event;
        if (moment_known(event->first) && failure_named_by(event) != CAUSE_UNKNOWN &&
            (!earliest || event->first < earliest->event->first))
            earliest = pod->events.items[i];
    }
    if (!earliest)
        return;
    struct explanation failure = explain_event(pod, earliest);
    if (list->count) {
        const struct explanation *first = &list->items[0];
        if (failure.at + INFERENCE_SLACK >= first->at)
            return;
        if (failure.cause == CAUSE_CRASHED) {
            failure.cause = first->cause;
            failure.detail = first->detail;
        }
    }
    LIST_PUSH(arena, *list, failure);
    explanations_sort(list);
}

explanation_list pod_failures(struct arena *arena, const struct life *pod)
{
    explanation_list list = {0};
    struct table latest = {0};
    for (size_t i = 0; i < pod->states.count; i++) {
        const struct state *state = &pod->states.items[i];
        const struct pod_status *status = state_pod_status(pod, state);
        const struct container_status *container;
        for (size_t index = 0; (container = pod_container_at(status, index)); index++) {
            const struct termination *ends[] = {failure_in(pod, state, index, false),
                                                failure_in(pod, state, index, true)};
            for (size_t e = 0; e < COUNT_OF(ends); e++)
                if (ends[e] && is_new_end(arena, &latest, container->name, ends[e]))
                    LIST_PUSH(arena, list,
                              explain_end(arena, pod, state, container->name, ends[e]));
        }
    }
    explanations_sort(&list);
    add_earliest_event(arena, pod, &list);
    return list;
}

/* An end that `witness` shows, and that falls in `when`. */
static bool failure_between(struct arena *arena, const struct life *pod,
                            const struct state *witness, struct interval when,
                            struct explanation *failure)
{
    const struct pod_status *status = state_pod_status(pod, witness);
    const struct container_status *container;
    for (size_t index = 0; (container = pod_container_at(status, index)); index++) {
        const struct termination *ends[] = {failure_in(pod, witness, index, true),
                                            failure_in(pod, witness, index, false)};
        for (size_t e = 0; e < COUNT_OF(ends); e++) {
            if (ends[e] && ends[e]->finished >= when.from && ends[e]->finished <= when.until) {
                *failure = explain_end(arena, pod, witness, container->name, ends[e]);
                return true;
            }
        }
    }
    return false;
}

/* When the run that was serving began: an end from before that is an old one. */
static moment serving_since(const struct life *pod, const struct state *before)
{
    const struct pod_status *status = before ? state_pod_status(pod, before) : NULL;
    moment since = MOMENT_UNKNOWN;
    const struct container_status *container;
    for (size_t index = 0; (container = pod_container_at(status, index)); index++) {
        if (container->last_terminated && moment_known(container->last_terminated->finished))
            since = GREATER(since, container->last_terminated->finished + 1);
    }
    return since;
}

bool pod_failure_at(struct arena *arena, const struct life *pod, const struct state *state,
                    struct explanation *failure)
{
    const struct state *before = life_state_before(pod, state);
    struct interval near = around(state->at);
    if (!state->is_inferred && before && !before->is_inferred) {
        struct interval since = {GREATER(serving_since(pod, before), state->at - COMPLAINT_REACH),
                                 near.until};
        return failure_between(arena, pod, state, since, failure);
    }
    if (failure_between(arena, pod, state, near, failure) ||
        failure_between(arena, pod, life_last_state(pod), near, failure))
        return true;

    const struct observation *event = life_event_during(pod, SIGNS_OF_PROBE_KILL, near);
    if (!event)
        event = life_event_during(pod, SIGN_BIT(SIGN_CRASH_LOOP), near);
    if (event)
        *failure = explain_event(pod, event);
    return event != NULL;
}
