#include "kube/resource.h"

#include "base/list.h"
#include "kube/kind.h"

static const struct {
    const char *resource, *kind;
    bool is_cluster_wide;
} built_in[] = {
    {"apiservices", "APIService", true},
    {"certificatesigningrequests", "CertificateSigningRequest", true},
    {"clusterrolebindings", "ClusterRoleBinding", true},
    {"clusterroles", "ClusterRole", true},
    {"csidrivers", "CSIDriver", true},
    {"customresourcedefinitions", "CustomResourceDefinition", true},
    {"endpoints", "Endpoints", false},
    {"endpointslices", "EndpointSlice", false},
    {"flowschemas", "FlowSchema", true},
    {"ingressclasses", "IngressClass", true},
    {"ingresses", "Ingress", false},
    {"mutatingadmissionpolicies", "MutatingAdmissionPolicy", true},
    {"mutatingadmissionpolicybindings", "MutatingAdmissionPolicyBinding", true},
    {"mutatingwebhookconfigurations", "MutatingWebhookConfiguration", true},
    {"networkpolicies", "NetworkPolicy", false},
    {"persistentvolumes", "PersistentVolume", true},
    {"podsecuritypolicies", "PodSecurityPolicy", true},
    {"priorityclasses", "PriorityClass", true},
    {"prioritylevelconfigurations", "PriorityLevelConfiguration", true},
    {"rolebindings", "RoleBinding", false},
    {"roles", "Role", false},
    {"runtimeclasses", "RuntimeClass", true},
    {"storageclasses", "StorageClass", true},
    {"validatingadmissionpolicies", "ValidatingAdmissionPolicy", true},
    {"validatingadmissionpolicybindings", "ValidatingAdmissionPolicyBinding", true},
    {"validatingwebhookconfigurations", "ValidatingWebhookConfiguration", true},
};

const char *resource_kind(struct span group, struct span resource)
{
    enum kind kind = kind_of_resource(group, resource);
    for (size_t i = 0; kind == KIND_OTHER && i < COUNT_OF(built_in); i++)
        if (span_is(resource, built_in[i].resource))
            return built_in[i].kind;
    return kind_name(kind);
}

bool built_in_is_cluster_wide(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (text_equal(kind, built_in[i].kind))
            return built_in[i].is_cluster_wide;
    return false;
}
