#include "support/manifests.h"

#include <criterion/criterion.h>

TestSuite(manifest_strategy, .timeout = 60);

// clang-format off
#define RECREATE "strategy: {type: Recreate},"

Test(manifest_strategy, strategy_invalid)
{
    CASES("strategy-invalid",
        {"both 0", WEB(ROLLING("maxSurge: 0%, maxUnavailable: 0"))},
        {"maxSurge is -1", WEB(ROLLING("maxSurge: -1"))},
        {"maxSurge is \"3\"", WEB(ROLLING("maxSurge: '3'"))},
        {"maxUnavailable is \"2.5%\"", WEB(ROLLING("maxUnavailable: 2.5%"))},
        {"maxUnavailable is \"101%\"", WEB(ROLLING("maxUnavailable: 101%"))},
        {"although the type is Recreate", WEB("strategy: {type: Recreate, rollingUpdate: {}},")},
        {"type is \"rollingUpdate\"", WEB("strategy: {type: rollingUpdate},")},
        {"(30) is not above minReadySeconds (30)", WEB("progressDeadlineSeconds: 30, minReadySeconds: 30,")},
        {"(600 by default)", WEB("minReadySeconds: 600,")},
        {QUIET, WEB("minReadySeconds: 599,")},
        {QUIET, WEB(ROLLING("maxSurge: 0"))},
        {QUIET, WEB(ROLLING("maxSurge: 200%, maxUnavailable: 500"))},
        {QUIET, WEB(ROLLING("maxSurge: '${S}%', maxUnavailable: 0"))},
        {QUIET, WEB("strategy: {type: '${TYPE}'},")},
        {QUIET, WEB("strategy: {type: Recreate, rollingUpdate: null},")});
}

Test(manifest_strategy, strategy_recreate)
{
    CASES("strategy-recreate",
        {"Service web", WEB(RECREATE) WEB_SERVICE},
        {QUIET, WEB(RECREATE)},
        {QUIET, WEB(RECREATE) WEB_SERVICE ROLLOUT_OF_WEB("")});
}

Test(manifest_strategy, rollout_drops_all)
{
    CASES("rollout-drops-all",
        {"3 replicas, and maxUnavailable is 100%", WEB("replicas: 3," ROLLING("maxUnavailable: 100%"))},
        {"25%, which counts as 1 since maxSurge is 0", WEB(ROLLING("maxSurge: 0"))},
        {"1 replica (its autoscaler's minimum)", WEB("replicas: 5," ROLLING("maxUnavailable: 1")) AUTOSCALER("maxReplicas: 9")},
        {"maxUnavailable is 1", OBJECT("extensions/v1beta1", "Deployment", "web", "", PODS("app: web"))},
        {QUIET, WEB(ROLLING("maxUnavailable: 1")) AUTOSCALER("minReplicas: 2, maxReplicas: 9")},
        {QUIET, WEB("replicas: 0," ROLLING("maxUnavailable: 1"))},
        {QUIET, WEB("replicas: 0," ROLLING("maxUnavailable: 1")) AUTOSCALER("maxReplicas: 9")},
        {QUIET, WEB(ROLLING("maxUnavailable: 1")) KEDA("")},
        {QUIET, WEB("replicas: '${N}'," ROLLING("maxUnavailable: 1"))},
        {QUIET, WEB(ROLLING("maxSurge: 0, maxUnavailable: 0"))},
        {QUIET, WEB(ROLLING("maxUnavailable: 1")) ROLLOUT_OF_WEB("")},
        {QUIET, WEB(RECREATE)});
}

#define MOUNTS APP("") "volumes: [{persistentVolumeClaim: {claimName: data}}],"
#define CLAIM(modes) OBJECT("v1", "PersistentVolumeClaim", "data", "", "accessModes: [" modes "]")

Test(manifest_strategy, volume_blocks_rollout)
{
    CASES("volume-blocks-rollout",
        {"data is ReadWriteOnce\n", DEPLOYMENT("", MOUNTS) CLAIM("ReadWriteOnce")},
        {"data is ReadWriteOncePod", DEPLOYMENT("", MOUNTS "nodeName: a") CLAIM("ReadWriteOncePod")},
        {UNKNOWN, DEPLOYMENT("", MOUNTS)},
        {QUIET, DEPLOYMENT("", MOUNTS "nodeName: a") CLAIM("ReadWriteOnce")},
        {QUIET, DEPLOYMENT("", MOUNTS) CLAIM("ReadWriteOnce, ReadWriteMany")},
        {QUIET, DEPLOYMENT(ROLLING("maxSurge: 0"), MOUNTS) CLAIM("ReadWriteOnce")},
        {QUIET, DEPLOYMENT("replicas: 0,", MOUNTS) CLAIM("ReadWriteOnce")});
}

