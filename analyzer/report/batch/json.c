/* schemas/batch.schema.json describes it. */
#include "report/trend_formats.h"

#include "report/json_document.h"

static json_t *from_time(const struct snapshot *snapshot)
{
    return json_from_moment(snapshot ? snapshot->taken_at : MOMENT_UNKNOWN);
}

static json_t *from_snapshot(const struct snapshot *snapshot)
{
    static const char *const datings[] = {
        [DATING_LAYOUT] = "layout", [DATING_ARCHIVE] = "archive", [DATING_CONTENT] = "content"};
    json_t *map = json_object();
    json_put(map, "path", json_from_text(snapshot->path));
    json_put(map, "cluster", json_from_text(snapshot->cluster));
    json_put(map, "takenAt", from_time(snapshot));
    json_put(map, "datedBy", json_from_text(datings[snapshot->dating]));
    json_put(map, "status", json_from_text(snapshot->failure ? "failed" : "ok"));
    json_put(map, "error", json_from_text(snapshot->failure));
    json_put(map, "findingCount",
             snapshot->failure ? json_null() : json_from_count(snapshot->finding_count));
    json_put(map, "unknownCount",
             snapshot->failure ? json_null() : json_from_count(snapshot->unknown_count));
    json_put(map, "problemCount", json_from_count(snapshot->problem_count));
    json_put(map, "storedOnly", json_boolean(snapshot->is_remembered));
    return map;
}

static json_t *from_track(const struct view *view, const struct track *track)
{
    json_t *map = json_from_sighting(track->last, track->latest);
    json_put(map, "state", json_from_text(track_state_name(track->state)));
    json_put(map, "firstSeen", from_time(track->first));
    json_put(map, "since", from_time(track->since));
    json_put(map, "lastSeen", from_time(track->last));
    json_put(map, "goneBy", from_time(track->gone));
    json_put(map, "snapshotCount", json_from_count(track->count));
    if (track->state == TRACK_UNKNOWN)
        json_put(map, "whyUnknown",
                 json_from_text(arena_format(view->arena, "the newest snapshot %s",
                                             track_doubt(view, track))));
    json_put(map, "gates", json_boolean(track_stands(track) || track->is_uncleared));
    if (trend_compares(view->trend))
        json_put(map, "change", json_from_text(drift_name(track->drift)));
    if (view->trend->request.grouping != GROUPING_NONE)
        json_put(map, "groupKey", json_from_text(track_group(view->trend, track)));
    return map;
}

static json_t *from_tally(const struct trend *trend, const struct tally *tally)
{
    json_t *map = json_object();
    json_put(map, "errors", json_from_count(tally->standing[SEVERITY_ERROR]));
    json_put(map, "warnings", json_from_count(tally->standing[SEVERITY_WARNING]));
    json_put(map, "notes", json_from_count(tally->standing[SEVERITY_NOTE]));
    for (enum track_state state = TRACK_NEW; state < TRACK_STATE_COUNT; state++)
        json_put(map, text_or(track_state_name(state), "incidents"),
                 json_from_count(tally->states[state]));
    json_put(map, "since", from_time(tally->since));
    if (trend_compares(trend)) {
        json_put(map, "worse", json_from_count(tally->worse));
        json_put(map, "better", json_from_count(tally->better));
    }
    return map;
}

static json_t *from_summary(const struct view *view)
{
    const struct trend *trend = view->trend;
    json_t *map = json_object();
    json_put(map, "failed", json_boolean(trend_fails(trend, view->gate)));
    json_put(map, "shard", json_boolean(trend->request.is_shard));
    json_put(map, "comparedTo", json_from_moment(trend->request.compare_to));
    json_put(map, "suppressed", json_from_count(trend->suppressed));
    json_put(map, "counts", from_tally(trend, &trend->tally));
    return map;
}

static json_t *from_cluster(const struct trend *trend, const struct cluster_trend *cluster)
{
    json_t *map = json_object();
    json_put(map, "cluster", json_from_text(cluster->name));
    json_put(map, "newest", from_time(cluster->newest));
    json_put(map, "stoppedForSeconds", json_from_ordinal(cluster->stopped_for / SECOND));
    json_put(map, "comparedWith", from_time(cluster->compared));
    json_put(map, "counts", from_tally(trend, &cluster->tally));
    return map;
}

static json_t *from_group(const struct trend *trend, const struct group *group)
{
    json_t *map = json_object();
    json_put(map, "key", json_from_text(group->key));
    json_put(map, "counts", from_tally(trend, &group->tally));
    return map;
}

static json_t *from_activity(const struct activity *activity)
{
    json_t *map = json_object();
    json_put(map, "cluster", json_from_text(activity->cluster));
    json_put(map, "namespace", json_from_text(activity->namespace));
    json_put(map, "name", json_from_text(activity->name));
    json_put(map, "kind", json_from_text(activity->kind));
    json_put(map, "rollouts", json_from_count(activity->rollouts));
    json_put(map, "stalls", json_from_count(activity->stalls));
    json_put(map, "rollbacks", json_from_count(activity->rollbacks));
    json_put(map, "lastStartedAt", json_from_moment(activity->last_started));
    return map;
}

void trend_write_json(const struct view *view)
{
    const struct trend *trend = view->trend;
    struct json_writer writer = json_document_open(view, &trend->batch->evidence);
    json_writer_put(&writer, "checked", json_from_count(trend->batch->checked));
    json_writer_put(&writer, "summary", from_summary(view));

    json_writer_open_list(&writer, "snapshots");
    for (size_t i = 0; i < trend->snapshots.count; i++)
        json_writer_put(&writer, NULL, from_snapshot(trend->snapshots.items[i]));
    json_writer_close(&writer);

    json_writer_open_list(&writer, "trend");
    for (size_t i = 0; i < trend->tracks.count; i++)
        json_writer_put(&writer, NULL, from_track(view, trend->tracks.items[i]));
    json_writer_close(&writer);

    json_writer_open_list(&writer, "clusters");
    for (size_t i = 0; i < trend->clusters.count; i++)
        json_writer_put(&writer, NULL, from_cluster(trend, trend->clusters.items[i]));
    json_writer_close(&writer);

    json_writer_open_list(&writer, "groups");
    for (size_t i = 0; i < trend->groups.count; i++)
        json_writer_put(&writer, NULL, from_group(trend, trend->groups.items[i]));
    json_writer_close(&writer);

    for (size_t k = 0; k < workload_kind_count(); k++) {
        const struct workload_kind *kind = workload_kind_at(k);
        json_writer_open_list(&writer, kind->json_list);
        for (size_t i = 0; i < trend->activities.count; i++)
            if (trend->activities.items[i]->kind == kind_name(kind->kind))
                json_writer_put(&writer, NULL, from_activity(trend->activities.items[i]));
        json_writer_close(&writer);
    }
    json_writer_finish(&writer);
}
