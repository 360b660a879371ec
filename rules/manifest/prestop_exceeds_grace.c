#include "kube/termination.h"
#include "manifest/common/check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct pod_template *pod = &member->maker->pod;
    const struct node *written = node_get(pod->spec, "terminationGracePeriodSeconds");
    amount grace = pod_grace_seconds(pod->spec);
    struct faults faults = {0};
    bool is_refused = false;
    EACH_CONTAINER (container, pod) {
        int64_t sleep = hook_sleep_seconds(container->pre_stop);
        if (!amount_known(grace) || sleep <= 0 || sleep < grace)
            continue;
        is_refused |= sleep > grace && node_get(container->pre_stop, "sleep");
        faults_add(&faults, container->pre_stop, "container %s sleeps %" PRId64 " s",
                   container->name, sleep);
    }
    if (!faults.fields.count)
        return;
    struct finding *finding = faults_report(
        &faults, out, member->object,
        arena_format(out->arena, "%s its %sgrace period of %" PRId64 " s in preStop: ",
                     is_refused ? "will be refused, since it outlasts" : "uses up",
                     node_is_set(written) ? "" : "default ", grace),
        "");
    finding->is_refusal = is_refused;
    finding->severity = is_refused ? SEVERITY_ERROR : finding->severity;
}

const struct rule rule_prestop_exceeds_grace = {
    .id = "prestop-exceeds-grace",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "A preStop sleep leaves no time to shut down",
    .why = "The grace period covers the preStop hook and the shutdown together. When the hook uses "
           "it up, the container is killed 2 seconds after SIGTERM, with whatever it was doing. "
           "The API server refuses a sleep action that is longer than the grace period.",
    .fix = "Raise terminationGracePeriodSeconds to the sleep plus the time that shutdown takes, or "
           "shorten the sleep.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        lifecycle: {preStop: {sleep: {seconds: 30}}}\n",
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        lifecycle: {preStop: {sleep: {seconds: 10}}}\n",
    // clang-format on
    .on = WORKLOAD_KINDS,
    .check_object = check,
};
