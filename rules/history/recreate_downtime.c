#include "explain/steps.h"
#include "support/needs.h"
#include "support/shortfall_text.h"

static void check(struct verdicts *out, const struct workload *workload)
{
    shortfall_list shortfalls = out->capacity->shortfalls;
    for (size_t i = 0; i < shortfalls.count; i++) {
        const struct shortfall *gap = &shortfalls.items[i];
        if (gap->kind != SHORTFALL_PLANNED)
            continue;
        struct finding *finding =
            life_finding(out, workload->life, "was being recreated, and had no ready pod%s",
                         stretch_text(out->arena, gap->stretch));
        shortfall_describe(out, finding, workload, gap);
        finding->cause = NULL;
        finding->fix =
            workload->kind->pins_pods ? "Set maxSurge to 1 and maxUnavailable to 0 if two pods can "
                                        "share the node; else shorten shutdown and startup."
            : workload->kind->numbers_pods ? "Run a second replica if the application allows it; "
                                             "else shorten shutdown and startup."
                                           : out->rule->fix;
    }
    if (workload_may_recreate(workload))
        evidence_require(out, workload, NEED_PODS);
}

const struct rule rule_recreate_downtime = {
    .id = "recreate-downtime",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_NOTE,
    .summary = "A rollout that stops its pods first left a planned gap with no ready pod",
    .why = "Recreate stops every old pod before it starts a new one, and so does a StatefulSet or "
           "a DaemonSet with one pod. The gap is the time to stop "
           "plus the time to start, and nothing serves in it. It is an outage where the new pod "
           "fails, or the gap outlasts the progress deadline.",
    .fix = "Use RollingUpdate if two versions can run at once; else shorten shutdown and startup.",
    .thresholds =
        THRESHOLDS({"A workload that has no progress deadline is given", DEFAULT_DEADLINE, false}),
    .on = ANY_WORKLOAD & ~KIND_BIT(KIND_ARGO_ROLLOUT),
    .needs = POD_HISTORY_KINDS,
    .check_workload = check,
};
