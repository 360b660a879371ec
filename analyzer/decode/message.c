#include "decode/message.h"

#include "base/list.h"
#include "base/span.h"
#include "kube/reasons.h"

#define FIELD_MARKS "*@#"

/* A wording may stand anywhere in a message. In it `*` skips any text, `@` is the object's name,
 * with its namespace where one is written, and `#` is the part. */
struct wording {
    const char *text; /* "" fits any message */
    enum sign sign;
    const char *kind;
};

/* The first that fits counts. A webhook or a policy can say anything, so they come first. */
static const struct wording refusals[] = {
    {"admission webhook \"@\" denied", SIGN_WEBHOOK_DENIED, NULL},
    {"failed calling*webhook \"@\"*https://#", SIGN_WEBHOOK_SILENT, NULL},
    {"failed calling*webhook \"@\"", SIGN_WEBHOOK_SILENT, NULL},
    {"ValidatingAdmissionPolicy '@' with binding '#'", SIGN_POLICY_DENIED,
     "ValidatingAdmissionPolicy"},
    {"ValidatingAdmissionPolicy '@' denied", SIGN_POLICY_DENIED, "ValidatingAdmissionPolicy"},
    {"policy '@' with binding '#' denied", SIGN_POLICY_DENIED, "MutatingAdmissionPolicy"},
    {"Operation cannot be fulfilled", SIGN_PASSING, NULL},
    {"because it is being terminated", SIGN_NAMESPACE_ENDING, NULL},
    {"exceeded quota: @, requested: #", SIGN_QUOTA, "ResourceQuota"},
    {"failed quota: @: must specify #", SIGN_QUOTA, "ResourceQuota"},
    {"exceeded quota: @", SIGN_QUOTA, "ResourceQuota"},
    {"failed quota: @", SIGN_QUOTA, "ResourceQuota"},
    {"status unknown for quota: @", SIGN_QUOTA, "ResourceQuota"},
    {"insufficient quota", SIGN_QUOTA, "ResourceQuota"},
    {"imum # usage per ", SIGN_LIMIT_RANGE, "LimitRange"},
    {" max limit to request ratio per ", SIGN_LIMIT_RANGE, "LimitRange"},
    {"violates PodSecurity \"#\"", SIGN_POD_SECURITY, "Namespace"},
    {"error looking up service account @", SIGN_ACCOUNT_MISSING, "ServiceAccount"},
    {"serviceaccount \"@\" not found", SIGN_ACCOUNT_MISSING, "ServiceAccount"},
    {"no PriorityClass with name @", SIGN_CLASS_MISSING, "PriorityClass"},
    {"RuntimeClass \"@\" not found", SIGN_CLASS_MISSING, "RuntimeClass"},
    {"The disruption budget @ needs", SIGN_BUDGET, "PodDisruptionBudget"},
    {"disruption budget", SIGN_BUDGET, "PodDisruptionBudget"},
    {"more than one PodDisruptionBudget", SIGN_BUDGET, "PodDisruptionBudget"},
    {"Apply failed", SIGN_FIELD_CONFLICT, NULL},
    {"", SIGN_REFUSED, NULL},
    {0},
};

static const struct wording scheduling[] = {
    {"skip schedule deleting pod", SIGN_PASSING, NULL},
    {"ReadWriteOncePod", SIGN_CLAIM_IN_USE, "PersistentVolumeClaim"},
    {"persistentvolumeclaim \"@\"", SIGN_CLAIM_UNREADY, "PersistentVolumeClaim"},
    {"persistentvolumeclaim", SIGN_CLAIM_UNREADY, "PersistentVolumeClaim"},
    {"PersistentVolumeClaim", SIGN_CLAIM_UNREADY, "PersistentVolumeClaim"},
    {"", SIGN_NO_NODE, NULL},
    {0},
};

