#include "manifest/common/check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    struct faults faults = {.separator = "; "};
    EACH_CONTAINER (container, &member->maker->pod) {
        const struct node *liveness = container->probes[PROBE_LIVENESS];
        if (!liveness || container->probes[PROBE_STARTUP])
            continue;
        amount gives_up = amount_add(probe_delay(liveness), probe_patience(liveness));
        amount first_check = probe_delay(container->probes[PROBE_READINESS]);
        if (!amount_known(gives_up) || gives_up >= first_check)
            continue;
        faults_add(&faults, field_or_parent(liveness, "initialDelaySeconds"),
                   "in container %s liveness gives up within %" PRId64
                   " s, and readiness first runs at %" PRId64 " s",
                   container->name, gives_up, first_check);
        faults_name(&faults, liveness, "initialDelaySeconds");
    }
    faults_report(&faults, out, member->object, "can be restarted while it starts: ", "");
}

const struct rule rule_liveness_too_early = {
    .id = "liveness-too-early",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "Liveness can kill a container that is still starting",
    .why =
        "The readiness delay says how long the container takes to start. If liveness gives up "
        "sooner, a slow start ends in a restart, again and again, and the rollout never finishes.",
    .fix = "Add a startupProbe, which holds liveness back until it passes, or raise the "
           "livenessProbe's initialDelaySeconds.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS EXAMPLE_PORT
        "        readinessProbe: {tcpSocket: {port: http}, initialDelaySeconds: 90}\n"
        "        livenessProbe: {tcpSocket: {port: http}}\n",
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS EXAMPLE_PORT
        "        readinessProbe: {tcpSocket: {port: http}, initialDelaySeconds: 90}\n"
        "        livenessProbe: {tcpSocket: {port: http}}\n"
        "        startupProbe: {tcpSocket: {port: http}, failureThreshold: 18}\n",
    // clang-format on
    .on = WORKLOAD_KINDS,
    .check_object = check,
};
