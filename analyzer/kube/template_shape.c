/* After pkg/apis/core/v1/defaults.go and the omitempty tags of k8s.io/api/core/v1. Defaults that
 * only Pods get (requests from limits, enableServiceLinks) do not belong here. */
#include "template_shape.h"

#include "kube/image.h"
#include "kube/template.h"

/* An image that cannot be parsed has no tag to go by. */
static const char *pull_policy_for(const char *text)
{
    text = text_or(text, "");
    struct image image = image_split(text);
    bool is_latest = image.tag.data ? span_is(image.tag, "latest") : !image.digest.data;
    return is_latest && (!image_fault(text) || image_is_stand_in(text)) ? "Always" : "IfNotPresent";
}

static const char *container_pull_policy(const struct node *container)
{
    return pull_policy_for(node_string(node_get(container, "image")));
}

static const char *volume_pull_policy(const struct node *source)
{
    return pull_policy_for(node_string(node_get(source, "reference")));
}

static const char *deprecated_account(const struct node *spec)
{
    const char *name = node_string(node_get(spec, "serviceAccount"));
    return text_is_empty(name) ? NULL : name;
}

/* A volume that names no source is an empty directory. */
static const char *sourceless(const struct node *volume)
{
    NODE_EACH (member, volume)
        if (node_is(member, NODE_MAP))
            return NULL;
    return "";
}

#define TEXT(text) .type = NODE_STRING, .fallback = (text)
#define NUMBER(text) .type = NODE_NUMBER, .fallback = (text)

static const struct shape_field strings[] = {{OTHER_FIELDS, .traits = FIELD_TEXT}};
static const struct shape_field quantities[] = {{OTHER_FIELDS, .traits = FIELD_QUANTITY}};

static const struct shape_field labels[] = {
    {TEMPLATE_HASH_LABEL, .traits = FIELD_IGNORED},
    {ARGO_HASH_LABEL, .traits = FIELD_IGNORED},
    {OTHER_FIELDS, .traits = FIELD_TEXT},
};

static const struct shape_field metadata[] = {
    {"labels", FIELD_VALUE, .shape = labels},
    {"annotations", FIELD_VALUE, .shape = strings},
    {0},
};

static const struct shape_field label_selector[] = {{"matchLabels", FIELD_VALUE, .shape = strings},
                                                    {0}};

/* Affinities and spread constraints have no defaults, only selectors at several depths. */
static const struct shape_field placement[] = {
    {"labelSelector", .shape = label_selector},
    {"namespaceSelector", .shape = label_selector},
    {OTHER_FIELDS, .shape = placement},
};

static const struct shape_field resources[] = {
    {"limits", FIELD_VALUE, .shape = quantities},
    {"requests", FIELD_VALUE, .shape = quantities},
    {0},
};

static const struct shape_field http_get[] = {{"path", TEXT("/")}, {"scheme", TEXT("HTTP")}, {0}};
static const struct shape_field handler[] = {{"httpGet", .shape = http_get}, {0}};
static const struct shape_field lifecycle[] = {{OTHER_FIELDS, .shape = handler}};

static const struct shape_field probe[] = {
    {"httpGet", .shape = http_get},
    {"initialDelaySeconds", .traits = FIELD_VALUE},
    {"timeoutSeconds", FIELD_VALUE, NUMBER("1")},
    {"periodSeconds", FIELD_VALUE, NUMBER("10")},
    {"successThreshold", FIELD_VALUE, NUMBER("1")},
    {"failureThreshold", FIELD_VALUE, NUMBER("3")},
    {0},
};

static const struct shape_field field_reference[] = {{"apiVersion", TEXT("v1")}, {0}};
static const struct shape_field resource_reference[] = {{"divisor", FIELD_QUANTITY, TEXT("0")},
                                                        {0}};

static const struct shape_field file_reference[] = {{"optional", .traits = FIELD_VALUE}, {0}};

static const struct shape_field value_source[] = {
    {"fileKeyRef", .shape = file_reference},
    {"fieldRef", .shape = field_reference},
    {"resourceFieldRef", .shape = resource_reference},
    {0},
};

static const struct shape_field variable[] = {{"valueFrom", .shape = value_source}, {0}};
static const struct shape_field read_only[] = {{"readOnly", .traits = FIELD_VALUE}, {0}};

static const struct shape_field port[] = {
    {"protocol", TEXT("TCP")},
    {"hostPort", .traits = FIELD_VALUE},
    {0},
};

static const struct shape_field container[] = {
    {"env", .shape = variable},
    {"ports", .shape = port},
    {"resources", FIELD_VALUE, .shape = resources},
    {"volumeMounts", .shape = read_only},
    {"readinessProbe", .shape = probe},
    {"livenessProbe", .shape = probe},
    {"startupProbe", .shape = probe},
    {"lifecycle", .shape = lifecycle},
    {"imagePullPolicy", .type = NODE_STRING, .derive = container_pull_policy},
    {"terminationMessagePath", TEXT("/dev/termination-log")},
    {"terminationMessagePolicy", TEXT("File")},
    {"stdin", .traits = FIELD_VALUE},
    {"stdinOnce", .traits = FIELD_VALUE},
    {"tty", .traits = FIELD_VALUE},
    {0},
};

static const struct shape_field downward_api[] = {{"items", .shape = value_source}, {0}};
static const struct shape_field account_token[] = {{"expirationSeconds", NUMBER("3600")}, {0}};