static const struct wording mounting[] = {
    {"failed to sync configmap cache", SIGN_PASSING, NULL},
    {"failed to sync secret cache", SIGN_PASSING, NULL},
    {"Multi-Attach error", SIGN_VOLUME_IN_USE, NULL},
    {"Waiting for detach", SIGN_VOLUME_IN_USE, NULL},
    {"ReadWriteOncePod", SIGN_VOLUME_IN_USE, NULL},
    {"configmap \"@\" not found", SIGN_MOUNT_FAILED, "ConfigMap"},
    {"secret \"@\" not found", SIGN_MOUNT_FAILED, "Secret"},
    {"non-existent config key: #", SIGN_MOUNT_FAILED, "ConfigMap"},
    {"non-existent secret key: #", SIGN_MOUNT_FAILED, "Secret"},
    {"serviceaccounts \"@\" not found", SIGN_MOUNT_FAILED, "ServiceAccount"},
    {"error processing PVC @", SIGN_MOUNT_FAILED, "PersistentVolumeClaim"},
    {"for volume \"#\"", SIGN_MOUNT_FAILED, NULL},
    {"", SIGN_MOUNT_FAILED, NULL},
    {0},
};

static const struct wording pulling[] = {
    {"pull QPS exceeded", SIGN_PASSING, NULL},
    {"", SIGN_PULL_FAILED, NULL},
    {0},
};

/* The Event's reason, Failed, is the same for all that a container's start can meet. */
static const struct wording starting[] = {
    {"pull QPS exceeded", SIGN_PASSING, NULL},
    {"failed to sync configmap cache", SIGN_PASSING, NULL},
    {"failed to sync secret cache", SIGN_PASSING, NULL},
    {"Failed to pull image", SIGN_PULL_FAILED, NULL},
    {"ErrImage", SIGN_PULL_FAILED, NULL},
    {"ImagePullBackOff", SIGN_PULL_FAILED, NULL},
    {"InvalidImageName", SIGN_PULL_FAILED, NULL},
    {"secret \"@\"", SIGN_CONFIG_ERROR, "Secret"},
    {"configmap \"@\"", SIGN_CONFIG_ERROR, "ConfigMap"},
    {"couldn't find key # in Secret @", SIGN_CONFIG_ERROR, "Secret"},
    {"couldn't find key # in ConfigMap @", SIGN_CONFIG_ERROR, "ConfigMap"},
    {"runAsNonRoot", SIGN_CONFIG_ERROR, NULL},
    {0},
};

static const struct wording probing[] = {
    {"Readiness probe", SIGN_READINESS_FAILED, NULL},
    {"Liveness probe", SIGN_LIVENESS_FAILED, NULL},
    {"Startup probe", SIGN_STARTUP_FAILED, NULL},
    {0},
};

static const struct wording killing[] = {
    {"Stopping container", SIGN_STOPPING, NULL},
    {"startup probe, will be restarted", SIGN_STARTUP_KILL, NULL},
    {"probe, will be restarted", SIGN_LIVENESS_KILL, NULL},
    {"definition changed", SIGN_REDEFINED, NULL},
    {0},
};

static const struct wording backing_off[] = {
    {"restarting failed", SIGN_CRASH_LOOP, NULL},
    {"pulling image", SIGN_PULL_FAILED, NULL},
    {0},
};

static const struct wording preempting[] = {
    {"Preempted by pod # on node", SIGN_PREEMPTED, "Pod"},
    {"Preempted by @ on node", SIGN_PREEMPTED, "Pod"},
    {0},
};

/* A StatefulSet's controller has the second wording. */
static const struct wording creating[] = {
    {"Created pod: @", SIGN_POD_CREATED, "Pod"},
    {"reate Pod @ in StatefulSet", SIGN_POD_CREATED, "Pod"},
    {0},
};

static const struct wording deleting[] = {
    {"Deleted pod: @", SIGN_POD_DELETED, "Pod"},
    {"elete Pod @ in StatefulSet", SIGN_POD_DELETED, "Pod"},
    {0},
};

static const struct wording progressing[] = {
    {"ReplicaSet \"@\"", SIGN_SET_PROGRESS, "ReplicaSet"},
    {"replica set \"@\"", SIGN_SET_CHOSEN, "ReplicaSet"},
    {0},
};

#define ONLY(text, sign, kind) ((const struct wording[]){{text, sign, kind}, {0}})

