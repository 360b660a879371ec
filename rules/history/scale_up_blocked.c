#include "explain/scale_up.h"
#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

static void check(struct verdicts *out, const struct workload *workload)
{
    blocked_scale_up_list blocked = scale_ups_blocked(out->arena, out->capacity);
    for (size_t i = 0; i < blocked.count; i++) {
        const struct blocked_scale_up *up = &blocked.items[i];
        struct finding *finding = life_finding(
            out, workload->life,
            "was scaled from %" PRId64 " to %" PRId64 ", and had no more than %" PRId64 " ready%s",
            up->from, up->to, up->most_ready, stretch_text(out->arena, up->stretch));
        struct explanation lead = explanations_commonest(out->arena, up->troubles);
        lead.write = up->write;
        finding_cover(finding, up->stretch);
        finding_explain(out, finding, &lead, up->troubles);
        finding->harm->kind = HARM_SCALE_UP;
        finding->fix = text_or(explanation_remedy(out->arena, &lead, false), finding->fix);
    }
    evidence_require(out, workload, NEED_PODS);
}

const struct rule rule_scale_up_blocked = {
    .id = "scale-up-blocked",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "The pods of a scale-up were refused, could not start, or failed",
    .why = "A scale-up has no deadline, and no condition says that it is stuck. Whoever asked for "
           "the capacity believes that it is there.",
    .fix = "Look at the new pods and their Events.",
    .thresholds =
        THRESHOLDS({"Too few pods are ready for", LASTING_DIP, false},
                   {"An obstacle counts unless its pod runs within", ROUTINE_START, false}),
    .on = WORKLOADS_WITH_REPLICAS,
    .needs = POD_HISTORY_KINDS,
    .check_workload = check,
};
