/* Files that hold objects in several versions, and do not say which were deleted. */
#include "support/scene.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(streams, .timeout = 120);

/* Prints the object as `kubectl get -w` does, under the next version. */
static void watch(struct scene *scene, struct buffer *stream, json_t *object)
{
    json_object_set_new(at(object, "metadata"), "resourceVersion",
                        json_sprintf("%u", ++scene->serial));
    char *text = json_dumps(object, JSON_INDENT(4));
    buffer_format(stream, "%s\n", text);
    free(text);
}

static struct scene *watch_start(struct buffer *stream)
{
    struct scene *scene = scene_start(NULL);
    watch(scene, stream, scene->deployment);
    watch(scene, stream, scene->current_set);
    for (size_t i = 0; i < 3; i++)
        watch(scene, stream, scene_pod(scene, scene->current_set, i));
    scene_wait(scene, 60);
    return scene;
}

static const char *state_of(struct buffer *stream)
{
    return shell("rollaudit state %s", scratch_file("watch.json", buffer_text(stream))).out;
}

Test(streams, a_watched_pod_is_gone_once_its_grace_period_is_0)
{
    struct buffer stream = {0};
    struct scene *scene = watch_start(&stream);
    json_t *pod = scene_pod(scene, scene->current_set, 0);
    scene_stop_pod(scene, ADMIN, pod);
    watch(scene, &stream, pod);
    assert_contains(state_of(&stream), "terminating");

    scene_finish_pod(scene, pod, 0);
    watch(scene, &stream, pod);
    assert_lacks(state_of(&stream), text_at(pod, "metadata.name"));
    buffer_free(&stream);
}

Test(streams, a_deployment_that_a_watch_repeats_unchanged_may_be_gone)
{
    struct buffer stream = {0};
    struct scene *scene = watch_start(&stream);
    scene_patch(scene, ADMIN, scene->deployment, "{'metadata': {'labels': {'team': 'a'}}}");
    watch(scene, &stream, scene->deployment);
    assert_contains(state_of(&stream), "ready 3/3");

    watch(scene, &stream, scene->deployment);
    json_t *pod = scene_pod(scene, scene->current_set, 0);
    scene_stop_pod(scene, GARBAGE_COLLECTOR, pod);
    watch(scene, &stream, pod);
    assert_contains(state_of(&stream), "/?, floor ?");
    buffer_free(&stream);
}

Test(streams, what_the_last_list_of_a_file_lacks_is_not_said_to_run)
{
    const char *text = shell("cd fixtures/recordings/crashloop-undo && "
                             "gzip -dc dump-stalled.json.gz dump.json.gz | rollaudit state -")
                           .out;
    assert_contains(text, "ready 4/4");
    assert_contains(text, "web-5777b8758f-997hr  unknown");
    assert_contains(text, "web-6446cdc57f-rx9w6  ready");
}