static const struct reason {
    const char *name; /* one that ends in `*` is a prefix */
    const struct wording *wordings;
    enum sign otherwise;
} reasons[] = {
    {REASON_SCHEDULED, ONLY("assigned * to @", SIGN_SCHEDULED, "Node"), SIGN_SCHEDULED},
    {REASON_STARTED, NULL, SIGN_STARTED},
    {REASON_KILLING, killing, SIGN_NONE},
    {REASON_UNHEALTHY, probing, SIGN_NONE},
    {"SuccessfulCreate", creating, SIGN_NONE},
    {REASON_SUCCESSFUL_DELETE, deleting, SIGN_NONE},
    {REASON_BACK_OFF, backing_off, SIGN_NONE},
    {"CrashLoopBackOff", NULL, SIGN_CRASH_LOOP},
    {"SandboxChanged", NULL, SIGN_SANDBOX_CHANGED},
    {REASON_NODE_NOT_READY, NULL, SIGN_NODE_NOT_READY},
    {"TaintManagerEviction", ONLY("Marking", SIGN_TAINT_EVICTION, NULL), SIGN_NONE},
    {REASON_EVICTED, ONLY("Pod was rejected", SIGN_KUBELET_REJECTION, NULL), SIGN_KUBELET_EVICTION},
    {"Preempted", preempting, SIGN_PREEMPTED},
    {"OutOf*", NULL, SIGN_KUBELET_REJECTION},
    {"NodeAffinity", NULL, SIGN_KUBELET_REJECTION},
    {"NodePorts", NULL, SIGN_KUBELET_REJECTION},
    {"UnexpectedAdmissionError", NULL, SIGN_KUBELET_REJECTION},
    {"TopologyAffinityError", NULL, SIGN_KUBELET_REJECTION},
    {"SMTAlignmentError", NULL, SIGN_KUBELET_REJECTION},
    {"SysctlForbidden", NULL, SIGN_KUBELET_REJECTION},
    {"AppArmor", NULL, SIGN_KUBELET_REJECTION},
    {"PodOSNotSupported", NULL, SIGN_KUBELET_REJECTION},
    {"PodOSSelectorNodeLabelDoesNotMatch", NULL, SIGN_KUBELET_REJECTION},
    {REASON_FAILED_SCHEDULING, scheduling, SIGN_NONE},
    {"Unschedulable", scheduling, SIGN_NONE},
    {"FailedMount", mounting, SIGN_NONE},
    {"FailedAttachVolume", mounting, SIGN_NONE},
    {"FailedMapVolume", mounting, SIGN_NONE},
    {"FailedCreatePodSandBox", NULL, SIGN_SANDBOX_FAILED},
    {"Failed", starting, SIGN_NONE},
    {"CreateContainerConfigError", starting, SIGN_CONFIG_ERROR},
    {"CreateContainerError", starting, SIGN_CONFIG_ERROR},
    {"ErrImage*", pulling, SIGN_NONE},
    {"ImagePullBackOff", pulling, SIGN_NONE},
    {"InvalidImageName", pulling, SIGN_NONE},
    {"ImageInspectError", pulling, SIGN_NONE},
    {"InspectFailed", pulling, SIGN_NONE},
    {"RegistryUnavailable", pulling, SIGN_NONE},
    {"SignatureValidationFailed", pulling, SIGN_NONE},
    {"FailedToRetrieveImagePullSecret", ONLY("secrets (@", SIGN_PULL_SECRET_MISSING, "Secret"),
     SIGN_PULL_SECRET_MISSING},
    {REASON_FAILED_CREATE, refusals, SIGN_NONE},
    {REASON_REPLICA_SET_CREATE_ERROR, refusals, SIGN_NONE},
};

static const struct {
    const char *text;
    enum misfit misfit;
} misfits[] = {
    {"Insufficient ", MISFIT_RESOURCES},
    {"Too many pods", MISFIT_RESOURCES},
    {" taint", MISFIT_TAINT},
    {"were unschedulable", MISFIT_CORDON},
    {"node affinity/selector", MISFIT_NODE_LABELS},
    {"match Pod's node affinity", MISFIT_NODE_LABELS},
    {"match node selector", MISFIT_NODE_LABELS},
    {"pod affinity rules", MISFIT_POD_AFFINITY},
    {"anti-affinity", MISFIT_ANTI_AFFINITY},
    {"topology spread", MISFIT_SPREAD},
    {"free ports", MISFIT_PORTS},
    {"volume node affinity", MISFIT_VOLUME},
    {"PersistentVolume's node affinity", MISFIT_VOLUME},
    {"max volume count", MISFIT_VOLUME},
};

