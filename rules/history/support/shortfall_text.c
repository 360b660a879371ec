#include "shortfall_text.h"

#include "explain/unguarded.h"
#include "kube/reasons.h"

const char *shortfall_length_text(struct arena *arena, const struct shortfall *shortfall)
{
    struct stretch stretch = shortfall->stretch;
    struct moment_text total = duration_format(shortfall->total);
    if (shortfall->is_past)
        return arena_format(arena, " for at least %s, as inferred from its pods", total.text);
    if (shortfall->count == 1)
        return stretch_text(arena, stretch);
    return arena_format(arena, " %zu times, for %s%s in all%s", shortfall->count,
                        stretch.has_ended ? "" : "at least ", total.text,
                        stretch.is_ongoing ? ", up to the end of the evidence" : "");
}

/* NULL with none. */
static const char *troubles_text(struct arena *arena, const struct shortfall *shortfall)
{
    if (!shortfall->troubles.count)
        return NULL;
    struct explanation trouble = explanations_commonest(arena, shortfall->troubles);
    return explanation_text(arena, &trouble, shortfall->troubles);
}

static const char *gap_text(struct arena *arena, const struct workload *workload,
                            const struct shortfall *gap)
{
    static const char plan[] = "no new pod starts until the last old one has stopped";
    if (gap->failed) {
        struct explanation why = explain_rollout(arena, workload, gap->failed);
        const char *reason = explanation_text(arena, &why, gap->troubles);
        return arena_format(arena, "the old pods were stopped first, and %s %s%s%s",
                            rollout_title(arena, gap->failed),
                            gap->failed->stall ? "stalled" : "failed", reason ? ": " : "",
                            text_or(reason, ""));
    }
    if (gap->lingering && gap->troubles.count && gap->troubles.items[0].cause == CAUSE_NODE_LOST)
        return arena_format(arena, "%s, and pod %s could not end, since its node was lost", plan,
                            text_or(gap->lingering->name, UNNAMED));
    if (gap->lingering)
        return arena_format(arena, "%s, and pod %s was still terminating after %s", plan,
                            text_or(gap->lingering->name, UNNAMED),
                            duration_format(gap->missed_deadline).text);
    if (gap->missed_deadline)
        return arena_format(arena, "%s, and none was ready within the deadline of %s", plan,
                            duration_format(gap->missed_deadline).text);
    return plan;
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
        return arena_format(arena,
                            "the node was last heard %s before, so the harm may have begun sooner",
                            duration_format(loss->at - loss->node_last_heard).text);

    const struct rollout *rollout = unguarded_rollout_at(workload, loss->at);
    return rollout && cause_is_failure(loss->cause) ? unguarded_text(arena, workload, rollout)
                                                    : NULL;
}

static const char *unexplained_text(const struct shortfall *shortfall)
{
    if (shortfall->is_past)
        return "its pods and its Available condition came back together; Events of that time would "
               "show what took them";
    return shortfall->may_be_start
               ? "it had been available; its pods and their Events would show why it is not, or "
                 "that it was only just scaled up from 0"
               : "it had been available; its pods and their Events would show why it is not";
}

static const char *detail_of(struct arena *arena, const struct workload *workload,
                             const struct shortfall *shortfall, const char *losses)
{
    if (shortfall->was_planned || shortfall->kind == SHORTFALL_PLANNED)
        return gap_text(arena, workload, shortfall);
    const char *troubles = troubles_text(arena, shortfall);
    if (!losses)
        return text_or(troubles, unexplained_text(shortfall));

    struct buffer text = {0};
    const char *more = circumstance(arena, workload, shortfall);
    buffer_add_text(&text, losses);
    if (more)
        buffer_join(&text, "; ", more);
    if (troubles)
        buffer_format(&text, "; then %s", troubles);
    else if (shortfall->loss.cause == CAUSE_UNKNOWN && !shortfall->loss.detail)
        buffer_add_text(&text, "; the evidence does not show why");
    moment at = shortfall->stretch.at, since = shortfall->short_since;
    if (shortfall->milder_count)
        buffer_format(&text, "; it ran short of pods %zu other time%s", shortfall->milder_count,
                      text_plural((int64_t)shortfall->milder_count));
    else if (shortfall->kind == SHORTFALL_OUTAGE && moment_known(since) &&
             at >= since + LONG_PRELUDE)
        buffer_format(&text, "; too few had been ready for %s before",
                      duration_format(at - since).text);
    return buffer_finish(&text, arena);
}

/* What keeps the pods away matters more than what took them. NULL where nothing is known. */
static const char *fix_of(struct arena *arena, const struct workload *workload,
                          const struct shortfall *shortfall)
{
    const struct explanation *loss = &shortfall->loss;
    const struct rollout *rollout = shortfall->rollout;
    if (shortfall->lingering)
        return "Find out why the old pod does not end. If its node is gone for good, delete the "
               "Node, or the pod with --force.";
    if (shortfall->troubles.count) {
        struct explanation trouble = explanations_commonest(arena, shortfall->troubles);
        bool is_for_want_of_that_node = trouble.cause == CAUSE_UNSCHEDULABLE && loss->node;
        if (trouble.cause != CAUSE_UNKNOWN && !is_for_want_of_that_node)
            return explanation_remedy(arena, &trouble, shortfall->failed != NULL);
    }
    if (loss->cause == CAUSE_CRASHED && unguarded_rollout_at(workload, loss->at))
        return UNGUARDED_REMEDY;
    bool is_fresh = rollout && rollout->trigger != TRIGGER_CREATE && rollout->revision > 1 &&
                    (shortfall->is_in_rollout || (moment_known(rollout->ended_at) &&
                                                  loss->at <= rollout->ended_at + FRESH_REVISION));
    return explanation_remedy(arena, loss, is_fresh);
}

void shortfall_describe(struct verdicts *out, struct finding *finding,
                        const struct workload *workload, const struct shortfall *shortfall)
{
    const struct rollout *failed = shortfall->failed;
    finding_cover(finding, shortfall->stretch);
    finding_explain(out, finding, &shortfall->loss, shortfall->losses);
    finding->detail = detail_of(out->arena, workload, shortfall, finding->detail);
    finding->fix = text_or(fix_of(out->arena, workload, shortfall), finding->fix);
    finding->revision = shortfall->rollout ? shortfall->rollout->revision : 0;
    finding_cite_record(out, finding, shortfall->resize, "the controller's scale-down");
    if (failed && failed->stall)
        finding_cite_record(out, finding, failed->stall->proof, REASON_PROGRESS_DEADLINE_EXCEEDED);
    if (shortfall->troubles.count)
        finding_cite_record(out, finding, shortfall->troubles.items[0].proof,
                            "what held up the new pods");
    if (shortfall->is_past && shortfall->stretch.seen_until < workload->history->end - RECENT_PAST)
        finding->severity = SEVERITY_NOTE;

    finding->harm->kind = HARM_LOSS;
    finding->harm->shortfall = shortfall;
    finding->harm->rollout = failed;
}
