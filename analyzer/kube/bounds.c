#include "kube/bounds.h"

#include "base/list.h"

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

amount replicas_read(const struct node *spec)
{
    return node_is(spec, NODE_MAP) ? count_read(node_get(spec, "replicas"), 1) : AMOUNT_UNKNOWN;
}

const char *strategy_type_name(enum strategy_type type)
{
    static const char *const names[] = {
        [STRATEGY_ROLLING] = "RollingUpdate", [STRATEGY_RECREATE] = "Recreate",
        [STRATEGY_ON_DELETE] = "OnDelete",    [STRATEGY_CANARY] = "Canary",
        [STRATEGY_BLUE_GREEN] = "BlueGreen",
    };
    return names[type];
}

struct bounds bounds_resolve(const struct strategy *strategy, amount replicas)
{
    amount surge = AMOUNT_UNKNOWN, unavailable = AMOUNT_UNKNOWN;
    if (strategy->type == STRATEGY_RECREATE || strategy->type == STRATEGY_ON_DELETE) {
        surge = 0;
        unavailable = strategy->type == STRATEGY_ON_DELETE;
    } else if (strategy->type != STRATEGY_UNKNOWN) {
        surge = portion_resolve(strategy->max_surge, replicas, true);
        unavailable =
            portion_resolve(strategy->max_unavailable, replicas, strategy->rounds_unavailable_up);
        if (unavailable == 0 && surge <= 0)
            unavailable = surge == 0 ? 1 : AMOUNT_UNKNOWN;
    }
    if (strategy->has_no_ceiling)
        surge = AMOUNT_UNKNOWN;
    bool has_floor = amount_known(replicas) && amount_known(unavailable);
    if (has_floor)
        unavailable = LESSER(unavailable, replicas);
    return (struct bounds){surge, unavailable, amount_add(replicas, surge),
                           has_floor ? replicas - unavailable : AMOUNT_UNKNOWN};
}
