/* A shortfall whose start the evidence lacks, as in a dump: the workload had been available, and
 * is not now. */
#include "kube/reasons.h"
#include "stages.h"

/* A workload that owns its pods has no condition that dates their loss, so the pods must. */
static bool has_conditions(const struct workload *workload)
{
    return workload->kind->revision_kind == KIND_REPLICA_SET;
}

/* Only a Deployment's condition goes on saying so while pods are missing. */
static bool is_complete(const struct workload *workload, const struct workload_status *status)
{
    if (!has_conditions(workload) || status->newest_revision)
        return !rollout_is_under_way(workload_rollout_at(workload, MOMENT_NEVER), MOMENT_NEVER);
    return status->progressing &&
           text_equal(status->progressing->reason, REASON_NEW_REPLICA_SET_AVAILABLE);
}

static moment unavailable_since(const struct workload_status *status)
{
    const struct condition *availability = status->availability;
    return availability && availability->status == TRUTH_NO ? availability->since : MOMENT_UNKNOWN;
}

static bool had_been_available(const struct workload *workload,
                               const struct workload_status *status)
{
    const struct rollout *rollout = workload_rollout_at(workload, MOMENT_NEVER);
    if (!has_conditions(workload))
        return is_complete(workload, status) || rollout->trigger != TRIGGER_CREATE;
    if (is_complete(workload, status) && (!status->newest_revision || workload->rollouts.count > 1))
        return true;
    if (!workload->replica_sets.count)
        return false;
    moment first = workload->replica_sets.items[0]->created;
    return moment_known(first) && moment_known(workload->life->created) &&
           unavailable_since(status) > GREATER(first, workload->life->created) + FIRST_STATUS_TIME;
}

/* What its pods show of the time since it became unavailable. */
struct pod_survey {
    explanation_list losses;   /* of pods that served and do not now */
    explanation_list troubles; /* of those that should replace them */
    bool has_pods;
};

static struct pod_survey examine_pods(struct arena *arena, const struct workload *workload,
                                      moment since)
{
    struct pod_survey pod_survey = {0};
    for (size_t i = 0; i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        const struct state *last = life_last_state(pod);
        if (last->is_gone || last->is_inferred || !last->owner || last->standing.ready == TRUTH_YES)
            continue;
        pod_survey.has_pods = true;
        struct explanation loss = explain_absence(arena, pod);
        bool is_active = last->standing.active == TRUTH_YES;
        if (moment_known(loss.at) &&
            (is_active || (moment_known(since) && loss.at >= since - INFERENCE_SLACK))) {
            LIST_PUSH(arena, pod_survey.losses, loss);
        } else if (is_active) {
            explanation_list troubles = explain_pod(arena, pod);
            struct explanation complaint = explain_complaint(arena, pod, MOMENT_NEVER);
            if (troubles.count && !LIST_LAST(troubles).is_overcome)
                LIST_PUSH(arena, pod_survey.troubles, LIST_LAST(troubles));
            else if (complaint.detail)
                LIST_PUSH(arena, pod_survey.troubles, complaint);
        }
    }
    explanations_sort(&pod_survey.losses);
    explanations_sort(&pod_survey.troubles);
    return pod_survey;
}

static bool is_recreate_gap(const struct workload *workload, const struct step *last,
                            const struct workload_status *status)
{
    const struct spec *spec = last->workload->spec;
    moment since = unavailable_since(status);
    if (!has_conditions(workload))
        return last->counts->desired == 1 && last->counts->floor == 0 && !workload->hold.reason &&
               !is_complete(workload, status);
    if (!spec || spec->strategy.type != STRATEGY_RECREATE || !moment_known(since))
        return false;
    bool waits_for_old_pods = amount_known(last->counts->requested)
                                  ? last->counts->requested == 0
                                  : status->replicas == 0 && !status->replica_failure;
    const struct rollout *rollout = workload_rollout_at(workload, MOMENT_NEVER);
    if (waits_for_old_pods || !rollout || rollout->outcome == OUTCOME_COMPLETE)
        return waits_for_old_pods;
    return !moment_known(rollout->started_at) || (rollout->started_at >= since - INFERENCE_SLACK &&
                                                  rollout->started_at <= since + RECREATE_WAIT);
}

static bool began_in_rollout(const struct workload *workload, const struct workload_status *status,
                             moment since)
{
    const struct rollout *rollout = workload_rollout_at(workload, MOMENT_NEVER);
    return !is_complete(workload, status) && rollout && moment_known(rollout->started_at) &&
           moment_whole_second(rollout->started_at) <= since;
}

/* Whether it has ReplicaSets that ask for pods, and each still has the size that it began with. */
static bool was_never_resized(const struct workload *workload)
{
    bool has_any = false;
    for (size_t i = 0; i < workload->replica_sets.count; i++) {
        const struct state *set = life_last_state(workload->replica_sets.items[i]);
        if (set->is_gone || set->replicas == 0)
            continue;
        if (set->facts->generation != 1)
            return false;
        has_any = true;
    }
    return has_any;
}

