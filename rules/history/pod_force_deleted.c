#include "support/history_finding.h"
#include "support/needs.h"

static bool was_running(const struct life *pod, const struct state *gone)
{
    const struct state *before = life_state_before(pod, gone);
    const struct pod_status *status = state_pod_status(pod, gone);
    if (status && status->phase)
        return status->phase == PHASE_RUNNING;
    return before && before->standing.ready == TRUTH_YES;
}

/* The state in which a client's delete took the pod from the API at once; else NULL. A pod's own
 * grace period of 0 has the same effect as --force. */
static const struct state *forced_end(const struct life *pod)
{
    const struct state *last = life_last_state(pod);
    const struct observation *write = last->write;
    if (!last->is_gone || !write_is_by_client(write) || !observation_is_removal(write))
        return NULL;
    bool is_answered_so = write->body == BODY_STORED && !write->is_from_collection;
    return (write->details->grace_seconds == 0 || is_answered_so) && was_running(pod, last) ? last
                                                                                            : NULL;
}

static void report(struct verdicts *out, const struct workload *workload, const struct life *pod,
                   const struct state *end)
{
    struct finding *finding =
        life_finding(out, workload->life, "had its running pod %s deleted with no grace period",
                     text_or(pod->name, UNNAMED));
    symbol node = pod_node(pod);
    finding->at = end->at;
    finding->detail = arena_format(
        out->arena, "its name was free at once, while its containers may have run on%s%s",
        node ? " on " : "", text_or(node, ""));
    finding_blame(out, finding, end->write, "the forced delete");
}

static void check(struct verdicts *out, const struct workload *workload)
{
    for (size_t i = 0; i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        const struct state *end = forced_end(pod);
        if (end && end->owner == workload->life && end->at < workload->deleting_since)
            report(out, workload, pod, end);
    }
    evidence_require(out, workload, NEED_PODS);
}

const struct rule rule_pod_force_deleted = {
    .id = "pod-force-deleted",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "A running pod of a StatefulSet was deleted with no grace period",
    .why = "A forced delete does not wait for the kubelet. The successor starts under the same "
           "name while the old containers may still run, so two members can hold one identity and "
           "one set of data.",
    .fix = "Delete without --force. If the node is unreachable, make sure that it is off, and "
           "delete the Node instead.",
    .on = KIND_BIT(KIND_STATEFUL_SET),
    .needs = KIND_BIT(KIND_POD),
    .check_workload = check,
};
