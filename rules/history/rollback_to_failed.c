#include "explain/unguarded.h"
#include "support/history_finding.h"
#include "support/needs.h"

/* A revision that got over its trouble and completed is a fair one to return to, unless its pods
 * failed right afterwards. */
static explanation_list failures_of(struct arena *arena, const struct workload *workload,
                                    const struct rollout *rollout)
{
    if (rollout->outcome != OUTCOME_COMPLETE)
        return rollout_troubles(arena, workload, rollout);
    if (rollout_was_unguarded(rollout))
        return rollout_early_failures(arena, rollout, UNGUARDED_SPAN);
    return (explanation_list){0};
}

static void judge(struct verdicts *out, const struct workload *workload,
                  const struct rollout *rollback, const struct rollout *target)
{
    bool had_stalled = target->outcome == OUTCOME_STALLED && target->stall;
    explanation_list failures = failures_of(out->arena, workload, target);
    if (!had_stalled && !failures.count)
        return;

    struct finding *finding =
        life_finding(out, workload->life, "was rolled back to revision %d, which had %s",
                     target->revision, had_stalled ? "stalled" : "failed");
    finding->at = rollback->started_at;
    finding_identify_by_revision(finding, rollback->revision);
    finding_blame(out, finding, rollback->write, "the rollback");
    finding_cite_record(out, finding, rollback->proof, "the ReplicaSet is used again");

    struct explanation why = failures.count ? explanations_commonest(out->arena, failures)
                                            : explain_rollout(out->arena, workload, target);
    finding->detail = explanation_text(out->arena, &why, failures);
    finding_cite_record(out, finding, had_stalled ? target->stall->proof : why.proof,
                        "its earlier failure");
}

static void check(struct verdicts *out, const struct workload *workload)
{
    bool is_decided = true;
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollback = &workload->rollouts.items[i];
        if (!rollback->rollback_of || rollback->started_at >= workload->deleting_since)
            continue;
        const struct rollout *target = workload_rollout(workload, rollback->rollback_of);
        if (target)
            judge(out, workload, rollback, target);
        is_decided &= target && target->outcome != OUTCOME_UNKNOWN;
    }
    if (is_decided)
        evidence_require(out, workload, NEED_LAST_SETS);
    else
        evidence_lack(out, workload->life,
                      "an audit log, with bodies, of the revision that was rolled back to");
}

const struct rule rule_rollback_to_failed = {
    .id = "rollback-to-failed",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "A rollback returned to a revision that had stalled or failed",
    .why = "`kubectl rollout undo` goes to the previous revision, not to the last good one. A "
           "second undo brings the broken one back.",
    .fix = "Name the good revision: `kubectl rollout undo --to-revision=N`.",
    .needs = ROLLOUT_KINDS,
    .check_workload = check,
};
