#include "support/manifests.h"

#include <criterion/criterion.h>

TestSuite(manifest_containers, .timeout = 60);

// clang-format off
#define HTTP "ports: [{name: http, containerPort: 8080}],"
#define READY(fields) "readinessProbe: {tcpSocket: {port: 8080}, " fields "},"
#define LIVE(fields) "livenessProbe: {tcpSocket: {port: 8080}, " fields "},"
#define STARTS(fields) "startupProbe: {tcpSocket: {port: 8080}, " fields "},"
#define BESIDE_APP(fields) "containers: [{name: app, " READY("") "}, {name: proxy, " fields "}],"
#define SIDECAR(fields) "initContainers: [{name: proxy, restartPolicy: Always, " fields "}],"
#define STOPS(command) CONTAINER("lifecycle: {preStop: {exec: {command: [" command "]}}}")
#define IMAGE(name) DEPLOYMENT("", "containers: [{name: app, image: '" name "'}]")
#define WARNED "warning: Deployment default/web"
#define NOTED "note: Deployment default/web"

Test(manifest_containers, readiness_probe_missing)
{
    CASES("readiness-probe-missing",
        {WARNED " has no readiness probe in container app", CONTAINER(HTTP)},
        {"containers a, b", DEPLOYMENT("", "containers: [{name: a}, {name: b}]")},
        {WARNED, CONTAINER("") WEB_SERVICE},
        {NOTED, CONTAINER("")},
        {NOTED, DEPLOYMENT("", "containers: [{name: app}, {name: kube-rbac-proxy, " HTTP "}]")},
        {NOTED, CONTAINER("ports: [{name: metrics, containerPort: 80}]") WEB_SERVICE},
        {NOTED, CONTAINER(HTTP) SERVICE("app: web", "{name: metrics, port: 8080}")},
        {NOTED, DEPLOYMENT("", APP(HTTP) "readinessGates: [{conditionType: lb}]")},
        {"container proxy (Service web)", DEPLOYMENT("", BESIDE_APP(HTTP)) SERVICE("app: web", "{port: 80, targetPort: http}")},
        {WARNED, DEPLOYMENT("", APP(READY("")) SIDECAR(HTTP)) SERVICE("app: web", "{port: 8080}")},
        {NOTED, DEPLOYMENT("", BESIDE_APP(HTTP)) SERVICE("app: web", "{name: metrics, port: 8080}")},
        {QUIET, DEPLOYMENT("", BESIDE_APP(HTTP))},
        {QUIET, DEPLOYMENT("", BESIDE_APP(HTTP)) WEB_SERVICE},
        {QUIET, DEPLOYMENT("", APP("") SIDECAR(READY("")))},
        {QUIET, CONTAINER(HTTP "readinessProbe: '${PROBE}'")},
        {QUIET, OBJECT("batch/v1", "Job", "web", "", TEMPLATE("", APP(HTTP)))});
}

Test(manifest_containers, probe_port_unknown)
{
    CASES("probe-port-unknown",
        {"names \"web\", and the container declares http", CONTAINER(HTTP "livenessProbe: {httpGet: {port: web}}")},
        {"container proxy", DEPLOYMENT("", APP(HTTP) SIDECAR("startupProbe: {tcpSocket: {port: http}}"))},
        {"names \"8080\"", CONTAINER(HTTP "livenessProbe: {httpGet: {port: '8080'}}")},
        {QUIET, CONTAINER(HTTP "livenessProbe: {httpGet: {port: 9999}}")},
        {QUIET, CONTAINER("livenessProbe: {httpGet: {port: '${PORT}'}}")},
        {QUIET, CONTAINER("ports: [{name: '${NAME}'}], livenessProbe: {httpGet: {port: web}}")});

    const char *two = CONTAINER("startupProbe: {httpGet: {port: a}}, livenessProbe: {httpGet: {port: b}}");
    struct verdicts verdicts = manifest_verdicts("probe-port-unknown", two, (struct rule_settings){0});
    cr_assert_eq(verdicts.findings.items[0]->aspects, ASPECT_STARTUP | ASPECT_LIVENESS);
    cr_assert_eq(verdicts.findings.items[0]->citations.count, 2);
}