#define REPELS(term) "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" term "}]}},"
#define ITSELF "labelSelector: {matchLabels: {app: web}},"
#define BY_HOST ITSELF "topologyKey: kubernetes.io/hostname,"
#define NODE(name, labels, spec) OBJECT("v1", "Node", name ", labels: {" labels "}", "", spec)
#define TWO_NODES NODE("a", "zone: east", "") NODE("b", "zone: east", "")
#define PAIR(pod) DEPLOYMENT("replicas: 2,", pod)
#define TAINTED NODE("c", "", "taints: [{key: gpu, effect: NoSchedule}]")
#define NEEDS(terms) "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" terms "]}}},"
#define HOST_PORT APP("ports: [{hostPort: 80}]")

Test(manifest_strategy, placement_blocks_rollout)
{
    CASES("placement-blocks-rollout",
        {"warning: Deployment default/web cannot roll: it has 2 replicas", PAIR(REPELS(BY_HOST)) TWO_NODES},
        {"note: Deployment default/web can roll only where 3 pods fit", PAIR(REPELS(BY_HOST))},
        {"note", PAIR(REPELS(BY_HOST)) OBJECT("v1", "Node", "a", "from: log,", "")},
        {"host port 80", PAIR("hostNetwork: true," APP("ports: [{containerPort: 80}]")) TWO_NODES},
        {"each zone", DEPLOYMENT("", REPELS(ITSELF "topologyKey: zone")) TWO_NODES},
        {"only 2", PAIR(REPELS(BY_HOST)) TWO_NODES TAINTED},
        {"only 2", PAIR(REPELS(BY_HOST)) TWO_NODES NODE("c", "", "unschedulable: true")},
        {"only 2", PAIR(REPELS(BY_HOST) "nodeSelector: {zone: east}") TWO_NODES NODE("c", "", "")},
        {"only 2", PAIR(HOST_PORT NEEDS("{matchExpressions: [{key: zone, operator: Exists}]}")) TWO_NODES NODE("c", "", "")},
        {QUIET, PAIR(REPELS(BY_HOST) "tolerations: [{key: gpu, operator: Exists}]") TWO_NODES TAINTED},
        {QUIET, PAIR(REPELS(BY_HOST)) TWO_NODES NODE("c", "", "")},
        {QUIET, PAIR(REPELS(ITSELF "topologyKey: rack")) TWO_NODES},
        {QUIET, PAIR(REPELS(BY_HOST "matchLabelKeys: [pod-template-hash]")) TWO_NODES},
        {QUIET, PAIR(REPELS("labelSelector: {matchLabels: {app: db}}, topologyKey: zone")) TWO_NODES},
        {QUIET, DEPLOYMENT("replicas: 4,", REPELS(BY_HOST)) TWO_NODES});
}

#define QUOTA_IN(top, spec) OBJECT("v1", "ResourceQuota", "team", top, spec)
#define QUOTA(hard) QUOTA_IN("", "hard: {" hard "}")
#define SIZED APP("resources: {limits: {cpu: 500m, memory: 1Gi}}")
#define STORED(pods) DEPLOYMENT_IN("from: dump, status: {replicas: " pods "},", "replicas: 2,", APP(""))

Test(manifest_strategy, quota_blocks_rollout)
{
    CASES("quota-blocks-rollout",
        {"(requests.cpu: 1 of 1400m taken, 500m more needed)", PAIR(SIZED) QUOTA("requests.cpu: 1400m")},
        {"(limits.memory: 2Gi of 2.5Gi taken, 1Gi more needed)", PAIR(SIZED) QUOTA("limits.memory: 2.5Gi")},
        {"5 of 5", PAIR(SIZED) WORKLOAD("StatefulSet", "db", "replicas: 3," PODS("app: db")) QUOTA("pods: 5")},
        {"6 of 6", STORED("2") QUOTA_IN("status: {used: {pods: 6}},", "hard: {pods: 6}")},
        {UNKNOWN, PAIR(SIZED) QUOTA_IN("", "hard: {pods: 1}, scopes: [BestEffort]")},
        {QUIET, STORED("3") QUOTA_IN("status: {used: {pods: 6}},", "hard: {pods: 6}")},
        {QUIET, PAIR(SIZED) PAIR(SIZED) QUOTA("pods: 3, cpu: 1500m, services: 0")},
        {QUIET, PAIR(SIZED) QUOTA_IN("", "hard: {pods: 1}, scopes: [Terminating]")},
        {QUIET, PAIR(SIZED) QUOTA("pods: '${PODS}'")},
        {QUIET, DEPLOYMENT("replicas: 4,", SIZED) QUOTA("pods: 4")});
}