static const struct shape_field projection[] = {
    {"downwardAPI", .shape = downward_api},
    {"serviceAccountToken", .shape = account_token},
    {0},
};

static const struct shape_field files[] = {
    {"defaultMode", NUMBER("420")},
    {"items", .shape = value_source},
    {"sources", .shape = projection},
    {0},
};

static const struct shape_field claim_spec[] = {
    {"resources", FIELD_VALUE, .shape = resources},
    {"selector", .shape = label_selector},
    {"storageClassName", .traits = FIELD_TEXT},
    {"volumeMode", TEXT("Filesystem")},
    {0},
};

static const struct shape_field claim[] = {
    {"metadata", FIELD_VALUE, .shape = metadata},
    {"spec", .shape = claim_spec},
    {OTHER_FIELDS, .traits = FIELD_IGNORED},
};

static const struct shape_field ephemeral[] = {{"volumeClaimTemplate", .shape = claim}, {0}};
static const struct shape_field empty_dir[] = {{"sizeLimit", .traits = FIELD_QUANTITY}, {0}};
static const struct shape_field csi[] = {{"volumeAttributes", FIELD_VALUE, .shape = strings}, {0}};

static const struct shape_field image[] = {
    {"pullPolicy", .type = NODE_STRING, .derive = volume_pull_policy},
    {0},
};

static const struct shape_field iscsi[] = {
    {"iscsiInterface", TEXT("default")},
    {"readOnly", .traits = FIELD_VALUE},
    {0},
};

static const struct shape_field rbd[] = {
    {"pool", TEXT("rbd")},
    {"user", TEXT("admin")},
    {"keyring", TEXT("/etc/ceph/keyring")},
    {"readOnly", .traits = FIELD_VALUE},
    {0},
};

static const struct shape_field azure_disk[] = {
    {"cachingMode", TEXT("ReadWrite")},
    {"kind", TEXT("Shared")},
    {"fsType", TEXT("ext4")},
    {"readOnly", .traits = FIELD_VALUE},
    {0},
};

static const struct shape_field scale_io[] = {
    {"storageMode", TEXT("ThinProvisioned")},
    {"fsType", TEXT("xfs")},
    {"readOnly", .traits = FIELD_VALUE},
    {0},
};

static const struct shape_field volume[] = {
    {"configMap", .shape = files},
    {"secret", .shape = files},
    {"projected", .shape = files},
    {"downwardAPI", .shape = files},
    {"emptyDir", .shape = empty_dir, .type = NODE_MAP, .derive = sourceless},
    {"ephemeral", .shape = ephemeral},
    {"csi", .shape = csi},
    {"image", .shape = image},
    {"iscsi", .shape = iscsi},
    {"rbd", .shape = rbd},
    {"azureDisk", .shape = azure_disk},
    {"scaleIO", .shape = scale_io},
    {OTHER_FIELDS, .shape = read_only},
};

static const struct shape_field pod_spec[] = {
    {"containers", .shape = container},
    {"initContainers", .shape = container},
    {"volumes", .shape = volume},
    {"restartPolicy", TEXT("Always")},
    {"dnsPolicy", TEXT("ClusterFirst")},
    {"schedulerName", TEXT("default-scheduler")},
    {"terminationGracePeriodSeconds", NUMBER("30")},
    {"securityContext", .traits = FIELD_VALUE},
    {"serviceAccount", .traits = FIELD_IGNORED},
    {"serviceAccountName", .type = NODE_STRING, .derive = deprecated_account},
    {"nodeSelector", FIELD_VALUE, .shape = strings},
    {"affinity", .shape = placement},
    {"topologySpreadConstraints", .shape = placement},
    {"overhead", FIELD_VALUE, .shape = quantities},
    {"resources", .shape = resources},
    {"hostNetwork", .traits = FIELD_VALUE},
    {"hostPID", .traits = FIELD_VALUE},
    {"hostIPC", .traits = FIELD_VALUE},
    {0},
};

const struct shape_field template_shape[] = {
    {"metadata", FIELD_VALUE, .shape = metadata},
    {"spec", FIELD_VALUE, .shape = pod_spec},
    {0},
};

static const struct shape_field pod_condition[] = {{"status", TEXT("True")}, {0}};
static const struct shape_field failure_rule[] = {{"onPodConditions", .shape = pod_condition}, {0}};
static const struct shape_field failure_policy[] = {{"rules", .shape = failure_rule}, {0}};

/* A Job with neither count runs one pod to its end. */
static const char *single_completion(const struct node *spec)
{
    return node_is_set(node_get(spec, "parallelism")) ? NULL : "1";
}

const struct shape_field fixed_shape[] = {
    {"podManagementPolicy", TEXT("OrderedReady")},
    {"volumeClaimTemplates", .shape = claim},
    {"template", .shape = template_shape},
    {"selector", .shape = label_selector},
    {"completions", .type = NODE_NUMBER, .derive = single_completion},
    {"completionMode", TEXT("NonIndexed")},
    {"podFailurePolicy", .shape = failure_policy},
    {"healthCheckNodePort", .traits = FIELD_VALUE},
    {"resources", FIELD_VALUE, .shape = resources},
    {"storageClassName", .traits = FIELD_TEXT},
    {"volumeMode", TEXT("Filesystem")},
    {0},
};
