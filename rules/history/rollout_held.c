#include "rules/hold_text.h"
#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

static const char *remedy_for(enum hold_reason reason)
{
    if (reason == HOLD_PARTITION)
        return "Lower the partition to let the rest follow, or run `kubectl rollout undo`.";
    if (reason == HOLD_ON_DELETE)
        return "Delete the old pods one at a time, or change updateStrategy to RollingUpdate.";
    return "Run `kubectl argo rollouts promote` to go on, or `abort` to go back.";
}

static void check(struct verdicts *out, const struct workload *workload)
{
    const struct hold *hold = &workload->hold;
    if (!hold->reason) {
        if (!state_workload_status(workload->life, life_last_state(workload->life)) &&
            workload->deleting_since == MOMENT_NEVER)
            evidence_lack(out, workload->life, evidence_remedy(workload, NEED_LAST_SETS));
        return;
    }
    const struct rollout *rollout = workload_rollout_at(workload, MOMENT_NEVER);
    struct finding *finding =
        life_finding(out, workload->life, "has %s waiting %s",
                     rollout ? rollout_title(out->arena, rollout) : "a revision",
                     hold_text(out->arena, hold->reason, hold->step, hold->steps));
    finding_cover(finding, stretch_from(workload->history, hold->since, MOMENT_NEVER));
    finding_identify_by_revision(finding, rollout ? rollout->revision : 0);
    if (amount_known(hold->state->replicas))
        finding->detail = arena_format(out->arena, "%" PRId64 " of %d pods are updated",
                                       hold->updated, hold->state->replicas);
    finding->fix = remedy_for(hold->reason);
    finding_cite_record(out, finding, hold->state->proof, "still waiting");
    finding_blame(out, finding, rollout ? rollout->write : NULL, "the change that waits");
}

const struct rule rule_rollout_held = {
    .id = "rollout-held",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_NOTE,
    .summary = "The evidence ends with a revision waiting behind a partition, OnDelete or a pause",
    .why = "The wait is by design, so no deadline runs, and `kubectl rollout status` reports a "
           "partitioned rollout as done. Two versions go on running until someone acts.",
    .fix = "Let the rollout go on, or take it back.",
    .on = ANY_WORKLOAD & ~KIND_BIT(KIND_DEPLOYMENT),
    .is_shown_by_dumps = true,
    .is_standing = true,
    .check_workload = check,
};
