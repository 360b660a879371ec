/* A shortfall that is over, in evidence that cannot count the pods of that time. Each pod's Ready
 * condition says when it last came back, and a failed probe or a container's end how long before
 * that it was out at least. */
#include "stages.h"

#include "kube/probe.h"

struct absence {
    struct interval during;
    struct explanation why;
};

typedef LIST(struct absence) absence_list;

/* A pod that fails its probe is out until the next one at least. */
static int64_t probe_period(const struct life *pod)
{
    int64_t period = 0;
    NODE_EACH (container, node_get(life_pod_spec(pod, life_last_state(pod)->owner), "containers")) {
        int64_t own = probe_timing_of(node_get(container, "readinessProbe")).period;
        period = own && (!period || own < period) ? own : period;
    }
    return period;
}

/* Of a pod that served when its rollout completed, and became ready again at `back`. */
static struct absence relapse_of(struct arena *arena, const struct life *pod, moment served,
                                 moment back)
{
    struct absence absence = {{back - probe_period(pod), back},
                              explanation_of(CAUSE_UNKNOWN, back, life_last_state(pod)->proof)};
    for (size_t i = 0; i < pod->events.count; i++) {
        const struct event_facts *event = pod->events.items[i]->event;
        if (event->sign != SIGN_READINESS_FAILED || event->last <= served ||
            event->last > back + SECOND || event->last < back - EVENT_THROTTLE)
            continue;
        absence.why = explanation_of(CAUSE_NOT_READY, event->last, pod->events.items[i]);
        absence.why.detail = event->message;
    }
    explanation_list failures = pod_failures(arena, pod);
    if (failures.count && LIST_LAST(failures).at > served && LIST_LAST(failures).at <= back &&
        LIST_LAST(failures).at > back - EPISODE_GAP)
        absence.why = LIST_LAST(failures);
    absence.why.pod = pod;
    absence.during.from = GREATER(LESSER(absence.during.from, absence.why.at), served);
    return absence;
}

/* A pod that is newer than the rollout replaced another, unless it came with a scale-up. */
static absence_list find_absences(struct arena *arena, const struct workload *workload,
                                  moment served, amount *pod_count)
{
    bool counts_new_pods = !may_have_scaled(life_last_state(workload->life));
    absence_list absences = {0};
    for (size_t i = 0; i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        const struct state *last = life_last_state(pod);
        const struct pod_status *status = state_pod_status(pod, last);
        if (last->is_gone || last->standing.active != TRUTH_YES || !last->owner)
            continue;
        ++*pod_count;
        if (!status || !status->ready || status->ready->status != TRUTH_YES ||
            status->ready->since <= served + INFERENCE_SLACK || !moment_known(pod->created))
            continue;
        struct absence absence = relapse_of(arena, pod, served, status->ready->since);
        if (pod->created > served) {
            absence.during.from = pod->created;
            absence.why = explanation_of(CAUSE_UNKNOWN, pod->created, last->proof);
        }
        if (pod->created <= served || counts_new_pods)
            LIST_PUSH(arena, absences, absence);
    }
    return absences;
}

static int compare_returns(const void *left, const void *right)
{
    const struct absence *a = left, *b = right;
    return a->during.until != b->during.until ? COMPARE(a->during.until, b->during.until)
                                              : COMPARE(a->during.from, b->during.from);
}

/* The Available condition dates the end of the last shortfall. Without one, it takes a cause. */
static bool is_confirmed(const struct workload *workload, const struct shortfall *past,
                         moment last_return)
{
    const struct state *state = life_last_state(workload->life);
    const struct workload_status *status = state_workload_status(workload->life, state);
    const struct condition *available = status ? status->availability : NULL;
    if (!available)
        return past->loss.cause != CAUSE_UNKNOWN;
    amount wait = state->spec ? GREATER(state->spec->strategy.min_ready_seconds, 0) : 0;
    return available->status == TRUTH_YES &&
           available->since >= past->stretch.seen_until - CLOCK_SLACK &&
           available->since <= last_return + LESSER(wait, INT32_MAX) * SECOND + THROTTLING_LIMIT;
}

bool shortfall_past(struct arena *arena, const struct workload *workload, const struct step *last,
                    struct shortfall *past)
{
    const struct rollout *rollout = workload_rollout_at(workload, MOMENT_NEVER);
    const struct counts *counts = last->counts;
    if (!rollout || rollout->outcome != OUTCOME_COMPLETE || !moment_known(rollout->ended_at) ||
        !amount_known(counts->desired))
        return false;
    amount pod_count = 0;
    absence_list absences = find_absences(arena, workload, rollout->ended_at, &pod_count);
    if (!absences.count || pod_count != counts->desired)
        return false;

    /* Those that were out together just before the first of the last wave came back. */
    LIST_SORT(absences, compare_returns);
    struct interval all_out = LIST_LAST(absences).during;
    explanation_list losses = {0};
    amount ready = pod_count;
    for (size_t i = absences.count; i-- > 0 && absences.items[i].during.until > all_out.from;) {
        const struct absence *absence = &absences.items[i];
        all_out =
            (struct interval){GREATER(all_out.from, absence->during.from), absence->during.until};
        ready--;
        if (absence->why.cause != CAUSE_UNKNOWN)
            LIST_PUSH(arena, losses, absence->why);
    }
    const struct sample *sample = workload_sample_at(workload, all_out.until - SECOND);
    bool is_counted = sample && amount_known(sample->counts.ready) &&
                      (!sample->is_inferred || counts_are_short(&sample->counts) == TRUTH_NO);
    if (all_out.from >= all_out.until || is_counted || (ready > 0 && ready >= counts->floor))
        return false;

    explanations_sort(&losses);
    *past = (struct shortfall){
        .kind = ready == 0 ? SHORTFALL_OUTAGE : SHORTFALL_UNDER_FLOOR,
        .stretch = stretch_ended(all_out.from, all_out.until),
        .short_since = all_out.from,
        .loss = losses.count
                    ? explanations_commonest(arena, losses)
                    : explanation_of(CAUSE_UNKNOWN, all_out.from, LIST_LAST(absences).why.proof),
        .losses = losses,
        .least_ready = ready,
        .floor = counts->floor,
        .desired = counts->desired,
        .is_inferred = true,
        .is_past = true,
    };

    /* A container's end dates the start, so then the length is known, and may be too brief. */
    if (cause_is_failure(past->loss.cause) && stretch_length(past->stretch) < INFERENCE_SLACK)
        return false;
    return is_confirmed(workload, past, LIST_LAST(absences).during.until);
}
