#include "kube/probe.h"

#include "base/list.h"
#include "kube/bounds.h"
#include "kube/quantity.h"

enum { DEFAULT_PERIOD_SECONDS = 10, DEFAULT_FAILURE_THRESHOLD = 3, LARGEST_SETTING = 1000000 };

/* SetDefaults_Probe replaces an explicit 0 too. */
static amount nonzero_setting(const struct node *probe, const char *key, amount fallback)
{
    amount value = count_read(node_get(probe, key), fallback);
    return value ? value : fallback;
}

amount probe_delay(const struct node *probe)
{
    return node_is(probe, NODE_MAP) ? count_read(node_get(probe, "initialDelaySeconds"), 0)
                                    : AMOUNT_UNKNOWN;
}

amount probe_patience(const struct node *probe)
{
    if (!node_is(probe, NODE_MAP))
        return AMOUNT_UNKNOWN;
    return quantity_times(nonzero_setting(probe, "periodSeconds", DEFAULT_PERIOD_SECONDS),
                          nonzero_setting(probe, "failureThreshold", DEFAULT_FAILURE_THRESHOLD));
}

const struct node *probe_port(const struct node *probe)
{
    static const char *const handlers[] = {"httpGet", "tcpSocket", "grpc"};
    const struct node *port = NULL;
    for (size_t i = 0; probe && !port && i < COUNT_OF(handlers); i++)
        port = node_get(node_get(probe, handlers[i]), "port");
    return port;
}

static int64_t setting(const struct node *probe, const char *key, int64_t fallback)
{
    int64_t value = node_integer_or(node_get(probe, key), 0);
    return value > 0 ? LESSER(value, LARGEST_SETTING) : fallback;
}

struct probe_timing probe_timing_of(const struct node *probe)
{
    if (!node_is_set(probe))
        return (struct probe_timing){0};
    return (struct probe_timing){
        .delay = setting(probe, "initialDelaySeconds", 0) * SECOND,
        .period = setting(probe, "periodSeconds", DEFAULT_PERIOD_SECONDS) * SECOND,
        .successes = setting(probe, "successThreshold", 1),
        .failures = setting(probe, "failureThreshold", DEFAULT_FAILURE_THRESHOLD),
    };
}
