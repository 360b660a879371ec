/* A pod's spec, and what its owner demands of it. */
#include "between.h"
#include "kube/placeholder.h"

static void validate_lifetime(struct frame *at)
{
    enum kind kind = at->walk->object->kind;
    const struct frame *job = enclosing(at, API_JobSpec);
    const char *policy = word_of(at, PodSpec_restartPolicy, "Always");
    if (kind == KIND_POD)
        return;
    check_type_only(at, PodSpec_restartPolicy);
    if (!job) {
        if (is_none_of(policy, "Always"))
            refuse_value(at, PodSpec_restartPolicy, NULL, "must be Always in a %s",
                         kind_name(kind));
        if (kind != KIND_DEPLOYMENT_CONFIG)
            forbid(at, PodSpec_activeDeadlineSeconds, "for pods that are meant to keep running");
    } else if (is_absent(at, PodSpec_restartPolicy)) {
        refuse(at, PodSpec_restartPolicy, "is required in a Job: Never or OnFailure");
    } else if (is_none_of(policy, "Never OnFailure")) {
        refuse_value(at, PodSpec_restartPolicy, NULL, "must be Never or OnFailure in a Job");
    } else if (is_given(job, JobSpec_podFailurePolicy) && is_none_of(policy, "Never")) {
        refuse_value(at, PodSpec_restartPolicy, NULL, "must be Never with a podFailurePolicy");
    }
}

static void validate_host_sharing(const struct frame *at)
{
    static const enum api_field shared[] = {PodSpec_hostNetwork, PodSpec_hostPID, PodSpec_hostIPC};
    if (is_on(at, PodSpec_shareProcessNamespace) && is_on(at, PodSpec_hostPID))
        refuse(at, PodSpec_shareProcessNamespace, "may not be true beside hostPID");
    for (size_t i = 0; value_of(at, PodSpec_hostUsers) && i < COUNT_OF(shared); i++) {
        if (is_off(at, PodSpec_hostUsers) && is_on(at, shared[i]))
            refuse(at, shared[i], "may not be true where hostUsers is false");
    }
}

static void gather_block_volumes(struct walk *walk, const struct node *volumes)
{
    NODE_EACH (volume, volumes) {
        if (node_get(volume, "persistentVolumeClaim") || node_get(volume, "ephemeral") ||
            node_holds_placeholder(volume))
            names_add(walk->arena, &walk->names, Volume_persistentVolumeClaim,
                      node_scalar(node_get(volume, "name")));
    }
}

void validate_pod(struct frame *at)
{
    struct walk *walk = at->walk;
    walk->has_open_volume |= gather_names(walk, Volume_name, value_of(at, PodSpec_volumes), "name");
    gather_block_volumes(walk, value_of(at, PodSpec_volumes));
    walk->has_open_claim =
        gather_names(walk, PodResourceClaim_name, value_of(at, PodSpec_resourceClaims), "name");

    validate_lifetime(at);
    validate_host_sharing(at);
    forbid(at, PodSpec_ephemeralContainers, "before the pod runs");
    if (text_equal(word_of(at, PodSpec_dnsPolicy, NULL), "None"))
        require(at, PodSpec_dnsConfig, "where dnsPolicy is None");
    if (node_count(value_of(at, PodSpec_overhead)) && is_absent(at, PodSpec_runtimeClassName))
        forbid(at, PodSpec_overhead, "without the RuntimeClass that defines it");
    if (is_given(at, PodSpec_schedulingGates))
        forbid(at, PodSpec_nodeName, "while the pod has schedulingGates");
    if (is_absent(at, PodSpec_serviceAccountName) && is_given(at, PodSpec_serviceAccount))
        require_form(at, PodSpec_serviceAccount, NULL, FORM_SUBDOMAIN);
}

void validate_pod_claim(struct frame *at)
{
    CHOOSE_ONE(at, true, PodResourceClaim_resourceClaimName,
               PodResourceClaim_resourceClaimTemplateName);
}

void validate_dns_config(struct frame *at)
{
    if (text_equal(word_of(at->parent, PodSpec_dnsPolicy, NULL), "None"))
        require(at, PodDNSConfig_nameservers, "where dnsPolicy is None");
}
