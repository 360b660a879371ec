#include "base/list.h"
#include "decode/message.h"

#include <criterion/criterion.h>

TestSuite(message, .timeout = 60);

#define FORBIDDEN "Error creating: pods \"web-1\" is forbidden: "

static bool is(struct span span, const char *expected)
{
    return expected ? span_is(span, expected) : span.length == 0;
}

Test(message, names_the_object_at_fault)
{
    static const struct {
        const char *reason, *message;
        enum sign sign;
        const char *kind, *name, *part;
    } cases[] = {
        {"FailedCreate", FORBIDDEN "exceeded quota: team, requested: limits.cpu=1, used: 2",
         SIGN_QUOTA, "ResourceQuota", "team", "limits.cpu"},
        {"FailedCreate", FORBIDDEN "failed quota: team: must specify requests.memory for: app",
         SIGN_QUOTA, "ResourceQuota", "team", "requests.memory"},
        {"FailedCreate", FORBIDDEN "maximum cpu usage per Container is 1, but limit is 2",
         SIGN_LIMIT_RANGE, "LimitRange", NULL, "cpu"},
        {"FailedCreate", FORBIDDEN "violates PodSecurity \"restricted:v1.30\": runAsNonRoot",
         SIGN_POD_SECURITY, "Namespace", NULL, "restricted:v1.30"},
        {"FailedCreate", FORBIDDEN "error looking up service account shop/web: not found",
         SIGN_ACCOUNT_MISSING, "ServiceAccount", "web", NULL},
        {"FailedCreate", FORBIDDEN "no PriorityClass with name high was found", SIGN_CLASS_MISSING,
         "PriorityClass", "high", NULL},
        {"FailedCreate", "admission webhook \"a.io\" denied the request: exceeded quota: mine",
         SIGN_WEBHOOK_DENIED, NULL, "a.io", NULL},
        {"FailedCreate", "failed calling webhook \"a.io\": Post \"https://gate.ops.svc:443/?t=1\"",
         SIGN_WEBHOOK_SILENT, NULL, "a.io", "gate.ops.svc"},
        {"FailedCreate", FORBIDDEN "ValidatingAdmissionPolicy 'p' with binding 'b' denied request",
         SIGN_POLICY_DENIED, "ValidatingAdmissionPolicy", "p", "b"},
        {"FailedCreate", FORBIDDEN "no reason that we know", SIGN_REFUSED, NULL, NULL, NULL},
        {"Failed", "Error: secret \"login\" not found", SIGN_CONFIG_ERROR, "Secret", "login", NULL},
        {"CreateContainerConfigError", "couldn't find key DB_URL in ConfigMap shop/settings",
         SIGN_CONFIG_ERROR, "ConfigMap", "settings", "DB_URL"},
        {"CreateContainerError", NULL, SIGN_CONFIG_ERROR, NULL, NULL, NULL},
        {"Failed", "Failed to pull image \"web:1\": pull QPS exceeded", SIGN_PASSING, NULL, NULL,
         NULL},
        {"FailedMount", "MountVolume.SetUp failed for volume \"v\" : configmap \"c\" not found",
         SIGN_MOUNT_FAILED, "ConfigMap", "c", NULL},
        {"FailedAttachVolume", "Multi-Attach error for volume \"pv\"", SIGN_VOLUME_IN_USE, NULL,
         NULL, NULL},
        {"FailedAttachVolume", "Waiting for detach for volume \"pv\"", SIGN_VOLUME_IN_USE, NULL,
         NULL, NULL},
        {"Unschedulable", "0/3 nodes are available: persistentvolumeclaim \"data\" not found.",
         SIGN_CLAIM_UNREADY, "PersistentVolumeClaim", "data", NULL},
        {"Preempted", "Preempted by pod 8a81-94d2 on node n", SIGN_PREEMPTED, "Pod", NULL,
         "8a81-94d2"},
        {"Preempted", "Preempted by ml/train-1 on node n", SIGN_PREEMPTED, "Pod", "train-1", NULL},
        {"Preempted", "Preempted by a pod on node n", SIGN_PREEMPTED, NULL, NULL, NULL},
        {"SuccessfulCreate", "Create Pod db-0 in StatefulSet db successful", SIGN_POD_CREATED,
         "Pod", "db-0", NULL},
        {"Killing", "Container startup failed liveness probe, will be restarted",
         SIGN_LIVENESS_KILL, NULL, NULL, NULL},
        {"OutOfmemory", NULL, SIGN_KUBELET_REJECTION, NULL, NULL, NULL},
        {"FailedCreateX", "exceeded quota: team", SIGN_NONE, NULL, NULL, NULL},
        {NULL, NULL, SIGN_NONE, NULL, NULL, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct meaning meaning = message_meaning(cases[i].reason, cases[i].message);
        cr_expect(meaning.sign == cases[i].sign && text_equal(meaning.kind, cases[i].kind) &&
                      is(meaning.name, cases[i].name) && is(meaning.part, cases[i].part),
                  "case %zu: %s", i, text_or(cases[i].message, ""));
    }
}

Test(message, the_schedulers_account_of_preemption_is_left_out)
{
    struct meaning meaning = message_meaning(
        "FailedScheduling", "0/2 nodes are available: 1 Too many pods, 1 node(s) were "
                            "unschedulable. preemption: 1 node(s) had untolerated taint(s).");
    cr_expect_eq(meaning.misfits, MISFIT_RESOURCES | MISFIT_CORDON);
    cr_expect(
        is(meaning.gist, "0/2 nodes are available: 1 Too many pods, 1 node(s) were unschedulable"));
}

Test(message, a_progressing_condition_names_its_replica_set)
{
    struct meaning done = progress_meaning("ReplicaSet \"web-1\" has successfully progressed.");
    struct meaning found = progress_meaning("Found new replica set \"web-2\"");
    cr_expect(done.sign == SIGN_SET_PROGRESS && is(done.name, "web-1"));
    cr_expect(found.sign == SIGN_SET_CHOSEN && is(found.name, "web-2"));
    cr_expect_eq(progress_meaning("Deployment is paused").sign, SIGN_NONE);
}
