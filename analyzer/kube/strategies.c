#include "strategies.h"

enum { DEFAULT_PERCENT = 25, DEFAULT_DEADLINE_SECONDS = 600 };

static const struct portion none = {0, false}, one = {1, false}, quarter = {DEFAULT_PERCENT, true};

/* Each built-in kind has RollingUpdate and one `other` type. */
static enum strategy_type type_read(const struct node *strategy, enum strategy_type usual,
                                    enum strategy_type other)
{
    const struct node *type = node_get(strategy, "type");
    if (node_is_set(strategy) && !node_is(strategy, NODE_MAP))
        return STRATEGY_UNKNOWN;
    if (!node_is_set(type) || text_equal(node_string(type), ""))
        return usual;
    if (text_equal(node_string(type), strategy_type_name(STRATEGY_ROLLING)))
        return STRATEGY_ROLLING;
    return text_equal(node_string(type), strategy_type_name(other)) ? other : STRATEGY_UNKNOWN;
}

struct strategy strategy_read(const struct node *spec, const char *api_version)
{
    if (!node_is(spec, NODE_MAP)) {
        struct portion unknown = {AMOUNT_UNKNOWN, false};
        return (struct strategy){.max_surge = unknown,
                                 .max_unavailable = unknown,
                                 .min_ready_seconds = AMOUNT_UNKNOWN,
                                 .deadline_seconds = AMOUNT_UNKNOWN};
    }
    bool is_oldest = text_equal(api_version, "extensions/v1beta1");
    struct portion usual = is_oldest ? one : quarter;
    const struct node *rolling = node_at(spec, "strategy.rollingUpdate");
    return (struct strategy){
        .type = type_read(node_get(spec, "strategy"), STRATEGY_ROLLING, STRATEGY_RECREATE),
        .max_surge = portion_read(node_get(rolling, "maxSurge"), usual),
        .max_unavailable = portion_read(node_get(rolling, "maxUnavailable"), usual),
        .min_ready_seconds = count_read(node_get(spec, "minReadySeconds"), 0),
        .deadline_seconds = count_read(node_get(spec, "progressDeadlineSeconds"),
                                       is_oldest ? STRATEGY_UNLIMITED : DEFAULT_DEADLINE_SECONDS),
        .paused = node_is_true(node_get(spec, "paused")),
    };
}

/* What StatefulSets and DaemonSets share. Their first API versions defaulted to OnDelete. */
static struct strategy update_strategy(const struct node *spec, const char *api_version)
{
    const struct node *strategy = node_get(spec, "updateStrategy");
    bool is_oldest = text_ends_with(api_version, "/v1beta1");
    return (struct strategy){
        .type = type_read(strategy, is_oldest ? STRATEGY_ON_DELETE : STRATEGY_ROLLING,
                          STRATEGY_ON_DELETE),
        .max_surge = none,
        .max_unavailable = portion_read(node_at(strategy, "rollingUpdate.maxUnavailable"), one),
        .min_ready_seconds = count_read(node_get(spec, "minReadySeconds"), 0),
        .deadline_seconds = STRATEGY_UNLIMITED,
    };
}

struct strategy stateful_set_strategy(const struct node *spec, const char *api_version)
{
    struct strategy strategy = update_strategy(spec, api_version);
    strategy.partition = count_read(node_at(spec, "updateStrategy.rollingUpdate.partition"), 0);
    strategy.first_ordinal = count_read(node_at(spec, "ordinals.start"), 0);
    strategy.is_ordered =
        !text_equal(node_string(node_get(spec, "podManagementPolicy")), "Parallel");
    return strategy;
}

struct strategy daemon_set_strategy(const struct node *spec, const char *api_version)
{
    struct strategy strategy = update_strategy(spec, api_version);
    strategy.max_surge = portion_read(node_at(spec, "updateStrategy.rollingUpdate.maxSurge"), none);
    strategy.rounds_unavailable_up = true;
    return strategy;
}

/* Argo takes any string for a percentage, with or without the sign. */
static struct portion argo_portion(const struct node *node)
{
    int64_t value;
    if (span_to_integer(span_of(node_string(node)), &value) && value >= 0 && value <= INT32_MAX)
        return (struct portion){value, true};
    return portion_read(node, quarter);
}

struct strategy argo_rollout_strategy(const struct node *spec, const char *api_version)
{
    (void)api_version;
    const struct node *canary = node_at(spec, "strategy.canary");
    const struct node *blue_green = node_at(spec, "strategy.blueGreen");
    bool is_canary = node_is(canary, NODE_MAP);
    struct strategy strategy = {
        .type = is_canary == node_is(blue_green, NODE_MAP) ? STRATEGY_UNKNOWN
                : is_canary                                ? STRATEGY_CANARY
                                                           : STRATEGY_BLUE_GREEN,
        .max_surge = argo_portion(node_get(canary, "maxSurge")),
        .max_unavailable =
            argo_portion(node_get(is_canary ? canary : blue_green, "maxUnavailable")),
        .min_ready_seconds = count_read(node_get(spec, "minReadySeconds"), 0),
        .deadline_seconds =
            count_read(node_get(spec, "progressDeadlineSeconds"), DEFAULT_DEADLINE_SECONDS),
        .paused = node_is_true(node_get(spec, "paused")),
        .has_no_ceiling = !is_canary || node_is_set(node_get(canary, "trafficRouting")),
    };
    return strategy;
}

struct strategy deployment_config_strategy(const struct node *spec)
{
    const char *type = node_string(node_at(spec, "strategy.type"));
    const struct node *rolling = node_at(spec, "strategy.rollingParams");
    const struct node *surge = node_get(rolling, "maxSurge"),
                      *unavailable = node_get(rolling, "maxUnavailable");
    return (struct strategy){
        .type = text_is_empty(type) || text_equal(type, "Rolling") ? STRATEGY_ROLLING
                : text_equal(type, "Recreate")                     ? STRATEGY_RECREATE
                                                                   : STRATEGY_UNKNOWN,
        .max_surge = portion_read(surge, quarter),
        .max_unavailable = portion_read(unavailable, quarter),
        .min_ready_seconds = count_read(node_get(spec, "minReadySeconds"), 0),
        .deadline_seconds = STRATEGY_UNLIMITED,
        .paused = node_is_true(node_get(spec, "paused")),
    };
}