Test(manifest_containers, probes_identical)
{
    CASES("probes-identical",
        {"restarted after 30 s of failures and leaves service after 30 s", CONTAINER(READY("") LIVE(""))},
        {"after 15 s", CONTAINER(READY("") LIVE("periodSeconds: 5, failureThreshold: 0"))},
        {NOTED, CONTAINER(HTTP "readinessProbe: {httpGet: {port: http}}, livenessProbe: {httpGet: {port: 8080, path: /, scheme: HTTP}}")},
        {NOTED, CONTAINER("readinessProbe: {exec: {command: [ok]}}, livenessProbe: {exec: {command: [ok]}}")},
        {QUIET, CONTAINER("readinessProbe: {exec: {command: [ok]}}, livenessProbe: {exec: {command: [up]}}")},
        {QUIET, CONTAINER("readinessProbe: {httpGet: {port: 1, path: /a}}, livenessProbe: {httpGet: {port: 1}}")},
        {QUIET, CONTAINER(READY("") LIVE("failureThreshold: 4"))},
        {QUIET, CONTAINER(READY("periodSeconds: '${P}'") LIVE(""))});
}

Test(manifest_containers, liveness_too_early)
{
    CASES("liveness-too-early",
        {"within 35 s, and readiness first runs at 36 s", CONTAINER(READY("initialDelaySeconds: 36") LIVE("initialDelaySeconds: 5"))},
        {QUIET, CONTAINER(READY("initialDelaySeconds: 30") LIVE(""))},
        {QUIET, CONTAINER(READY("initialDelaySeconds: 90") LIVE("") STARTS(""))},
        {QUIET, CONTAINER(READY("initialDelaySeconds: 90") LIVE("initialDelaySeconds: '${D}'"))},
        {QUIET, CONTAINER(LIVE(""))});
}

Test(manifest_containers, deadline_too_short)
{
    CASES("deadline-too-short",
        {"600 s: the readinessProbe of container app first runs after 600 s", CONTAINER(READY("initialDelaySeconds: 600"))},
        {"startupProbe", CONTAINER(STARTS("initialDelaySeconds: 700") READY(""))},
        {"after 700 s", DEPLOYMENT("", APP(READY("initialDelaySeconds: 300")) SIDECAR(STARTS("initialDelaySeconds: 400")))},
        {QUIET, CONTAINER(STARTS("initialDelaySeconds: 400") READY("initialDelaySeconds: 400"))},
        {QUIET, CONTAINER(READY("initialDelaySeconds: 599") LIVE("initialDelaySeconds: 900"))},
        {QUIET, DEPLOYMENT("progressDeadlineSeconds: '${D}',", APP(READY("initialDelaySeconds: 900")))},
        {QUIET, WORKLOAD("StatefulSet", "db", TEMPLATE("", APP(READY("initialDelaySeconds: 900"))))});
}

Test(manifest_containers, prestop_exceeds_grace)
{
    CASES("prestop-exceeds-grace",
        {"default grace period of 30 s in preStop: container app sleeps 30 s", STOPS("sleep, '30'")},
        {"sleeps 60 s", STOPS("/bin/sleep, 1m")},
        {"sleeps 35 s", STOPS("/bin/sh, -ec, 'sleep 20; nginx -s quit 2>&1 && sleep 15s'")},
        {"of 5 s", DEPLOYMENT("", "terminationGracePeriodSeconds: 5," APP("lifecycle: {preStop: {sleep: {seconds: 5}}}"))},
        {QUIET, STOPS("sleep, '29'")},
        {QUIET, STOPS("sleep")},
        {QUIET, STOPS("sh, -c")},
        {QUIET, STOPS("sh, -c, 'sleep $WAIT'")},
        {QUIET, STOPS("sh, -c, 'sleep 60 & drain'")},
        {QUIET, STOPS("sh, -c, 'drain || sleep 60'")},
        {QUIET, STOPS("sh, -c, 'if busy; then true; sleep 60; fi'")},
        {QUIET, STOPS("sh, -c, 'echo sleep 60'")},
        {QUIET, DEPLOYMENT("", "terminationGracePeriodSeconds: 0," APP(""))},
        {QUIET, DEPLOYMENT("", "terminationGracePeriodSeconds: '${G}'," APP("lifecycle: {preStop: {sleep: {seconds: 50}}}"))});
}

