#include "kube/resource.h"
#include "manifest/common/check.h"

#define WORKLOADS " Deployment DaemonSet ReplicaSet StatefulSet ControllerRevision "
#define NEEDS_SELECTOR "apps/v1, which needs spec.selector and has other defaults for the strategy"
#define NEW_INGRESS "networking.k8s.io/v1, where each path needs a pathType and a backend.service"
#define POD_SECURITY "Pod Security admission instead"
#define FLOW_CONTROL "flowcontrol.apiserver.k8s.io/"

/* The first row that fits counts. */
static const struct removal {
    const char *api_version;
    const char *kinds;     /* each between spaces; NULL for all */
    int minor;             /* the first release without it */
    const char *successor; /* NULL for the same group's v1 */
} REMOVALS[] = {
    {"extensions/v1beta1", " Ingress ", 22, NEW_INGRESS},
    {"extensions/v1beta1", " NetworkPolicy ", 16, "networking.k8s.io/v1"},
    {"extensions/v1beta1", " PodSecurityPolicy ", 16, POD_SECURITY},
    {"extensions/v1beta1", WORKLOADS, 16, NEEDS_SELECTOR},
    {"apps/v1beta1", NULL, 16, NEEDS_SELECTOR},
    {"apps/v1beta2", NULL, 16, NULL},
    {"settings.k8s.io/v1alpha1", " PodPreset ", 20, "an admission webhook instead"},
    {"batch/v2alpha1", NULL, 21, NULL},
    {FLOW_CONTROL "v1alpha1", NULL, 21, NULL},
    {"admissionregistration.k8s.io/v1beta1",
     " MutatingWebhookConfiguration ValidatingWebhookConfiguration ", 22,
     "admissionregistration.k8s.io/v1, which needs sideEffects and admissionReviewVersions"},
    {"apiextensions.k8s.io/v1beta1", NULL, 22,
     "apiextensions.k8s.io/v1, where each version needs a schema"},
    {"apiregistration.k8s.io/v1beta1", NULL, 22, NULL},
    {"authentication.k8s.io/v1beta1", " TokenReview ", 22, NULL},
    {"authorization.k8s.io/v1beta1", NULL, 22, NULL},
    {"certificates.k8s.io/v1beta1", " CertificateSigningRequest ", 22, NULL},
    {"coordination.k8s.io/v1beta1", " Lease ", 22, NULL},
    {"networking.k8s.io/v1beta1", " Ingress ", 22, NEW_INGRESS},
    {"networking.k8s.io/v1beta1", " IngressClass ", 22, NULL},
    {"rbac.authorization.k8s.io/v1beta1", NULL, 22, NULL},
    {"scheduling.k8s.io/v1beta1", " PriorityClass ", 22, NULL},
    {"storage.k8s.io/v1beta1", " CSIDriver CSINode StorageClass VolumeAttachment ", 22, NULL},
    {"rbac.authorization.k8s.io/v1alpha1", NULL, 23, NULL},
    {"scheduling.k8s.io/v1alpha1", " PriorityClass ", 23, NULL},
    {"autoscaling/v2beta1", NULL, 25,
     "autoscaling/v2, where each metric's goal is written under target"},
    {"batch/v1beta1", NULL, 25, NULL},
    {"discovery.k8s.io/v1beta1", NULL, 25, NULL},
    {"events.k8s.io/v1beta1", NULL, 25, NULL},
    {"node.k8s.io/v1beta1", NULL, 25, NULL},
    {"policy/v1beta1", " PodSecurityPolicy ", 25, POD_SECURITY},
    {"policy/v1beta1", " PodDisruptionBudget ", 25,
     "policy/v1, where an empty selector matches every pod"},
    {"autoscaling/v2beta2", NULL, 26, "autoscaling/v2"},
    {FLOW_CONTROL "v1beta1", NULL, 26, NULL},
    {"storage.k8s.io/v1beta1", " CSIStorageCapacity ", 27, NULL},
    {FLOW_CONTROL "v1beta2", NULL, 29, NULL},
    {FLOW_CONTROL "v1beta3", NULL, 32, NULL},
    {"admissionregistration.k8s.io/v1beta1",
     " ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ", 34, NULL},
};

static const struct removal *find_removal(struct arena *arena, const struct object *object)
{
    for (const struct removal *row = REMOVALS; row < REMOVALS + COUNT_OF(REMOVALS); row++) {
        if (text_equal(object->api_version, row->api_version) &&
            (!row->kinds ||
             text_contains(row->kinds, arena_format(arena, " %s ", object->kind_name))))
            return row;
    }
    return NULL;
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    if (member->object->origin != ORIGIN_MANIFEST ||
        text_ends_with(member->object->api_version, "v1"))
        return;
    const struct removal *removal = find_removal(out->arena, member->object);
    if (!removal || (set->kube_minor && set->kube_minor < removal->minor))
        return;
    struct object object = *member->object;
    if (built_in_is_cluster_wide(object.kind_name))
        object.namespace = NULL;
    struct finding *finding = object_finding(out, &object, node_get(object.root, "apiVersion"),
                                             "uses %s, which was removed in Kubernetes 1.%d",
                                             removal->api_version, removal->minor);
    int group_length = (int)strcspn(removal->api_version, "/");
    finding->fix = removal->successor ? arena_format(out->arena, "Use %s.", removal->successor)
                                      : arena_format(out->arena, "Use %.*s/v1.", group_length,
                                                     removal->api_version);
    finding->is_refusal = true;
    if (text_starts_with(removal->api_version, "extensions/"))
        finding->aspects = ASPECT_EXTENSIONS_GROUP;
}

const struct rule rule_api_version_removed = {
    .id = "api-version-removed",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_ERROR,
    .summary = "The cluster no longer serves this apiVersion",
    .why = "Beta APIs are removed some releases after their successors arrive. From then on the "
           "manifest cannot be applied, although the objects that it made keep running.",
    .fix = "Move the manifest to the kind's stable apiVersion.",
    // clang-format off
    .bad =
        EXAMPLE_HEAD("extensions/v1beta1", "Deployment", "web")
        "spec:\n"
        EXAMPLE_PODS,
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS,
    // clang-format on
    .on = WORKLOAD_KINDS | KIND_BIT(KIND_CRON_JOB) | KIND_BIT(KIND_BUDGET) |
          KIND_BIT(KIND_AUTOSCALER) | KIND_BIT(KIND_OTHER) | KIND_BIT(KIND_EVENT) |
          KIND_BIT(KIND_CONTROLLER_REVISION),
    .check_object = check,
};
