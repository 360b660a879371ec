/* What the API server refuses. manifest_answers_test.c has the fields one by one. */
#include "kube/validation/constraints.h"
#include "support/manifests.h"
#include "support/program.h"

#include <criterion/criterion.h>

TestSuite(manifest_validation, .timeout = 60);

// clang-format off
#define POD_WITH(fields) DEPLOYMENT("", fields APP(""))
#define IMAGE(text) DEPLOYMENT("", "containers: [{name: app, image: '" text "'}]")
#define JOB_PODS TEMPLATE("", "restartPolicy: Never," APP(""))
#define JOB(spec) OBJECT("batch/v1", "Job", "work", "", spec JOB_PODS)
#define CRON_JOB(name, spec) OBJECT("batch/v1", "CronJob", name, "", spec "jobTemplate: {spec: {" JOB_PODS "}}")
#define AT(schedule) CRON_JOB("work", "schedule: '" schedule "',")
#define IN_ZONE(zone) CRON_JOB("work", "schedule: '@daily', timeZone: " zone ",")
#define EXPOSED(spec) OBJECT("v1", "Service", "web", "", spec)
#define SCALER(spec) AUTOSCALER_IN("", "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3," spec)
#define DAEMONS(strategy) WORKLOAD("DaemonSet", "d", "updateStrategy: {" strategy "}," PODS("app: web"))
#define CONFIG(spec) OBJECT("apps.openshift.io/v1", "DeploymentConfig", "web", "", spec TEMPLATE("app: web", "containers: [{name: app}]"))
#define SLEEPS CONTAINER("lifecycle: {preStop: {sleep: {seconds: 5}}}")

#define AS_VERSION(version) OBJECT(version, "Deployment", "web", "", PODS("app: web"))

Test(manifest_validation, an_api_version_must_be_the_kind_s)
{
    CASES("invalid-field",
        {"apiVersion must be apps/v1", AS_VERSION("v1")},
        {"apiVersion must be apps/v1", AS_VERSION("app/v1")},
        {"apiVersion must be apps/v1", AS_VERSION("apps/v2")},
        {"apiVersion must be apps/v1", AS_VERSION("extensions/v1")},
        {"apiVersion is required (apps/v1)", AS_VERSION("''")},
        {"apiVersion must be batch/v1", OBJECT("apps/v1", "Job", "work", "", JOB_PODS)},
        {"metadata is required", "{apiVersion: apps/v1, kind: Deployment, spec: {" PODS("app: web") "}}"},
        {QUIET, AS_VERSION("apps/v1")},
        {QUIET, AS_VERSION("apps/v1beta2")},
        {QUIET, AS_VERSION("'${API}'")},
        {QUIET, OBJECT("serving.knative.dev/v1", "Service", "web", "", "")},
        {QUIET, OBJECT("v1", "DeploymentConfig", "web", "", TEMPLATE("app: web", "containers: [{name: app}]"))});
}