Test(manifest_strategy, single_replica)
{
    CASES("single-replica",
        {"1 replica behind Service web", WEB("") WEB_SERVICE},
        {"autoscaler's maximum", WEB("replicas: 3,") WEB_SERVICE KEDA("maxReplicaCount: 1")},
        {QUIET, WEB("") WEB_SERVICE AUTOSCALER("maxReplicas: 2")},
        {QUIET, WEB("") WEB_SERVICE ROLLOUT_OF_WEB("replicas: 3,")},
        {QUIET, WEB("replicas: 0,") WEB_SERVICE},
        {QUIET, WEB("")});
}

Test(manifest_strategy, replicas_not_spread)
{
    CASES("replicas-not-spread",
        {"2 replicas", PAIR(REPELS("labelSelector: {matchLabels: {app: db}}"))},
        {"2 replicas", OBJECT("apps/v1", "Deployment", "web, namespace: shop", "", "replicas: 2," TEMPLATE("app: web", REPELS(BY_HOST "namespaces: [other]")))},
        {QUIET, PAIR(REPELS(BY_HOST))},
        {QUIET, PAIR(HOST_PORT)},
        {QUIET, PAIR("affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {" BY_HOST "}}]}}")},
        {QUIET, WEB("")});
}

#define ON_HOSTS(names) "{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [" names "]}]},"

Test(manifest_strategy, pinned_to_node)
{
    CASES("pinned-to-node",
        {"on node a", PAIR("nodeName: a")},
        {"on node a", PAIR(NEEDS(ON_HOSTS("a")))},
        {"on node a", PAIR(NEEDS("{matchFields: [{key: metadata.name, operator: In, values: [a]}]}"))},
        {QUIET, PAIR(NEEDS(ON_HOSTS("a, b")))},
        {QUIET, PAIR(NEEDS(ON_HOSTS("a") ON_HOSTS("b")))},
        {QUIET, PAIR("nodeName: '${NODE}'")},
        {QUIET, DEPLOYMENT("", "nodeName: a")});
}

Test(manifest_strategy, api_version_removed)
{
    static const char cron_job[] = OBJECT("batch/v1beta1", "CronJob", "c", "", "");
    CASES("api-version-removed",
        {"removed in Kubernetes 1.25", cron_job},
        {"1.26", OBJECT("autoscaling/v2beta2", "HorizontalPodAutoscaler", "h", "", "")},
        {QUIET, OBJECT("autoscaling/v1", "HorizontalPodAutoscaler", "h", "", "")},
        {QUIET, OBJECT("extensions/v1beta1", "Deployment", "web", "from: dump,", PODS("app: web"))});
    for (int minor = 24; minor <= 25; minor++) {
        struct rule_settings settings = {.kube_minor = minor};
        cr_assert_eq(manifest_verdicts("api-version-removed", cron_job, settings).findings.count, minor == 25);
    }
}

#define DEFAULTS(limits) OBJECT("v1", "LimitRange", "l", "", "limits: [{type: Container, " limits "}]")
#define GPU APP("resources: {limits: {example.com/gpu: 1}}")
#define SANDBOX "---\n{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: vm}, overhead: {podFixed: {cpu: 100m}}}\n"
#define BARE_POD(phase) OBJECT("v1", "Pod", "p", "status: {phase: " phase "},", APP(""))

