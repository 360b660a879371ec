#include "doc/json.h"
#include "kube/argo_sync.h"
#include "manifest/common/check.h"

/* A stored object always has `replicas`, so there the last applied configuration decides. */
static const struct node *applied_replicas(struct arena *scratch, const struct member *member)
{
    if (member->object->origin == ORIGIN_MANIFEST)
        return node_get(member->spec, "replicas");
    const struct node *annotations = node_at(member->object->root, "metadata.annotations");
    const char *applied = node_string(node_get(annotations, LAST_APPLIED_ANNOTATION));
    return applied ? node_at(node_from_json(scratch, span_of(applied), NULL), "spec.replicas")
                   : NULL;
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct member *scaler = member->maker->autoscaler;
    if (!scaler)
        return;
    struct arena scratch = {0};
    const struct node *replicas = applied_replicas(&scratch, member);
    if (node_scalar(replicas) && !node_is_placeholder(replicas) &&
        !argo_sync_spares_replicas(&member->space->cluster->argo_exemptions, member->object)) {
        struct finding *finding = object_finding(
            out, member->object, spec_field(member, "replicas"),
            "%s replicas: %s although %s %s scales it, so each apply resets the count",
            member->object->origin == ORIGIN_MANIFEST ? "sets" : "was last applied with",
            replicas->text, scaler->object->kind_name, text_or(scaler->object->name, ""));
        cite_member(out, finding, scaler, "scaleTargetRef", "the autoscaler");
    }
    arena_free(&scratch);
}

const struct rule rule_hpa_replicas_conflict = {
    .id = "hpa-replicas-conflict",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "Each apply undoes what the autoscaler decided",
    .why =
        "Applying a manifest that sets replicas puts that number back, however far the autoscaler "
        "had scaled up. The pods above it stop at once, usually just as a rollout begins.",
    .fix = "Remove replicas from the manifest. First take it out of the last applied configuration "
           "(kubectl apply edit-last-applied), or the next apply resets the count to 1.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT
        "  replicas: 2\n"
        EXAMPLE_PODS
        EXAMPLE_AUTOSCALER("web", "2", "10"),
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        EXAMPLE_AUTOSCALER("web", "2", "10"),
    // clang-format on
    .on = WORKLOAD_KINDS,
    .needs = KIND_BIT(KIND_AUTOSCALER),
    .check_object = check,
};
