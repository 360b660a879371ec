/* Other linters' annotations, and the rules of ours that they silence. */
#include "analysis/suppression.h"

#include "base/span.h"

#include <strings.h>

enum peer { KUBE_LINTER, KUBE_SCORE, POLARIS };

/* Where the linter looks for the annotation. */
enum holder { ON_OBJECT, ON_OBJECT_OR_TEMPLATE, ON_WORKLOAD };

static const struct peer_check {
    const char *rule;
    enum peer peer;
    const char *name;
    unsigned aspects; /* 0 for the whole rule */
    enum holder holder;
} checks[] = {
// clang-format off
#define WHOLE(rule, peer, name) {rule, peer, name, 0, ON_OBJECT}
#define PART(rule, peer, name, aspect) {rule, peer, name, aspect, ON_OBJECT}
#define OF_PODS(rule, name) {rule, KUBE_SCORE, name, 0, ON_OBJECT_OR_TEMPLATE}
    // clang-format on
    WHOLE("readiness-probe-missing", KUBE_LINTER, "no-readiness-probe"),
    OF_PODS("readiness-probe-missing", "pod-probes"),
    WHOLE("readiness-probe-missing", POLARIS, "readinessProbeMissing"),
    PART("probe-port-unknown", KUBE_LINTER, "liveness-port", ASPECT_LIVENESS),
    PART("probe-port-unknown", KUBE_LINTER, "readiness-port", ASPECT_READINESS),
    PART("probe-port-unknown", KUBE_LINTER, "startup-port", ASPECT_STARTUP),
    OF_PODS("probes-identical", "pod-probes-identical"),
    OF_PODS("probes-identical", "pod-probes"),
    WHOLE("strategy-recreate", KUBE_LINTER, "no-rolling-update-strategy"),
    WHOLE("strategy-recreate", KUBE_SCORE, "deployment-strategy"),
    WHOLE("selector-mismatch", KUBE_LINTER, "mismatching-selector"),
    WHOLE("selector-mismatch", KUBE_SCORE,
          "deployment-pod-selector-labels-match-template-metadata-labels"),
    WHOLE("selector-mismatch", KUBE_SCORE,
          "statefulset-pod-selector-labels-match-template-metadata-labels"),
    WHOLE("service-selects-nothing", KUBE_LINTER, "dangling-service"),
    WHOLE("service-selects-nothing", KUBE_SCORE, "service-targets-pod"),
    PART("pdb-blocks-eviction", KUBE_LINTER, "pdb-max-unavailable", ASPECT_MAX_UNAVAILABLE),
    PART("pdb-blocks-eviction", KUBE_LINTER, "pdb-min-available", ASPECT_MIN_AVAILABLE),
    WHOLE("pdb-blocks-eviction", POLARIS, "pdbDisruptionsIsZero"),
    {"pdb-blocks-eviction", POLARIS, "pdbMinAvailableGreaterThanHPAMinReplicas", 0, ON_WORKLOAD},
    WHOLE("pdb-missing", KUBE_SCORE, "deployment-has-poddisruptionbudget"),
    WHOLE("pdb-missing", KUBE_SCORE, "statefulset-has-poddisruptionbudget"),
    WHOLE("pdb-missing", POLARIS, "missingPodDisruptionBudget"),
    WHOLE("hpa-replicas-conflict", KUBE_SCORE,
          "deployment-targeted-by-hpa-does-not-have-replicas-configured"),
    WHOLE("hpa-target-missing", KUBE_LINTER, "dangling-horizontalpodautoscaler"),
    WHOLE("hpa-target-missing", KUBE_SCORE, "horizontalpodautoscaler-has-target"),
    PART("requests-missing", KUBE_LINTER, "unset-cpu-requirements", ASPECT_CPU),
    PART("requests-missing", KUBE_LINTER, "unset-memory-requirements", ASPECT_MEMORY),
    OF_PODS("requests-missing", "container-resources"),
    PART("requests-missing", POLARIS, "cpuRequestsMissing", ASPECT_CPU),
    PART("requests-missing", POLARIS, "memoryRequestsMissing", ASPECT_MEMORY),
    WHOLE("single-replica", KUBE_LINTER, "minimum-three-replicas"),
    WHOLE("single-replica", KUBE_SCORE, "deployment-replicas"),
    WHOLE("single-replica", POLARIS, "deploymentMissingReplicas"),
    WHOLE("replicas-not-spread", KUBE_LINTER, "no-anti-affinity"),
    WHOLE("replicas-not-spread", KUBE_SCORE, "deployment-has-host-podantiaffinity"),
    WHOLE("replicas-not-spread", POLARIS, "topologySpreadConstraint"),
    WHOLE("image-tag-mutable", KUBE_LINTER, "latest-tag"),
    OF_PODS("image-tag-mutable", "container-image-tag"),
    WHOLE("image-tag-mutable", POLARIS, "tagNotSpecified"),
    PART("api-version-removed", KUBE_LINTER, "no-extensions-v1beta", ASPECT_EXTENSIONS_GROUP),
    WHOLE("api-version-removed", KUBE_SCORE, "stable-version"),
};

