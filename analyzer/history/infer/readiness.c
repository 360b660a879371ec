/* When a pod was ready, from its last transition and its kubelet's Events.
 *
 * No Event says that a pod became ready. But the kubelet reports each failed probe, so the probe
 * after the last failure passed. Nothing here rests on how long a start usually takes. */
#include "base/bisect.h"
#include "history/infer/infer.h"
#include "history/infer/track.h"
#include "history/logged.h"
#include "kube/probe.h"
#include "kube/reasons.h"

/* The kubelet drops an object's Events after this many. */
enum { EVENT_BURST = 25 };

/* At how many Events at most to look for signs of a throttled kubelet. */
enum { LAG_SAMPLES = 500 };

/* What a pod's Events say about its first run. */
struct start {
    struct clue started; /* the last of its containers first did */
    size_t containers;
    struct clue first_failure, last_failure;
    int64_t failures;
    moment upset; /* the first restart, or the loss of its node */
    int64_t lag;  /* by which its kubelet's writes trailed */
    int64_t events;
    bool was_scheduled;
};

static bool is_start_failure(const struct event_facts *event)
{
    return event->sign == SIGN_READINESS_FAILED || event->sign == SIGN_STARTUP_FAILED;
}

static moment upset_in(const struct event_facts *event)
{
    if (text_equal(event->reason, REASON_STARTED))
        return event->count > 1 ? event->first : MOMENT_NEVER;
    bool upsets = text_equal(event->reason, REASON_NODE_NOT_READY) ||
                  text_equal(event->reason, "SandboxChanged") ||
                  text_equal(event->reason, REASON_EVICTED) ||
                  sign_is_in(event->sign, SIGNS_OF_PROBE_KILL | SIGN_BIT(SIGN_REDEFINED));
    if (text_equal(event->reason, REASON_BACK_OFF) && event->is_warning)
        return MOMENT_UNKNOWN;
    return upsets ? event->first : MOMENT_NEVER;
}

static void note_event(struct start *start, const struct observation *observation, moment deleted)
{
    const struct event_facts *event = observation->event;
    int64_t count = LESSER(GREATER(event->count, 1), INT32_MAX);
    start->was_scheduled |= text_equal(event->reason, REASON_SCHEDULED);
    if (event->first > deleted)
        return;
    start->events += count;
    start->upset = LESSER(start->upset, upset_in(event));

    if (text_equal(event->reason, REASON_STARTED)) {
        start->containers++;
        if (!start->started.proof || event->first > start->started.at)
            start->started = (struct clue){event->first, observation};
    } else if (is_start_failure(event)) {
        start->failures += count;
        if (!start->first_failure.proof || event->first < start->first_failure.at)
            start->first_failure = (struct clue){event->first, observation};
        if (!start->last_failure.proof || event->last > start->last_failure.at)
            start->last_failure = (struct clue){event->last, observation};
    }
}

/* A throttled kubelet shows in how late its Events are stored. Its status writes queue apart from
 * them, so any such sign around that time counts. */
static int64_t kubelet_lag(const struct builder *builder, moment around)
{
    const struct observation *const *events = builder->events.items;
    size_t leading;
    BISECT(leading, builder->events.count,
           events[leading]->event->last < around - THROTTLING_WINDOW);
    int64_t lag = 0;
    for (size_t i = leading; i < LESSER(builder->events.count, leading + LAG_SAMPLES); i++) {
        const struct facts *facts = events[i]->facts;
        if (events[i]->event->container && moment_known(facts->created) &&
            events[i]->event->first <= around + THROTTLING_WINDOW)
            lag = GREATER(lag, facts->created - events[i]->event->first);
    }
    return LESSER(lag, THROTTLING_LIMIT);
}

