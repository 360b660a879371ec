#include "analysis/verdict.h"

#include "explain/harm.h"

static enum verdict_state state_of_finding(const struct finding *finding)
{
    if (finding->rule->group != GROUP_HISTORY)
        return VERDICT_CLEAN;
    if (finding->severity >= SEVERITY_WARNING)
        return VERDICT_HARM;
    return finding->harm && finding->harm->is_removal ? VERDICT_REMOVAL : VERDICT_CLEAN;
}

static enum verdict_state state_of_findings(const struct analysis *analysis,
                                            const struct ruling *ruling,
                                            const struct filter *filter)
{
    enum verdict_state state = VERDICT_CLEAN;
    for (size_t i = 0; i < ruling->findings.count; i++)
        state = GREATER(state, state_of_finding(ruling->findings.items[i]));
    for (size_t i = 0; i < analysis->findings.count; i++) {
        const struct finding *finding = analysis->findings.items[i];
        if (finding->harm && finding->harm->kind != HARM_OTHER &&
            filter_keeps_finding(filter, finding))
            state = GREATER(state, state_of_finding(finding));
    }
    return state;
}

bool unknown_is_grave(const struct unknown *unknown)
{
    return unknown->rule->group == GROUP_HISTORY && unknown->rule->severity == SEVERITY_ERROR;
}

static unsigned doubts_of_workloads(const struct timeline *timeline, const struct filter *filter)
{
    unsigned doubts = DOUBT_NO_HISTORY;
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        const struct workload *workload = timeline->workloads.items[i];
        if (!filter_keeps_workload(filter, workload))
            continue;
        if (!readiness_is_followed(workload, filter->window))
            return DOUBT_UNCOUNTED;
        doubts = 0;
    }
    return doubts;
}

static unsigned doubts_of_clocks(const struct coverage *coverage, const struct filter *filter)
{
    for (size_t i = 0; i < coverage->clusters.count; i++) {
        const struct cluster_coverage *cluster = coverage->clusters.items[i];
        if ((cluster->doubted_clocks.count || cluster->misordered_writes) &&
            filter_names_cluster(filter->cluster, cluster->cluster))
            return DOUBT_DISORDER;
    }
    return 0;
}

struct verdict verdict_reach(struct arena *arena, const struct analysis *analysis,
                             const struct ruling *ruling, const struct filter *filter)
{
    const struct inputs *inputs = &analysis->evidence.inputs;
    struct verdict verdict = {
        .state = state_of_findings(analysis, ruling, filter),
        .doubts = doubts_of_workloads(analysis->timeline, filter),
        .not_examined = unexamined_by_kind(arena, &inputs->unexamined),
    };
    verdict.doubts |= doubts_of_clocks(&analysis->timeline->coverage, filter);
    verdict.doubts |= inputs->problems.count ? DOUBT_UNREAD : 0;
    for (size_t i = 0; i < ruling->unknowns.count; i++)
        verdict.doubts |= unknown_is_grave(&ruling->unknowns.items[i]) ? DOUBT_UNDECIDED : 0;
    for (size_t i = 0; i < inputs->unexamined.count; i++)
        verdict.doubts |= inputs->unexamined.items[i].may_hold_workloads ? DOUBT_UNEXAMINED : 0;
    if (verdict.state == VERDICT_CLEAN && verdict.doubts)
        verdict.state = VERDICT_INCONCLUSIVE;
    return verdict;
}

const char *verdict_state_name(enum verdict_state state)
{
    static const char *const names[] = {
        [VERDICT_CLEAN] = "clean",
        [VERDICT_INCONCLUSIVE] = "inconclusive",
        [VERDICT_REMOVAL] = "removal",
        [VERDICT_HARM] = "harm",
    };
    return names[state];
}
