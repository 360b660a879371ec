#include "constraints.h"

#include "kube/termination.h"

#include <pthread.h>

// clang-format off
#define RANGE(more, from, to) {IN_RANGE | (more), .least = (from), .most = (to)}
#define FROM(from) RANGE(0, from, INT64_MAX)
#define PORT(more) {IN_RANGE | (more), FORM_PORT_NAME, .least = 1, .most = UINT16_MAX}
#define PORTION {IN_RANGE | NOT_BLANK, FORM_PERCENTAGE, .most = INT64_MAX}
#define USER_OR_GROUP RANGE(0, 0, INT32_MAX)
#define FILE_MODE RANGE(0, 0, 0777)
#define LABELS {0, FORM_LABEL_VALUE, FORM_LABEL_KEY}
#define ONE_OF(more, words) {(more), .legal = (words)}
#define STRATEGY {.topic = TOPIC_STRATEGY}
#define OWN_SELECTOR {OPTIONAL, .topic = TOPIC_SELECTOR}

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

const struct constraint CONSTRAINTS[API_FIELD_COUNT] = {
    [ObjectMeta_labels] = LABELS,
    [ObjectMeta_annotations] = {.key_form = FORM_ANNOTATION_KEY},
    [LabelSelector_matchLabels] = LABELS,
    [LabelSelectorRequirement_key] = {0, FORM_LABEL_KEY},
    [LabelSelectorRequirement_operator] = ONE_OF(0, "DoesNotExist Exists In NotIn"),
    [LabelSelectorRequirement_values] = {0, FORM_LABEL_VALUE},

    /* Workloads. */
    [Deployment_spec] = {REQUIRED},
    [DeploymentSpec_minReadySeconds] = FROM(0),
    [DeploymentSpec_replicas] = FROM(0),
    [DeploymentSpec_revisionHistoryLimit] = FROM(0),
    [DeploymentSpec_selector] = OWN_SELECTOR,
    [DeploymentSpec_strategy] = STRATEGY,
    [RollingUpdateDeployment_maxSurge] = PORTION,
    [RollingUpdateDeployment_maxUnavailable] = PORTION,
    [DaemonSet_spec] = {REQUIRED},
    [DaemonSetSpec_minReadySeconds] = FROM(0),
    [DaemonSetSpec_revisionHistoryLimit] = FROM(0),
    [DaemonSetSpec_selector] = OWN_SELECTOR,
    [DaemonSetSpec_updateStrategy] = STRATEGY,
    [RollingUpdateDaemonSet_maxSurge] = PORTION,
    [RollingUpdateDaemonSet_maxUnavailable] = PORTION,
    [StatefulSet_spec] = {REQUIRED},
    [StatefulSetSpec_minReadySeconds] = FROM(0),
    [StatefulSetSpec_replicas] = FROM(0),
    [StatefulSetSpec_selector] = OWN_SELECTOR,
    [StatefulSetSpec_serviceName] = {OPTIONAL, FORM_DNS_LABEL},
    [StatefulSetSpec_updateStrategy] = STRATEGY,
    [StatefulSetOrdinals_start] = FROM(0),
    [StatefulSetPersistentVolumeClaimRetentionPolicy_whenDeleted] = ONE_OF(0, "Delete Retain"),
    [StatefulSetPersistentVolumeClaimRetentionPolicy_whenScaled] = ONE_OF(0, "Delete Retain"),
    [RollingUpdateStatefulSetStrategy_maxUnavailable] = {TYPE_ONLY},
    [RollingUpdateStatefulSetStrategy_partition] = FROM(0),
    [ReplicaSet_spec] = {REQUIRED},
    [ReplicaSetSpec_minReadySeconds] = FROM(0),
    [ReplicaSetSpec_replicas] = FROM(0),
    [ReplicaSetSpec_selector] = OWN_SELECTOR,
    [ReplicaSetSpec_template] = {REQUIRED},
    [ReplicationController_spec] = {REQUIRED},
    [ReplicationControllerSpec_minReadySeconds] = FROM(0),
    [ReplicationControllerSpec_replicas] = FROM(0),
    [ReplicationControllerSpec_template] = {REQUIRED},
    [RolloutSpec_replicas] = FROM(0),
    [RolloutSpec_selector] = OWN_SELECTOR,
    [RolloutSpec_strategy] = STRATEGY,
    [DeploymentConfigSpec_replicas] = FROM(0),
    [DeploymentConfigSpec_strategy] = STRATEGY,
    [RollingParams_maxSurge] = PORTION,
    [RollingParams_maxUnavailable] = PORTION,

    /* Jobs. */
    [Job_spec] = {REQUIRED},
    [JobTemplateSpec_metadata] = {TYPE_ONLY},
    [JobTemplateSpec_spec] = {REQUIRED},
    [JobSpec_activeDeadlineSeconds] = FROM(0),
    [JobSpec_backoffLimit] = FROM(0),
    [JobSpec_backoffLimitPerIndex] = FROM(0),
    [JobSpec_completionMode] = {NOT_BLANK},
    [JobSpec_completions] = FROM(0),
    [JobSpec_managedBy] = {NOT_BLANK, FORM_DOMAIN_PATH},
    [JobSpec_maxFailedIndexes] = RANGE(0, 0, 100000),
    [JobSpec_parallelism] = FROM(0),
    [JobSpec_podReplacementPolicy] = {NOT_BLANK},
    [JobSpec_ttlSecondsAfterFinished] = FROM(0),
    [PodFailurePolicy_rules] = {OPTIONAL, .most_items = 20},
    [PodFailurePolicyRule_onPodConditions] = {.most_items = 20},
    [PodFailurePolicyOnExitCodesRequirement_values] = {.most_items = 255},
    [PodFailurePolicyOnPodConditionsPattern_status] = ONE_OF(OPTIONAL, "False True Unknown"),
    [PodFailurePolicyOnPodConditionsPattern_type] = {0, FORM_LABEL_KEY},
    [SuccessPolicy_rules] = {.most_items = 20},
    [SuccessPolicyRule_succeededCount] = FROM(0),
    [CronJob_spec] = {REQUIRED},
    [CronJobSpec_failedJobsHistoryLimit] = FROM(0),
    [CronJobSpec_schedule] = {0, FORM_SCHEDULE},
    [CronJobSpec_startingDeadlineSeconds] = FROM(0),
    [CronJobSpec_successfulJobsHistoryLimit] = FROM(0),
    [CronJobSpec_timeZone] = {NOT_BLANK, FORM_TIME_ZONE},

    /* Pods. */
    [Pod_spec] = {REQUIRED},
    [PodTemplateSpec_spec] = {REQUIRED},
    [PodSpec_activeDeadlineSeconds] = RANGE(0, 1, INT32_MAX),
    [PodSpec_hostname] = {0, FORM_DNS_LABEL},
    [PodSpec_nodeName] = {0, FORM_SUBDOMAIN},
    [PodSpec_nodeSelector] = LABELS,
    [PodSpec_overhead] = FROM(0),
    [PodSpec_preemptionPolicy] = {NOT_BLANK},
    [PodSpec_priorityClassName] = {0, FORM_SUBDOMAIN},
    [PodSpec_runtimeClassName] = {NOT_BLANK, FORM_SUBDOMAIN},
    [PodSpec_serviceAccountName] = {0, FORM_SUBDOMAIN},
    [PodSpec_subdomain] = {0, FORM_DNS_LABEL},
    [PodOS_name] = ONE_OF(0, "linux windows"),
    [PodDNSConfig_nameservers] = {0, FORM_ADDRESS, .most_items = 3},
    [PodDNSConfig_searches] = {0, FORM_SEARCH_DOMAIN, .most_items = 32},
    [PodDNSConfigOption_name] = {REQUIRED},
    [HostAlias_hostnames] = {0, FORM_SUBDOMAIN},
    [HostAlias_ip] = {0, FORM_ADDRESS},
    [PodReadinessGate_conditionType] = {0, FORM_LABEL_KEY},
    [PodSchedulingGate_name] = {UNIQUE, FORM_LABEL_KEY},
    [PodResourceClaim_name] = {UNIQUE, FORM_DNS_LABEL},
    [PodResourceClaim_resourceClaimName] = {NOT_BLANK, FORM_SUBDOMAIN},
    [PodResourceClaim_resourceClaimTemplateName] = {NOT_BLANK, FORM_SUBDOMAIN},

    /* Security. */
    [PodSecurityContext_fsGroup] = USER_OR_GROUP,
    [PodSecurityContext_fsGroupChangePolicy] = {NOT_BLANK},
    [PodSecurityContext_runAsGroup] = USER_OR_GROUP,
    [PodSecurityContext_runAsUser] = USER_OR_GROUP,
    [PodSecurityContext_seLinuxChangePolicy] = ONE_OF(NOT_BLANK, "MountOption Recursive"),
    [PodSecurityContext_supplementalGroups] = USER_OR_GROUP,
    [PodSecurityContext_supplementalGroupsPolicy] = {NOT_BLANK},
    [SecurityContext_procMount] = {NOT_BLANK},
    [SecurityContext_runAsGroup] = USER_OR_GROUP,
    [SecurityContext_runAsUser] = USER_OR_GROUP,
    [SeccompProfile_localhostProfile] = {0, FORM_RELATIVE_PATH},
    [Sysctl_name] = {UNIQUE, FORM_SYSCTL},
    [Sysctl_value] = {OPTIONAL},
    [WindowsSecurityContextOptions_gmsaCredentialSpecName] = {NOT_BLANK, FORM_SUBDOMAIN},

    /* Placement. */
    [NodeSelectorRequirement_key] = {0, FORM_LABEL_KEY},
    [PreferredSchedulingTerm_preference] = {OPTIONAL},
    [PreferredSchedulingTerm_weight] = RANGE(0, 1, 100),
    [WeightedPodAffinityTerm_weight] = RANGE(0, 1, 100),
    [PodAffinityTerm_matchLabelKeys] = {0, FORM_LABEL_KEY},
    [PodAffinityTerm_mismatchLabelKeys] = {0, FORM_LABEL_KEY},
    [PodAffinityTerm_namespaces] = {0, FORM_DNS_LABEL},
    [PodAffinityTerm_topologyKey] = {0, FORM_LABEL_KEY},
    [Toleration_key] = {0, FORM_LABEL_KEY},
    [Toleration_operator] = ONE_OF(0, "Equal Exists Gt Lt"),
    [TopologySpreadConstraint_matchLabelKeys] = {0, FORM_LABEL_KEY},
    [TopologySpreadConstraint_maxSkew] = FROM(1),
    [TopologySpreadConstraint_minDomains] = FROM(1),
    [TopologySpreadConstraint_nodeAffinityPolicy] = {NOT_BLANK},
    [TopologySpreadConstraint_nodeTaintsPolicy] = {NOT_BLANK},

    /* Containers. */
    [Container_name] = {0, FORM_DNS_LABEL},
    [Container_restartPolicy] = {TYPE_ONLY},
    [Container_restartPolicyRules] = {TYPE_ONLY},
    [ContainerPort_containerPort] = PORT(0),
    [ContainerPort_hostPort] = PORT(ZERO_IS_ABSENT),
    [ContainerPort_name] = {UNIQUE, FORM_PORT_NAME},
    [ContainerResizePolicy_resourceName] = ONE_OF(UNIQUE, "cpu memory"),
    [ContainerResizePolicy_restartPolicy] = ONE_OF(0, "NotRequired RestartContainer"),
    [ResourceRequirements_limits] = FROM(0),
    [ResourceRequirements_requests] = FROM(0),
    [ResourceClaim_request] = {0, FORM_DNS_LABEL},
    [EnvVar_name] = {0, FORM_VARIABLE},
    [EnvFromSource_prefix] = {0, FORM_VARIABLE},
    [ConfigMapEnvSource_name] = {REQUIRED, FORM_NAME_PREFIX},
    [SecretEnvSource_name] = {REQUIRED, FORM_NAME_PREFIX},
    [ConfigMapKeySelector_key] = {0, FORM_DATA_KEY},
    [ConfigMapKeySelector_name] = {REQUIRED, FORM_SUBDOMAIN},
    [SecretKeySelector_key] = {0, FORM_DATA_KEY},
    [SecretKeySelector_name] = {REQUIRED, FORM_SUBDOMAIN},
    [FileKeySelector_path] = {0, FORM_PATH},
    [ObjectFieldSelector_apiVersion] = ONE_OF(0, "v1"),
    [Probe_failureThreshold] = FROM(0),
    [Probe_grpc] = {.since = 24},
    [Probe_initialDelaySeconds] = FROM(0),
    [Probe_periodSeconds] = FROM(0),
    [Probe_successThreshold] = FROM(0),
    [Probe_terminationGracePeriodSeconds] = FROM(1),
    [Probe_timeoutSeconds] = FROM(0),
    [Lifecycle_stopSignal] = {TYPE_ONLY},
    [LifecycleHandler_sleep] = {.since = FIRST_WITH_SLEEP_ACTION},
    [SleepAction_seconds] = RANGE(OPTIONAL, 0, INT64_MAX),
    [ExecAction_command] = {REQUIRED},
    [GRPCAction_port] = PORT(0),
    [HTTPGetAction_port] = PORT(0),
    [HTTPHeader_name] = {0, FORM_HEADER},
    [HTTPHeader_value] = {OPTIONAL},
    [TCPSocketAction_port] = PORT(0),

    /* Volumes. */
    [Volume_name] = {UNIQUE, FORM_DNS_LABEL},
    [VolumeMount_mountPath] = {UNIQUE},
    [VolumeMount_mountPropagation] = {NOT_BLANK},
    [VolumeMount_recursiveReadOnly] = ONE_OF(NOT_BLANK, "Disabled Enabled IfPossible"),
    [VolumeMount_subPath] = {0, FORM_RELATIVE_PATH},
    [VolumeMount_subPathExpr] = {0, FORM_RELATIVE_PATH},
    [VolumeDevice_devicePath] = {UNIQUE, FORM_PATH},
    [VolumeDevice_name] = {UNIQUE},
    [KeyToPath_mode] = FILE_MODE,
    [KeyToPath_path] = {0, FORM_VOLUME_PATH},
    [ConfigMapVolumeSource_defaultMode] = FILE_MODE,
    [ConfigMapVolumeSource_name] = {REQUIRED},
    [SecretVolumeSource_defaultMode] = FILE_MODE,
    [SecretVolumeSource_secretName] = {REQUIRED},
    [DownwardAPIVolumeSource_defaultMode] = FILE_MODE,
    [DownwardAPIVolumeFile_mode] = FILE_MODE,
    [DownwardAPIVolumeFile_path] = {0, FORM_VOLUME_PATH},
    [ProjectedVolumeSource_defaultMode] = FILE_MODE,
    [ConfigMapProjection_name] = {REQUIRED},
    [SecretProjection_name] = {REQUIRED},
    [ServiceAccountTokenProjection_expirationSeconds] = RANGE(0, 600, INT64_C(1) << 32),
    [ServiceAccountTokenProjection_path] = {0, FORM_VOLUME_PATH},
    [VolumeProjection_clusterTrustBundle] = {TYPE_ONLY},
    [VolumeProjection_podCertificate] = {TYPE_ONLY},
    [Volume_image] = {TYPE_ONLY},
    [AWSElasticBlockStoreVolumeSource_partition] = RANGE(0, 0, UINT8_MAX),
    [AzureDiskVolumeSource_cachingMode] = {NOT_BLANK},
    [AzureDiskVolumeSource_kind] = {NOT_BLANK},
    [CSIVolumeSource_driver] = {0, FORM_DRIVER},
    [EmptyDirVolumeSource_sizeLimit] = FROM(0),
    [EphemeralVolumeSource_volumeClaimTemplate] = {REQUIRED},
    [FCVolumeSource_lun] = RANGE(0, 0, UINT8_MAX),
    [GCEPersistentDiskVolumeSource_partition] = RANGE(0, 0, UINT8_MAX),
    [GitRepoVolumeSource_directory] = {0, FORM_RELATIVE_PATH},
    [HostPathVolumeSource_path] = {0, FORM_PATH},
    [ISCSIVolumeSource_lun] = RANGE(OPTIONAL, 0, UINT8_MAX),
    [NFSVolumeSource_path] = {0, FORM_ABSOLUTE_PATH},
    [ScaleIOVolumeSource_secretRef] = {OPTIONAL},
    [ScaleIOVolumeSource_volumeName] = {REQUIRED},
    [StorageOSVolumeSource_volumeName] = {REQUIRED, FORM_DNS_LABEL},
    [PersistentVolumeClaim_spec] = {REQUIRED},
    [PersistentVolumeClaimSpec_accessModes] = {REQUIRED},
    [PersistentVolumeClaimSpec_resources] = {REQUIRED},
    [PersistentVolumeClaimSpec_storageClassName] = {0, FORM_SUBDOMAIN},
    [PersistentVolumeClaimSpec_volumeAttributesClassName] = {0, FORM_SUBDOMAIN},
    [PersistentVolumeClaimSpec_volumeMode] = {NOT_BLANK},
    [StorageOSVolumeSource_volumeNamespace] = {0, FORM_DNS_LABEL},
    [TypedLocalObjectReference_apiGroup] = {0, FORM_SUBDOMAIN},
    [TypedObjectReference_apiGroup] = {0, FORM_SUBDOMAIN},

    /* Services. */
    [Service_spec] = {REQUIRED},
    [ServiceSpec_clusterIPs] = {.most_items = 2},
    [ServiceSpec_externalIPs] = {0, FORM_ADDRESS},
    [ServiceSpec_healthCheckNodePort] = PORT(ZERO_IS_ABSENT),
    [ServiceSpec_internalTrafficPolicy] = {NOT_BLANK},
    [ServiceSpec_ipFamilies] = {UNIQUE},
    [ServiceSpec_ipFamilyPolicy] = {NOT_BLANK},
    [ServiceSpec_loadBalancerClass] = {NOT_BLANK, FORM_LABEL_KEY},
    [ServiceSpec_loadBalancerSourceRanges] = {0, FORM_NETWORK},
    [ServiceSpec_selector] = LABELS,
    [ServiceSpec_trafficDistribution] = ONE_OF(NOT_BLANK, "PreferClose PreferSameNode PreferSameZone"),
    [ServicePort_appProtocol] = {NOT_BLANK, FORM_LABEL_KEY},
    [ServicePort_name] = {UNIQUE, FORM_DNS_LABEL},
    [ServicePort_port] = PORT(0),
    [ServicePort_targetPort] = PORT(ZERO_IS_ABSENT),
    [ClientIPConfig_timeoutSeconds] = RANGE(0, 1, 86400),

    /* Budgets and autoscalers. */
    [PodDisruptionBudgetSpec_maxUnavailable] = PORTION,
    [PodDisruptionBudgetSpec_minAvailable] = PORTION,
    [PodDisruptionBudgetSpec_unhealthyPodEvictionPolicy] = {NOT_BLANK},
    [HorizontalPodAutoscalerV1_spec] = {REQUIRED},
    [HorizontalPodAutoscalerSpecV1_maxReplicas] = FROM(0),
    [HorizontalPodAutoscalerSpecV1_minReplicas] = FROM(1),
    [HorizontalPodAutoscalerSpecV1_targetCPUUtilizationPercentage] = FROM(1),
    [HorizontalPodAutoscaler_spec] = {REQUIRED},
    [HorizontalPodAutoscalerSpec_maxReplicas] = FROM(0),
    [HorizontalPodAutoscalerSpec_minReplicas] = FROM(0),
    [CrossVersionObjectReference_kind] = {0, FORM_PATH_SEGMENT},
    [CrossVersionObjectReference_name] = {0, FORM_PATH_SEGMENT},
    [HPAScalingRules_selectPolicy] = ONE_OF(NOT_BLANK, "Disabled Max Min"),
    [HPAScalingRules_stabilizationWindowSeconds] = RANGE(0, 0, 3600),
    [HPAScalingPolicy_periodSeconds] = RANGE(0, 1, 1800),
    [HPAScalingPolicy_type] = ONE_OF(0, "Percent Pods"),
    [HPAScalingPolicy_value] = FROM(1),
    [MetricSpec_type] = ONE_OF(0, "ContainerResource External Object Pods Resource"),
    [MetricIdentifier_name] = {0, FORM_PATH_SEGMENT},
    [MetricIdentifier_selector] = {TYPE_ONLY},
    [MetricTarget_averageUtilization] = FROM(1),
    [MetricTarget_averageValue] = FROM(1),
    [MetricTarget_type] = ONE_OF(0, "AverageValue Utilization Value"),
    [MetricTarget_value] = FROM(1),
    [ContainerResourceMetricSource_container] = {0, FORM_DNS_LABEL},
};
// clang-format on

/* Each type's list begins at the place of its first field, moved on by one for each earlier type's
 * NO_FIELD. Gathering them once spares every map a look at all its type's fields. */
static uint16_t required[API_FIELD_COUNT + API_TYPE_COUNT];

static void gather_required(void)
{
    for (enum api_type type = 0; type < API_TYPE_COUNT; type++) {
        uint16_t *next = &required[(size_t)TYPE_SCHEMAS[type].first + (size_t)type];
        EACH_FIELD (field, type) {
            unsigned demands = CONSTRAINTS[field].demands;
            if ((demands & REQUIRED) || (FIELD_SCHEMAS[field].is_required && !(demands & OPTIONAL)))
                *next++ = (uint16_t)field;
        }
    }
}

const uint16_t *required_fields(enum api_type type)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, gather_required);
    return &required[(size_t)TYPE_SCHEMAS[type].first + (size_t)type];
}
