#include "explain/causes.h"

#define UNDO "Until then, `kubectl rollout undo` goes back."

static const struct cause_info causes[CAUSE_COUNT] = {
    [CAUSE_UNKNOWN] =
        {
            .name = NULL,
            .class = CLASS_REMOVAL,
            .past = {"stopped being ready", NULL},
            .present = {"lost, cause unknown", NULL},
        },
    [CAUSE_ROLLOUT] =
        {
            .name = "rollout",
            .class = CLASS_REMOVAL,
            .past = {"was scaled down", "were scaled down"},
            .present = {"stopped by the controller", NULL},
            .remedy = "Use RollingUpdate with maxUnavailable 0 and maxSurge of at least 1, and do "
                      "not scale down while a rollout is stuck.",
        },
    [CAUSE_REPLICASET_EDITED] =
        {
            .name = "replicaset-edited",
            .class = CLASS_REMOVAL,
            .past = {"was removed by a write to its ReplicaSet",
                     "were removed by a write to their ReplicaSet"},
            .present = {"scaled away", NULL},
            .remedy = "Change the workload, never its ReplicaSets, and withhold the right to write "
                      "to them.",
        },
    [CAUSE_DELETED] =
        {
            .name = "deleted",
            .class = CLASS_REMOVAL,
            .past = {"was deleted", "were deleted"},
            .present = {"deleted", NULL},
            .remedy = "Replace pods with `kubectl rollout restart`, which keeps to the strategy. A "
                      "plain delete heeds neither the strategy nor a budget.",
        },
    [CAUSE_RELEASED] =
        {
            .name = "released",
            .class = CLASS_REMOVAL,
            .past = {"was relabelled out of its ReplicaSet",
                     "were relabelled out of their ReplicaSet"},
            .present = {"relabelled and released", NULL},
            .remedy = "Relabel one pod at a time, and wait for its replacement to be ready.",
        },
    [CAUSE_EVICTED] =
        {
            .name = "evicted",
            .class = CLASS_REMOVAL,
            .past = {"was evicted", "were evicted"},
            .present = {"evicted", NULL},
            .remedy = "Add a PodDisruptionBudget, and spread the replicas over nodes.",
        },
    [CAUSE_PREEMPTED] =
        {
            .name = "preempted",
            .class = CLASS_REMOVAL,
            .past = {"was preempted", "were preempted"},
            .present = {"preempted", NULL},
            .remedy = "Give the pods a higher priorityClassName, or leave the cluster room for the "
                      "pods that outrank them.",
        },
    [CAUSE_NODE_LOST] =
        {
            .name = "node-lost",
            .class = CLASS_REMOVAL,
            .past = {"lost its node", "lost their node"},
            .present = {"lost with its node", "lost with their node"},
            .remedy = "Keep replicas on more than one node: do not pin them to one, and spread "
                      "them with topologySpreadConstraints.",
        },
    [CAUSE_CRASHED] =
        {
            .name = "crashed",
            .class = CLASS_FAILURE,
            .past = {"crashed", NULL},
            .present = {"crashes", "crash"},
            .remedy = "Read the crash with `kubectl logs --previous`.",
            .in_rollout = "If the new revision brought it, run `kubectl rollout undo`.",
        },
    [CAUSE_OOM_KILLED] =
        {
            .name = "oom-killed",
            .class = CLASS_FAILURE,
            .past = {"ran out of memory", NULL},
            .present = {"runs out of memory", "run out of memory"},
            .remedy = "Raise the container's memory limit, or lower what it uses.",
        },
    [CAUSE_LIVENESS] =
        {
            .name = "liveness",
            .class = CLASS_FAILURE,
            .past = {"was restarted by a probe", "were restarted by a probe"},
            .present = {"fails its liveness probe", "fail their liveness probe"},
            .remedy = "Give the container time to start with a startupProbe, and let liveness fail "
                      "only where a restart helps.",
        },
    [CAUSE_NOT_READY] =
        {
            .name = "not-ready",
            .class = CLASS_UNREADY,
            .past = {"ran without being ready", NULL},
            .present = {"fails its readiness probe", "fail their readiness probe"},
            .remedy = "Find out why the readiness probe fails: its path and port, and whatever the "
                      "application checks before it answers.",
        },
    [CAUSE_IMAGE_PULL] =
        {
            .name = "image-pull",
            .class = CLASS_OBSTACLE,
            .past = {"could not pull its image", "could not pull their image"},
            .present = {"cannot pull its image", "cannot pull their image"},
            .remedy =
                "Check the image's name and tag, that it was pushed, and the imagePullSecrets.",
            .in_rollout = UNDO,
        },
    [CAUSE_CONFIG_ERROR] =
        {
            .name = "config-error",
            .class = CLASS_OBSTACLE,
            .past = {"could not create a container", NULL},
            .present = {"cannot create a container", NULL},
            .remedy = "Create the ConfigMap, Secret or key that the container names, or correct "
                      "the template.",
        },
    [CAUSE_UNSCHEDULABLE] =
        {
            .name = "unschedulable",
            .class = CLASS_OBSTACLE,
            .past = {"found no node", NULL},
            .present = {"fits no node", "fit no node"},
            .remedy = "Add nodes, lower the requests or loosen the placement.",
            .in_rollout = "If only the surge pod lacks room, set maxUnavailable to 1.",
        },
    [CAUSE_VOLUME] =
        {
            .name = "volume",
            .class = CLASS_OBSTACLE,
            .past = {"could not get a volume", NULL},
            .present = {"cannot mount a volume", NULL},
            .remedy = "Create what the volume names, or correct the name.",
        },
    [CAUSE_REJECTED] =
        {
            .name = "rejected",
            .class = CLASS_OBSTACLE,
            .past = {"was rejected by its kubelet", "were rejected by their kubelet"},
            .present = {"is rejected by its kubelet", "are rejected by their kubelet"},
            .remedy = "Let the scheduler pick the node: drop nodeName, or make room on that node. "
                      "Then delete the failed pods.",
        },
    [CAUSE_QUOTA] =
        {
            .name = "quota",
            .class = CLASS_OBSTACLE,
            .past = {"was refused by a quota", "were refused by a quota"},
            .present = {"is over quota", "are over quota"},
            .remedy = "Raise the ResourceQuota, or free some of it.",
            .in_rollout = "It must leave room for maxSurge, unless maxUnavailable is at least 1.",
        },
    [CAUSE_CREATE_REFUSED] =
        {
            .name = "create-refused",
            .class = CLASS_OBSTACLE,
            .past = {"was refused by the API server", "were refused by the API server"},
            .present = {"is refused", "are refused"},
            .remedy =
                "Fix what the API server objects to, in the template or in the admission policy.",
        },
    [CAUSE_STALE_ANNOTATION] =
        {
            .name = "stale-annotation",
            .class = CLASS_OBSTACLE,
            .past = {"was never asked for", "were never asked for"},
            .present = {"is held back", "are held back"},
            .remedy = "Set the ReplicaSet's deployment.kubernetes.io/desired-replicas annotation "
                      "to the Deployment's replicas.",
        },
    [CAUSE_STUCK_POD] =
        {
            .name = "stuck-pod",
            .class = CLASS_OBSTACLE,
            .past = {"held up the newer revision", NULL},
            .present = {"holds up the newer revision", "hold up the newer revision"},
            .remedy = "Delete that pod. The controller replaces nothing while a pod is not ready, "
                      "not even that pod.",
        },
};