/* Only the newest version of each Event counts. */
static struct start read_events(struct builder *builder, const struct life *pod, moment deleted)
{
    struct start start = {.upset = MOMENT_NEVER,
                          .lag = kubelet_lag(builder, pod->states.items[0].at)};
    struct table seen = {0};
    for (size_t i = pod->events.count; i-- > 0;) {
        const struct observation *observation = pod->events.items[i];
        void **slot = table_slot(&builder->scratch, &seen, TABLE_KEY(observation->name));
        if (!*slot || !observation->name)
            note_event(&start, observation, deleted);
        *slot = (void *)observation;
    }
    return start;
}

/* How a pod's probes pace its start. */
struct pace {
    bool is_known;
    int64_t delay;  /* before the first readiness probe can pass */
    int64_t period; /* from one probe to the next */
    int64_t flap;   /* the least time in which it could get ready and unready again */
    size_t containers;
};

static struct pace read_pace(const struct node *spec)
{
    struct pace pace = {.is_known = spec && !node_count(node_get(spec, "readinessGates")),
                        .containers = node_count(node_get(spec, "containers")) +
                                      node_count(node_get(spec, "initContainers"))};
    NODE_EACH (container, node_get(spec, "containers")) {
        struct probe_timing readiness = probe_timing_of(node_get(container, "readinessProbe"));
        struct probe_timing startup = probe_timing_of(node_get(container, "startupProbe"));
        pace.period = GREATER(pace.period, readiness.period * readiness.successes + startup.period);
        pace.delay = GREATER(pace.delay, GREATER(readiness.delay, startup.delay));
        pace.flap = GREATER(pace.flap, readiness.period * readiness.failures);
    }
    return pace;
}

/* Whether the failures are too many for a probe to have passed between them. */
static bool failed_throughout(const struct start *start, const struct pace *pace)
{
    if (start->failures <= 1)
        return true;
    int64_t span = start->last_failure.at - start->first_failure.at - PROBE_JITTER;
    return span / (start->failures - 1) <= pace->period;
}

static bool is_status_write(const struct state *state)
{
    return state->write && state->write->subresource == SUBRESOURCE_STATUS;
}

/* Where the log shows the status writes, readiness changed at one of them. A kubelet writes no
 * more once a pod is ready, so one that follows before `quiet_until` may be the late word of it. */
static struct interval snap_to_writes(const struct builder *builder, const struct life *pod,
                                      struct interval window, moment quiet_until)
{
    moment logged = logged_around(builder, KIND_POD, window.from).until;
    if (logged < window.from || !(builder->history->coverage->status_logged & KIND_BIT(KIND_POD)))
        return window;
    struct interval writes = {logged >= builder->history->end ? MOMENT_NEVER : logged,
                              window.until};
    bool is_first = true;
    for (size_t i = life_states_until(pod, window.from - 1); i < pod->states.count; i++) {
        const struct state *state = &pod->states.items[i];
        if (!is_status_write(state))
            continue;
        if (!is_first && state->at > window.until &&
            (state->at >= quiet_until || state->at - window.until > THROTTLING_WINDOW))
            break;
        writes = (struct interval){is_first ? state->at : writes.from, state->at};
        is_first = false;
    }
    writes.until = GREATER(writes.from, writes.until);
    return writes;
}

/* The time in which the pod first became ready, if it did: it was not before, and was after. */
static struct interval first_ready(const struct start *start, const struct pace *pace)
{
    moment after = start->started.at + pace->delay;
    if (start->last_failure.proof)
        after = GREATER(after, start->last_failure.at);
    moment by = after + pace->period + RELIST_PERIOD + (start->lag > SECOND ? start->lag : 0);
    bool is_sure =
        pace->is_known && start->containers >= pace->containers && start->events < EVENT_BURST;
    if (!failed_throughout(start, pace))
        after = start->first_failure.at;
    return (struct interval){after, is_sure ? by : MOMENT_NEVER};
}