Test(manifest_containers, prestop_missing)
{
    CASES("prestop-missing",
        {"Service web", WEB("") WEB_SERVICE},
        {QUIET, WEB("") SERVICE("app: other", "")},
        {QUIET, DEPLOYMENT("", BESIDE_APP("lifecycle: {preStop: {httpGet: {port: 1}}}")) WEB_SERVICE});
}

#define MEMORY_ONLY CONTAINER("resources: {requests: {memory: 1Gi}}")
#define ON(resource, type) "metrics: [{resource: {name: " resource ", target: {type: " type "}}}]"

Test(manifest_containers, requests_missing)
{
    CASES("requests-missing",
        {NOTED " requests no CPU or memory for container app", WEB("")},
        {"no CPU for", MEMORY_ONLY},
        {WARNED, MEMORY_ONLY AUTOSCALER("")},
        {"its CPU utilization", MEMORY_ONLY AUTOSCALER(ON("cpu", "Utilization"))},
        {WARNED, MEMORY_ONLY KEDA("triggers: [{type: cpu, metricType: Utilization}]")},
        {WARNED, MEMORY_ONLY ROLLOUT_OF_WEB("") AUTOSCALER_IN("", TARGETS("Rollout", "web"))},
        {NOTED, MEMORY_ONLY AUTOSCALER(ON("cpu", "AverageValue"))},
        {NOTED, MEMORY_ONLY AUTOSCALER(ON("memory", "Utilization"))},
        {NOTED, MEMORY_ONLY AUTOSCALER("metrics: [{containerResource: {name: cpu, container: other, target: {type: Utilization}}}]")},
        {QUIET, CONTAINER("resources: {limits: {cpu: 1, memory: 1Gi}}")},
        {QUIET, DEPLOYMENT("", APP("") "resources: {requests: {cpu: 1, memory: 1Gi}}")},
        {QUIET, MEMORY_ONLY OBJECT("v1", "LimitRange", "l", "", "limits: [{type: Container, defaultRequest: {cpu: 1}}]")});
    struct verdicts verdicts = manifest_verdicts("requests-missing", MEMORY_ONLY, (struct rule_settings){0});
    cr_assert_eq(verdicts.findings.items[0]->aspects, ASPECT_CPU);
}

Test(manifest_containers, image_tag_mutable)
{
    CASES("image-tag-mutable",
        {"web in container app", IMAGE("web")},
        {WARNED, IMAGE("registry.example.com:5000/web")},
        {WARNED, IMAGE("shop/web:latest")},
        {"busybox in container setup", DEPLOYMENT("", APP("") "initContainers: [{name: setup, image: busybox}]")},
        {QUIET, IMAGE("registry.example.com:5000/web:1")},
        {QUIET, IMAGE("web:latest@sha256:0123")},
        {QUIET, IMAGE("web:latest-alpine")},
        {QUIET, IMAGE("${IMAGE}")},
        {QUIET, IMAGE("IMAGE_NAME")},
        {QUIET, IMAGE("ko://example.com/cmd/web")});
}

#define HAS(kind, name) OBJECT("v1", kind, name, "", "")