/* With no pod to look at, only a refusal or a wait past the deadline tells trouble from a start. */
static bool may_be_starting(const struct workload *workload, const struct state *state,
                            const struct workload_status *status)
{
    moment since = unavailable_since(status);
    amount deadline = state->spec ? state->spec->strategy.deadline_seconds : AMOUNT_UNKNOWN;
    bool is_overdue = moment_known(since) && amount_known(deadline) &&
                      workload->history->end - since > deadline * SECOND;
    return !is_overdue && !status->replica_failure && !was_never_resized(workload);
}

/* A scale-up makes a Deployment unavailable too, and leaves only pods that are starting. Releases
 * often come with one, so in a rollout it takes more to rule it out. A Deployment that serves
 * nothing is reported even with no pod to look at: a long outage looks just so in such a dump. */
static bool may_be_scale_up(const struct workload *workload, const struct state *state,
                            const struct workload_status *status,
                            const struct pod_survey *pod_survey)
{
    if (pod_survey->losses.count || !may_have_scaled(state))
        return false;
    if (!pod_survey->has_pods)
        return !is_complete(workload, status) ||
               (status->ready > 0 && may_be_starting(workload, state, status));
    return !pod_survey->troubles.count || (!is_complete(workload, status) && status->ready > 0);
}

/* When the last of the missing pods went: at its loss, or else by the birth of its replacement. */
static moment short_by(const struct workload *workload, const struct pod_survey *survey)
{
    moment since = survey->losses.count ? LIST_LAST(survey->losses).at : MOMENT_UNKNOWN;
    for (size_t i = 0; i < survey->troubles.count; i++)
        since = GREATER(since, survey->troubles.items[i].pod->created);
    if (!moment_known(since) && workload->pods.count && survey->has_pods)
        since = LIST_LAST(workload->pods)->created;
    return since;
}

static bool is_young(const struct workload *workload)
{
    return !moment_known(workload->life->created) ||
           workload->history->end - workload->life->created < DEFAULT_DEADLINE;
}

bool shortfall_standing(struct arena *arena, const struct workload *workload,
                        const struct step *last, struct shortfall *shortfall)
{
    const struct state *state = last->workload;
    const struct workload_status *status =
        state ? state_workload_status(workload->life, state) : NULL;
    if (!status || state->is_inferred || !had_been_available(workload, status))
        return false;

    const struct counts *counts = last->counts;
    moment since = unavailable_since(status);
    struct pod_survey pod_survey = examine_pods(arena, workload, since);
    if (!has_conditions(workload)) {
        since = short_by(workload, &pod_survey);
        if (!pod_survey.losses.count && workload->rollouts.count <= 1 && is_young(workload))
            return false;
    }
    if (!moment_known(since) && (counts->ready > 0 || status->ready > 0))
        return false;
    *shortfall = (struct shortfall){
        .kind = counts->ready == 0 ? SHORTFALL_OUTAGE : SHORTFALL_UNDER_FLOOR,
        .stretch = stretch_from(workload->history, since, MOMENT_NEVER),
        .short_since = since,
        .loss = explanation_of(CAUSE_UNKNOWN, since, state->proof),
        .least_ready = counts->ready,
        .floor = counts->floor,
        .desired = counts->desired,
        .is_in_rollout = began_in_rollout(workload, status, since),
        .is_inferred = true,
        .is_standing = true,
    };
    if (is_recreate_gap(workload, last, status)) {
        shortfall->kind = SHORTFALL_PLANNED;
        shortfall->loss.cause = CAUSE_ROLLOUT;
        shortfall->stretch.at = moment_known(since) ? since : last->at;
        return counts->ready == 0;
    }

    if (may_be_scale_up(workload, state, status, &pod_survey))
        return false;
    shortfall->may_be_start =
        !pod_survey.has_pods && may_have_scaled(state) && may_be_starting(workload, state, status);
    if (pod_survey.losses.count) {
        shortfall->losses = pod_survey.losses;
        shortfall->loss = explanations_commonest(arena, pod_survey.losses);
        moment latest = LIST_LAST(pod_survey.losses).at;
        if (counts->ready == 0 && latest > since)
            shortfall->stretch.at = latest;
    } else if (pod_survey.troubles.count) {
        shortfall->troubles = pod_survey.troubles;
    } else {
        struct explanation complaint = explain_unready_pods(arena, workload->pods);
        if (complaint.proof)
            LIST_PUSH(arena, shortfall->troubles, complaint);
    }
    if (!moment_known(shortfall->stretch.at))
        shortfall->stretch.at = last->at;
    return true;
}