static void infer_from_events(struct builder *builder, struct life *pod, const struct start *start,
                              const struct pace *pace, moment until)
{
    moment born = pod->states.items[0].at;
    moment evented = evented_until(builder, born);
    if (!start->started.proof) {
        if (start->was_scheduled || (pod->events.count && moment_known(pod->created)) ||
            working_of(pod)->mentions.count)
            track_fill(builder, pod, (struct interval){born, LESSER(until, evented)}, FIELD_READY,
                       0, NULL);
        return;
    }
    if (start->upset <= start->started.at) {
        track_fill(builder, pod, (struct interval){born, start->started.at}, FIELD_READY, 0, NULL);
        return;
    }
    until = LESSER(until, start->upset);
    struct interval window = snap_to_writes(builder, pod, first_ready(start, pace), until);
    const struct observation *proof =
        start->last_failure.proof ? start->last_failure.proof : start->started.proof;
    track_fill(builder, pod, (struct interval){born, LESSER(window.from, until)}, FIELD_READY, 0,
               NULL);
    evented = evented_until(builder, start->started.at);
    track_fill(builder, pod, (struct interval){window.until, LESSER(until, evented)}, FIELD_READY,
               1, proof);
}

/* When its containers last started, and whether that was their first time. */
static moment first_run_began(const struct pod_status *status)
{
    moment began = MOMENT_UNKNOWN;
    for (size_t i = 0; status->containers && i < status->containers->count; i++) {
        if (status->containers->items[i].restarts)
            return MOMENT_UNKNOWN;
        began = GREATER(began, status->containers->items[i].running_since);
    }
    return began;
}

/* A Ready condition has held since its last transition. Returns that time. */
static moment infer_from_transition(struct builder *builder, struct life *pod, size_t index,
                                    const struct start *start, const struct pace *pace)
{
    struct state shown = pod->states.items[index];
    const struct condition *ready = shown.facts->pod->ready;
    moment born = pod->states.items[0].at, since = GREATER(ready->since, born);
    bool is_ready = ready->status == TRUTH_YES;
    moment began = first_run_began(shown.facts->pod);
    bool is_first = is_ready && moment_known(began) &&
                    (since - began <= pace->delay + pace->flap + CLOCK_SLACK ||
                     (start->failures && start->last_failure.at <= since + SECOND &&
                      failed_throughout(start, pace)));

    /* A kubelet that lags stores the condition later than the time that it writes into it. */
    moment stored =
        since + (start->lag > SECOND && since > born + SECOND ? start->lag + SECOND : 0);
    bool is_logged_flip = is_status_write(&shown) && !shown.is_deleting &&
                          moment_known(logged_around(builder, KIND_POD, since).from);
    if (is_logged_flip &&
        shown.at - since <= start->lag + CLOCK_SLACK + (is_first ? THROTTLING_LIMIT : 0))
        since = stored = shown.at;
    track_fill(builder, pod, (struct interval){stored, shown.at}, FIELD_READY, is_ready,
               shown.proof);
    if (is_ready && moment_known(began))
        track_fill(builder, pod, (struct interval){born, is_first ? since : began}, FIELD_READY, 0,
                   shown.proof);
    return since;
}

void infer_pod_readiness(struct builder *builder, struct tracked_object *pod)
{
    struct life *life = &pod->life;
    moment until = pod_deletion(pod).at;
    struct start start = read_events(builder, life, until);
    struct pace pace = read_pace(life_pod_spec(life, &pod->working->presumed_owner->life));

    for (size_t i = life->states.count; i-- > 1;) {
        const struct pod_status *status = life->states.items[i].facts->pod;
        const struct state *before = &life->states.items[i - 1];
        bool is_news = status && status->ready && status->ready->status != TRUTH_UNKNOWN &&
                       moment_known(status->ready->since) &&
                       !(before->facts->pod && before->facts->pod->ready);
        if (!is_news)
            continue;
        moment at = before->at, since = infer_from_transition(builder, life, i, &start, &pace);
        until = LESSER(until, since);
        i = LESSER(i, life_states_until(life, at));
    }
    infer_from_events(builder, life, &start, &pace, until);
}
