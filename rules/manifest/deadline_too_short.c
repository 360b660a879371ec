#include "manifest/common/check.h"

/* Each delay counts from the container's start, so only the longer one matters. */
static void add_if_late(struct faults *faults, const struct container *container, amount start,
                        amount deadline)
{
    bool is_startup = probe_delay(container->probes[PROBE_STARTUP]) >
                      probe_delay(container->probes[PROBE_READINESS]);
    enum probe_type type = is_startup ? PROBE_STARTUP : PROBE_READINESS;
    amount delay = probe_delay(container->probes[type]);
    if (delay > 0 && start + delay >= deadline)
        faults_add(faults, node_get(container->probes[type], "initialDelaySeconds"),
                   "the %s of container %s first runs after %" PRId64 " s", probe_field(type),
                   container->name, start + delay);
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    amount deadline = member->maker->strategy->deadline_seconds;
    if (deadline <= 0 || deadline == STRATEGY_UNLIMITED || member->maker->partner)
        return;

    /* A container starts only when the sidecars before it have passed their startup probes. */
    struct faults faults = {0};
    amount start = 0;
    EACH_CONTAINER (container, &member->maker->pod) {
        if (container->role != ROLE_SIDECAR)
            continue;
        add_if_late(&faults, container, start, deadline);
        start += GREATER(probe_delay(container->probes[PROBE_STARTUP]), 0);
    }
    EACH_CONTAINER (container, &member->maker->pod) {
        if (container->role == ROLE_MAIN)
            add_if_late(&faults, container, start, deadline);
    }
    if (faults.fields.count)
        faults_report(
            &faults, out, member->object,
            arena_format(
                out->arena,
                "cannot get a pod ready within its progress deadline of %" PRId64 " s: ", deadline),
            "");
}

const struct rule rule_deadline_too_short = {
    .id = "deadline-too-short",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "No pod can get ready within the progress deadline",
    .why = "A Deployment that makes no progress for progressDeadlineSeconds is marked as failed, "
           "and `kubectl rollout status` exits with an error. If a probe waits that long before "
           "its first check, every rollout fails so.",
    .fix = "Raise progressDeadlineSeconds above the time that a pod takes to get ready, or shorten "
           "the probe's initialDelaySeconds.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  progressDeadlineSeconds: 60\n"
        EXAMPLE_PODS
        "        readinessProbe: {tcpSocket: {port: 8080}, initialDelaySeconds: 120}\n",
    .good =
        EXAMPLE_DEPLOYMENT
        "  progressDeadlineSeconds: 300\n"
        EXAMPLE_PODS
        "        readinessProbe: {tcpSocket: {port: 8080}, initialDelaySeconds: 120}\n",
    // clang-format on
    .on = STRATEGY_KINDS,
    .check_object = check,
};
