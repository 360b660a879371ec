/* The second stage: from objects and a timeline to findings. */
#include "audit/audit.h"

#include "audit/baseline.h"
#include "audit/config.h"
#include "audit/fingerprint.h"

static void judge_objects(const struct audit_request *request, const object_list *objects,
                          struct verdicts *out)
{
    rules_judge_objects(objects, &request->settings, request->jobs, out);
    const struct config *config = request->config;
    for (size_t i = 0; config && i < config->house_rules.count; i++)
        for (size_t j = 0; j < objects->count; j++)
            if (house_rule_covers(config->house_rules.items[i], &objects->items[j]))
                house_rule_judge(config->house_rules.items[i], &objects->items[j], out);
}

static void finish_findings(struct arena *arena, finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        findings->items[i]->fingerprint = fingerprint_of(arena, findings->items[i]);
    findings_sort(findings);
}

static void mark_inherited(struct audit *audit, const struct audit_request *request)
{
    struct arena *arena = &audit->run.arena;
    struct verdicts old = {.arena = arena};
    judge_objects(request, &audit->running, &old);
    finish_findings(arena, &old.findings);
    const struct baseline *known = baseline_of(arena, &old.findings);
    size_t *uses = ARENA_ARRAY(arena, size_t, known->entries.count);
    for (size_t i = 0; i < audit->findings.count; i++)
        audit->findings.items[i]->is_inherited =
            baseline_absorbs(known, uses, audit->findings.items[i]);
}

static int compare_unknowns(const void *left, const void *right)
{
    const struct unknown *a = left;
    const struct unknown *b = right;
    int order = subject_compare(&a->subject, &b->subject);
    order = order ? order : text_compare(a->rule->id, b->rule->id);
    return order ? order : text_compare(a->needs, b->needs);
}

void audit_judge(struct audit *audit, const struct audit_request *request)
{
    struct run *run = &audit->run;
    struct verdicts out = {.arena = &run->arena};
    judge_objects(request, &audit->objects, &out);
    audit->groups = GROUP_BIT(GROUP_MANIFEST);
    if (request->against) {
        rules_judge_change(&audit->running, &audit->objects, &out);
        audit->groups |= GROUP_BIT(GROUP_CHANGE);
    }
    if (request->with_history) {
        rules_judge_history(run, audit->timeline, &request->settings, &out);
        audit->groups |= GROUP_BIT(GROUP_HISTORY);
    }

    finish_findings(&run->arena, &out.findings);
    LIST_SORT(out.unknowns, compare_unknowns);
    audit->findings = out.findings;
    audit->unknowns = out.unknowns;
    if (request->only_new)
        mark_inherited(audit, request);
    struct filter everything = filter_none();
    audit->checked = audit_count_checked(audit, request, &everything);
}
