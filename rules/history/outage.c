#include "support/needs.h"
#include "support/shortfall_text.h"

static void check(struct verdicts *out, const struct workload *workload)
{
    shortfall_list shortfalls = out->capacity->shortfalls;
    for (size_t i = 0; i < shortfalls.count; i++) {
        const struct shortfall *outage = &shortfalls.items[i];
        if (outage->kind != SHORTFALL_OUTAGE)
            continue;
        struct finding *finding = life_finding(out, workload->life, "had no ready pod%s",
                                               shortfall_length_text(out->arena, outage));
        shortfall_describe(out, finding, workload, outage);
    }
    evidence_require_serving(out, workload);
}

const struct rule rule_outage = {
    .id = "outage",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_ERROR,
    .summary = "A workload that should have been serving lost its last ready pod",
    .why = "With no ready pod its Services have no endpoint, and every request fails. Kubernetes "
           "raises no alarm for it: after a finished rollout the Progressing condition stays true.",
    .fix = "Find what took the pods in the timeline, and what keeps their replacements from "
           "getting ready.",
    .thresholds = THRESHOLDS(
        {"The outages of one revision's crashing pods are one finding if they are closer than",
         EPISODE_GAP, false},
        {"One that rests on inferred counts must last", INFERENCE_SLACK, false},
        {"It is part of a deletion of the workload that follows within", DELETION_LEAD, false},
        {"Where one user deletes the pods and then the workload, that time is", COMMAND_TIME,
         false},
        {"One that only a dump's timestamps show is a note after", RECENT_PAST, false}),
    .on = ANY_WORKLOAD,
    .needs = POD_HISTORY_KINDS,
    .is_shown_by_dumps = true,
    .check_workload = check,
};
