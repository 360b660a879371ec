/* The kinds of object that the program knows by more than their name. */
#ifndef ROLLAUDIT_KUBE_KIND_H
#define ROLLAUDIT_KUBE_KIND_H

#include "base/text.h"

enum kind {
    KIND_OTHER,  /* built into Kubernetes, and of no concern to a rollout */
    KIND_CUSTOM, /* any other custom resource */
    KIND_DEPLOYMENT,
    KIND_REPLICA_SET,
    KIND_POD,
    KIND_SERVICE,
    KIND_EVENT,
    KIND_NODE,
    KIND_NAMESPACE,
    KIND_STATEFUL_SET,
    KIND_DAEMON_SET,
    KIND_REPLICATION_CONTROLLER,
    KIND_ARGO_ROLLOUT,
    KIND_JOB,
    KIND_CRON_JOB,
    KIND_BUDGET,
    KIND_AUTOSCALER,
    KIND_SCALED_OBJECT,
    KIND_QUOTA,
    KIND_LIMIT_RANGE,
    KIND_CLAIM,
    KIND_CONFIG_MAP,
    KIND_SECRET,
    KIND_SERVICE_ACCOUNT,
    KIND_ARGO_APPLICATION,
    KIND_CONTROLLER_REVISION,
    KIND_DEPLOYMENT_CONFIG,
    KIND_COUNT
};

typedef uint64_t kind_set;

#define KIND_BIT(kind) ((kind_set)1 << (kind))

/* From an object's `apiVersion` and `kind`. With no apiVersion the name alone decides. */
enum kind kind_of_object(struct span api_version, struct span name);

/* The same for a manifest. No custom resource has a group without a dot, so a built-in kind's name
 * under such a group, as in "v1" or "app/v1" for a Deployment, is that kind with a wrong
 * apiVersion. */
enum kind kind_of_manifest(struct span api_version, struct span name);

/* Whether a server serves, or may once have served, the kind under that apiVersion. */
bool kind_may_have_version(enum kind kind, const char *api_version);

/* From a request's API group (empty for core) and resource. */
enum kind kind_of_resource(struct span group, struct span resource);

/* The kind that was meant by "deployment" or "Deploymnet" in "apps/v1"; else KIND_OTHER. */
enum kind kind_meant(struct span api_version, const char *name);

/* "Deployment", "deployments" and "apps/v1"; NULL for KIND_OTHER and KIND_CUSTOM. */
const char *kind_name(enum kind kind);
const char *kind_resource(enum kind kind);
const char *kind_api_version(enum kind kind);

bool kind_is_namespaced(enum kind kind);

#endif