/* What follows `prefix` in `text`, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return text_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

static bool is_listed(const char *list, const char *name)
{
    for (struct span rest = span_of(list); rest.length;)
        if (span_is(trim_end(trim_start(take_until(&rest, ','))), name))
            return true;
    return false;
}

static bool is_polaris_exemption(const struct node *annotation, const char *name)
{
    const char *key = after(annotation->key, "polaris.fairwinds.com/");
    return (text_equal(key, "exempt") || text_equal(after(key, name), "-exempt")) &&
           strcasecmp(text_or(node_scalar(annotation), ""), "true") == 0;
}

static bool exempts(const struct node *annotation, const struct peer_check *check)
{
    const char *key = annotation->key;
    switch (check->peer) {
    case KUBE_LINTER:
        return text_equal(key, "kube-linter.io/ignore-all") ||
               text_equal(after(key, "ignore-check.kube-linter.io/"), check->name);
    case KUBE_SCORE:
        return text_equal(key, "kube-score/ignore") &&
               is_listed(node_string(annotation), check->name);
    case POLARIS:
        return is_polaris_exemption(annotation, check->name);
    }
    return false;
}

bool suppression_reads_annotation(const char *key)
{
    static const char *const prefixes[] = {MARK_PREFIX,
                                           "kube-linter.io/",
                                           "kube-score/",
                                           "ignore-check.kube-linter.io/",
                                           "polaris.fairwinds.com/",
                                           NULL};
    return span_starts_with_any(span_of(key), prefixes);
}

static const struct node *exemption_among(const struct node *annotations,
                                          const struct peer_check *check)
{
    NODE_EACH (annotation, annotations)
        if (exempts(annotation, check))
            return annotation;
    return NULL;
}

static const struct node *exemption_of(const struct finding *finding,
                                       const struct peer_check *check)
{
    if (check->holder == ON_WORKLOAD)
        return exemption_among(finding->workload_annotations, check);
    const struct node *found = exemption_among(finding->subject.annotations, check);
    if (!found && check->holder == ON_OBJECT_OR_TEMPLATE)
        found = exemption_among(finding->subject.template_annotations, check);
    return found;
}

const char *suppression_by_peer(struct arena *arena, const struct finding *finding)
{
    if (!finding->subject.annotations && !finding->subject.template_annotations &&
        !finding->workload_annotations)
        return NULL;
    unsigned left = finding->aspects;
    for (const struct peer_check *check = checks; check < checks + COUNT_OF(checks); check++) {
        const struct node *exemption =
            text_equal(check->rule, finding->rule->id) ? exemption_of(finding, check) : NULL;
        if (!exemption)
            continue;
        left &= ~check->aspects;
        if (!check->aspects || (finding->aspects && !left))
            return arena_format(arena, "%s: %s", exemption->key,
                                text_or(node_scalar(exemption), ""));
    }
    return NULL;
}
