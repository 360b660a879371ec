#include "history/probe.h"

#include "base/list.h"

enum { DEFAULT_PERIOD_SECONDS = 10, DEFAULT_FAILURES = 3, LARGEST_SETTING = 1000000 };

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
        .failures = setting(probe, "failureThreshold", DEFAULT_FAILURES),
    };
}
