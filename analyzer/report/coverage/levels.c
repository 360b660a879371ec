/* The audit levels of the channels. */
#include "report/coverage/parts.h"

const char *channel_name(enum channel channel)
{
    return channel == CHANNEL_POD_STATUS ? "pods/status" : kind_resource((enum kind)channel);
}

enum audit_level channel_level(const struct cluster_coverage *coverage, enum channel channel)
{
    enum audit_level level = LEVEL_COUNT;
    return coverage_level(coverage, channel, &level) ? level : LEVEL_COUNT;
}

static const char *const level_names[LEVEL_COUNT + 1] = {[LEVEL_METADATA] = "Metadata",
                                                         [LEVEL_REQUEST] = "Request",
                                                         [LEVEL_RESPONSE] = "RequestResponse"};

const char *audit_level_name(enum audit_level level)
{
    return level_names[level];
}

const char *channel_level_name(const struct cluster_coverage *coverage, enum channel channel)
{
    return level_names[channel_level(coverage, channel)];
}

bool channel_is_logged(const struct cluster_coverage *coverage, enum channel channel)
{
    return channel_level(coverage, channel) != LEVEL_COUNT;
}

bool coverage_has_log(const struct cluster_coverage *coverage)
{
    return moment_known(coverage->log.from);
}

static unsigned level_bit(const struct cluster_coverage *coverage, enum channel channel)
{
    return channel_is_logged(coverage, channel) ? 1U << channel_level(coverage, channel) : 0;
}

unsigned owners_levels(const struct cluster_coverage *coverage)
{
    unsigned levels = level_bit(coverage, CHANNEL_REPLICA_SETS);
    for (size_t i = 0; i < workload_kind_count(); i++)
        levels |= level_bit(coverage, channel_of_kind(workload_kind_at(i)->kind));
    return levels;
}

unsigned core_levels(const struct cluster_coverage *coverage)
{
    unsigned pods = level_bit(coverage, CHANNEL_PODS) | level_bit(coverage, CHANNEL_POD_STATUS);
    return pods | owners_levels(coverage);
}
