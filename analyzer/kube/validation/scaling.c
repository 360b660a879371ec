/* Budgets and autoscalers. */
#include "between.h"
#include "kube/placeholder.h"

enum { TARGETS_NEED_A_GROUP = 34 };

void validate_budget(struct frame *at)
{
    CHOOSE_ONE(at, false, PodDisruptionBudgetSpec_minAvailable,
               PodDisruptionBudgetSpec_maxUnavailable);
    require_at_most_all(at, PodDisruptionBudgetSpec_minAvailable);
    require_at_most_all(at, PodDisruptionBudgetSpec_maxUnavailable);
}

/* hpa-range-invalid speaks of a maximum below the minimum. */
void validate_autoscaler(struct frame *at)
{
    const struct node *metrics = value_of(at, HorizontalPodAutoscalerSpec_metrics);
    if (number_of(at, HorizontalPodAutoscalerSpec_minReplicas, 1) == 0 &&
        !node_find(metrics, "type", "Object") && !node_find(metrics, "type", "External") &&
        !node_holds_placeholder(metrics))
        refuse_value(at, HorizontalPodAutoscalerSpec_minReplicas, NULL,
                     "needs an Object or External metric, since no pod is left to measure");
}

void validate_scale_target(struct frame *at)
{
    enum api_field field = CrossVersionObjectReference_apiVersion;
    const char *version = word_of(at, field, "");
    const char *slash = version ? strchr(version, '/') : NULL;
    if (slash && strchr(slash + 1, '/'))
        refuse_value(at, field, NULL, "must be a group and a version");
    else if (version && !slash && at->via != ObjectMetricSource_describedObject &&
             !is_older_than(at, TARGETS_NEED_A_GROUP) &&
             is_none_of(word_of(at, CrossVersionObjectReference_kind, NULL),
                        "ReplicationController"))
        refuse_value(at, field, NULL, "must name a group, as in apps/v1");
}

/* Only policies that are left out get the defaults. */
void validate_scaling_rules(struct frame *at)
{
    if (node_is(value_of(at, HPAScalingRules_policies), NODE_LIST))
        require(at, HPAScalingRules_policies, "to have an item, or to be left out");
}

void validate_metric(struct frame *at)
{
    static const struct {
        const char *type;
        enum api_field source;
    } sources[] = {
        {"ContainerResource", MetricSpec_containerResource},
        {"External", MetricSpec_external},
        {"Object", MetricSpec_object},
        {"Pods", MetricSpec_pods},
        {"Resource", MetricSpec_resource},
    };
    const char *type = word_of(at, MetricSpec_type, NULL);
    if (!type || is_none_of(type, CONSTRAINTS[MetricSpec_type].legal))
        return;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (text_equal(type, sources[i].type))
            require(at, sources[i].source, "by the metric's type");
        else
            forbid(at, sources[i].source, "in a metric of another type");
    }
}

/* The server goes by the metric's source, and not by the target's own type. */
void validate_metric_target(struct frame *at)
{
    if (at->via == PodsMetricSource_target)
        require(at, MetricTarget_averageValue, "in a Pods metric");
    else if (at->via == ResourceMetricSource_target ||
             at->via == ContainerResourceMetricSource_target)
        CHOOSE_ONE(at, true, MetricTarget_averageUtilization, MetricTarget_averageValue);
    else if (at->via == ExternalMetricSource_target || is_absent(at, MetricTarget_value))
        CHOOSE_ONE(at, true, MetricTarget_value, MetricTarget_averageValue);
}

void validate_container_metric(struct frame *at)
{
    const char *name = word_of(at, ContainerResourceMetricSource_name, NULL);
    if (name && !is_container_resource(name))
        refuse_value(at, ContainerResourceMetricSource_name, NULL,
                     "must be a resource that a container can have");
}
