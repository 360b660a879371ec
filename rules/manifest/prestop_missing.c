#include "kube/termination.h"
#include "manifest/common/check.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    const struct pod_maker *maker = member->maker;
    if (!maker->service || maker->pod.container_count == 0)
        return;
    EACH_CONTAINER (container, &maker->pod) {
        if (container->pre_stop || node_is_placeholder(node_get(container->node, "lifecycle")))
            return;
    }
    struct finding *finding = object_finding(
        out, member->object, field_or_parent(maker->pod.containers[0].node, "lifecycle"),
        "has no preStop hook, so its pods may stop while Service %s still sends them traffic",
        text_or(maker->service->object->name, ""));
    if (set->kube_minor && set->kube_minor < FIRST_WITH_SLEEP_ACTION)
        finding->fix =
            "Add lifecycle.preStop with exec: {command: [sleep, '10']}, unless the program "
            "itself keeps serving after SIGTERM. The sleep action needs Kubernetes 1.30.";
}

const struct rule rule_prestop_missing = {
    .id = "prestop-missing",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_NOTE,
    .summary = "Pods behind a Service stop before their traffic does",
    .why = "A deleted pod gets SIGTERM at once, while proxies and load balancers take some seconds "
           "to learn that it has gone. Unless the program keeps serving for that long, each "
           "rollout drops requests.",
    .fix = "Add lifecycle.preStop with a sleep of 5 to 15 seconds, unless the program itself keeps "
           "serving after SIGTERM.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_SERVICE("web", "8080"),
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        lifecycle: {preStop: {sleep: {seconds: 10}}}\n"
        EXAMPLE_SERVICE("web", "8080"),
    // clang-format on
    .on = WORKLOAD_KINDS,
    .needs = KIND_BIT(KIND_SERVICE),
    .check_object = check,
};
