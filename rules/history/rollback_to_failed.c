#include "explain/unguarded.h"
#include "history/actor.h"
#include "support/history_finding.h"
#include "support/needs.h"

/* The first outage in which its own pods failed; pods that only stopped being ready, long after it
 * completed, may have done so for any reason. */
static const struct shortfall **outages_by_rollout(struct arena *arena,
                                                   const struct capacity *capacity)
{
    const struct workload *workload = capacity->workload;
    const struct shortfall **outages =
        ARENA_ARRAY(arena, const struct shortfall *, workload->rollouts.count);
    for (size_t i = capacity->shortfalls.count; i-- > 0;) {
        const struct shortfall *outage = &capacity->shortfalls.items[i];
        const struct rollout *rollout = outage->rollout;
        if (outage->kind != SHORTFALL_OUTAGE || !rollout ||
            !cause_is_fault_of_pods(outage->loss.cause))
            continue;
        if (cause_is_failure(outage->loss.cause) ||
            (rollout->trigger != TRIGGER_CREATE && moment_known(rollout->ended_at) &&
             outage->stretch.at <= rollout->ended_at + FRESH_REVISION))
            outages[rollout - workload->rollouts.items] = outage;
    }
    return outages;
}

/* A revision that got over its trouble and completed is a fair one to return to, unless its pods
 * failed afterwards. */
static explanation_list failures_of(struct arena *arena, const struct workload *workload,
                                    const struct rollout *rollout, const struct shortfall *outage)
{
    if (rollout->outcome != OUTCOME_COMPLETE)
        return rollout_troubles(arena, workload, rollout);
    if (outage)
        return outage->losses;
    if (rollout_was_unguarded(rollout))
        return rollout_early_failures(arena, rollout, UNGUARDED_SPAN);
    return (explanation_list){0};
}

/* The revision before the rollback, if another user made it after the target had failed. */
static const struct rollout *undone_fix(const struct workload *workload,
                                        const struct rollout *rollback, moment failed_at)
{
    const struct rollout *fix = workload_rollout(workload, rollback->revision - 1);
    bool is_anothers = fix && write_is_by_client(fix->write) &&
                       write_is_by_client(rollback->write) &&
                       actor_user(fix->write->actor) != actor_user(rollback->write->actor);
    return is_anothers && fix->started_at >= failed_at ? fix : NULL;
}

static void judge(struct verdicts *out, const struct workload *workload,
                  const struct rollout *rollback, const struct rollout *target,
                  const struct shortfall *outage)
{
    bool had_stalled = target->outcome == OUTCOME_STALLED && target->stall;
    explanation_list failures = failures_of(out->arena, workload, target, outage);
    if (!had_stalled && !failures.count)
        return;

    const struct rollout *fix =
        undone_fix(workload, rollback, failures.count ? failures.items[0].at : target->stalled_at);
    struct finding *finding = life_finding(
        out, workload->life, "was rolled back to revision %d, which had %s%s", target->revision,
        had_stalled ? "stalled"
        : outage    ? "caused an outage"
                    : "failed",
        fix ? arena_format(out->arena, "; this undid the fix that %s had made in revision %d",
                           actor_short_name(actor_user(fix->write->actor)), fix->revision)
            : "");
    finding->at = rollback->started_at;
    finding_identify_by_revision(finding, rollback->revision);
    finding_blame(out, finding, rollback->write, "the rollback");
    finding_cite_record(out, finding, rollback->proof, "the revision is used again");
    if (fix) {
        finding_cite_record(out, finding, fix->write, "the fix");
        finding->fix = "Put the fix into the source that is applied, or pause the pipeline: its "
                       "next run undoes whatever was changed by hand.";
    }

    struct explanation why = failures.count ? explanations_commonest(out->arena, failures)
                                            : explain_rollout(out->arena, workload, target);
    finding->detail = explanation_text(out->arena, &why, failures);
    finding_cite_record(out, finding, had_stalled ? target->stall->proof : why.proof,
                        "its earlier failure");
}

static void check(struct verdicts *out, const struct workload *workload)
{
    const struct shortfall **outages = outages_by_rollout(out->arena, out->capacity);
    bool is_decided = true;
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollback = &workload->rollouts.items[i];
        if (!rollback->rollback_of || rollback->started_at >= workload->deleting_since)
            continue;
        const struct rollout *target = workload_rollout(workload, rollback->rollback_of);
        if (target)
            judge(out, workload, rollback, target, outages[target - workload->rollouts.items]);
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
    .summary = "A rollback returned to a revision that had stalled, failed or caused an outage",
    .why = "`kubectl rollout undo` goes to the previous revision, not to the last good one. A "
           "second undo brings the broken one back, and so does a pipeline that applies it over a "
           "fix made by hand.",
    .fix = "Name the good revision: `kubectl rollout undo --to-revision=N`.",
    .thresholds = THRESHOLDS({"Pods that only stopped being ready count against their revision if "
                              "that followed its completion within",
                              FRESH_REVISION, false}),
    .on = ANY_WORKLOAD,
    .needs = ROLLOUT_KINDS,
    .check_workload = check,
};
