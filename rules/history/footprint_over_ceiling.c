#include "explain/steps.h"
#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

static amount footprint(const struct counts *counts)
{
    return amount_add(counts->active, counts->terminating);
}

/* More active pods than the ceiling are a surge, or on a node that is no longer wanted. Neither has
 * to do with shutting down. */
static bool is_over(const struct counts *counts)
{
    return amount_known(counts->ceiling) && footprint(counts) > counts->ceiling &&
           counts->active <= counts->ceiling;
}

/* Of the pods that began to terminate by the peak, the last. */
static const struct life *last_stopped(const struct workload *workload, const struct step *peak)
{
    for (const struct step *step = peak + 1; step-- > workload->steps.items;) {
        if (step_is_of(step, KIND_POD) && step->before &&
            step->after->standing.terminating == TRUTH_YES &&
            step->before->standing.terminating != TRUTH_YES)
            return step->life;
    }
    return NULL;
}

static void report(struct verdicts *out, const struct workload *workload, const struct step *first,
                   struct step_run run)
{
    const struct step *peak = first;
    for (const struct step *step = first; step <= run.last; step++)
        if (footprint(step->counts) > footprint(peak->counts))
            peak = step;

    struct finding *finding = life_finding(
        out, workload->life,
        "ran up to %" PRId64 " pods, over its ceiling of %" PRId64 " (replicas plus maxSurge),%s",
        footprint(peak->counts), peak->counts->ceiling, stretch_text(out->arena, run.stretch));
    finding_cover(finding, run.stretch);
    finding->detail =
        arena_format(out->arena, "at the peak: %" PRId64 " active, %" PRId64 " terminating",
                     peak->counts->active, peak->counts->terminating);
    const struct life *stopped = last_stopped(workload, peak);
    if (stopped && explain_lingering(stopped, run.stretch.seen_until).cause == CAUSE_NODE_LOST) {
        finding->detail = arena_format(
            out->arena, "%s; a lost node cannot confirm that its pods have ended", finding->detail);
        finding->fix = "Bring the node back, or delete the Node so that its pods are removed.";
    }
    const struct state *shown = peak->after ? peak->after : peak->workload;
    finding_cite_record(out, finding, shown ? shown->proof : NULL, "the peak");
}

static void check(struct verdicts *out, const struct workload *workload)
{
    for (const struct step *step = workload->steps.items, *end = steps_end(workload); step != end;
         step++) {
        /* With no surge, a DaemonSet's extra pod is one on a node that it has given up. */
        if (!is_over(step->counts) ||
            (workload->kind->pins_pods && step->counts->ceiling == step->counts->desired))
            continue;
        struct step_run run = steps_while(workload, step, is_over);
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
    .summary = "Active and terminating pods together stayed above the ceiling",
    .why = "maxSurge does not count pods that are shutting down, yet they hold their node's "
           "resources, their quota and their connections. Slow shutdowns can double the footprint "
           "of a legal rollout.",
    .fix = "Make the containers exit promptly on SIGTERM, or plan capacity for the peak.",
    .thresholds = THRESHOLDS({"They stay above it for", LASTING_FOOTPRINT, false}),
    .on = WORKLOADS_WITH_SURGE,
    .needs = POD_HISTORY_KINDS,
    .check_workload = check,
};
