/* Sends each symptom down the trail that fits it, and weighs what that finds against the template.
 */
#include "trail.h"

#include "base/bisect.h"
#include "kube/reasons.h"

/* What keeps new pods from starting shows in the first few. */
enum { FIRST_PODS = 8 };

static const struct {
    enum sign sign;
    enum outcome_of_trail (*follow)(struct trail *trail);
} ways[] = {
    {SIGN_CONFIG_ERROR, follow_missing},
    {SIGN_MOUNT_FAILED, follow_missing},
    {SIGN_CLAIM_UNREADY, follow_missing},
    {SIGN_ACCOUNT_MISSING, follow_missing},
    {SIGN_CLASS_MISSING, follow_missing},
    {SIGN_PULL_FAILED, follow_pull},
    {SIGN_QUOTA, follow_quota},
    {SIGN_LIMIT_RANGE, follow_limit_range},
    {SIGN_REFUSED, follow_limit_range},
    {SIGN_POD_SECURITY, follow_pod_security},
    {SIGN_POLICY_DENIED, follow_policy},
    {SIGN_WEBHOOK_DENIED, follow_denial},
    {SIGN_WEBHOOK_SILENT, follow_silence},
    {SIGN_NO_NODE, follow_placement},
};

origin_list follow_symptom(struct trail trail)
{
    if (!moment_known(trail.symptom.at))
        return trail.found;
    trail_find_template(&trail);
    enum outcome_of_trail outcome = TRAIL_COLD;
    if (cause_is_fault_of_pods(trail.symptom.cause))
        outcome = follow_reading(&trail);
    else
        for (size_t i = 0; i < COUNT_OF(ways); i++)
            if (ways[i].sign == trail.symptom.meaning.sign)
                outcome = ways[i].follow(&trail);
    if (!trail.suspect || outcome == TRAIL_SOLE)
        return trail.found;

    struct origin *own = name_rollout(&trail, trail.suspect, ORIGIN_FAULT);
    if (outcome == TRAIL_RIVAL || cause_is_fault_of_pods(trail.symptom.cause))
        own->basis = BASIS_LIKELY;
    if (outcome == TRAIL_RIVAL)
        mark_alternatives(&trail);
    return trail.found;
}

void follow_troubles(struct trail trail, explanation_list troubles, origin_list *origins)
{
    bool is_followed[CAUSE_COUNT][SIGN_COUNT] = {0};
    for (size_t i = 0; i < troubles.count; i++) {
        const struct explanation *trouble = &troubles.items[i];
        enum sign sign = cause_is_fault_of_pods(trouble->cause) ? SIGN_NONE : trouble->meaning.sign;
        if (is_followed[trouble->cause][sign])
            continue;
        is_followed[trouble->cause][sign] = true;
        trail.symptom = *trouble;
        struct trail node = trail;
        if (trouble->cause == CAUSE_NODE_LOST && trouble->node)
            name_lost_node(&node, trouble->node, trouble->at);
        bool is_removal = cause_info(trouble->cause)->class == CLASS_REMOVAL;
        origins_merge(trail.arena, origins, is_removal ? node.found : follow_symptom(trail));
    }
}

/* Not being ready is no trouble that a pod reports. */
void follow_stuck_start(struct trail trail, origin_list *origins)
{
    struct start_range range = starts_between(&trail, trail.began, trail.until);
    for (const struct start *start = range.first;
         start < range.end && start - range.first < SEARCH_LIMIT; start++) {
        if (start->outcome == START_NEVER_READY && !start->has_failed &&
            start->span >= STUCK_TIME) {
            const struct state *state = life_state_at(start->pod, start->at + start->span - 1);
            trail.symptom = explanation_of(CAUSE_NOT_READY, start->at, state ? state->proof : NULL);
            trail.symptom.pod = start->pod;
            origins_merge(trail.arena, origins, follow_symptom(trail));
            return;
        }
    }
}

/* Only an Event says why a volume cannot be mounted. Without one, the pod just never starts. */
void follow_unstarted(struct trail trail, origin_list *origins)
{
    const life_list *pods = &trail.workload->pods;
    size_t first;
    BISECT(first, pods->count, pods->items[first]->states.items[0].at < trail.began);
    for (size_t i = first; moment_known(trail.began) && i < LESSER(pods->count, first + FIRST_PODS);
         i++) {
        const struct life *pod = pods->items[i];
        moment stuck_by = pod->states.items[0].at + STUCK_TIME;
        const struct state *state = life_state_at(pod, stuck_by);
        const struct pod_status *status = state_pod_status(pod, state);
        const struct container_status *container = pod_container_at(status, 0);
        if (stuck_by > LESSER(trail.until, pod->history->end) || state_is_leaving(state) ||
            !container || container->restarts ||
            !(text_equal(container->waiting_reason, REASON_CONTAINER_CREATING) ||
              text_equal(container->waiting_reason, "PodInitializing")))
            continue;
        trail.symptom = explanation_of(CAUSE_VOLUME, pod->states.items[0].at, state->proof);
        trail.symptom.pod = pod;
        trail_find_template(&trail);
        follow_mounts(&trail);
        origins_merge(trail.arena, origins, trail.found);
        return;
    }
}
