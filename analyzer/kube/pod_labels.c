#include "kube/pod_labels.h"

#include "base/span.h"
#include "kube/placeholder.h"
#include "kube/template.h"

const char *const *controller_label_keys(enum kind maker)
{
    static const char *const none[] = {NULL};
    static const char *const deployment[] = {TEMPLATE_HASH_LABEL, NULL};
    static const char *const rollout[] = {"rollouts-pod-template-hash", NULL};
    static const char *const config[] = {"deployment", "deploymentconfig", NULL};
    static const char *const daemon_set[] = {"controller-revision-hash", "pod-template-generation",
                                             NULL};
    static const char *const stateful_set[] = {"controller-revision-hash", POD_NAME_LABEL,
                                               "apps.kubernetes.io/pod-index", NULL};
    static const char *const job[] = {"job-name",
                                      "controller-uid",
                                      "batch.kubernetes.io/job-name",
                                      "batch.kubernetes.io/controller-uid",
                                      "batch.kubernetes.io/job-completion-index",
                                      NULL};
    switch (maker) {
    case KIND_DEPLOYMENT:
        return deployment;
    case KIND_ARGO_ROLLOUT:
        return rollout;
    case KIND_DEPLOYMENT_CONFIG:
        return config;
    case KIND_DAEMON_SET:
        return daemon_set;
    case KIND_STATEFUL_SET:
        return stateful_set;
    case KIND_JOB:
    case KIND_CRON_JOB:
        return job;
    default:
        return none;
    }
}

size_t pod_name_stem(const char *name)
{
    const char *dash = strrchr(name, '-');
    if (!dash || !dash[1] || dash[1 + strspn(dash + 1, DECIMAL_DIGITS)])
        return 0;
    return (size_t)(dash - name);
}

static bool is_added_by_controller(enum kind maker, const char *key)
{
    for (const char *const *added = controller_label_keys(maker); *added; added++) {
        if (strcmp(*added, key) == 0)
            return true;
    }
    return false;
}

static enum match match_added_label(const struct pod_labels *labels,
                                    const struct requirement *requirement)
{
    if (requirement->test == SELECTOR_EXISTS)
        return MATCH_ALL;
    if (requirement->test == SELECTOR_ABSENT)
        return MATCH_NONE;
    if (requirement->test == SELECTOR_NOT_IN || strcmp(requirement->key, POD_NAME_LABEL) != 0)
        return MATCH_SOME;
    if (!labels->maker_name || text_is_placeholder(labels->maker_name))
        return MATCH_UNKNOWN;
    for (size_t i = 0; i < requirement->values.count; i++) {
        const char *pod_name = requirement->values.items[i];
        if (span_is((struct span){pod_name, pod_name_stem(pod_name)}, labels->maker_name))
            return MATCH_SOME;
    }
    return MATCH_NONE;
}

enum match pod_labels_meet(const struct pod_labels *labels, const struct requirement *requirement)
{
    if (requirement->has_placeholder || node_is_placeholder(labels->written.map))
        return MATCH_UNKNOWN;
    const char *value = label_value(node_index_get(&labels->written, requirement->key));
    if (!value && is_added_by_controller(labels->maker, requirement->key))
        return match_added_label(labels, requirement);
    if (requirement->values.count && text_is_placeholder(value))
        return MATCH_UNKNOWN;
    return requirement_accepts(requirement, value) ? MATCH_ALL : MATCH_NONE;
}

enum match pod_labels_match(const struct pod_labels *labels, const struct selector *selector)
{
    enum match weakest = MATCH_ALL;
    for (size_t i = 0; weakest != MATCH_NONE && i < selector->requirements.count; i++) {
        enum match match = pod_labels_meet(labels, &selector->requirements.items[i]);
        weakest = LESSER(weakest, match);
    }
    return weakest;
}
