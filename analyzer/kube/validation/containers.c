/* Containers, with their ports, probes and hooks. */
#include "between.h"
#include "kube/object_set.h"
#include "kube/termination.h"

#include <inttypes.h>

enum { ANY_CONTAINER_HAS_RESTART_POLICY = 34, SLEEPS_MAY_BE_ZERO = 33 };

static void validate_restart_policy(const struct frame *at)
{
    static const enum api_field of_running[] = {Container_lifecycle, Container_livenessProbe,
                                                Container_readinessProbe, Container_startupProbe};
    bool is_init = at->via == PodSpec_initContainers;
    const char *policy = word_of(at, Container_restartPolicy, "(none)");
    if (is_older_than(at, ANY_CONTAINER_HAS_RESTART_POLICY) &&
        (!is_init || is_none_of(policy, "Always")))
        forbid(at, Container_restartPolicy,
               "on this Kubernetes, but to Always in an init container");
    for (size_t i = 0; is_init && is_none_of(policy, "Always") && i < COUNT_OF(of_running); i++)
        forbid(at, of_running[i], "in an init container, unless its restartPolicy is Always");
}

void validate_container(struct frame *at)
{
    struct walk *walk = at->walk;
    if (!names_add(walk->arena, &walk->names, Container_name, word_of(at, Container_name, NULL)))
        refuse_value(at, Container_name, NULL, "must differ from the other containers'");

    /* OpenShift's triggers fill the image in. */
    if (is_absent(at, Container_image) && walk->object->kind != KIND_DEPLOYMENT_CONFIG)
        require(at, Container_image, "");
    validate_restart_policy(at);
}

void validate_container_port(struct frame *at)
{
    struct walk *walk = at->walk;
    int64_t own = number_of(at, ContainerPort_containerPort, 0);
    int64_t on_host = number_of(at, ContainerPort_hostPort, 0);
    if (is_on(enclosing(at, API_PodSpec), PodSpec_hostNetwork)) {
        if (own > 0 && on_host > 0 && on_host != own && at->parent->via == PodSpec_containers)
            refuse_value(at, ContainerPort_hostPort, NULL,
                         "must equal containerPort with hostNetwork");
        on_host = on_host ? on_host : own;
    }
    if (on_host <= 0)
        return;
    const char *protocol = word_of(at, ContainerPort_protocol, "TCP");
    const char *address = word_of(at, ContainerPort_hostIP, "");

    /* Init containers run one at a time, so each has the host's ports to itself. */
    struct names *taken = at->parent->via == PodSpec_containers ? &walk->names : at->siblings;
    if (protocol && address &&
        !names_add(walk->arena, taken, ContainerPort_hostPort,
                   arena_format(walk->arena, "%" PRId64 " %s %s", on_host, protocol, address)))
        refuse(at, NO_FIELD, "takes the host's port %" PRId64 " a second time", on_host);
}

void validate_resize_policy(struct frame *at)
{
    if (text_equal(word_of(enclosing(at, API_PodSpec), PodSpec_restartPolicy, NULL), "Never") &&
        text_equal(word_of(at, ContainerResizePolicy_restartPolicy, NULL), "RestartContainer"))
        refuse_value(at, ContainerResizePolicy_restartPolicy, NULL,
                     "must be NotRequired in a pod that never restarts");
}

void validate_probe(struct frame *at)
{
    CHOOSE_ONE(at, true, Probe_httpGet, Probe_tcpSocket, Probe_exec, Probe_grpc);
    if (at->via == Container_readinessProbe)
        forbid(at, Probe_terminationGracePeriodSeconds, "in a readiness probe");
    else if (number_of(at, Probe_successThreshold, 1) > 1)
        refuse_value(at, Probe_successThreshold, NULL, "must be 1 in a liveness or startup probe");
}

void validate_hook(struct frame *at)
{
    CHOOSE_ONE(at, true, LifecycleHandler_exec, LifecycleHandler_httpGet, LifecycleHandler_sleep,
               LifecycleHandler_tcpSocket);
}

void validate_sleep(struct frame *at)
{
    const struct frame *pod = enclosing(at, API_PodSpec);
    int64_t seconds = number_of(at, SleepAction_seconds, 0);
    int64_t grace =
        number_of(pod, PodSpec_terminationGracePeriodSeconds, pod_grace_seconds(pod->map));
    if (seconds == 0 && is_older_than(at, SLEEPS_MAY_BE_ZERO))
        refuse(at, SleepAction_seconds, "must be above 0 before Kubernetes 1.%d",
               SLEEPS_MAY_BE_ZERO);

    /* prestop-exceeds-grace speaks of a workload's preStop hook. */
    bool is_said = at->parent->via == Lifecycle_preStop && grace >= 0 &&
                   (KIND_BIT(at->walk->object->kind) & WORKLOAD_KINDS);
    if (grace != UNKNOWN_NUMBER && seconds >= 0 && seconds > grace && !is_said)
        refuse_value(at, SleepAction_seconds, NULL,
                     "may not be above the grace period of %" PRId64 " s", grace);
}
