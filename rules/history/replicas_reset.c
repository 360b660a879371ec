#include "history/applied.h"
#include "support/history_finding.h"
#include "support/needs.h"

static void check(struct verdicts *out, const struct workload *workload)
{
    const struct life *life = workload->life;
    for (size_t i = 1; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i], *before = state - 1;
        if (state->replicas != 1 || before->replicas <= 1 || state->at >= workload->deleting_since)
            continue;
        const struct observation *write = state->write;
        if (write && write->subresource == SUBRESOURCE_STATUS)
            write = chain_client_write(life, state->at, INFERENCE_SLACK);
        if (!write_drops_replicas(write, before, state))
            continue;
        struct finding *finding = life_finding(
            out, life, "was cut from %d replicas to 1 by an apply that has no replicas field",
            before->replicas);
        finding->at = state->at;
        finding->detail = "a field that leaves the manifest is removed, and replicas defaults to 1";
        finding->harm->kind = HARM_WRITE;
        finding_blame(out, finding, write, "the apply");
        finding_cite_record(out, finding, state->proof, "1 replica");
        finding_cite_record(out, finding, before->proof, "the count before");
    }
    evidence_require(out, workload, NEED_SPECS);
}

const struct rule rule_replicas_reset = {
    .id = "replicas-reset",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "An apply that dropped the replicas field cut the workload to 1",
    .why = "Apply deletes a field that was in the last manifest and is not in this one, and the "
           "default then takes its place. It typically strikes on the day an autoscaler is "
           "introduced.",
    .fix = "Before removing the field, take it out of the applied configuration with `kubectl "
           "apply edit-last-applied`, or hand it to another field manager.",
    .on = WORKLOADS_WITH_REPLICAS,
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .check_workload = check,
};
