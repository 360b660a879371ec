/* A container's variables, and the references to its own pod that they and volumes may hold. */
#include "base/span.h"
#include "between.h"
#include "kube/quantity.h"

void validate_variable(struct frame *at)
{
    CHOOSE_ONE(at, false, EnvVar_value, EnvVar_valueFrom);
}

void validate_variable_source(struct frame *at)
{
    CHOOSE_ONE(at, true, EnvVarSource_secretKeyRef, EnvVarSource_configMapKeyRef,
               EnvVarSource_fieldRef, EnvVarSource_resourceFieldRef, EnvVarSource_fileKeyRef);
}

void validate_variables_source(struct frame *at)
{
    CHOOSE_ONE(at, true, EnvFromSource_configMapRef, EnvFromSource_secretRef);
}

/* Whether `path` is PREFIX KEY '] with a key of that form. */
static bool is_subscript(const char *path, const char *prefix, enum form form)
{
    size_t start = strlen(prefix), length = strlen(path);
    return length > start + 2 && text_starts_with(path, prefix) && text_ends_with(path, "']") &&
           form_accepts(form, (struct span){path + start, length - start - 2});
}

void validate_field_reference(struct frame *at)
{
    static const char of_variables[] =
        "metadata.name metadata.namespace metadata.uid spec.nodeName spec.serviceAccountName "
        "status.hostIP status.hostIPs status.podIP status.podIPs spec.host";
    static const char of_volumes[] =
        "metadata.name metadata.namespace metadata.uid metadata.labels metadata.annotations";
    bool is_variable = at->via == EnvVarSource_fieldRef;
    const char *path = word_of(at, ObjectFieldSelector_fieldPath, NULL);
    if (is_none_of(path, is_variable ? of_variables : of_volumes) &&
        !is_subscript(path, "metadata.labels['", FORM_LABEL_KEY) &&
        !is_subscript(path, "metadata.annotations['", FORM_ANNOTATION_KEY))
        refuse_value(at, ObjectFieldSelector_fieldPath, NULL,
                     "must be a field that a %s can take, such as metadata.name or "
                     "metadata.labels['app']",
                     is_variable ? "variable" : "volume");
}

static bool is_power_of(amount value, amount base)
{
    while (value >= base && value % base == 0)
        value /= base;
    return value == 1;
}

static bool is_divisor(amount thousandths, bool is_cpu)
{
    if (is_cpu)
        return thousandths == 1 || thousandths == QUANTITY_ONE;
    amount bytes = thousandths / QUANTITY_ONE;
    return thousandths == INT64_MAX || (thousandths % QUANTITY_ONE == 0 &&
                                        (is_power_of(bytes, 1000) || is_power_of(bytes, 1024)));
}

void validate_resource_reference(struct frame *at)
{
    if (at->via == DownwardAPIVolumeFile_resourceFieldRef)
        require(at, ResourceFieldSelector_containerName, "in a volume");
    struct span resource = span_of(word_of(at, ResourceFieldSelector_resource, NULL));
    if (!resource.length)
        return;
    bool is_known = words_hold("limits requests", take_until(&resource, '.')) &&
                    (words_hold("cpu memory ephemeral-storage", resource) ||
                     span_starts_with(resource, "hugepages-"));
    amount divisor = quantity_read(value_of(at, ResourceFieldSelector_divisor));
    bool is_cpu = span_is(resource, "cpu");
    if (!is_known)
        refuse_value(at, ResourceFieldSelector_resource, NULL,
                     "must be a request or a limit, such as limits.cpu");
    else if (divisor > 0 && !is_divisor(divisor, is_cpu))
        refuse_value(at, ResourceFieldSelector_divisor, NULL, "must be %s",
                     is_cpu ? "1 or 1m" : "one of a unit, such as 1, 1k or 1Mi");
}
