/* Finds the clusters whose snapshots have stopped, by the pace at which they used to come. */
#include "batch/trend.h"

/* One snapshot may be late or lost. */
enum { INTERVALS_TO_STOP = 2 };

/* For a cluster with a single snapshot: most archives are nightly. */
#define USUAL_INTERVAL DAY

/* A time from the content is only the earliest at which a snapshot can have been taken. */
static bool is_dated(const struct snapshot *snapshot)
{
    return snapshot && (snapshot->dating == DATING_LAYOUT || snapshot->dating == DATING_ARCHIVE);
}

static int compare_lengths(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static int64_t median_interval(struct arena *arena, const struct cluster_trend *cluster)
{
    LIST(int64_t) intervals = {0};
    for (size_t i = 1; i < cluster->levels.count; i++) {
        const struct snapshot *before = cluster->levels.items[i - 1].snapshot;
        const struct snapshot *after = cluster->levels.items[i].snapshot;
        if (is_dated(before) && is_dated(after) && after->taken_at > before->taken_at)
            LIST_PUSH(arena, intervals, after->taken_at - before->taken_at);
    }
    LIST_SORT(intervals, compare_lengths);
    return intervals.count ? intervals.items[intervals.count / 2] : USUAL_INTERVAL;
}

void trend_find_stopped(struct arena *arena, struct trend *trend)
{
    moment until = trend->request.filter->window.until;
    moment latest = LESSER(trend->request.now, until);
    for (size_t i = 0; i < trend->batch->snapshots.count; i++) {
        const struct snapshot *snapshot = trend->batch->snapshots.items[i];
        if (is_dated(snapshot) && snapshot->taken_at <= until)
            latest = GREATER(latest, snapshot->taken_at);
    }
    for (size_t i = 0; i < trend->clusters.count; i++) {
        struct cluster_trend *cluster = trend->clusters.items[i];
        int64_t behind = is_dated(cluster->newest) ? latest - cluster->newest->taken_at : 0;
        if (behind > INTERVALS_TO_STOP * median_interval(arena, cluster))
            cluster->stopped_for = behind;
    }
}
