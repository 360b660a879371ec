#include "kube/image.h"
#include "manifest/common/check.h"

static bool is_mutable(const char *text)
{
    if (text_is_empty(text))
        return false;
    struct image image = image_split(text);
    return !image.digest.data && (!image.tag.data || span_is(image.tag, "latest")) &&
           !image_fault(text);
}

/* OpenShift puts a digest in place of the image of each container that a trigger names. */
static bool is_set_by_trigger(const struct member *member, const struct container *container)
{
    const struct node *triggers = node_get(member->spec, "triggers");
    NODE_EACH (trigger, triggers) {
        if (node_list_has(node_at(trigger, "imageChangeParams.containerNames"), container->name))
            return true;
    }
    return false;
}

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    struct faults faults = {0};
    EACH_CONTAINER (container, &member->maker->pod) {
        const struct node *image = node_get(container->node, "image");
        if (is_mutable(node_string(image)) && !is_set_by_trigger(member, container))
            faults_add(&faults, image, "%s in container %s", image->text, container->name);
    }
    faults_report(&faults, out, member->object, "runs whatever was pushed last: ", "");
}

const struct rule rule_image_tag_mutable = {
    .id = "image-tag-mutable",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_WARNING,
    .summary = "A rollback would not bring the old code back",
    .why = "An image with no tag, or with `latest`, is whatever was pushed last. Pods of one "
           "revision may run different code, pushing a new image starts no rollout, and a rollback "
           "pulls the bad image again.",
    .fix = "Use a version tag that is never pushed twice, or a digest.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_TEMPLATE
        "      containers:\n"
        "      - name: app\n"
        "        image: web:latest\n",
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS,
    // clang-format on
    .on = WORKLOAD_KINDS,
    .check_object = check,
};
