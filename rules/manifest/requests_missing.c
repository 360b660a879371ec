#include "kube/quota.h"
#include "kube/utilization.h"
#include "manifest/common/check.h"

static const struct {
    const char *key, *word, *path;
    unsigned aspect;
} RESOURCES[] = {{"cpu", "CPU", "resources.requests.cpu", ASPECT_CPU},
                 {"memory", "memory", "resources.requests.memory", ASPECT_MEMORY}};

static bool may_state(const struct node *list, const char *resource)
{
    return node_is_set(node_get(list, resource)) || node_is_placeholder(list);
}

static bool lacks(const struct member *member, const struct container *container,
                  const char *resource)
{
    if (may_state(container->requests, resource) || may_state(container->limits, resource) ||
        node_is_placeholder(node_get(container->node, "resources")))
        return false;
    const struct node *of_pod = node_get(member->maker->pod.spec, "resources");
    return !may_state(node_get(of_pod, "requests"), resource) &&
           !may_state(node_get(of_pod, "limits"), resource) &&
           !limit_range_default(member->space, resource, false);
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct member *scaler = member_autoscaler(member);
    struct faults faults = {0};
    unsigned aspects = 0;
    const char *scaled_on = NULL;
    EACH_CONTAINER (container, &member->maker->pod) {
        const char *missing = NULL;
        unsigned lacking = 0;
        for (size_t i = 0; container->role != ROLE_INIT && i < COUNT_OF(RESOURCES); i++) {
            if (!lacks(member, container, RESOURCES[i].key))
                continue;
            missing = missing ? "CPU or memory" : RESOURCES[i].word;
            lacking |= RESOURCES[i].aspect;
            if (scaler && scales_on_utilization(scaler->object, RESOURCES[i].key, container->name))
                scaled_on = RESOURCES[i].word;
        }
        if (missing)
            faults_add(&faults, field_or_parent(container->node, "resources.requests"),
                       "no %s for container %s", missing, container->name);
        for (size_t i = 0; i < COUNT_OF(RESOURCES); i++)
            if (lacking & RESOURCES[i].aspect)
                faults_name(&faults, container->node, RESOURCES[i].path);
        aspects |= lacking;
    }
    const char *harm = "";
    if (scaled_on)
        harm =
            arena_format(out->arena, ", so %s %s cannot work out its %s utilization",
                         scaler->object->kind_name, text_or(scaler->object->name, ""), scaled_on);
    struct finding *finding = faults_report(&faults, out, member->object, "requests ", harm);
    if (finding) {
        finding->aspects = aspects;
        finding->severity = scaled_on ? SEVERITY_WARNING : SEVERITY_NOTE;
    }
}

const struct rule rule_requests_missing = {
    .id = "requests-missing",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_NOTE,
    .summary = "A container reserves no CPU or no memory",
    .why = "The scheduler places pods by their requests. A pod with none may land on a full node, "
           "start slowly there, and be the first to be evicted. An autoscaler cannot work out a "
           "utilization without a request, so it does not scale on it.",
    .fix = "Set resources.requests for cpu and memory to what the container usually needs.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        resources: {requests: {memory: 256Mi}}\n",
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "        resources: {requests: {cpu: 250m, memory: 256Mi}}\n",
    // clang-format on
    .on = WORKLOAD_KINDS,
    .check_object = check,
};
