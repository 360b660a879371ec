/* The second stage: from objects and a timeline to findings. */
#include "analysis/analysis.h"

#include "analysis/baseline.h"
#include "analysis/config.h"
#include "analysis/fingerprint.h"
#include "rules/origins.h"

static void judge_objects(const struct analysis_request *request, const object_list *objects,
                          struct verdicts *out)
{
    rules_judge_objects(objects, &request->settings, request->jobs, out);
    const struct config *config = request->config;
    for (size_t i = 0; config && i < config->house_rules.count; i++)
        for (size_t j = 0; j < objects->count; j++)
            if (!objects->items[j].is_context &&
                house_rule_covers(config->house_rules.items[i], &objects->items[j]))
                house_rule_judge(config->house_rules.items[i], &objects->items[j], out);
}

static void finish_findings(struct arena *arena, finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        findings->items[i]->fingerprint = fingerprint_of(arena, findings->items[i]);
    findings_sort(findings);
}

static void locate_findings(struct rendering *rendering, const finding_list *findings)
{
    for (size_t i = 0; rendering && i < findings->count; i++) {
        struct finding *finding = findings->items[i];
        for (size_t k = 0; k < finding->citations.count; k++) {
            struct source *source = &finding->citations.items[k].source;
            *source = rendering_locate(rendering, *source);
        }
    }
}

static void mark_inherited(struct analysis *analysis, const struct analysis_request *request)
{
    struct arena *arena = &analysis->run.arena;
    struct verdicts old = {.arena = arena};
    judge_objects(request, &analysis->running, &old);
    finish_findings(arena, &old.findings);
    const struct baseline *known = baseline_of(arena, &old.findings, (baseline_entry_list){0});
    size_t *uses = ARENA_ARRAY(arena, size_t, known->entries.count);
    for (size_t i = 0; i < analysis->findings.count; i++)
        analysis->findings.items[i]->is_inherited =
            baseline_absorbs(known, arena, uses, analysis->findings.items[i]);
}

static int compare_unknowns(const void *left, const void *right)
{
    const struct unknown *a = left;
    const struct unknown *b = right;
    int order = a->subject == b->subject ? 0 : subject_compare(a->subject, b->subject);
    order = order ? order : text_compare(a->rule->id, b->rule->id);
    return order ? order : text_compare(a->needs, b->needs);
}

void analysis_judge(struct analysis *analysis, const struct analysis_request *request)
{
    struct run *run = &analysis->run;
    struct verdicts out = {.arena = &run->arena};
    judge_objects(request, &analysis->objects, &out);
    analysis->groups = GROUP_BIT(GROUP_MANIFEST);
    if (analysis_compares(request)) {
        rules_judge_change(&analysis->running, &analysis->objects, &out);
        analysis->groups |= GROUP_BIT(GROUP_CHANGE);
    }
    if (request->with_history) {
        rules_judge_history(run, analysis->timeline, &request->settings, &out);
        rules_trace_origins(&run->arena, analysis->timeline, out.findings);
        analysis->groups |= GROUP_BIT(GROUP_HISTORY);
    }

    locate_findings(analysis->rendering, &out.findings);
    finish_findings(&run->arena, &out.findings);
    LIST_SORT(out.unknowns, compare_unknowns);
    analysis->findings = out.findings;
    analysis->unknowns = out.unknowns;
    if (request->only_new)
        mark_inherited(analysis, request);
    struct filter everything = filter_none();
    analysis->checked = analysis_count_checked(analysis, request, &everything);
}
