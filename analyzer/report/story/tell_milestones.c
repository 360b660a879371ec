/* Entries for the steps, pauses and aborts of a rollout, and for what it waits on at the end. */
#include "telling.h"

#include "rules/hold_text.h"

static const char *milestone_text(struct telling *telling, const struct milestone *milestone)
{
    struct arena *arena = telling->arena;
    const char *by = telling_by(telling, milestone->write);
    switch (milestone->kind) {
    case MILESTONE_STEP:
        return arena_format(arena, "is at step %lld of %lld%s", (long long)milestone->step,
                            (long long)milestone->steps, by);
    case MILESTONE_PAUSE:
        return arena_format(arena, "pauses %s",
                            hold_text(arena, milestone->pause, milestone->step, milestone->steps));
    case MILESTONE_RESUME:
        return milestone->write ? arena_format(arena, "is resumed%s", by) : "goes on";
    case MILESTONE_PROMOTION:
        return "is promoted to stable";
    case MILESTONE_ABORT:
        return arena_format(arena, "is aborted%s", by);
    case MILESTONE_RETRY:
        break;
    }
    return arena_format(arena, "is retried%s", by);
}

static void tell_milestone(struct telling *telling, const struct milestone *milestone)
{
    const struct rollout *rollout = workload_rollout(telling->workload, milestone->state->revision);
    bool is_abort = milestone->kind == MILESTONE_ABORT;
    bool is_routine = !milestone->write && !is_abort && milestone->kind != MILESTONE_PAUSE &&
                      milestone->kind != MILESTONE_PROMOTION;
    if (!rollout || (is_routine && !telling->with_routine))
        return;
    struct entry *entry = tell(telling,
                               is_routine ? ENTRY_STEP
                               : is_abort ? ENTRY_OUTCOME
                                          : ENTRY_CHANGE,
                               milestone->at, "%s %s", revision_name(telling->arena, rollout),
                               milestone_text(telling, milestone));
    if (!moment_known(milestone->at))
        entry->placed_at = milestone->state->at;
    entry->revision = rollout->revision;
    entry->is_remedy = is_abort;
    entry->source = &milestone->state->proof->source;
    tell_source(telling, entry, milestone->write);
    if (milestone->analysis)
        LIST_PUSH(telling->arena, entry->details,
                  arena_format(telling->arena, "AnalysisRun %s failed", milestone->analysis));
    if (!is_abort || !milestone->write)
        tell_detail(telling, entry, milestone->detail);
}

static void tell_hold(struct telling *telling)
{
    const struct workload *workload = telling->workload;
    const struct hold *hold = &workload->hold;
    if (!hold->reason || !workload->rollouts.count || !moment_known(workload->history->end))
        return;
    const struct rollout *rollout = &LIST_LAST(workload->rollouts);
    struct entry *entry =
        tell(telling, ENTRY_OUTCOME, workload->history->end, "the evidence ends with %s waiting %s",
             revision_name(telling->arena, rollout),
             hold_text(telling->arena, hold->reason, hold->step, hold->steps));
    entry->revision = rollout->revision;
    entry->source = &hold->state->proof->source;
    entry->placed_at++; /* after all else of that moment */
}

void tell_milestones(struct telling *telling)
{
    for (size_t i = 0; i < telling->workload->milestones.count; i++)
        tell_milestone(telling, &telling->workload->milestones.items[i]);
    tell_hold(telling);
}
