#include "kube/quota.h"

#include "kube/quantity.h"

static const struct {
    const char *key, *other_key, *resource;
    bool of_limits;
} MEASURES[QUOTA_MEASURE_COUNT] = {
    [QUOTA_PODS] = {"pods", "count/pods", NULL, false},
    [QUOTA_CPU_REQUESTS] = {"requests.cpu", "cpu", "cpu", false},
    [QUOTA_MEMORY_REQUESTS] = {"requests.memory", "memory", "memory", false},
    [QUOTA_STORAGE_REQUESTS] = {"requests.ephemeral-storage", "ephemeral-storage",
                                "ephemeral-storage", false},
    [QUOTA_CPU_LIMITS] = {"limits.cpu", NULL, "cpu", true},
    [QUOTA_MEMORY_LIMITS] = {"limits.memory", NULL, "memory", true},
    [QUOTA_STORAGE_LIMITS] = {"limits.ephemeral-storage", NULL, "ephemeral-storage", true},
};

bool quota_measure_named(const char *key, enum quota_measure *measure)
{
    for (*measure = 0; key && *measure < QUOTA_MEASURE_COUNT; (*measure)++) {
        if (text_equal(key, MEASURES[*measure].key) ||
            text_equal(key, MEASURES[*measure].other_key))
            return true;
    }
    return false;
}

bool quota_measures_bytes(enum quota_measure measure)
{
    return measure != QUOTA_PODS && !text_equal(MEASURES[measure].resource, "cpu");
}

amount quota_charge(const struct pod_template *pod, enum quota_measure measure)
{
    const char *resource = MEASURES[measure].resource;
    if (!resource)
        return QUANTITY_ONE;
    return MEASURES[measure].of_limits ? pod_limit(pod, resource) : pod_request(pod, resource);
}
