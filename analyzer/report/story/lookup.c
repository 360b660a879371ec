/* Finds a chapter's findings and revisions. */
#include "telling.h"

#include "rules/rule.h"

const struct finding *chapter_finding(const struct chapter *chapter, const char *rule)
{
    for (size_t i = 0; i < chapter->findings.count; i++) {
        if (text_equal(chapter->findings.items[i]->rule->id, rule))
            return chapter->findings.items[i];
    }
    return NULL;
}

const struct finding *chapter_removal(const struct chapter *chapter)
{
    for (size_t i = 0; i < chapter->findings.count; i++) {
        if (chapter->findings.items[i]->harm->is_removal)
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

const struct revision *chapter_culprit(const struct chapter *chapter)
{
    if (!chapter->impact || chapter->impact->is_planned)
        return chapter_stall(chapter);
    const struct rollout *culprit = impact_culprit(chapter->impact);
    for (size_t i = 0; culprit && i < chapter->revisions.count; i++)
        if (chapter->revisions.items[i].rollout == culprit)
            return &chapter->revisions.items[i];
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
