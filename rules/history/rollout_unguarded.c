#include "explain/unguarded.h"
#include "support/history_finding.h"
#include "support/needs.h"

static void judge(struct verdicts *out, const struct workload *workload,
                  const struct rollout *rollout)
{
    explanation_list failures = rollout_early_failures(out->arena, rollout, UNGUARDED_SPAN);
    if (!failures.count || failures.items[0].at >= workload->deleting_since)
        return;
    struct explanation lead = explanations_commonest(out->arena, failures);
    lead.write = rollout->write;
    int64_t delay = failures.items[0].at - rollout->ended_at;
    const char *when = delay < SECOND ? "were already failing"
                                      : arena_format(out->arena, "were failing %s later",
                                                     duration_format(delay).text);
    struct finding *finding =
        life_finding(out, workload->life, "completed %s with no readiness probe, and its pods %s",
                     rollout_title(out->arena, rollout), when);
    moment start = moment_known(rollout->started_at) ? rollout->started_at : rollout->ended_at;
    finding_cover(finding, stretch_ended(start, LIST_LAST(failures).at));
    finding_identify_by_revision(finding, rollout->revision);
    finding_explain(out, finding, &lead, failures);
    finding->harm->kind = HARM_ROLLOUT;
    finding->harm->rollout = rollout;
    finding->detail = arena_format(out->arena, "%s; %s", finding->detail,
                                   unguarded_text(out->arena, workload, rollout));
}

static void check(struct verdicts *out, const struct workload *workload)
{
    for (size_t i = 0; i < workload->rollouts.count; i++)
        if (rollout_was_unguarded(&workload->rollouts.items[i]))
            judge(out, workload, &workload->rollouts.items[i]);
    evidence_require(out, workload, NEED_PODS);
}

const struct rule rule_rollout_unguarded = {
    .id = "rollout-unguarded",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "A revision with no readiness probe replaced the old one, and soon failed",
    .why = "Without a probe a pod counts as ready the moment it starts, so the controller removes "
           "every old pod before the new ones have shown that they work.",
    .fix = UNGUARDED_REMEDY,
    .thresholds =
        THRESHOLDS({"A failure counts if it follows the completion within", UNGUARDED_SPAN, false}),
    .on = ANY_WORKLOAD,
    .needs = POD_HISTORY_KINDS,
    .check_workload = check,
};
