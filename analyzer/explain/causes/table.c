#include "explain/causes.h"

static const struct cause_info causes[CAUSE_COUNT] = {
    [CAUSE_UNKNOWN] =
        {NULL, CLASS_REMOVAL, {"stopped being ready", NULL}, {"lost, cause unknown", NULL}, NULL},
    [CAUSE_ROLLOUT] = {"rollout",
                       CLASS_REMOVAL,
                       {"was scaled down", "were scaled down"},
                       {"stopped by the controller", NULL},
                       "Use RollingUpdate with maxUnavailable 0 and maxSurge of at least 1, and do "
                       "not scale down while a rollout is stuck."},
    [CAUSE_REPLICASET_EDITED] =
        {"replicaset-edited",
         CLASS_REMOVAL,
         {"was removed by a write to its ReplicaSet",
          "were removed by a write to their ReplicaSet"},
         {"scaled away", NULL},
         "Change the Deployment, never its ReplicaSets, and withhold the right to write to them."},
    [CAUSE_DELETED] = {"deleted",
                       CLASS_REMOVAL,
                       {"was deleted", "were deleted"},
                       {"deleted", NULL},
                       "Replace pods with `kubectl rollout restart`, which keeps to the strategy. "
                       "A plain delete heeds neither the strategy nor a budget."},
    [CAUSE_RELEASED] = {"released",
                        CLASS_REMOVAL,
                        {"was relabelled out of its ReplicaSet",
                         "were relabelled out of their ReplicaSet"},
                        {"relabelled and released", NULL},
                        "Relabel one pod at a time, and wait for its replacement to be ready."},
    [CAUSE_EVICTED] = {"evicted",
                       CLASS_REMOVAL,
                       {"was evicted", "were evicted"},
                       {"evicted", NULL},
                       "Add a PodDisruptionBudget, and spread the replicas over nodes."},
    [CAUSE_PREEMPTED] = {"preempted",
                         CLASS_REMOVAL,
                         {"was preempted", "were preempted"},
                         {"preempted", NULL},
                         "Give the pods a higher priorityClassName, or leave the cluster room for "
                         "the pods that outrank them."},
    [CAUSE_NODE_LOST] =
        {"node-lost",
         CLASS_REMOVAL,
         {"lost its node", "lost their node"},
         {"lost with its node", "lost with their node"},
         "Keep replicas on more than one node: do not pin them to one, and spread them "
         "with topologySpreadConstraints."},
    [CAUSE_CRASHED] =
        {"crashed",
         CLASS_FAILURE,
         {"crashed", NULL},
         {"crashes", "crash"},
         "Read the crash with `kubectl logs --previous`. If a new revision brought it, "
         "run `kubectl rollout undo`."},
    [CAUSE_OOM_KILLED] = {"oom-killed",
                          CLASS_FAILURE,
                          {"ran out of memory", NULL},
                          {"runs out of memory", "run out of memory"},
                          "Raise the container's memory limit, or lower what it uses."},
    [CAUSE_LIVENESS] = {"liveness",
                        CLASS_FAILURE,
                        {"was restarted by a probe", "were restarted by a probe"},
                        {"fails liveness", "fail liveness"},
                        "Give the container time to start with a startupProbe, and let liveness "
                        "fail only where a restart helps."},
    [CAUSE_NOT_READY] = {"not-ready",
                         CLASS_UNREADY,
                         {"failed to be ready", NULL},
                         {"fails readiness", "fail readiness"},
                         "Find out why the readiness probe fails: its path and port, and whatever "
                         "the application checks before it answers."},
    [CAUSE_IMAGE_PULL] = {"image-pull",
                          CLASS_OBSTACLE,
                          {"could not pull its image", "could not pull their image"},
                          {"cannot pull its image", "cannot pull their image"},
                          "Check the image's name and tag, that it was pushed, and the "
                          "imagePullSecrets; or run `kubectl rollout undo`."},
    [CAUSE_CONFIG_ERROR] = {"config-error",
                            CLASS_OBSTACLE,
                            {"could not create a container", NULL},
                            {"cannot be configured", NULL},
                            "Create the ConfigMap, Secret or key that the container names, or "
                            "correct the template."},
    [CAUSE_UNSCHEDULABLE] = {"unschedulable",
                             CLASS_OBSTACLE,
                             {"found no node", NULL},
                             {"fits no node", "fit no node"},
                             "Add nodes, lower the requests or loosen the placement. If only the "
                             "surge pod lacks room, set maxUnavailable to 1."},
    [CAUSE_VOLUME] =
        {"volume",
         CLASS_OBSTACLE,
         {"could not get a volume", NULL},
         {"cannot mount a volume", NULL},
         "Create what the volume names. A ReadWriteOnce claim needs the old pod to stop "
         "first: use Recreate."},
    [CAUSE_QUOTA] =
        {"quota",
         CLASS_OBSTACLE,
         {"was refused by a quota", "were refused by a quota"},
         {"is over quota", "are over quota"},
         "Raise the ResourceQuota to leave room for maxSurge, or set maxUnavailable to 1."},
    [CAUSE_CREATE_REFUSED] = {"create-refused",
                              CLASS_OBSTACLE,
                              {"was refused by the API server", "were refused by the API server"},
                              {"is refused", "are refused"},
                              "Mend what the API server names, in the template or in the admission "
                              "policy."},
    [CAUSE_STALE_ANNOTATION] = {"stale-annotation",
                                CLASS_OBSTACLE,
                                {"was never asked for", "were never asked for"},
                                {"is held back", "are held back"},
                                "Set the ReplicaSet's deployment.kubernetes.io/desired-replicas "
                                "annotation to the Deployment's replicas."},
};

const struct cause_info *cause_info(enum cause cause)
{
    return &causes[cause];
}
