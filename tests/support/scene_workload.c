/* The scene's controllers and kubelet. */
#include "support/scene.h"

#include <criterion/criterion.h>

#define ANNOTATION(name) "deployment.kubernetes.io/" name
#define PROBE "'readinessProbe': {'httpGet': {'port': 80}}"

static int number_at(json_t *object, const char *path)
{
    return (int)json_integer_value(at(object, path));
}

static const char *text_of(json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    const char *copy = arena_format(test_arena(), "%s", text);
    free(text);
    return copy;
}

const char *scene_owned_by(json_t *owner)
{
    return arena_format(test_arena(),
                        "'ownerReferences': [{'apiVersion': 'apps/v1', 'kind': '%s', 'name': '%s',"
                        " 'uid': '%s', 'controller': true}]",
                        text_at(owner, "kind"), text_at(owner, "metadata.name"),
                        text_at(owner, "metadata.uid"));
}

/* The stored children of `owner` that are not being deleted, oldest first. */
static json_t *child_of(struct scene *scene, json_t *owner, size_t index)
{
    const char *uid = text_at(owner, "metadata.uid");
    for (size_t i = 0; i < json_array_size(scene->objects); i++) {
        json_t *object = json_array_get(scene->objects, i);
        json_t *metadata = json_object_get(object, "metadata");
        json_t *reference = json_array_get(json_object_get(metadata, "ownerReferences"), 0);
        if (text_equal(json_string_value(json_object_get(reference, "uid")), uid) &&
            !json_object_get(metadata, "deletionTimestamp") && index-- == 0)
            return object;
    }
    return NULL;
}

json_t *scene_pod(struct scene *scene, json_t *set, size_t index)
{
    return child_of(scene, set, index);
}

bool scene_is_ready(json_t *pod)
{
    return text_equal(text_at(pod, "status.conditions.0.status"), "True");
}

/* A condition keeps its time while its status stays. `old` may be NULL. */
static const char *condition(const struct scene *scene, json_t *old, const char *type, bool holds,
                             const char *reason)
{
    const char *status = holds ? "True" : "False", *now = scene_time(scene);
    bool stays = text_equal(text_at(old, "status"), status);
    bool is_same = stays && text_equal(text_at(old, "reason"), reason);
    return arena_format(test_arena(),
                        "{'type': '%s', 'status': '%s', 'reason': '%s', 'lastTransitionTime': '%s',"
                        " 'lastUpdateTime': '%s'}",
                        type, status, reason, stays ? text_at(old, "lastTransitionTime") : now,
                        is_same ? text_at(old, "lastUpdateTime") : now);
}

static void sync_set(struct scene *scene, json_t *set)
{
    int active = 0, ready = 0;
    for (json_t *pod; (pod = scene_pod(scene, set, (size_t)active)); active++)
        ready += scene_is_ready(pod);
    scene_patch(scene, SET_CONTROLLER, set,
                "{'status': {'observedGeneration': %d, 'replicas': %d, 'readyReplicas': %d,"
                " 'availableReplicas': %d}}",
                number_at(set, "metadata.generation"), active, ready, ready);
}

static bool has_template(const struct scene *scene, json_t *set)
{
    return json_equal(at(set, "spec.template.spec"), at(scene->deployment, "spec.template.spec"));
}

