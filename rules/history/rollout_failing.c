#include "base/table.h"
#include "rules/history_finding.h"
#include "rules/remedy.h"
#include "rules/sight.h"

static void report(struct verdicts *out, const struct deployment *deployment,
                   const struct rollout *rollout, explanation_list troubles)
{
    struct explanation lead = explanations_commonest(out->arena, troubles);
    lead.write = rollout->write;
    bool is_complete = rollout->outcome == OUTCOME_COMPLETE;
    moment cut = is_complete ? rollout->ended_at : rollout->superseded_at;
    cut = moment_known(cut) ? LESSER(cut, deployment->doomed_at) : deployment->doomed_at;
    struct stretch stretch = stretch_from(deployment->history, troubles.items[0].at, cut);
    stretch.is_ongoing &= rollout->outcome != OUTCOME_UNKNOWN;

    const char *sequel = "";
    if (is_complete)
        sequel = ", and then completed it";
    else if (cut < deployment->doomed_at && rollout->outcome == OUTCOME_SUPERSEDED)
        sequel = ", and then moved on to another";
    struct finding *finding = life_finding(out, deployment->life, "%s to roll out %s%s",
                                           stretch.is_ongoing ? "is failing" : "was failing",
                                           rollout_title(out->arena, rollout), sequel);
    finding_cover(finding, stretch);
    finding_identify_by_known_revision(finding, rollout->revision);
    finding_explain(out, finding, &lead, troubles);
    finding->fix = text_or(remedy_for(lead.cause), finding->fix);
}

static void judge(struct verdicts *out, const struct deployment *deployment,
                  const struct rollout *rollout)
{
    explanation_list troubles = rollout_troubles(out->arena, deployment, rollout);
    if (troubles.count)
        report(out, deployment, rollout, troubles);
}

/* Before Kubernetes 1.32, Events do not tell a new ReplicaSet from one that grows, so the timeline
 * lists no rollout for it. Its pods' troubles can still show one. */
static void judge_unlisted(struct verdicts *out, const struct deployment *deployment)
{
    struct table listed = {0};
    for (size_t i = 0; i < deployment->rollouts.count; i++) {
        const struct life *set = deployment->rollouts.items[i].replica_set;
        *table_slot(out->arena, &listed, TABLE_KEY(set)) = out;
    }
    for (size_t i = 0; i < deployment->replica_sets.count; i++) {
        const struct life *set = deployment->replica_sets.items[i];
        if (!life_last_with_spec(set) && !table_get(&listed, TABLE_KEY(set)))
            judge(out, deployment,
                  &(struct rollout){.replica_set = set,
                                    .started_at = MOMENT_UNKNOWN,
                                    .ended_at = MOMENT_UNKNOWN,
                                    .superseded_at = MOMENT_UNKNOWN});
    }
}

static void check(struct verdicts *out, const struct deployment *deployment)
{
    for (size_t i = 0; i < deployment->rollouts.count; i++) {
        const struct rollout *rollout = &deployment->rollouts.items[i];
        if (!rollout->stall || rollout->stalled_at >= deployment->doomed_at)
            judge(out, deployment, rollout);
    }
    if (!life_last_with_spec(deployment->life))
        judge_unlisted(out, deployment);
    sight_require(out, deployment, SIGHT_PODS);
}

const struct rule rule_rollout_failing = {
    .id = "rollout-failing",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "Pods of a rollout crashed, could not be created, or never got to start",
    .why = "The progress deadline is ten minutes by default, and a pod that flickers ready resets "
           "it. This is the same trouble, seen before Kubernetes admits it.",
    .fix = HELD_UP_REMEDY,
    .needs = POD_HISTORY_KINDS,
    .is_shown_by_dumps = true,
    .is_standing = true,
    .check_deployment = check,
};
