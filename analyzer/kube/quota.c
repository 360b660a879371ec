#include "kube/quota.h"

#include "kube/placeholder.h"
#include "kube/quantity.h"

static const char *after(const char *text, const char *prefix)
{
    return text_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

static bool is_cpu_or_memory(const char *resource)
{
    return text_equal(resource, "cpu") || text_equal(resource, "memory");
}

/* Huge pages and extended resources are never overcommitted, so only their requests count. */
bool quota_measure_named(const char *key, struct quota_measure *measure)
{
    const char *requested = after(key, "requests."), *limited = after(key, "limits.");
    *measure = (struct quota_measure){text_or(limited, text_or(requested, key)), limited != NULL};
    if (text_equal(key, "pods") || text_equal(key, "count/pods")) {
        measure->resource = NULL;
        return true;
    }
    if (is_cpu_or_memory(measure->resource) || text_equal(measure->resource, "ephemeral-storage"))
        return true;
    return !limited &&
           (text_starts_with(measure->resource, "hugepages-") ||
            (text_contains(requested, "/") && !text_contains(requested, "kubernetes.io/")));
}

bool quota_measures_bytes(struct quota_measure measure)
{
    return measure.resource && !text_equal(measure.resource, "cpu") &&
           !text_contains(measure.resource, "/");
}

/* The maximum stands in for the default limit; that, or else the minimum, for the default request.
 */
const struct node *limit_range_default(const struct space *space, const char *resource,
                                       bool of_limits)
{
    static const char *const of_limit[] = {"default", "max", NULL};
    static const char *const of_request[] = {"defaultRequest", "default", "max", "min", NULL};
    struct member_range ranges = space_of_kind(space, KIND_LIMIT_RANGE);
    for (size_t i = 0; i < ranges.count; i++) {
        const struct node *limits =
            node_find(node_get(ranges.items[i].spec, "limits"), "type", "Container");
        for (const char *const *key = of_limits ? of_limit : of_request; *key; key++) {
            const struct node *list = node_get(limits, *key);
            const struct node *value = node_is_placeholder(list) ? list : node_get(list, resource);
            if (node_is_set(value))
                return value;
        }
    }
    return NULL;
}

static amount default_amount(const struct space *space, const char *resource, bool of_limits)
{
    const struct node *value = limit_range_default(space, resource, of_limits);
    return value ? quantity_read(value) : 0;
}

static amount overhead_of(const struct node *spec, const struct space *space, const char *resource)
{
    const struct node *overhead = node_get(spec, "overhead");
    const char *name = node_string(node_get(spec, "runtimeClassName"));
    if (!overhead && name)
        overhead = table_get(&space->cluster->overheads, name, strlen(name));
    const struct node *value = node_get(overhead, resource);
    return node_is_set(value) ? quantity_read(value) : 0;
}

amount quota_charge_in(const struct space *space, const struct pod_template *pod,
                       struct quota_measure measure)
{
    if (!measure.resource)
        return QUANTITY_ONE;
    amount total = pod_total(pod, measure.resource, measure.of_limits,
                             default_amount(space, measure.resource, measure.of_limits));

    /* A pod with no limit gets none from its overhead. */
    if (measure.of_limits && total == 0)
        return 0;
    return quantity_add(total, overhead_of(pod->spec, space, measure.resource));
}

amount quota_charge(const struct member *member, struct quota_measure measure)
{
    return quota_charge_in(member->space, &member->maker->pod, measure);
}

static bool may_state(const struct node *list, const char *resource)
{
    return node_is_set(node_get(list, resource)) || node_is_placeholder(list);
}

const struct container *quota_lacking(const struct member *member, struct quota_measure measure)
{
    const struct pod_template *pod = &member->maker->pod;
    if (!is_cpu_or_memory(measure.resource) || node_is_set(node_get(pod->spec, "resources")) ||
        limit_range_default(member->space, measure.resource, measure.of_limits))
        return NULL;
    EACH_CONTAINER (container, pod) {
        if (!may_state(container->limits, measure.resource) &&
            (measure.of_limits || !may_state(container->requests, measure.resource)) &&
            !node_is_placeholder(node_get(container->node, "resources")))
            return container;
    }
    return NULL;
}
