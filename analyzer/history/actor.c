#include "history/actor.h"

#include "kube/workload_kind.h"

#define SERVICE_ACCOUNT "system:serviceaccount:"

static enum role role_of_kind(const struct workload_kind *kind)
{
    return kind->revision_kind == KIND_REPLICA_SET ? ROLE_ROLLOUT_CONTROLLER : ROLE_POD_CONTROLLER;
}

static enum role controller_role(const char *name)
{
    static const struct {
        const char *name;
        enum role role;
    } controllers[] = {
        {"replicaset-controller", ROLE_POD_CONTROLLER},
        {"node-controller", ROLE_NODE_CONTROLLER},
        {"taint-eviction-controller", ROLE_NODE_CONTROLLER},
        {"device-taint-eviction-controller", ROLE_NODE_CONTROLLER},
        {"namespace-controller", ROLE_NAMESPACE_CONTROLLER},
        {"generic-garbage-collector", ROLE_GARBAGE_COLLECTOR},
        {"pod-garbage-collector", ROLE_POD_COLLECTOR},
        {"horizontal-pod-autoscaler", ROLE_AUTOSCALER},
        {"disruption-controller", ROLE_CONTROL_PLANE},
        {"resourcequota-controller", ROLE_CONTROL_PLANE},
        {"job-controller", ROLE_CONTROL_PLANE},
        {"cronjob-controller", ROLE_CONTROL_PLANE},
        {"replication-controller", ROLE_CONTROL_PLANE},
        {"service-controller", ROLE_CONTROL_PLANE},
    };
    for (size_t i = 0; i < COUNT_OF(controllers); i++) {
        if (name[0] == controllers[i].name[0] && strcmp(name, controllers[i].name) == 0)
            return controllers[i].role;
    }
    for (size_t i = 0; i < workload_kind_count(); i++) {
        if (strcmp(name, workload_kind_at(i)->controller) == 0)
            return role_of_kind(workload_kind_at(i));
    }
    return ROLE_UNKNOWN;
}

/* A controller that is installed runs in any namespace, and Helm puts the release's name before
 * that of its account. Its tools may use that account too, so an agent that is known decides. */
static enum role installed_controller_role(const struct actor *actor)
{
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        if (!kind->program)
            continue;
        bool has_account = text_starts_with(actor->user, SERVICE_ACCOUNT) &&
                           text_ends_with(actor->user, kind->controller);
        if (text_starts_with(actor->agent, kind->program) ||
            (has_account && !text_starts_with(actor->agent, "kubectl")))
            return role_of_kind(kind);
    }
    /* These scale to 0 and back by themselves. */
    bool is_autoscaler =
        text_starts_with(actor->user, SERVICE_ACCOUNT) &&
        (text_ends_with(actor->user, "keda-operator") || text_starts_with(actor->agent, "keda/") ||
         text_starts_with(actor->agent, "autoscaler/"));
    return is_autoscaler ? ROLE_AUTOSCALER : ROLE_CLIENT;
}

/* Controllers that share one credential still end their user agent with their own name. */
static enum role controller_manager_role(const char *agent)
{
    const char *name = text_or(agent, "");
    for (const char *at = name; *at; at++) {
        if (*at == '/' || *at == ':')
            name = at + 1;
    }
    enum role role = controller_role(name);
    return role == ROLE_UNKNOWN ? ROLE_CONTROL_PLANE : role;
}

enum role actor_role(const struct actor *actor)
{
    static const char system_account[] = SERVICE_ACCOUNT "kube-system:";
    if (!actor)
        return ROLE_UNKNOWN;
    const char *user = actor->user;
    if (text_starts_with(user, system_account)) {
        enum role role = controller_role(user + sizeof system_account - 1);
        if (role != ROLE_UNKNOWN)
            return role;
    }
    if (text_starts_with(user, "system:node:") || text_starts_with(actor->agent, "kubelet/"))
        return ROLE_KUBELET;
    if (text_equal(user, "system:kube-scheduler") ||
        text_starts_with(actor->agent, "kube-scheduler/"))
        return ROLE_SCHEDULER;
    if (text_equal(user, "system:kube-controller-manager") ||
        text_starts_with(actor->agent, "kube-controller-manager/"))
        return controller_manager_role(actor->agent);
    return text_equal(user, "system:apiserver") ? ROLE_CONTROL_PLANE
                                                : installed_controller_role(actor);
}

symbol actor_user(const struct actor *actor)
{
    return actor ? actor->user : NULL;
}

const char *actor_short_name(const char *user)
{
    return text_starts_with(user, SERVICE_ACCOUNT) ? user + strlen(SERVICE_ACCOUNT) : user;
}