Test(manifest_validation, pods)
{
    CASES("invalid-field",
        {"refused: spec.template.spec.containers[app].image is required\n", IMAGE("")},
        {"imagePullPolicy is \"always\", but must be Always, IfNotPresent or Never", CONTAINER("imagePullPolicy: always")},
        {"env[PORT].value is a number, not a string", CONTAINER("env: [{name: PORT, value: 80}]")},
        {"volumeMounts[data].name is \"data\", but must name a volume", CONTAINER("volumeMounts: [{name: data, mountPath: /d}]")},
        {"may not be above its limit of 1", CONTAINER("resources: {requests: {cpu: 1001m}, limits: {cpu: 1}}")},
        {"readinessProbe.tcpSocket may not be set beside httpGet", CONTAINER("readinessProbe: {httpGet: {port: 80}, tcpSocket: {port: 80}}")},
        {"must differ from the other containers'", POD_WITH("initContainers: [{name: app, image: a}],")},
        {"takes the host's port 80 a second time", DEPLOYMENT("", "hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80}]}, {name: b, image: a, ports: [{containerPort: 80}]}]")},
        {"hostname is \"A\", but must be up to 63", POD_WITH("hostname: A, subdomain: B,")},
        {"subdomain is \"B\"", POD_WITH("hostname: A, subdomain: B,")},
        {"needs a privileged container", DEPLOYMENT("", "volumes: [{name: a}]," APP("volumeMounts: [{name: a, mountPath: /a, mountPropagation: Bidirectional}]"))},
        {"fsGroup may not be set for a Windows pod", POD_WITH("os: {name: windows}, securityContext: {fsGroup: 1},")},
        {"needs cpu or memory beside it", CONTAINER("resources: {limits: {hugepages-2Mi: 4Mi}}")},
        {"nameservers[0]", POD_WITH("dnsConfig: {nameservers: [null]},")},
        {QUIET, CONTAINER("resources: {requests: {cpu: 1000m}, limits: {cpu: 1}}")},
        {QUIET, CONTAINER("env: [{name: a.b c, value: '80'}, {name: a.b c}], imagePullPolicy: ''")},
        {QUIET, CONTAINER("ports: [{containerPort: 53}, {containerPort: 53}]")},
        {QUIET, POD_WITH("dnsConfig: {nameservers: ['::1', 010.0.0.1], searches: [., _a.b.]},")},
        {QUIET, WORKLOAD("StatefulSet", "db", SELECTS("app: db") TEMPLATE("app: db", APP("volumeMounts: [{name: data, mountPath: /d}]"))
                "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]")},
        {QUIET, CONFIG("")},
        {QUIET, ROLLOUT_OF_WEB("strategy: {canary: {}}, template: {spec: {containers: []}},")});
}

Test(manifest_validation, an_unknown_field_and_a_stored_object_are_never_refused)
{
    CASES("invalid-field",
        {QUIET, POD_WITH("aFieldOfTheFuture: {a: 1}, volumes: [{name: a, aSourceOfTheFuture: {}}],")},
        {QUIET, CONTAINER("readinessProbe: {aHandlerOfTheFuture: {port: 80}}")},
        {"readinessProbe needs httpGet, tcpSocket, exec or grpc", CONTAINER("readinessProbe: {periodSeconds: 5}")},
        {QUIET, DEPLOYMENT_IN("from: dump,", "", APP("imagePullPolicy: always"))});
}

Test(manifest_validation, only_the_older_rule_fires_where_it_says_the_same)
{
    CASES("invalid-field",
        {QUIET, WEB("replicas: '3',")},
        {QUIET, WEB(ROLLING("maxSurge: -1"))},
        {QUIET, WORKLOAD("Deployment", "web", TEMPLATE("app: web", APP("")))},
        {QUIET, SCALER("minReplicas: 4")},
        {QUIET, CONTAINER("lifecycle: {preStop: {sleep: {seconds: 31}}}")},
        {"grace period of 30 s", CONTAINER("lifecycle: {postStart: {sleep: {seconds: 31}}}")},
        {"parallelism is a string", JOB("parallelism: '3',")});
    CASES("prestop-exceeds-grace",
        {"error: Deployment default/web will be refused", CONTAINER("lifecycle: {preStop: {sleep: {seconds: 31}}}")},
        {"warning: Deployment default/web uses up", CONTAINER("lifecycle: {preStop: {sleep: {seconds: 30}}}")});
}

