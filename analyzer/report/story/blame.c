/* Which revision, and which finding, a chapter's harm is put down to. */
#include "telling.h"

#include "rules/rule.h"

#define FRESH_REVISION (10 * MINUTE)

const struct finding *chapter_finding(const struct chapter *chapter, const char *rule)
{
    for (size_t i = 0; i < chapter->findings.count; i++) {
        if (text_equal(chapter->findings.items[i]->rule->id, rule))
            return chapter->findings.items[i];
    }
    return NULL;
}

const struct revision *chapter_stall(const struct chapter *chapter)
{
    for (size_t i = chapter->revisions.count; i-- > 0;) {
        if (chapter->revisions.items[i].rollout->outcome == OUTCOME_STALLED)
            return &chapter->revisions.items[i];
    }
    return NULL;
}

bool is_fault_of_pods(const struct finding *finding)
{
    static const enum cause causes[] = {CAUSE_CRASHED, CAUSE_OOM_KILLED, CAUSE_LIVENESS,
                                        CAUSE_NOT_READY};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        if (text_equal(finding->cause, cause_name(causes[i])))
            return true;
    }
    return false;
}

/* Pods that fail long after their rollout may do so for any reason, so then no revision is named.
 */
const struct revision *chapter_culprit(const struct chapter *chapter)
{
    const struct impact *impact = chapter->impact;
    if (!impact || impact->is_planned)
        return chapter_stall(chapter);
    const struct finding *finding = impact->finding;
    if (!is_fault_of_pods(finding) && !text_equal(finding->cause, cause_name(CAUSE_ROLLOUT)))
        return NULL;
    for (size_t i = 0; finding->revision && i < chapter->revisions.count; i++) {
        const struct rollout *rollout = chapter->revisions.items[i].rollout;
        bool is_fresh = rollout_is_under_way(rollout, impact->started_at) ||
                        (is_fault_of_pods(finding) && moment_known(rollout->ended_at) &&
                         impact->started_at - rollout->ended_at <= FRESH_REVISION);
        if (rollout->revision == finding->revision && is_fresh &&
            rollout->trigger != TRIGGER_CREATE)
            return &chapter->revisions.items[i];
    }
    return NULL;
}

const struct finding *chapter_stall_finding(const struct chapter *chapter)
{
    const struct revision *stall = chapter_stall(chapter);
    for (size_t i = 0; stall && i < chapter->findings.count; i++) {
        const struct finding *finding = chapter->findings.items[i];
        if (finding->revision == stall->rollout->revision &&
            text_equal(finding->rule->id, RULE_STALLED))
            return finding;
    }
    return stall ? NULL : chapter_finding(chapter, RULE_STALLED);
}