Test(manifest_containers, reference_missing)
{
    CASES("reference-missing",
        {"input: ConfigMap b\n", DEPLOYMENT("", APP("envFrom: [{configMapRef: {name: b}}]") "volumes: [{configMap: {name: b}}]") HAS("ConfigMap", "a")},
        {"ConfigMap b", CONTAINER("env: [{valueFrom: {configMapKeyRef: {name: b}}}]") HAS("ConfigMap", "a")},
        {"ConfigMap b", DEPLOYMENT("", "volumes: [{projected: {sources: [{configMap: {name: b}}]}}]") HAS("ConfigMap", "a")},
        {"ServiceAccount b", DEPLOYMENT("", "serviceAccountName: b") HAS("ServiceAccount", "a")},
        {"PersistentVolumeClaim b", DEPLOYMENT("", "volumes: [{persistentVolumeClaim: {claimName: b}}]") HAS("PersistentVolumeClaim", "a")},
        {QUIET, DEPLOYMENT("", "serviceAccountName: b") HAS("ConfigMap", "a")},
        {QUIET, DEPLOYMENT("", "serviceAccountName: default") HAS("ServiceAccount", "a")},
        {QUIET, DEPLOYMENT("", "serviceAccountName: b") HAS("ServiceAccount", "'${NAME}'")},
        {QUIET, DEPLOYMENT("", "volumes: [{configMap: {name: b, optional: true}}]") HAS("ConfigMap", "a")});
}

Test(manifest_containers, field_misplaced)
{
    CASES("field-misplaced",
        {"spec.template.spec.containers[app].readynessProbe should be spelt readinessProbe", CONTAINER("readynessProbe: {}")},
        {"spec.Replicas should be spelt replicas", WEB("Replicas: 2,")},
        {"Memory should be spelt memory", CONTAINER("resources: {requests: {Memory: 1Gi}}")},
        {"spec.template.spec.replicas belongs under spec\n", DEPLOYMENT("", "replicas: 2")},
        {"maxSurge belongs under spec.strategy.rollingUpdate", WEB("strategy: {maxSurge: 1},")},
        {"requests belongs under spec.template.spec.containers[app].resources", CONTAINER("requests: {cpu: 1}")},
        {"periodSeconds belongs under spec.template.spec.containers[app].readinessProbe\n", CONTAINER("readinessProbe: {httpGet: {periodSeconds: 1}}")},
        {"terminationGracePeriodSeconds belongs under spec.template.spec\n", CONTAINER("terminationGracePeriodSeconds: 5")},
        {"error: Deployment default/web will be refused: spec.replicas is a string, not an integer", WEB("replicas: '2',")},
        {"spec.replicas is -1, but may not be negative", WEB("replicas: -1,")},
        {"containers is a map, not a list", DEPLOYMENT("", "containers: {name: app}")},
        {"ports[0] is a number, not a map", CONTAINER("ports: [80]")},
        {"labels.version is a number, not a string", WORKLOAD("DaemonSet", "d", TEMPLATE("version: 1.2", ""))},
        {"memory is \"512MB\", but must be a quantity", CONTAINER("resources: {limits: {memory: 512MB}}")},
        {"spec.replicas is given twice", WEB("replicas: 1, replicas: 2,")},
        {"labels.a is given twice", WORKLOAD("DaemonSet", "d", TEMPLATE("a, b, c, d, e, f, g, h, i, j, k, l, m, o, p, q, a", ""))},
        {QUIET, WEB("replicas: '${COUNT}', strategy: null, aFieldOfTheFuture: 1,")},
        {QUIET, CONTAINER("resources: {limits: {example.com/gpu: 1, hugepages-2Mi: 1Gi, cpu: 0.5}}")},
        {QUIET, CONTAINER("imagePullPolcy: Always")},
        {QUIET, CONTAINER(LIVE("terminationGracePeriodSeconds: 5"))},
        {QUIET, DEPLOYMENT("", "restartPolicy: Always, serviceAccount: a, volumes: [{name: a, image: {}}]")},
        {QUIET, ROLLOUT(PODS("app: web") "strategy: {canary: {maxSurge: 1}}")});
}
