#include "base/table.h"
#include "support/history_finding.h"
#include "support/needs.h"

static void report(struct verdicts *out, const struct workload *workload,
                   const struct rollout *rollout, explanation_list troubles)
{
    struct explanation lead = explanations_commonest(out->arena, troubles);
    lead.write = rollout->write;
    bool is_complete = rollout->outcome == OUTCOME_COMPLETE;
    bool is_aborted = rollout->outcome == OUTCOME_ABORTED;
    moment cut = is_complete || is_aborted ? rollout->ended_at : rollout->superseded_at;
    cut = moment_known(cut) ? LESSER(cut, workload->deleting_since) : workload->deleting_since;
    struct stretch stretch = stretch_from(workload->history, troubles.items[0].at, cut);
    stretch.is_ongoing &= rollout->outcome != OUTCOME_UNKNOWN;

    const char *sequel = "";
    if (is_complete)
        sequel = ", and then completed it";
    else if (is_aborted)
        sequel = ", and then aborted it";
    else if (cut < workload->deleting_since && rollout->outcome == OUTCOME_SUPERSEDED)
        sequel = ", and then moved on to another";
    struct finding *finding = life_finding(out, workload->life, "%s to roll out %s%s",
                                           stretch.is_ongoing ? "is failing" : "was failing",
                                           rollout_title(out->arena, rollout), sequel);
    if (is_complete)
        finding->severity = SEVERITY_NOTE;
    finding_cover(finding, stretch);
    finding_identify_by_known_revision(finding, rollout->revision);
    finding_explain(out, finding, &lead, troubles);
    finding->harm->kind = HARM_ROLLOUT;
    finding->harm->rollout = rollout->proof ? rollout : NULL;
    finding->fix = rollout_remedy(out->arena, workload, &lead,
                                  !is_complete && !is_aborted && rollout->revision != 1);
}

static void judge(struct verdicts *out, const struct workload *workload,
                  const struct rollout *rollout)
{
    explanation_list troubles = rollout_troubles(out->arena, workload, rollout);
    if (troubles.count)
        report(out, workload, rollout, troubles);
}

/* Before Kubernetes 1.32, Events do not tell a new ReplicaSet from one that grows, so the timeline
 * lists no rollout for it. Its pods' troubles can still show one. */
static void judge_unlisted(struct verdicts *out, const struct workload *workload)
{
    struct table listed = {0};
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct life *set = workload->rollouts.items[i].replica_set;
        *table_slot(out->arena, &listed, TABLE_KEY(set)) = out;
    }
    for (size_t i = 0; i < workload->replica_sets.count; i++) {
        const struct life *set = workload->replica_sets.items[i];
        if (!life_last_with_spec(set) && !table_get(&listed, TABLE_KEY(set)))
            judge(out, workload,
                  &(struct rollout){.group = pod_group_of(set),
                                    .replica_set = set,
                                    .started_at = MOMENT_UNKNOWN,
                                    .ended_at = MOMENT_UNKNOWN,
                                    .superseded_at = MOMENT_UNKNOWN});
    }
}

static void check(struct verdicts *out, const struct workload *workload)
{
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        if (!rollout->stall || rollout->stalled_at >= workload->deleting_since)
            judge(out, workload, rollout);
    }
    if (!life_last_with_spec(workload->life))
        judge_unlisted(out, workload);
    evidence_require(out, workload, NEED_PODS);
}

const struct rule rule_rollout_failing = {
    .id = "rollout-failing",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "Pods of a rollout crashed, could not be created, or never got to start",
    .why = "The progress deadline is ten minutes by default, and a pod that flickers ready resets "
           "it. This is the same trouble, seen before Kubernetes admits it. It is a note once the "
           "rollout has completed.",
    .fix = HELD_UP_REMEDY,
    .thresholds = THRESHOLDS(
        {"A wait for a node or a volume counts after", BRIEF_WAIT, false},
        {"With no Progressing condition, a rollout is over once one of its pods has been ready for",
         DEFAULT_DEADLINE, false}),
    .on = ANY_WORKLOAD,
    .needs = POD_HISTORY_KINDS,
    .is_shown_by_dumps = true,
    .is_standing = true,
    .check_workload = check,
};
