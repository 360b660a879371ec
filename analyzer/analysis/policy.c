#include "analysis/policy.h"

#include "analysis/baseline.h"
#include "analysis/config.h"
#include "analysis/lapses.h"
#include "analysis/privacy.h"

struct hearing {
    struct arena *arena;
    const struct policy *policy;
    struct usage usage;
    struct ruling ruling;
};

/* Every entry that fits counts as used, so that none is called unused for coming second. */
static const char *suppression_by_config(struct hearing *hearing, const struct finding *finding)
{
    const struct config *config = hearing->policy->config;
    const char *reason = NULL;
    for (size_t i = 0; config && i < config->suppressions.count; i++) {
        const struct suppression *entry = &config->suppressions.items[i];
        if (entry->rule != finding->rule || hearing->policy->now >= entry->expires ||
            (entry->fingerprint && !text_equal(entry->fingerprint, finding->fingerprint)) ||
            !config_targets(config, &entry->target, finding))
            continue;
        hearing->usage.suppressions[i] = true;
        reason = text_or(reason, entry->reason);
    }
    return reason;
}

/* Its reason is NULL if nothing silences the finding. */
static struct silenced find_suppression(struct hearing *hearing, const struct finding *finding)
{
    const char *by_mark = suppression_by_mark(finding, hearing->policy->now);
    if (by_mark)
        usage_note_standing(hearing->arena, &hearing->usage, finding);
    const char *by_config = suppression_by_config(hearing, finding);
    if (by_mark || by_config)
        return (struct silenced){.reason = text_or(by_mark, by_config),
                                 .is_annotation = by_mark != NULL};
    return (struct silenced){.reason = suppression_by_peer(hearing->arena, finding),
                             .is_annotation = true};
}

static struct finding *with_severity(struct arena *arena, struct finding *finding,
                                     enum severity severity)
{
    if (finding->severity == severity)
        return finding;
    struct finding *copy = arena_copy(arena, finding, sizeof *finding);
    copy->severity = severity;
    return copy;
}

/* The filter comes last, so that what it hides still uses its suppression or its entry. */
static void rule_on_finding(struct hearing *hearing, struct finding *finding)
{
    const struct policy *policy = hearing->policy;
    struct ruling *ruling = &hearing->ruling;
    enum severity severity;
    if (!config_weigh(policy->config, finding, &severity))
        return;
    struct silenced silenced = find_suppression(hearing, finding);
    bool is_baselined =
        !silenced.reason && policy->baseline &&
        baseline_absorbs(policy->baseline, hearing->arena, hearing->usage.entries, finding);
    if (!filter_keeps_finding(policy->filter, finding)) {
        ruling->filtered++;
        return;
    }
    if (silenced.reason) {
        silenced.finding = with_severity(hearing->arena, finding, severity);
        LIST_PUSH(hearing->arena, ruling->silenced, silenced);
        return;
    }
    LIST_PUSH(hearing->arena, ruling->recordable, finding);
    if (is_baselined)
        ruling->baselined++;
    else if (finding->is_inherited)
        ruling->inherited++;
    else
        LIST_PUSH(hearing->arena, ruling->findings,
                  with_severity(hearing->arena, finding, severity));
}

/* Whoever has accepted a finding need not hear that it could not be decided. */
static void rule_on_unknown(struct hearing *hearing, const struct unknown *unknown)
{
    const struct policy *policy = hearing->policy;
    struct finding possible = {.rule = unknown->rule, .subject = *unknown->subject};
    if (policy->baseline)
        usage_note_standing(hearing->arena, &hearing->usage, &possible);
    enum severity severity;
    if (config_weigh(policy->config, &possible, &severity) &&
        !find_suppression(hearing, &possible).reason &&
        filter_keeps_subject(policy->filter, unknown->subject))
        LIST_PUSH(hearing->arena, hearing->ruling.unknowns, *unknown);
}

struct ruling policy_apply(struct arena *arena, const struct policy *policy,
                           const finding_list *findings, const unknown_list *unknowns)
{
    struct hearing hearing = {.arena = arena, .policy = policy};
    if (policy->config)
        hearing.usage.suppressions = ARENA_ARRAY(arena, bool, policy->config->suppressions.count);
    if (policy->baseline)
        hearing.usage.entries = ARENA_ARRAY(arena, size_t, policy->baseline->entries.count);

    for (size_t i = 0; i < findings->count; i++)
        rule_on_finding(&hearing, findings->items[i]);
    LIST_RESERVE(arena, hearing.ruling.unknowns, unknowns->count);
    for (size_t i = 0; i < unknowns->count; i++)
        rule_on_unknown(&hearing, &unknowns->items[i]);
    if (policy->config)
        findings_sort(&hearing.ruling.findings);
    hearing.ruling.lapses = lapses_find(arena, policy, &hearing.usage);
    return hearing.ruling;
}

void ruling_mask(struct ruling *ruling, struct privacy *privacy)
{
    for (size_t i = 0; i < ruling->findings.count; i++)
        ruling->findings.items[i] = privacy_finding(privacy, ruling->findings.items[i]);
    for (size_t i = 0; i < ruling->unknowns.count; i++)
        ruling->unknowns.items[i].needs = privacy_wording(privacy, ruling->unknowns.items[i].needs);
    for (size_t i = 0; i < ruling->silenced.count; i++) {
        struct silenced *silenced = &ruling->silenced.items[i];
        silenced->finding = privacy_finding(privacy, silenced->finding);
        silenced->reason = silenced->is_annotation ? privacy_text(privacy, silenced->reason)
                                                   : privacy_wording(privacy, silenced->reason);
    }
}

size_t ruling_count(const struct ruling *ruling, enum severity severity)
{
    size_t count = 0;
    for (size_t i = 0; i < ruling->findings.count; i++)
        count += ruling->findings.items[i]->severity == severity;
    return count;
}

bool gate_fails_on(const struct gate *gate, enum severity severity)
{
    return gate->fails_on_findings && severity >= gate->least;
}

bool gate_fails(const struct gate *gate, const struct ruling *ruling)
{
    return (ruling->findings.count && gate_fails_on(gate, ruling->findings.items[0]->severity)) ||
           (ruling->unknowns.count && gate->fails_on_unknowns);
}
