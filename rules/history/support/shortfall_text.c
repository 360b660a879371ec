/* Words the cause of a shortfall. */
#include "shortfall_text.h"

#include "explain/unguarded.h"
#include "kube/reasons.h"

/* An outage stands in for the time under the floor before it, which is told from this length on. */
#define LONG_PRELUDE (5 * SECOND)

static const char *stall_text(struct arena *arena, const struct workload *workload,
                              const struct rollout *rollout)
{
    struct explanation why = explain_rollout(arena, workload, rollout);
    const char *reason = explanation_text(arena, &why, rollout_troubles(arena, workload, rollout));
    return arena_format(arena, "Recreate stopped the old pods, and %s stalled%s%s",
                        rollout_title(arena, rollout), reason ? ": " : "", text_or(reason, ""));
}

/* What let the loss do such harm; NULL where the cause says it all. */
static const char *circumstance(struct arena *arena, const struct workload *workload,
                                const struct shortfall *shortfall)
{
    const struct explanation *loss = &shortfall->loss;
    if (loss->cause == CAUSE_ROLLOUT && shortfall->kind == SHORTFALL_OUTAGE &&
        shortfall->floor == 0)
        return "the strategy lets every pod stop before a new one is ready";
    if (loss->cause == CAUSE_NODE_LOST && moment_known(loss->node_last_heard) &&
        moment_known(loss->at))
        return arena_format(
            arena,
            "the node's last write in the evidence is %s older, so the harm may have begun sooner",
            duration_format(loss->at - loss->node_last_heard).text);

    const struct rollout *rollout = unguarded_rollout_at(workload, loss->at);
    return rollout && cause_is_failure(loss->cause) ? unguarded_text(arena, workload, rollout)
                                                    : NULL;
}

static const char *detail_of(struct arena *arena, const struct workload *workload,
                             const struct shortfall *shortfall, const char *losses)
{
    if (shortfall->stalled)
        return stall_text(arena, workload, shortfall->stalled);
    if (shortfall->kind == SHORTFALL_PLANNED)
        return "Recreate starts no new pod until the last old one has stopped";
    if (!losses && shortfall->troubles.count) {
        struct explanation trouble = explanations_commonest(arena, shortfall->troubles);
        return arena_format(arena, "the evidence does not show what took its pods; now %s",
                            explanation_text(arena, &trouble, shortfall->troubles));
    }
    if (!losses && shortfall->may_be_start)
        return "it had been available; its pods and their Events would show why it is not, or that "
               "it was only just scaled up from 0";
    if (!losses)
        return "it had been available; its pods and their Events would show why it is not";
    if (shortfall->loss.cause == CAUSE_UNKNOWN)
        return arena_format(arena, "%s; the evidence does not show why", losses);
    const char *more = circumstance(arena, workload, shortfall);
    return more ? arena_format(arena, "%s; %s", losses, more) : losses;
}

void shortfall_describe(struct verdicts *out, struct finding *finding,
                        const struct workload *workload, const struct shortfall *shortfall)
{
    finding_cover(finding, shortfall->stretch);
    finding_explain(out, finding, &shortfall->loss, shortfall->losses);
    finding->detail = detail_of(out->arena, workload, shortfall, finding->detail);
    moment at = shortfall->stretch.at, since = shortfall->short_since;
    if (shortfall->kind == SHORTFALL_OUTAGE && moment_known(since) && at >= since + LONG_PRELUDE)
        finding->detail = arena_format(out->arena, "%s; it had fallen under its floor %s before",
                                       finding->detail, duration_format(at - since).text);
    finding_cite_record(out, finding, shortfall->resize, "the controller's scale-down");

    const struct rollout *rollout = shortfall_rollout(workload, shortfall);
    if (shortfall->stalled)
        finding_cite_record(out, finding, rollout->stall->proof, REASON_PROGRESS_DEADLINE_EXCEEDED);
    finding->harm->kind = HARM_LOSS;
    finding->harm->shortfall = shortfall;
    finding->harm->rollout = shortfall->stalled;
    finding->revision = rollout ? rollout->revision : 0;
    finding->fix = text_or(cause_info(shortfall->loss.cause)->remedy, finding->fix);
    if (shortfall->loss.cause == CAUSE_CRASHED &&
        unguarded_rollout_at(workload, shortfall->loss.at))
        finding->fix = UNGUARDED_REMEDY;
}
