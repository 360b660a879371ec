#include "slips.h"

#include "kube/object_set.h"
#include "kube/placeholder.h"

/* The most levels between a misplaced field and its place. */
enum { FARTHEST_SLIP = 4 };

// clang-format off
#define WORKLOAD(kind) [kind##_metadata] = true, [kind##_spec] = true, \
    [kind##Spec_selector] = true, [kind##Spec_template] = true
#define SCALED_WORKLOAD(kind) WORKLOAD(kind), [kind##Spec_replicas] = true
#define W(field) [field] = true

/* The fields that the rules read. */
static const bool WATCHED[API_FIELD_COUNT] = {
    WORKLOAD(DaemonSet), SCALED_WORKLOAD(Deployment), SCALED_WORKLOAD(DeploymentConfig),
    SCALED_WORKLOAD(ReplicaSet), SCALED_WORKLOAD(ReplicationController), SCALED_WORKLOAD(Rollout),
    SCALED_WORKLOAD(StatefulSet), W(RolloutSpec_workloadRef), W(StatefulSetSpec_volumeClaimTemplates),
    W(DeploymentSpec_strategy), W(DeploymentSpec_minReadySeconds), W(DeploymentSpec_paused),
    W(DeploymentSpec_progressDeadlineSeconds), W(DeploymentSpec_revisionHistoryLimit),
    W(DeploymentStrategy_type), W(DeploymentStrategy_rollingUpdate),
    W(RollingUpdateDeployment_maxSurge), W(RollingUpdateDeployment_maxUnavailable),
    W(DaemonSetSpec_updateStrategy), W(DaemonSetUpdateStrategy_rollingUpdate),
    W(RollingUpdateDaemonSet_maxSurge), W(RollingUpdateDaemonSet_maxUnavailable),
    W(StatefulSetSpec_updateStrategy), W(StatefulSetUpdateStrategy_rollingUpdate),
    W(RollingUpdateStatefulSetStrategy_partition),
    W(ObjectMeta_name), W(ObjectMeta_namespace), W(ObjectMeta_labels), W(ObjectMeta_annotations),
    W(LabelSelector_matchLabels), W(LabelSelector_matchExpressions),
    W(LabelSelectorRequirement_key), W(LabelSelectorRequirement_operator), W(LabelSelectorRequirement_values),
    W(PodTemplateSpec_metadata), W(PodTemplateSpec_spec),
    W(PodSpec_containers), W(PodSpec_initContainers), W(PodSpec_volumes), W(PodSpec_affinity),
    W(PodSpec_terminationGracePeriodSeconds), W(PodSpec_topologySpreadConstraints),
    W(PodSpec_nodeSelector), W(PodSpec_nodeName), W(PodSpec_tolerations), W(PodSpec_hostNetwork),
    W(PodSpec_serviceAccountName), W(PodSpec_readinessGates), W(PodSpec_resources),
    W(Container_name), W(Container_image), W(Container_ports), W(Container_resources),
    W(Container_readinessProbe), W(Container_livenessProbe), W(Container_startupProbe),
    W(Container_lifecycle), W(Container_env), W(Container_envFrom), W(Container_restartPolicy),
    W(ContainerPort_name), W(ContainerPort_containerPort), W(ContainerPort_hostPort),
    W(ResourceRequirements_requests), W(ResourceRequirements_limits),
    W(Probe_httpGet), W(Probe_tcpSocket), W(Probe_exec), W(Probe_grpc),
    W(Probe_initialDelaySeconds), W(Probe_periodSeconds), W(Probe_failureThreshold),
    W(HTTPGetAction_path), W(HTTPGetAction_port), W(HTTPGetAction_host), W(HTTPGetAction_scheme),
    W(HTTPGetAction_httpHeaders), W(TCPSocketAction_port), W(TCPSocketAction_host),
    W(GRPCAction_port), W(GRPCAction_service), W(ExecAction_command),
    W(Lifecycle_preStop), W(LifecycleHandler_exec), W(LifecycleHandler_sleep), W(SleepAction_seconds),
    W(EnvVar_valueFrom), W(EnvVarSource_configMapKeyRef), W(EnvFromSource_configMapRef),
    W(Volume_persistentVolumeClaim), W(Volume_configMap), W(Volume_projected),
    W(PersistentVolumeClaimVolumeSource_claimName), W(PersistentVolumeClaimVolumeSource_readOnly),
    W(Affinity_nodeAffinity), W(Affinity_podAntiAffinity),
    W(NodeAffinity_requiredDuringSchedulingIgnoredDuringExecution), W(NodeSelector_nodeSelectorTerms),
    W(NodeSelectorTerm_matchExpressions), W(NodeSelectorTerm_matchFields),
    W(NodeSelectorRequirement_key), W(NodeSelectorRequirement_operator), W(NodeSelectorRequirement_values),
    W(PodAntiAffinity_requiredDuringSchedulingIgnoredDuringExecution),
    W(PodAntiAffinity_preferredDuringSchedulingIgnoredDuringExecution),
    W(WeightedPodAffinityTerm_podAffinityTerm), W(PodAffinityTerm_labelSelector),
    W(PodAffinityTerm_topologyKey), W(PodAffinityTerm_namespaces),
    W(PodAffinityTerm_namespaceSelector), W(PodAffinityTerm_matchLabelKeys),
};
// clang-format on

bool is_watched(const struct frame *at, enum api_field field)
{
    return WATCHED[field] && (KIND_BIT(at->walk->object->kind) & WORKLOAD_KINDS);
}

static bool has_watched_field(const struct frame *at)
{
    EACH_FIELD (field, at->type) {
        if (is_watched(at, field))
            return true;
    }
    return false;
}

static void add_slip(const struct frame *at, enum api_field field, const struct node *member,
                     const char *fault, const char *fix)
{
    struct violation *slip = refuse_part(at, field, member, "%s", fault);
    slip->topic = TOPIC_SLIP;
    slip->is_refusal = false;
    slip->fix = fix;
}

/* The path down to a type, exactly `depth` levels below `type`, that watches `key`; or NULL. */
static const char *find_below(struct arena *arena, enum api_type type, const char *key,
                              size_t depth)
{
    if (depth == 0)
        return WATCHED[field_named(type, key)] ? "" : NULL;
    EACH_FIELD (field, type) {
        const struct field_schema *schema = &FIELD_SCHEMAS[field];
        const char *rest = WATCHED[field] ? find_below(arena, schema->type, key, depth - 1) : NULL;
        if (rest)
            return arena_format(arena, ".%s%s%s", schema->name,
                                schema->shape == SHAPE_LIST ? "[]" : "", rest);
    }
    return NULL;
}

/* The nearest place that has a field `key`, going up and then down; or NULL. */
static const char *find_place(const struct frame *at, const char *key)
{
    struct arena *arena = at->walk->arena;
    for (size_t distance = 1; distance <= FARTHEST_SLIP; distance++) {
        const struct frame *from = at;
        for (size_t up = 0; up <= distance && from; up++, from = from->parent) {
            const char *below = find_below(arena, from->type, key, distance - up);
            if (below && from->parent)
                return arena_format(arena, "under %s%s", frame_path(from), below);
            if (below)
                return *below ? arena_format(arena, "under %s", below + 1) : "at the top";
        }
    }
    return NULL;
}

static enum api_field find_spelling(enum api_type type, const char *key)
{
    const char *names[FIELDS_PER_TYPE];
    size_t count = 0;
    EACH_FIELD (field, type)
        names[count++] = FIELD_SCHEMAS[field].name;
    const char *meant = text_nearest(key, names, count);
    return meant ? field_named(type, meant) : NO_FIELD;
}

static void check_stranger(const struct frame *at, const struct node *member)
{
    struct arena *arena = at->walk->arena;
    const char *place = find_place(at, member->key);
    enum api_field meant = place ? NO_FIELD : find_spelling(at->type, member->key);
    if (place)
        add_slip(at, NO_FIELD, member, arena_format(arena, "belongs %s", place),
                 "Move the field there; look at its indentation.");
    else if (WATCHED[meant])
        add_slip(at, NO_FIELD, member,
                 arena_format(arena, "should be spelt %s", FIELD_SCHEMAS[meant].name),
                 "Correct the field's name: spelling and case both count.");
}

static void add_repeat(const struct frame *at, enum api_field field, const struct node *member)
{
    add_slip(at, field, member, "is given twice", "Keep one of the two; only the last counts.");
}

void check_other_members(const struct frame *at)
{
    if (!has_watched_field(at))
        return;
    bool is_seen[FIELDS_PER_TYPE] = {0};
    NODE_EACH (member, at->map) {
        enum api_field field = field_named(at->type, member->key);
        if (!field && !text_is_placeholder(member->key))
            check_stranger(at, member);
        if (!WATCHED[field])
            continue;
        if (is_seen[field - TYPE_SCHEMAS[at->type].first])
            add_repeat(at, NO_FIELD, member);
        is_seen[field - TYPE_SCHEMAS[at->type].first] = true;
    }
}

void report_repeat(const struct frame *at, enum api_field field, const struct node *member)
{
    if (is_watched(at, field))
        add_repeat(at, field, member);
}