Test(manifest_strategy, a_quota_counts_as_its_controller_does)
{
    CASES("quota-blocks-rollout",
        {"container app has no memory limit", PAIR(APP("resources: {requests: {memory: 1Gi}}")) QUOTA("limits.memory: 9Gi")},
        {"container init has no cpu request", WORKLOAD("DaemonSet", "d", TEMPLATE("", SIZED "initContainers: [{name: init}]")) QUOTA("cpu: 9")},
        {"limits.cpu: 2 of 2 taken", PAIR(APP("")) DEFAULTS("max: {cpu: 1}") QUOTA("limits.cpu: 2")},
        {"example.com/gpu: 2 of 2 taken", PAIR(GPU) QUOTA("requests.example.com/gpu: 2")},
        {"600m more needed", PAIR("runtimeClassName: vm," SIZED) SANDBOX QUOTA("cpu: 1500m")},
        {"2 more needed", PAIR("resources: {requests: {cpu: 2}}," APP("")) QUOTA("cpu: 5")},
        {"3 of 3", PAIR(SIZED) BARE_POD("Running") QUOTA("pods: 3")},
        {UNKNOWN, STORED("2") QUOTA_IN("from: dump,", "hard: {cpu: 9}")},
        {QUIET, PAIR(SIZED) BARE_POD("Succeeded") QUOTA("pods: 3")},
        {QUIET, PAIR(APP("")) DEFAULTS("defaultRequest: {cpu: 1}") QUOTA("cpu: 3")},
        {QUIET, PAIR(APP("")) QUOTA("requests.ephemeral-storage: 1Gi, requests.storage: 1Gi")},
        {QUIET, PAIR(GPU) QUOTA("limits.example.com/gpu: 2")},
        {QUIET, WEB("replicas: 0,") QUOTA("cpu: 1")},
        {QUIET, WORKLOAD("StatefulSet", "db", "replicas: 3," PODS("app: db")) QUOTA("pods: 3")});
}

#define STEPS(kind, replicas, bounds) WORKLOAD(kind, "w", replicas "updateStrategy: {rollingUpdate: {" bounds "}}," PODS("app: web"))
#define SURGING_DAEMONS(pod) WORKLOAD("DaemonSet", "d", "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}," TEMPLATE("app: web", pod))
#define CONFIG(spec) OBJECT("apps.openshift.io/v1", "DeploymentConfig", "web", "", spec TEMPLATE("app: web", APP("")))

Test(manifest_strategy, other_kinds_have_strategies_too)
{
    CASES("rollout-drops-all",
        {"StatefulSet", STEPS("StatefulSet", "replicas: 3,", "maxUnavailable: 3")},
        {"Rollout", ROLLOUT_OF_WEB("replicas: 2, strategy: {canary: {maxUnavailable: 100%}},")},
        {"DeploymentConfig", CONFIG("strategy: {rollingParams: {maxUnavailable: 1}},")},
        {QUIET, STEPS("StatefulSet", "replicas: 3,", "maxUnavailable: 3, partition: 1")},
        {QUIET, STEPS("StatefulSet", "replicas: 1,", "")},
        {QUIET, ROLLOUT("replicas: 2, strategy: {canary: {maxUnavailable: 100%, trafficRouting: {}}},")},
        {QUIET, CONFIG("")});
    CASES("strategy-recreate", {"DeploymentConfig", CONFIG(RECREATE) WEB_SERVICE}, {QUIET, CONFIG("") WEB_SERVICE});
    CASES("placement-blocks-rollout",
        {"warning: DaemonSet default/d cannot roll", SURGING_DAEMONS(HOST_PORT)},
        {QUIET, SURGING_DAEMONS(APP(""))},
        {QUIET, WORKLOAD("DaemonSet", "d", TEMPLATE("app: web", HOST_PORT))});
    CASES("quota-blocks-rollout",
        {"8 of 8", ROLLOUT("replicas: 8, strategy: {blueGreen: {}}," PODS("app: web")) QUOTA("pods: 8")},
        {QUIET, ROLLOUT("replicas: 8, strategy: {canary: {}}," PODS("app: web")) QUOTA("pods: 8")});
}

#define RATED(name, value) OBJECT("v1", "Node", name, "", "taints: [{key: sla, value: '" value "', effect: NoSchedule}]")
#define TOLERATES(test) PAIR("tolerations: [{key: sla, operator: " test ", value: '900'}]," HOST_PORT) RATED("a", "950") RATED("b", "950") RATED("c", "950") RATED("d", "800")

Test(manifest_strategy, a_cluster_that_adds_nodes_may_find_room)
{
    CASES("placement-blocks-rollout",
        {"note: ", PAIR(HOST_PORT) OBJECT("v1", "Node", "a, labels: {karpenter.sh/nodepool: p}", "", "")},
        {"warning: ", PAIR(HOST_PORT) OBJECT("v1", "Node", "a", "", "")});
}

Test(manifest_strategy, a_toleration_may_compare_numbers)
{
    CASES("placement-blocks-rollout", {QUIET, TOLERATES("Gt")}, {"only 1 can take", TOLERATES("Lt")});
}