Test(manifest_validation, jobs_and_schedules)
{
    CASES("invalid-field",
        {"restartPolicy is required in a Job", OBJECT("batch/v1", "Job", "work", "", TEMPLATE("", APP("")))},
        {"completions is required where completionMode is Indexed", JOB("completionMode: Indexed, parallelism: 2,")},
        {"must list rising indexes", JOB("completionMode: Indexed, completions: 3, successPolicy: {rules: [{succeededIndexes: '1-3'}]},")},
        {"unless manualSelector is true", JOB(SELECTS("app: web"))},
        {"does not match the labels", JOB("manualSelector: true," SELECTS("app: web"))},
        {QUIET, JOB("manualSelector: true, selector: {matchExpressions: [{key: a, operator: DoesNotExist}]},")},
        {"at most 52 characters", CRON_JOB("a2345678901234567890123456789012345678901234567890123", "schedule: '@daily',")},
        {"five cron fields", AT("* * * *")},
        {"five cron fields", AT("0 0 * * * *")},
        {"five cron fields", AT("0 0 * * 7")},
        {"five cron fields", AT("*/0 * * * *")},
        {"five cron fields", AT("0 22-6 * * *")},
        {"five cron fields", AT("TZ=UTC 0 0 * * *")},
        {"a zone's name", IN_ZONE("CEST")},
        {"a zone's name", IN_ZONE("Etc/UTC+2")},
        {"a zone's name", IN_ZONE("Berlin/Europe")},
        {QUIET, JOB("completionMode: Indexed,")},
        {QUIET, JOB("completionMode: Indexed, completions: 4, successPolicy: {rules: [{succeededIndexes: '0,1-3'}]},")},
        {QUIET, CRON_JOB("a234567890123456789012345678901234567890123456789012", "schedule: '@every 1h30m',")},
        {QUIET, AT(" 0,30  1-23/2 ? JAN-mar Sun ")},
        {QUIET, IN_ZONE("America/Argentina/Rio_Gallegos") IN_ZONE("Etc/GMT+2") IN_ZONE("UTC")});
}

Test(manifest_validation, services_budgets_and_autoscalers)
{
    CASES("invalid-field",
        {"ports[1].name is required where there are several", EXPOSED("ports: [{name: a, port: 80}, {port: 81}]")},
        {"nodePort may not be set", EXPOSED("ports: [{port: 80, nodePort: 30080}]")},
        {"needs the type ClusterIP", EXPOSED("type: NodePort, clusterIP: None, ports: [{port: 80}]")},
        {"maxUnavailable may not be set beside minAvailable", BUDGET("b", "minAvailable: 1, maxUnavailable: 0")},
        {"minAvailable is \"1\"", BUDGET("b", "minAvailable: '1'")},
        {"needs an Object or External metric", SCALER("minReplicas: 0")},
        {QUIET, EXPOSED("clusterIP: None")},
        {QUIET, EXPOSED("type: NodePort, ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 53, nodePort: 30053, protocol: UDP}]")},
        {QUIET, SCALER("minReplicas: 0, metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}]")});
}

Test(manifest_validation, every_kind_of_strategy)
{
    CASES("strategy-invalid",
        {"maxUnavailable (1 by default) are both above 0", DAEMONS("rollingUpdate: {maxSurge: 1}")},
        {"both 0", DAEMONS("rollingUpdate: {maxUnavailable: 0}")},
        {"although the type is OnDelete", WORKLOAD("StatefulSet", "db", "updateStrategy: {type: OnDelete, rollingUpdate: {}},")},
        {"will not roll out: spec.strategy.blueGreen may not be set beside canary", ROLLOUT("strategy: {canary: {}, blueGreen: {activeService: a}}")},
        {"activeService is required", ROLLOUT("strategy: {blueGreen: {}}")},
        {"must be Custom, Recreate or Rolling", CONFIG("strategy: {type: RollingUpdate},")},
        {QUIET, DAEMONS("rollingUpdate: {maxSurge: 1, maxUnavailable: 0}")},
        {QUIET, DAEMONS("type: OnDelete, rollingUpdate: {maxUnavailable: 0}")},
        {QUIET, ROLLOUT("strategy: {canary: {maxSurge: '1'}}")},
        {QUIET, CONFIG("strategy: {type: Rolling},")});
}

#define LATEST(spec) OBJECT("apps.openshift.io/v1", "DeploymentConfig", "web", "", spec TEMPLATE("", "containers: [{name: app, image: 'web:latest'}]"))

Test(manifest_validation, a_trigger_pins_the_image_of_a_deployment_config)
{
    CASES("image-tag-mutable",
        {"DeploymentConfig default/web", LATEST("triggers: [{type: ConfigChange}],")},
        {QUIET, LATEST("triggers: [{imageChangeParams: {containerNames: [app]}}],")});
}

#define SHA "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