const struct cause_info *cause_info(enum cause cause)
{
    return &causes[cause];
}

/* Where the message tells more than the cause does. */
static const struct {
    enum sign sign;
    const char *text;
} remedies[] = {
    {SIGN_TAINT_EVICTION, "A NoExecute taint heeds no budget. Cordon and drain a node instead, "
                          "and spread the replicas over nodes."},
    {SIGN_KUBELET_EVICTION, "The kubelet heeds no budget. Request what the pods really use, and "
                            "spread the replicas over nodes."},
    {SIGN_CLAIM_IN_USE,
     "Only one pod may hold the claim, so the old one must stop first: use Recreate."},
    {SIGN_VOLUME_IN_USE, "A ReadWriteOnce volume needs the old pod to stop first: use Recreate. "
                         "If that pod's node is down, delete the Node."},
    {SIGN_ACCOUNT_MISSING, "Create the ServiceAccount, or correct serviceAccountName."},
    {SIGN_CLASS_MISSING, "Create the class that the template names, or correct the name."},
    {SIGN_WEBHOOK_SILENT, "Bring the admission webhook's Service back. No pod that it covers can "
                          "be created until it answers."},
};

/* For a workload that replaces its pods in place, and so has no ReplicaSet to scale down. */
static const char *update_remedy(const struct workload *workload)
{
    return workload->kind->pins_pods
               ? "Lower maxUnavailable, or set it to 0 with a maxSurge of 1, so that each new pod "
                 "is ready before the old one stops."
               : "Let one change finish before the next: under Parallel the controller does not "
                 "wait for the other pods. Keep maxUnavailable below replicas.";
}

const char *explanation_remedy(struct arena *arena, const struct explanation *why,
                               bool is_in_rollout)
{
    const struct cause_info *info = cause_info(why->cause);
    const struct workload *workload = history_workload_of(why->pod);
    if (why->cause == CAUSE_ROLLOUT && workload && kind_owned_by(workload->life->kind) == KIND_POD)
        return update_remedy(workload);
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (remedies[i].sign == why->meaning.sign)
            return remedies[i].text;
    return is_in_rollout && info->in_rollout
               ? arena_format(arena, "%s %s", info->remedy, info->in_rollout)
               : info->remedy;
}