/* Takes a name, or a key, off the text. Punctuation that ends a phrase is no part of it. */
static struct span take_name(struct span *text)
{
    struct span name = {text->data, 0};
    while (name.length < text->length &&
           (is_letter_or_digit(name.data[name.length]) || strchr("-_./:", name.data[name.length])))
        name.length++;
    while (name.length && strchr("./:", name.data[name.length - 1]))
        name.length--;
    *text = span_after(*text, name.length);
    return name;
}

static bool take_literal(struct span *text, struct span literal, bool may_skip)
{
    for (struct span rest = *text; rest.length >= literal.length; rest = span_after(rest, 1)) {
        if (memcmp(rest.data, literal.data, literal.length) == 0) {
            *text = span_after(rest, literal.length);
            return true;
        }
        if (!may_skip)
            break;
    }
    return false;
}

/* Each literal is looked for once, so a message costs no more than its length. */
static bool fits(const char *wording, struct span text, struct meaning *meaning)
{
    for (char mark = '*'; mark; mark = *wording++) {
        if (mark != '*') {
            struct span *field = mark == '@' ? &meaning->name : &meaning->part;
            *field = take_name(&text);
            if (!field->length)
                return false;
        }
        struct span literal = {wording, strcspn(wording, FIELD_MARKS)};
        if (!take_literal(&text, literal, mark == '*'))
            return false;
        wording += literal.length;
    }
    return true;
}

static struct span text_before(struct span text, const char *tail)
{
    struct span found = span_from(text, tail);
    if (found.data && found.data > text.data)
        text.length = (size_t)(found.data - text.data) - (found.data[-1] == '.');
    return text;
}

/* The scheduler's account of preemption speaks of other nodes than the pod needs. */
static struct span gist_of(struct span text, const struct wording *wordings)
{
    static const char creating_error[] = "Error creating: ", error[] = "Error: ";
    if (wordings == scheduling)
        return text_before(text_before(text, " no new claims to deallocate"), " preemption: ");
    if (wordings == refusals && span_contains(text, creating_error))
        return span_after(span_from(text, creating_error), strlen(creating_error));
    return span_starts_with(text, error) ? span_after(text, strlen(error)) : text;
}

static struct meaning look_up(const struct wording *wordings, enum sign otherwise,
                              const char *message)
{
    struct span text = span_of(text_or(message, ""));
    struct meaning meaning = {.sign = otherwise};
    for (const struct wording *wording = wordings; wording && wording->text; wording++) {
        struct meaning trial = {.sign = wording->sign, .kind = wording->kind};
        if (fits(wording->text, text, &trial)) {
            meaning = trial;
            break;
        }
    }
    if (span_contains(meaning.name, "/"))
        meaning.namespace = take_until(&meaning.name, '/');
    if (meaning.sign == SIGN_WEBHOOK_SILENT && meaning.part.data)
        meaning.part.length = strcspn(meaning.part.data, ":/?\"");
    if (message)
        meaning.gist = gist_of(text, wordings);
    for (size_t i = 0; wordings == scheduling && i < COUNT_OF(misfits); i++)
        meaning.misfits |= span_contains(meaning.gist, misfits[i].text) ? misfits[i].misfit : 0;
    return meaning;
}

static bool is_reason(const char *reason, const char *name)
{
    while (*name && *name == *reason) {
        name++;
        reason++;
    }
    return *name == '*' || *name == *reason;
}

struct meaning message_meaning(const char *reason, const char *message)
{
    for (size_t i = 0; reason && i < COUNT_OF(reasons); i++)
        if (is_reason(reason, reasons[i].name))
            return look_up(reasons[i].wordings, reasons[i].otherwise, message);
    return look_up(NULL, SIGN_NONE, message);
}

struct meaning refusal_meaning(const char *message)
{
    return look_up(refusals, SIGN_REFUSED, message);
}

/* Each list is "NAME=QUANTITY,..." and has the same resources, so the first of each is the part. */
static struct span first_figure(struct span text, const char *list)
{
    struct span rest = span_from(text, list);
    take_until(&rest, '=');
    return take_name(&rest);
}

struct quota_figures quota_figures_of(const struct meaning *refusal)
{
    return (struct quota_figures){first_figure(refusal->gist, ", requested: "),
                                  first_figure(refusal->gist, ", used: ")};
}

struct meaning progress_meaning(const char *message)
{
    return look_up(progressing, SIGN_NONE, message);
}