void scene_sync(struct scene *scene)
{
    json_t *web = scene->deployment, *set;
    if (!web || !scene_has(web))
        return;
    int total = 0, ready = 0, updated = 0, desired = number_at(web, "spec.replicas");
    for (size_t i = 0; (set = child_of(scene, web, i)); i++) {
        sync_set(scene, set);
        total += number_at(set, "status.replicas");
        ready += number_at(set, "status.readyReplicas");
        updated += has_template(scene, set) ? number_at(set, "status.replicas") : 0;
    }
    if (total == desired && ready == desired && updated == desired)
        scene->progress = "NewReplicaSetAvailable";
    bool is_available =
        ready >= desired - number_at(web, "spec.strategy.rollingUpdate.maxUnavailable");
    scene_patch(scene, DEPLOYMENT_CONTROLLER, web,
                "{'status': {'observedGeneration': %d, 'replicas': %d, 'updatedReplicas': %d,"
                " 'readyReplicas': %d, 'availableReplicas': %d, 'conditions': [%s, %s]}}",
                number_at(web, "metadata.generation"), total, updated, ready, ready,
                condition(scene, at(web, "status.conditions.0"), "Available", is_available,
                          is_available ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable"),
                condition(scene, at(web, "status.conditions.1"), "Progressing",
                          !text_equal(scene->progress, "ProgressDeadlineExceeded") &&
                              !text_equal(scene->progress, "ReplicaSetCreateError"),
                          scene->progress));
}

void scene_stall(struct scene *scene)
{
    scene_wait(scene, 60);
    scene->progress = "ProgressDeadlineExceeded";
    scene_sync(scene);
}

static const char *size_annotations(const struct scene *scene)
{
    int desired = number_at(scene->deployment, "spec.replicas");
    int surge = number_at(scene->deployment, "spec.strategy.rollingUpdate.maxSurge");
    return arena_format(
        test_arena(),
        "'" ANNOTATION("desired-replicas") "': '%d', '" ANNOTATION("max-replicas") "': '%d'",
        desired, desired + surge);
}

void scene_resize(struct scene *scene, const char *user, json_t *set, int replicas)
{
    bool stamps = text_equal(user, DEPLOYMENT_CONTROLLER);
    scene_patch(scene, user, set, "{'metadata': {'annotations': {%s}}, 'spec': {'replicas': %d}}",
                stamps ? size_annotations(scene) : "", replicas);
}

static int revision_of(json_t *object)
{
    json_t *revision = json_object_get(at(object, "metadata.annotations"), ANNOTATION("revision"));
    return revision ? (int)strtol(json_string_value(revision), NULL, 10) : 0;
}

static json_t *create_set(struct scene *scene, int revision, int replicas)
{
    const char *labels =
        arena_format(test_arena(), "{'app': 'web', 'pod-template-hash': 'bcdfghjk%d'}", revision);
    return scene_create(
        scene, DEPLOYMENT_CONTROLLER,
        "{'apiVersion': 'apps/v1', 'kind': 'ReplicaSet', 'metadata': {'name': 'web-bcdfghjk%d',"
        " 'labels': %s, 'annotations': {'%s': '%d', %s}, %s},"
        " 'spec': {'replicas': %d, 'selector': {'matchLabels': %s},"
        " 'template': {'metadata': {'labels': %s}, 'spec': %s}}}",
        revision, labels, ANNOTATION("revision"), revision, size_annotations(scene),
        scene_owned_by(scene->deployment), replicas, labels, labels,
        text_of(at(scene->deployment, "spec.template.spec")));
}

json_t *scene_begin_revision(struct scene *scene, int replicas)
{
    int revision = revision_of(scene->deployment) + 1;
    json_t *set;
    for (size_t i = 0; (set = child_of(scene, scene->deployment, i)); i++)
        if (has_template(scene, set))
            break;
    if (set)
        scene_patch(scene, DEPLOYMENT_CONTROLLER, set,
                    "{'metadata': {'annotations': {'%s': '%d', '%s': '%d'}}}",
                    ANNOTATION("revision"), revision, ANNOTATION("revision-history"),
                    revision_of(set));
    else
        set = create_set(scene, revision, replicas);
    scene_patch(scene, DEPLOYMENT_CONTROLLER, scene->deployment,
                "{'metadata': {'annotations': {'%s': '%d'}}, 'status': {}}", ANNOTATION("revision"),
                revision);
    scene->current_set = set;
    scene->progress = "ReplicaSetUpdated";
    scene_sync(scene);
    return set;
}

void scene_set_container(struct scene *scene, const char *user, const char *tag,
                         const char *members)
{
    scene_patch(scene, user, scene->deployment,
                "{'spec': {'template': {'spec': {'containers': [{'name': 'app', 'image': 'web:%s'"
                "%s%s}]}}}}",
                tag, *members ? ", " : "", members);
}

json_t *scene_release(struct scene *scene, const char *user, const char *tag)
{
    scene_set_container(scene, user, tag, PROBE);
    return scene_begin_revision(scene, 0);
}

void scene_declare(struct scene *scene, const char *changes)
{
    json_t *spec =
        scene_json("{'replicas': 3, 'selector': {'matchLabels': {'app': 'web'}}, "
                   "'progressDeadlineSeconds': 60,"
                   " 'strategy': {'rollingUpdate': {'maxSurge': 1, 'maxUnavailable': 0}},"
                   " 'template': {'metadata': {'labels': {'app': 'web'}},"
                   " 'spec': {'containers': [{'name': 'app', 'image': 'web:1', " PROBE "}]}}}");
    json_t *patch = scene_json("%s", text_or(changes, "{}"));
    scene_merge(spec, patch);
    scene->deployment = scene_create(
        scene, PIPELINE,
        "{'apiVersion': 'apps/v1', 'kind': 'Deployment', 'metadata': {'name': 'web'}, 'spec': %s}",
        text_of(spec));
    scene_begin_revision(scene, number_at(spec, "replicas"));
    json_decref(patch);
    json_decref(spec);
}

void scene_deploy(struct scene *scene, const char *changes)
{
    scene_declare(scene, changes);
    for (int i = number_at(scene->deployment, "spec.replicas"); i > 0; i--)
        scene_add_ready_pod(scene, scene->current_set);
    scene_wait(scene, 30);
}

struct scene *scene_start(const char *changes)
{
    struct scene *scene = scene_new();
    scene_deploy(scene, changes);
    return scene;
}

json_t *scene_add_pod(struct scene *scene, json_t *set)
{
    const char *name = text_at(set, "metadata.name");
    json_t *spec = json_copy(at(set, "spec.template.spec"));
    if (!scene->is_full)
        json_object_set_new(spec, "nodeName", json_string("node-a"));
    json_t *pod = scene_create(
        scene, SET_CONTROLLER,
        "{'apiVersion': 'v1', 'kind': 'Pod', 'metadata': {'name': '%s-%05u', 'generateName': '%s-',"
        " 'labels': %s, %s}, 'spec': %s, 'status': {'phase': 'Pending'}}",
        name, scene->serial, name, text_of(at(set, "spec.template.metadata.labels")),
        scene_owned_by(set), text_of(spec));
    json_decref(spec);
    scene_sync(scene);
    return pod;
}

json_t *scene_add_ready_pod(struct scene *scene, json_t *set)
{
    json_t *pod = scene_add_pod(scene, set);
    scene_wait(scene, 1);
    scene_pod_runs(scene, pod, true);
    return pod;
}

json_t *scene_surge(struct scene *scene, json_t *set)
{
    scene_resize(scene, DEPLOYMENT_CONTROLLER, set, number_at(set, "spec.replicas") + 1);
    return scene_add_pod(scene, set);
}

json_t *scene_victim(struct scene *scene, json_t *set)
{
    json_t *pod;
    for (size_t i = 0; (pod = scene_pod(scene, set, i)); i++)
        if (!scene_is_ready(pod))
            return pod;
    return scene_pod(scene, set, 0);
}

json_t *scene_shrink(struct scene *scene, json_t *set)
{
    scene_resize(scene, DEPLOYMENT_CONTROLLER, set, number_at(set, "spec.replicas") - 1);
    json_t *pod = scene_victim(scene, set);
    scene_stop_pod(scene, SET_CONTROLLER, pod);
    return pod;
}

void scene_roll(struct scene *scene)
{
    json_t *current = scene->current_set, *old;
    for (size_t i = 0; (old = child_of(scene, scene->deployment, i)); i++) {
        while (old != current && number_at(old, "spec.replicas") > 0) {
            if (number_at(current, "spec.replicas") <
                number_at(scene->deployment, "spec.replicas")) {
                json_t *pod = scene_surge(scene, current);
                scene_wait(scene, 1);
                scene_pod_runs(scene, pod, true);
            }
            scene_finish_pod(scene, scene_shrink(scene, old), 0);
        }
    }
}

static void report_pod(struct scene *scene, json_t *pod, const char *phase, bool is_ready,
                       const char *state)
{
    json_t *old = at(pod, "status.containerStatuses.0");
    bool restarts = at(old, "state.terminated") != NULL;
    json_t *last = at(old, restarts ? "state" : "lastState");
    const char *reason = is_ready ? "" : "ContainersNotReady";
    scene_patch(
        scene, KUBELET, pod,
        "{'status': {'phase': '%s', 'conditions': [%s, %s], 'containerStatuses': [{'name':"
        " 'app', 'ready': %s, 'restartCount': %d, 'state': %s, 'lastState': %s}]}}",
        phase, condition(scene, at(pod, "status.conditions.0"), "Ready", is_ready, reason),
        condition(scene, at(pod, "status.conditions.1"), "ContainersReady", is_ready, reason),
        is_ready ? "true" : "false", number_at(old, "restartCount") + restarts, state,
        last ? text_of(last) : "{}");
    scene_sync(scene);
}

static const char *running_since(const struct scene *scene, json_t *pod)
{
    json_t *since = at(pod, "status.containerStatuses.0.state.running.startedAt");
    return since ? json_string_value(since) : scene_time(scene);
}

void scene_pod_runs(struct scene *scene, json_t *pod, bool is_ready)
{
    report_pod(
        scene, pod, "Running", is_ready,
        arena_format(test_arena(), "{'running': {'startedAt': '%s'}}", running_since(scene, pod)));
}

void scene_pod_waits(struct scene *scene, json_t *pod, const char *reason)
{
    report_pod(scene, pod, text_at(pod, "status.phase"), false,
               arena_format(test_arena(), "{'waiting': {'reason': '%s'}}", reason));
}

static const char *ended(const struct scene *scene, json_t *pod, int code, const char *reason)
{
    return arena_format(
        test_arena(),
        "{'terminated': {'exitCode': %d, 'reason': '%s', 'startedAt': '%s', 'finishedAt': '%s'}}",
        code, reason, running_since(scene, pod), scene_time(scene));
}

void scene_pod_exits(struct scene *scene, json_t *pod, int code, const char *reason)
{
    report_pod(scene, pod, "Running", false, ended(scene, pod, code, reason));
}

void scene_stop_pod(struct scene *scene, const char *user, json_t *pod)
{
    scene_delete(scene, user, pod, 30);
    scene_sync(scene);
}

void scene_finish_pod(struct scene *scene, json_t *pod, int code)
{
    if (at(pod, "status.containerStatuses.0.state.running"))
        report_pod(scene, pod, code ? "Failed" : "Succeeded", false,
                   ended(scene, pod, code, code ? "Error" : "Completed"));
    scene_delete(scene, KUBELET, pod, 0);
}
