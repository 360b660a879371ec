/* Dates a dump by what is in it. Deadlines and expiry dates lie ahead, so only fields that are
 * known to record the past count. */
#include "records.h"

/* Deep enough for status.containerStatuses[].lastState.terminated. */
enum { DEEPEST = 4 };

static bool records_the_past(struct span key)
{
    return span_is(key, "lastTransitionTime") || span_is(key, "lastUpdateTime") ||
           span_is(key, "lastHeartbeatTime") || span_is(key, "lastProbeTime") ||
           span_is(key, "startTime") || span_is(key, "startedAt") || span_is(key, "finishedAt") ||
           span_is(key, "completionTime") || span_is(key, "lastScaleTime") ||
           span_is(key, "lastScheduleTime");
}

static moment newest_within(struct decoder *decoder, struct span value, int depth)
{
    moment newest = MOMENT_UNKNOWN;
    struct scan_walk walk = scan_is_array(value) ? scan_items(&decoder->scanner, value)
                                                 : scan_members(&decoder->scanner, value);
    while (scan_next(&walk)) {
        moment at = MOMENT_UNKNOWN;
        if (scan_is_string(walk.value))
            at = records_the_past(walk.key) ? decode_moment(decoder, walk.value) : at;
        else if (depth < DEEPEST)
            at = newest_within(decoder, walk.value, depth + 1);
        newest = GREATER(newest, at);
    }
    return newest;
}

static moment member_moment(struct decoder *decoder, struct span object, const char *key)
{
    return decode_moment(decoder, scan_member(&decoder->scanner, object, key));
}

static moment deletion_requested(struct decoder *decoder, const struct body_parts *body)
{
    moment deadline = decode_moment(decoder, body->deleting);
    int32_t grace_seconds = decode_count(decoder, body->grace_seconds, -1);
    return moment_known(deadline) && grace_seconds >= 0 ? deadline - grace_seconds * SECOND
                                                        : MOMENT_UNKNOWN;
}

moment newest_moment(struct decoder *decoder, const struct body_parts *body)
{
    const moment candidates[] = {
        decode_moment(decoder, body->created),
        deletion_requested(decoder, body),
        newest_within(decoder, body->status, 0),
        span_is(decode_string(decoder, body->kind), "Lease")
            ? member_moment(decoder, body->spec, "renewTime")
            : MOMENT_UNKNOWN,
    };
    moment newest = MOMENT_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        newest = GREATER(newest, candidates[i]);
    SCAN_ITEMS (entry, &decoder->scanner, body->managed_fields) {
        moment at = member_moment(decoder, entry.value, "time");
        newest = GREATER(newest, at);
    }
    return newest;
}
