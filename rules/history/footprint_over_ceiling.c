#include "explain/steps.h"
#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

static amount footprint(const struct counts *counts)
{
    return amount_add(counts->active, counts->terminating);
}

static bool is_over(const struct counts *counts)
{
    return amount_known(counts->ceiling) && footprint(counts) > counts->ceiling;
}

/* A node that is no longer wanted may keep its pod, which has nothing to do with shutting down. */
static bool is_over_by_terminating(const struct counts *counts)
{
    return is_over(counts) && counts->active <= counts->ceiling;
}

static void report(struct verdicts *out, const struct workload *workload, const struct step *first,
                   struct step_run run)
{
    const struct step *peak = first;
    for (const struct step *step = first; step <= run.last; step++)
        if (footprint(step->counts) > footprint(peak->counts))
            peak = step;

    struct finding *finding = life_finding(
        out, workload->life, "ran up to %" PRId64 " pods, over its ceiling of %" PRId64 ",%s",
        footprint(peak->counts), peak->counts->ceiling, stretch_text(out->arena, run.stretch));
    finding_cover(finding, run.stretch);
    finding->detail =
        arena_format(out->arena, "at the peak: %" PRId64 " active, %" PRId64 " terminating",
                     peak->counts->active, peak->counts->terminating);
    const struct state *shown = peak->after ? peak->after : peak->workload;
    finding_cite_record(out, finding, shown ? shown->proof : NULL, "the peak");
}

static void check(struct verdicts *out, const struct workload *workload)
{
    bool (*exceeds)(const struct counts *) =
        workload->kind->pins_pods ? is_over_by_terminating : is_over;
    for (const struct step *step = workload->steps.items, *end = steps_end(workload); step != end;
         step++) {
        if (!exceeds(step->counts))
            continue;
        struct step_run run = steps_while(workload, step, exceeds);
        if (stretch_length(run.stretch) >= LASTING_FOOTPRINT)
            report(out, workload, step, run);
        step = run.last;
    }
    evidence_require(out, workload, NEED_PODS);
}

const struct rule rule_footprint_over_ceiling = {
    .id = "footprint-over-ceiling",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_NOTE,
    .summary = "Active and terminating pods together stayed above the ceiling for 10 s",
    .why = "maxSurge does not count pods that are shutting down, yet they hold their node's "
           "resources, their quota and their connections. Slow shutdowns can double the footprint "
           "of a legal rollout.",
    .fix = "Make the containers exit promptly on SIGTERM, or plan capacity for the peak.",
    .on = WORKLOADS_WITH_SURGE,
    .needs = POD_HISTORY_KINDS,
    .check_workload = check,
};
