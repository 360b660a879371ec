#include "kube/image.h"
#include "manifest/common/check.h"
#include "values/value.h"

static void check(struct verdicts *out, const struct object_set *set, const struct member *member)
{
    (void)set;
    struct faults faults = {.separator = "; "};
    EACH_CONTAINER (container, &member->maker->pod) {
        const struct node *image = node_get(container->node, "image");
        const char *text = node_string(image);

        /* An empty one is a missing field. OpenShift's triggers fill in a blank one. */
        if (text_is_empty(text) || text_equal(text, " "))
            continue;
        const char *fault = image_fault(text);
        if (!fault || image_is_stand_in(text))
            continue;
        const char *shown = value_shown(out->arena, "image", image);
        faults_add(&faults, image, "the image%s of container %s is no valid reference (%s)",
                   text_equal(shown, VALUE_MASK) ? "" : arena_format(out->arena, " \"%s\"", shown),
                   container->name, fault);
    }
    faults_report(&faults, out, member->object, "can start no pod: ", "");
}

const struct rule rule_image_invalid = {
    .id = "image-invalid",
    .group = GROUP_MANIFEST,
    .severity = SEVERITY_ERROR,
    .summary = "An image is no valid reference",
    .why = "The API server takes almost any text for an image. The kubelet then cannot parse it, "
           "and every new pod waits in InvalidImageName. A template whose tag was not set, or was "
           "read as a number, is the usual cause.",
    .fix = "Write REGISTRY/NAME:TAG. In a chart's values, set the tag and put it in quotes.",
    // clang-format off
    .bad =
        EXAMPLE_DEPLOYMENT EXAMPLE_TEMPLATE
        "      containers:\n"
        "      - name: app\n"
        "        image: 'web:'\n",
    .good =
        EXAMPLE_DEPLOYMENT EXAMPLE_PODS,
    // clang-format on
    .on = POD_MAKER_KINDS,
    .check_object = check,
};
