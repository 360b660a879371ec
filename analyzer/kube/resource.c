#include "kube/resource.h"

#include "base/list.h"
#include "kube/kind.h"

static const struct {
    const char *resource, *kind;
} built_in[] = {
    {"apiservices", "APIService"},
    {"certificatesigningrequests", "CertificateSigningRequest"},
    {"clusterrolebindings", "ClusterRoleBinding"},
    {"clusterroles", "ClusterRole"},
    {"csidrivers", "CSIDriver"},
    {"customresourcedefinitions", "CustomResourceDefinition"},
    {"endpoints", "Endpoints"},
    {"endpointslices", "EndpointSlice"},
    {"flowschemas", "FlowSchema"},
    {"ingressclasses", "IngressClass"},
    {"ingresses", "Ingress"},
    {"mutatingadmissionpolicies", "MutatingAdmissionPolicy"},
    {"mutatingadmissionpolicybindings", "MutatingAdmissionPolicyBinding"},
    {"mutatingwebhookconfigurations", "MutatingWebhookConfiguration"},
    {"networkpolicies", "NetworkPolicy"},
    {"persistentvolumes", "PersistentVolume"},
    {"priorityclasses", "PriorityClass"},
    {"prioritylevelconfigurations", "PriorityLevelConfiguration"},
    {"rolebindings", "RoleBinding"},
    {"roles", "Role"},
    {"runtimeclasses", "RuntimeClass"},
    {"storageclasses", "StorageClass"},
    {"validatingadmissionpolicies", "ValidatingAdmissionPolicy"},
    {"validatingadmissionpolicybindings", "ValidatingAdmissionPolicyBinding"},
    {"validatingwebhookconfigurations", "ValidatingWebhookConfiguration"},
};

const char *resource_kind(struct span group, struct span resource)
{
    enum kind kind = kind_of_resource(group, resource);
    for (size_t i = 0; kind == KIND_OTHER && i < COUNT_OF(built_in); i++)
        if (span_is(resource, built_in[i].resource))
            return built_in[i].kind;
    return kind_name(kind);
}