Test(manifest_validation, image_invalid)
{
    CASES("image-invalid",
        {"\"web:\" of container app is no valid reference (its tag is empty)", IMAGE("web:")},
        {"it has no name", IMAGE(":1.0")},
        {"left a value out", IMAGE("web:<no value>")},
        {"left a value out", IMAGE("web:%!s(<nil>)")},
        {"a tag takes", IMAGE("web:1.234567e+06")},
        {"a tag takes", IMAGE("web:1:2")},
        {"capitals", IMAGE("example.com/Shop/web:1")},
        {"name is malformed", IMAGE("/web:1")},
        {"name is malformed", IMAGE("example.com//web:1")},
        {"digest is malformed", IMAGE("web@sha256:abc")},
        {"white space", IMAGE("web:1 ")},
        {QUIET, IMAGE("localhost:5000/a__b/c--d.e:V1_rc.1@sha256:" SHA) IMAGE("Registry.example.com/web") IMAGE("[::1]:5000/web")},
        {QUIET, IMAGE("web:${TAG}") IMAGE("web:<tag>") IMAGE("IMAGE_NAME") IMAGE("gcr.io/PROJECT/web") IMAGE("ko://example.com/web")},
        {QUIET, IMAGE("")});
}
// clang-format on

static size_t refusals_on(int minor, const char *yaml)
{
    return manifest_verdicts("invalid-field", yaml, (struct rule_settings){.kube_minor = minor})
        .findings.count;
}

Test(manifest_validation, an_old_release_lacks_newer_values)
{
    const char *greater = POD_WITH("tolerations: [{key: a, operator: Gt, value: '1'}],");
    cr_expect(refusals_on(29, SLEEPS) == 1 && refusals_on(30, SLEEPS) == 0);
    cr_expect(refusals_on(34, greater) == 1 && refusals_on(0, greater) == 0);

    struct rule_settings old = {.kube_minor = 29};
    assert_contains(
        manifest_verdicts("prestop-missing", WEB("") WEB_SERVICE, old).findings.items[0]->fix,
        "exec");
}

Test(manifest_validation, each_field_has_its_own_identity_and_no_secret_is_quoted)
{
    const char *yaml =
        CONTAINER("env: [{name: A, value: 918273645}], volumeMounts: [{name: a, mountPath: /a, "
                  "subPath: /hunter2}]");
    const struct finding *finding =
        manifest_verdicts("invalid-field", yaml, (struct rule_settings){0}).findings.items[0];
    cr_assert_eq(finding->fields.count, 3);
    cr_expect_str_eq(finding->fields.items[0].below,
                     "spec.template.spec.containers[app].env[A].value");
    assert_lacks(finding->message, "918273645");
    assert_lacks(finding->message, "hunter2");
}

static void expect_quiet_with_each_open(const struct object *object, const struct node *node)
{
    for (size_t i = 0; i < node_count(node); i++) {
        struct node *child = (struct node *)&node->children[i], saved = *child;
        *child = node_make(NODE_STRING, "${VALUE}");
        child->key = saved.key;
        struct arena arena = {0};
        violation_list found = object_validate(&arena, object, (struct validation_settings){0});
        if (found.count)
            cr_expect_fail("with %s open, %s %s", text_or(saved.key, "an item"),
                           found.items[0].path, found.items[0].fault);
        arena_free(&arena);
        *child = saved;
        expect_quiet_with_each_open(object, child);
    }
}

Test(manifest_validation, a_placeholder_anywhere_in_a_sound_object_is_no_violation)
{
    const char *sound =
        shell("xz -dc fixtures/applies/answers.jsonl.xz | grep 'client side) unchanged' | "
              "sed 's/^/--- /'")
            .out;
    object_list answers = manifest_objects(sound);
    cr_assert_geq(answers.count, 19);
    for (size_t i = 0; i < answers.count; i++) {
        struct object object = manifest_object(node_get(answers.items[i].root, "new"));
        expect_quiet_with_each_open(&object, object.root);
    }
}

Test(manifest_validation, every_field_of_the_table_is_found_by_its_name)
{
    size_t fields = 0;
    for (enum api_type type = 0; type < API_TYPE_COUNT; type++) {
        EACH_FIELD (field, type) {
            cr_assert_eq(field_named(type, FIELD_SCHEMAS[field].name), field, "%s",
                         FIELD_SCHEMAS[field].name);
            fields++;
        }
    }
    cr_assert_eq(fields, API_FIELD_COUNT - 1);
}
