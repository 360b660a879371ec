#include "kube/kind.h"

#include "base/span.h"

#include <strings.h>

static const struct {
    const char *name, *resource, *api_version;
    const char *other_group; /* that serves or once served the same objects */
} kinds[KIND_COUNT] = {
    [KIND_DEPLOYMENT] = {"Deployment", "deployments", "apps/v1", "extensions"},
    [KIND_REPLICA_SET] = {"ReplicaSet", "replicasets", "apps/v1", "extensions"},
    [KIND_POD] = {"Pod", "pods", "v1", NULL},
    [KIND_SERVICE] = {"Service", "services", "v1", NULL},
    [KIND_EVENT] = {"Event", "events", "v1", "events.k8s.io"},
    [KIND_NODE] = {"Node", "nodes", "v1", NULL},
    [KIND_NAMESPACE] = {"Namespace", "namespaces", "v1", NULL},
    [KIND_STATEFUL_SET] = {"StatefulSet", "statefulsets", "apps/v1", NULL},
    [KIND_DAEMON_SET] = {"DaemonSet", "daemonsets", "apps/v1", "extensions"},
    [KIND_REPLICATION_CONTROLLER] = {"ReplicationController", "replicationcontrollers", "v1", NULL},
    [KIND_ARGO_ROLLOUT] = {"Rollout", "rollouts", "argoproj.io/v1alpha1", NULL},
    [KIND_DEPLOYMENT_CONFIG] = {"DeploymentConfig", "deploymentconfigs", "apps.openshift.io/v1",
                                ""},
    [KIND_JOB] = {"Job", "jobs", "batch/v1", NULL},
    [KIND_CRON_JOB] = {"CronJob", "cronjobs", "batch/v1", NULL},
    [KIND_BUDGET] = {"PodDisruptionBudget", "poddisruptionbudgets", "policy/v1", NULL},
    [KIND_AUTOSCALER] = {"HorizontalPodAutoscaler", "horizontalpodautoscalers", "autoscaling/v2",
                         NULL},
    [KIND_SCALED_OBJECT] = {"ScaledObject", "scaledobjects", "keda.sh/v1alpha1", "keda.k8s.io"},
    [KIND_QUOTA] = {"ResourceQuota", "resourcequotas", "v1", NULL},
    [KIND_LIMIT_RANGE] = {"LimitRange", "limitranges", "v1", NULL},
    [KIND_CLAIM] = {"PersistentVolumeClaim", "persistentvolumeclaims", "v1", NULL},
    [KIND_CONFIG_MAP] = {"ConfigMap", "configmaps", "v1", NULL},
    [KIND_SECRET] = {"Secret", "secrets", "v1", NULL},
    [KIND_SERVICE_ACCOUNT] = {"ServiceAccount", "serviceaccounts", "v1", NULL},
    [KIND_ARGO_APPLICATION] = {"Application", "applications", "argoproj.io/v1alpha1", NULL},
    [KIND_CONTROLLER_REVISION] = {"ControllerRevision", "controllerrevisions", "apps/v1", NULL},
};

static struct span group_of(struct span api_version)
{
    const char *slash = memchr(api_version.data, '/', api_version.length);
    return (struct span){api_version.data, slash ? (size_t)(slash - api_version.data) : 0};
}

static bool serves(enum kind kind, struct span group)
{
    struct span own = group_of(span_of(kinds[kind].api_version));
    if (own.length == group.length &&
        (!own.length || memcmp(own.data, group.data, own.length) == 0))
        return true;
    return kinds[kind].other_group && span_is(group, kinds[kind].other_group);
}

/* A custom resource's group has a dot, and "k8s.io" is reserved for Kubernetes. */
static enum kind unnamed_kind(struct span group)
{
    return span_contains(group, ".") && !span_ends_with(group, ".k8s.io") ? KIND_CUSTOM
                                                                          : KIND_OTHER;
}

enum kind kind_of_object(struct span api_version, struct span name)
{
    struct span group = api_version.length ? group_of(api_version) : api_version;
    for (enum kind kind = KIND_DEPLOYMENT; name.length && kind < KIND_COUNT; kind++) {
        if (name.data[0] == kinds[kind].name[0] && span_is(name, kinds[kind].name) &&
            (!api_version.length || serves(kind, group)))
            return kind;
    }
    return unnamed_kind(group);
}

enum kind kind_of_manifest(struct span api_version, struct span name)
{
    enum kind kind = kind_of_object(api_version, name);
    if (kind != KIND_OTHER || !api_version.length || span_contains(group_of(api_version), "."))
        return kind;
    return kind_of_object(span_of(""), name);
}

bool kind_may_have_version(enum kind kind, const char *api_version)
{
    struct span group = group_of(span_of(api_version));
    const char *version = api_version + group.length + (group.length > 0);
    if (text_equal(api_version, kinds[kind].api_version))
        return true;
    if (!serves(kind, group))
        return false;
    return text_contains(version, "alpha") || text_contains(version, "beta") ||
           (text_equal(version, "v1") && !span_is(group, "extensions"));
}

/* Another project's group may gain a kind whose name is close to one that we know. */
enum kind kind_meant(struct span api_version, const char *name)
{
    if (!api_version.length)
        return KIND_OTHER;
    struct span group = group_of(api_version);
    bool is_built_in = unnamed_kind(group) == KIND_OTHER;
    for (enum kind kind = KIND_DEPLOYMENT; kind < KIND_COUNT; kind++) {
        if (serves(kind, group) && (is_built_in ? text_is_slip_for(name, kinds[kind].name)
                                                : strcasecmp(name, kinds[kind].name) == 0))
            return kind;
    }
    return KIND_OTHER;
}

enum kind kind_of_resource(struct span group, struct span resource)
{
    for (enum kind kind = KIND_DEPLOYMENT; resource.length && kind < KIND_COUNT; kind++) {
        if (resource.data[0] == kinds[kind].resource[0] &&
            span_is(resource, kinds[kind].resource) && serves(kind, group))
            return kind;
    }
    return unnamed_kind(group);
}

const char *kind_name(enum kind kind)
{
    return kinds[kind].name;
}

const char *kind_resource(enum kind kind)
{
    return kinds[kind].resource;
}

const char *kind_api_version(enum kind kind)
{
    return kinds[kind].api_version;
}

bool kind_is_namespaced(enum kind kind)
{
    return kind != KIND_NODE && kind != KIND_NAMESPACE;
}
