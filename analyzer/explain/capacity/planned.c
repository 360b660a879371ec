/* A planned gap is an outage after all where it does not go to plan. */
#include "stages.h"

/* The rollout that ends a gap begins in it, or just before it where it reuses a revision. */
static const struct rollout *failed_rollout(struct arena *arena, const struct workload *workload,
                                            struct shortfall *gap)
{
    struct stretch stretch = gap->stretch;
    const struct rollout *first = workload_rollout_at(workload, stretch.at);
    const struct rollout *last = workload_rollout_at(workload, stretch.seen_until);
    for (const struct rollout *rollout = first ? first : workload->rollouts.items;
         last && rollout <= last; rollout++) {
        if (rollout->outcome == OUTCOME_COMPLETE && rollout->ended_at <= stretch.at)
            continue;
        explanation_list troubles = rollout_troubles(arena, workload, rollout);
        bool has_stalled = rollout->stall && rollout->stalled_at >= stretch.at;
        bool has_failed = troubles.count && troubles.items[0].at <= stretch.seen_until &&
                          LIST_LAST(troubles).at >= stretch.at - CLOCK_SLACK;
        if (has_stalled || has_failed) {
            gap->troubles = troubles;
            return rollout;
        }
    }
    return NULL;
}

static int64_t deadline_of(const struct workload *workload, moment at)
{
    const struct state *state = life_state_at(workload->life, at);
    if (!state || !state->spec || !state->spec->root)
        state = life_last_with_spec(workload->life);
    amount seconds = state ? state->spec->strategy.deadline_seconds : AMOUNT_UNKNOWN;
    return amount_known(seconds) && seconds < STRATEGY_UNLIMITED ? seconds * SECOND
                                                                 : DEFAULT_DEADLINE;
}

/* An old pod that was still there then. */
static const struct life *lingering_pod(const struct workload *workload, struct shortfall *gap,
                                        moment at)
{
    size_t count = gap->losses.count ? gap->losses.count : workload->pods.count;
    for (size_t i = 0; i < count; i++) {
        const struct life *pod =
            gap->losses.count ? gap->losses.items[i].pod : workload->pods.items[i];
        if (pod && pod_deleted_at(pod) <= at && life_gone_at(pod) > at &&
            life_last_state(pod)->standing.terminating != TRUTH_UNKNOWN)
            return pod;
    }
    return NULL;
}

/* An old pod on a lost node never ends by itself, so no deadline need pass first. */
void judge_planned_gap(struct arena *arena, const struct workload *workload, struct shortfall *gap)
{
    struct stretch stretch = gap->stretch;
    int64_t deadline = deadline_of(workload, stretch.at);
    bool is_overdue = stretch_length(stretch) > deadline;
    gap->failed = failed_rollout(arena, workload, gap);
    if (!gap->failed && (is_overdue || stretch.is_ongoing)) {
        const struct life *old =
            lingering_pod(workload, gap, is_overdue ? stretch.at + deadline : stretch.seen_until);
        if (old && explain_lingering(old, stretch.seen_until).cause != CAUSE_UNKNOWN)
            LIST_PUSH(arena, gap->troubles, explain_lingering(old, stretch.seen_until));
        gap->lingering = is_overdue || gap->troubles.count ? old : NULL;
        gap->missed_deadline = is_overdue ? deadline : 0;
    }
    gap->was_planned = gap->failed || is_overdue || gap->lingering;
    if (gap->was_planned)
        gap->kind = SHORTFALL_OUTAGE;
}
