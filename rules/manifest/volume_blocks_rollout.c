#include "kube/placement.h"
#include "manifest/common/check.h"

/* The access mode that keeps a second pod from the claim, or NULL. */
static const char *exclusive_mode(const struct member *claim, const struct node *source,
                                  const struct pod_template *pod)
{
    const struct node *modes = node_get(claim->spec, "accessModes");
    if (node_list_has(modes, "ReadWriteOncePod"))
        return "ReadWriteOncePod";
    bool is_shared =
        node_list_has(modes, "ReadWriteMany") ||
        (node_list_has(modes, "ReadOnlyMany") && node_is_true(node_get(source, "readOnly")));
    return node_list_has(modes, "ReadWriteOnce") && !is_shared && !pod_only_node(pod)
               ? "ReadWriteOnce"
               : NULL;
}

/* With a floor of 0 the old pods stop without waiting, which frees the volume. */
static bool waits_for_surge_pod(const struct member *member)
{
    struct strategy strategy = member_strategy(member);
    struct bounds bounds = bounds_resolve(&strategy, member->maker->least);
    if (member->object->kind == KIND_DAEMON_SET)
        return false; /* its new pod starts on the old one's node */
    return must_surge(member) ||
           (strategy_is_stepwise(&strategy) && bounds.surge > 0 && bounds.floor > 0);
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    const struct pod_template *pod = &member->maker->pod;
    const struct node *volumes = node_get(pod->spec, "volumes");
    if (!volumes || !waits_for_surge_pod(member))
        return;
    struct faults faults = {0};
    const char *unseen = NULL;
    NODE_EACH (volume, volumes) {
        const struct node *source = node_get(volume, "persistentVolumeClaim");
        const struct node *name = node_get(source, "claimName");
        if (!node_string(name) || node_is_placeholder(name))
            continue;
        const struct member *claim =
            nearest_definitions(space_find(member->space, KIND_CLAIM, name->text), member).items;
        const char *mode = claim ? exclusive_mode(claim, source, pod) : NULL;
        if (mode)
            faults_add(&faults, name, "%s is %s", name->text, mode);
        else if (!claim || !claim->spec)
            unseen = text_or(unseen, name->text);
    }
    if (!faults_report(&faults, out, member->object,
                       "starts a new pod while an old one still holds its claim: ", "") &&
        unseen)
        verdict_unknown(
            out, subject_of_object(member->object),
            arena_format(out->arena, "the PersistentVolumeClaim %s, for its access modes", unseen));
}

const struct rule rule_volume_blocks_rollout = {
    .id = "volume-blocks-rollout",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "The new pod needs a volume that the old pod still holds",
    .why = "A ReadWriteOnce volume attaches to one node, and a ReadWriteOncePod volume to one pod. "
           "A surge pod that cannot mount it waits for the old pod to stop, and the old pod stops "
           "only once the new one is ready.",
    .fix = "Use the Recreate strategy or a StatefulSet, or a ReadWriteMany claim.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS
        "      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]\n"
        "---\n"
        EXAMPLE_HEAD("v1", "PersistentVolumeClaim", "data")
        "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n",
    .good =
        EXAMPLE_DEPLOYMENT
        "  strategy: {type: Recreate}\n"
        EXAMPLE_PODS
        "      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]\n"
        "---\n"
        EXAMPLE_HEAD("v1", "PersistentVolumeClaim", "data")
        "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n",
    // clang-format on
    .on = STRATEGY_KINDS,
    .needs = KIND_BIT(KIND_CLAIM),
    .check_object = check,
};
