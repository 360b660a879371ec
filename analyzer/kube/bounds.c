#include "kube/bounds.h"

#include "base/list.h"

enum { DEFAULT_PERCENT = 25, DEFAULT_DEADLINE_SECONDS = 600 };

amount count_read(const struct node *node, amount fallback)
{
    if (!node_is_set(node))
        return fallback;
    int64_t value = node_integer_or(node, AMOUNT_UNKNOWN);
    return value >= 0 && value <= INT32_MAX ? value : AMOUNT_UNKNOWN;
}

struct portion portion_read(const struct node *node, struct portion fallback)
{
    if (!node_is_set(node))
        return fallback;
    if (!text_ends_with(node_string(node), "%"))
        return (struct portion){count_read(node, AMOUNT_UNKNOWN), false};
    int64_t value;
    bool is_sound = node->text[0] != '-' &&
                    span_to_integer((struct span){node->text, node->length - 1}, &value) &&
                    value <= INT32_MAX;
    return (struct portion){is_sound ? value : AMOUNT_UNKNOWN, true};
}

amount portion_resolve(struct portion portion, amount total, bool round_up)
{
    if (!portion.percent || portion.value <= 0)
        return portion.value;
    if (!amount_known(total))
        return AMOUNT_UNKNOWN;
    return (portion.value * LESSER(total, INT32_MAX) + (round_up ? 99 : 0)) / 100;
}

static enum strategy_type type_read(const struct node *strategy)
{
    const struct node *type = node_get(strategy, "type");
    if (node_is_set(strategy) && !node_is(strategy, NODE_MAP))
        return STRATEGY_UNKNOWN;
    if (!node_is_set(type) || text_equal(node_string(type), "") ||
        text_equal(node_string(type), "RollingUpdate"))
        return STRATEGY_ROLLING;
    return text_equal(node_string(type), "Recreate") ? STRATEGY_RECREATE : STRATEGY_UNKNOWN;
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
    struct portion usual =
        is_oldest ? (struct portion){1, false} : (struct portion){DEFAULT_PERCENT, true};
    const struct node *rolling = node_at(spec, "strategy.rollingUpdate");
    return (struct strategy){
        .type = type_read(node_get(spec, "strategy")),
        .max_surge = portion_read(node_get(rolling, "maxSurge"), usual),
        .max_unavailable = portion_read(node_get(rolling, "maxUnavailable"), usual),
        .min_ready_seconds = count_read(node_get(spec, "minReadySeconds"), 0),
        .deadline_seconds = count_read(node_get(spec, "progressDeadlineSeconds"),
                                       is_oldest ? STRATEGY_UNLIMITED : DEFAULT_DEADLINE_SECONDS),
        .paused = node_is_true(node_get(spec, "paused")),
    };
}

amount replicas_read(const struct node *spec)
{
    return node_is(spec, NODE_MAP) ? count_read(node_get(spec, "replicas"), 1) : AMOUNT_UNKNOWN;
}

struct bounds bounds_resolve(const struct strategy *strategy, amount replicas)
{
    amount surge = AMOUNT_UNKNOWN, unavailable = AMOUNT_UNKNOWN;
    if (strategy->type == STRATEGY_RECREATE) {
        surge = unavailable = 0;
    } else if (strategy->type == STRATEGY_ROLLING) {
        surge = portion_resolve(strategy->max_surge, replicas, true);
        unavailable = portion_resolve(strategy->max_unavailable, replicas, false);
        if (unavailable == 0 && surge <= 0)
            unavailable = surge == 0 ? 1 : AMOUNT_UNKNOWN;
    }
    bool has_floor = amount_known(replicas) && amount_known(unavailable);
    if (has_floor)
        unavailable = LESSER(unavailable, replicas);
    return (struct bounds){surge, unavailable, amount_add(replicas, surge),
                           has_floor ? replicas - unavailable : AMOUNT_UNKNOWN};
}
