/* Names, annotations and label selectors. */
#include "base/span.h"
#include "between.h"

enum {
    LONGEST_JOB_NAME = 63,      /* since it becomes a label of the pods */
    LONGEST_CRON_JOB_NAME = 52, /* which leaves room for the time in its Jobs' names */
    MOST_ANNOTATION_BYTES = 256 * 1024,
    SERVICES_BEGIN_WITH_DIGITS = 36,
};

/* An indexed Job's name begins the host names of its pods. */
static enum form name_form(const struct object *object)
{
    enum kind kind = object->kind;
    if (kind == KIND_JOB &&
        text_equal(node_string(node_at(object->root, "spec.completionMode")), "Indexed"))
        return FORM_DNS_LABEL;
    if (kind == KIND_BUDGET)
        return FORM_PATH_SEGMENT;
    return kind == KIND_SERVICE || kind == KIND_STATEFUL_SET ? FORM_DNS_LABEL : FORM_SUBDOMAIN;
}

static void validate_name(const struct frame *at)
{
    enum kind kind = at->walk->object->kind;
    if (is_absent(at, ObjectMeta_generateName))
        require(at, ObjectMeta_name, "");
    if (is_given(at, ObjectMeta_namespace))
        require_form(at, ObjectMeta_namespace, NULL, FORM_DNS_LABEL);
    const char *name = word_of(at, ObjectMeta_name, NULL);

    /* Helm used to render this where it was given no release. */
    if (!name || text_contains(name, "RELEASE-NAME"))
        return;
    size_t longest = kind == KIND_JOB        ? LONGEST_JOB_NAME
                     : kind == KIND_CRON_JOB ? LONGEST_CRON_JOB_NAME
                                             : SIZE_MAX;
    if (strlen(name) > longest && !node_is_true(node_at(at->parent->map, "spec.manualSelector")))
        refuse(at, ObjectMeta_name, "may have at most %zu characters", longest);
    else if (kind == KIND_SERVICE && is_digit(*name) &&
             is_older_than(at, SERVICES_BEGIN_WITH_DIGITS))
        refuse_value(at, ObjectMeta_name, NULL, "must begin with a letter");
    else
        require_form(at, ObjectMeta_name, NULL, name_form(at->walk->object));
}

void validate_identity(const struct frame *root)
{
    const struct object *object = root->walk->object;
    if (object->origin != ORIGIN_MANIFEST)
        return;
    enum api_field version = field_named(root->type, "apiVersion");
    const char *wanted = kind_api_version(object->kind);
    if (text_is_empty(object->api_version))
        require(root, version, arena_format(root->walk->arena, "(%s)", wanted));
    else if (word_of(root, version, NULL) &&
             !kind_may_have_version(object->kind, object->api_version))
        refuse(root, version, "must be %s for this kind", wanted);
    require(root, field_named(root->type, "metadata"), "with a name");
}

void validate_metadata(struct frame *at)
{
    if (!at->parent->parent)
        validate_name(at);
    if (at->via == PersistentVolumeClaim_metadata && at->parent->parent) {
        require(at, ObjectMeta_name, "");
        if (is_given(at, ObjectMeta_name))
            require_form(at, ObjectMeta_name, NULL, FORM_DNS_LABEL);
    }
    if (at->via == PersistentVolumeClaimTemplate_metadata) {
        forbid(at, ObjectMeta_name, "for an ephemeral volume");
        forbid(at, ObjectMeta_namespace, "for an ephemeral volume");
    }
    size_t bytes = 0;
    const struct node *annotations = value_of(at, ObjectMeta_annotations);
    NODE_EACH (annotation, annotations) {
        if (annotation->key && node_is(annotation, NODE_STRING))
            bytes += strlen(annotation->key) + annotation->length;
    }
    if (bytes > MOST_ANNOTATION_BYTES)
        refuse(at, ObjectMeta_annotations, "may hold at most 256 KiB");
}

void validate_label_requirement(struct frame *at)
{
    const char *test = word_of(at, LabelSelectorRequirement_operator, NULL);
    if (text_equal(test, "In") || text_equal(test, "NotIn"))
        require(at, LabelSelectorRequirement_values, "with In and NotIn");
    else if (text_equal(test, "Exists") || text_equal(test, "DoesNotExist"))
        forbid(at, LabelSelectorRequirement_values, "with Exists or DoesNotExist");
}
