/* Follows each fingerprint through a cluster's snapshots, oldest first. */
#include "batch/trend.h"

/* A track, with what only the sweep needs. */
struct trail {
    struct track track;
    bool is_shown;
    bool is_running; /* the last snapshot that could have shown it had it */
    bool is_fresh;   /* its run began with its latest sighting */
    bool stood_then; /* at the snapshot to compare with */
    enum severity severity_then;
};

typedef LIST(struct trail *) trail_list;

struct sweep {
    struct arena *arena, scratch;
    struct trend *trend;
    struct cluster_trend *cluster;
    struct table trails;    /* by fingerprint */
    struct table strangers; /* a bool, by two snapshots */
    trail_list running;
};

static const struct filter *filter_of(const struct sweep *sweep)
{
    return sweep->trend->request.filter;
}

static bool is_in_window(const struct filter *filter, const struct snapshot *snapshot)
{
    return !moment_known(snapshot->taken_at) || (snapshot->taken_at >= filter->window.from &&
                                                 snapshot->taken_at <= filter->window.until);
}

static struct trail *trail_of(struct sweep *sweep, const struct sighting *sighting)
{
    void **slot =
        table_slot(&sweep->scratch, &sweep->trails, TABLE_KEY(sighting->finding->fingerprint));
    if (!*slot)
        *slot = ARENA_NEW(sweep->arena, struct trail);
    return *slot;
}

/* The policy's word on the latest sighting holds for the whole track. */
static void learn_exposures(struct sweep *sweep, const struct snapshot *snapshot)
{
    for (size_t i = snapshot->sightings.count; i--;)
        trail_of(sweep, &snapshot->sightings.items[i])->is_shown =
            snapshot->sightings.items[i].exposure == EXPOSURE_SHOWN;
}

static void extend(struct track *track, const struct snapshot *snapshot,
                   const struct sighting *sighting)
{
    if (!track->first)
        track->first = track->since = snapshot;
    track->last = snapshot;
    track->latest = sighting;
    track->count++;
}

static void follow_sighting(struct sweep *sweep, const struct snapshot *snapshot,
                            const struct sighting *sighting)
{
    struct trail *trail = trail_of(sweep, sighting);
    if (trail->track.last == snapshot)
        return;
    extend(&trail->track, snapshot, sighting);
    trail->is_fresh = !trail->is_running;
    if (trail->is_running || !finding_stands(sighting->finding))
        return;
    trail->is_running = true;
    trail->track.since = snapshot;
    trail->track.gone = NULL;
    LIST_PUSH(&sweep->scratch, sweep->running, trail);
}

static bool are_strangers(struct sweep *sweep, const struct snapshot *a, const struct snapshot *b)
{
    const struct snapshot *pair[] = {a, b};
    void **slot = table_slot(&sweep->scratch, &sweep->strangers, TABLE_KEY(pair));
    if (!*slot)
        *slot = arena_copy(&sweep->scratch, &(bool){snapshots_are_strangers(a, b)}, sizeof(bool));
    return *(bool *)*slot;
}

static struct blind_spot blind_spot_of(struct sweep *sweep, const struct track *track,
                                       const struct snapshot *snapshot)
{
    struct blind_spot spot = snapshot_blind_spot(snapshot, track->latest->finding, track->last,
                                                 sweep->trend->request.are_dumps_whole);
    bool trusts_it =
        spot.cause == BLIND_NOT || spot.cause == BLIND_ABSENT || spot.cause == BLIND_EARLIER;
    return trusts_it && are_strangers(sweep, snapshot, track->last)
               ? (struct blind_spot){.cause = BLIND_STRANGER}
               : spot;
}

/* Ends each run that the snapshot shows to be over, and counts the others. */
static struct trend_level settle_runs(struct sweep *sweep, const struct snapshot *snapshot)
{
    struct trend_level level = {.snapshot = snapshot};
    size_t kept = 0;
    for (size_t i = 0; i < sweep->running.count; i++) {
        struct trail *trail = sweep->running.items[i];
        const struct finding *finding = trail->track.latest->finding;
        bool is_seen = trail->track.last == snapshot;
        trail->is_running = is_seen
                                ? finding_stands(finding)
                                : blind_spot_of(sweep, &trail->track, snapshot).cause != BLIND_NOT;
        if (!trail->is_running) {
            trail->track.gone = snapshot;
            continue;
        }
        sweep->running.items[kept++] = trail;
        (is_seen ? level.standing : level.unknown)[finding->severity] += trail->is_shown;
    }
    sweep->running.count = kept;
    return level;
}

static void follow_snapshot(struct sweep *sweep, const struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->sightings.count; i++)
        follow_sighting(sweep, snapshot, &snapshot->sightings.items[i]);
    struct trend_level level = settle_runs(sweep, snapshot);
    if (is_in_window(filter_of(sweep), snapshot))
        LIST_PUSH(sweep->arena, sweep->cluster->levels, level);
    for (size_t i = 0; snapshot == sweep->cluster->compared && i < sweep->running.count; i++) {
        struct trail *trail = sweep->running.items[i];
        trail->stood_then = true;
        trail->severity_then = trail->track.latest->finding->severity;
    }
}

/* A snapshot from after the window has no say in the states, but may tell of incidents in it. */
static void glean_incidents(struct sweep *sweep, const struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->sightings.count; i++) {
        const struct sighting *sighting = &snapshot->sightings.items[i];
        struct trail *trail = trail_of(sweep, sighting);
        if (trail->track.first || !moment_known(sighting->finding->at))
            continue;
        extend(&trail->track, snapshot, sighting);
        trail->is_shown = sighting->exposure == EXPOSURE_SHOWN;
        trail->track.state = TRACK_PAST;
    }
}

/* Once a finding is gone, a snapshot that lacks its object reopens no question: not after that
 * object's deletion, and not where it lists the others of its kind. */
static bool stays_gone(const struct track *track, const struct snapshot *newest)
{
    const struct subject *subject = &track->latest->finding->subject;
    return track->gone && !snapshot_holds(newest, subject) &&
           (track->blind_spot.cause == BLIND_ABSENT || !snapshot_holds(track->gone, subject));
}

static void decide_state(struct sweep *sweep, struct trail *trail, const struct snapshot *newest)
{
    struct track *track = &trail->track;
    if (track->state == TRACK_PAST || !finding_stands(track->latest->finding)) {
        track->state = TRACK_PAST;
    } else if (track->last == newest) {
        track->state = trail->is_fresh ? TRACK_NEW : TRACK_OPEN;
    } else {
        track->blind_spot = blind_spot_of(sweep, track, newest);
        bool is_resolved = track->blind_spot.cause == BLIND_NOT || stays_gone(track, newest);
        track->state = is_resolved ? TRACK_RESOLVED : TRACK_UNKNOWN;
        track->is_uncleared = trail->is_running;
    }
}

static enum drift drift_of(const struct trail *trail)
{
    const struct track *track = &trail->track;
    if (!track->cluster->compared || track->state == TRACK_UNKNOWN)
        return DRIFT_UNKNOWN;
    if (!track_stands(track))
        return trail->stood_then ? DRIFT_BETTER : DRIFT_SAME;
    enum severity severity = track->latest->finding->severity;
    if (!trail->stood_then || severity > trail->severity_then)
        return DRIFT_WORSE;
    return severity < trail->severity_then ? DRIFT_BETTER : DRIFT_SAME;
}

static bool was_under_way(const struct filter *filter, const struct track *track)
{
    if (track->state == TRACK_PAST)
        return filter_keeps_finding(filter, track->latest->finding);
    return !track->gone || track->gone->taken_at >= filter->window.from;
}

static void conclude(struct sweep *sweep, struct trail *trail)
{
    struct track *track = &trail->track;
    if (!track->first)
        return;
    track->cluster = sweep->cluster;
    decide_state(sweep, trail, sweep->cluster->newest);
    track->drift = drift_of(trail);
    sweep->trend->suppressed +=
        track_stands(track) && track->latest->exposure == EXPOSURE_SUPPRESSED;
    if (trail->is_shown && was_under_way(filter_of(sweep), track))
        LIST_PUSH(sweep->arena, sweep->trend->tracks, track);
}

static void sweep_cluster(struct arena *arena, struct trend *trend,
                          struct snapshot *const *snapshots, size_t count)
{
    struct cluster_trend *cluster = ARENA_NEW(arena, struct cluster_trend);
    cluster->name = snapshots[0]->cluster;
    LIST_PUSH(arena, trend->clusters, cluster);
    struct sweep sweep = {.arena = arena, .trend = trend, .cluster = cluster};

    size_t end = 0;
    for (; end < count && snapshots[end]->taken_at <= filter_of(&sweep)->window.until; end++) {
        cluster->newest = snapshots[end];
        if (moment_known(snapshots[end]->taken_at) &&
            snapshots[end]->taken_at <= trend->request.compare_to)
            cluster->compared = snapshots[end];
        learn_exposures(&sweep, snapshots[end]);
    }
    for (size_t i = 0; i < end; i++)
        follow_snapshot(&sweep, snapshots[i]);
    for (size_t i = end; i < count; i++)
        glean_incidents(&sweep, snapshots[i]);
    for (size_t i = 0; i < sweep.trails.entries.count; i++)
        conclude(&sweep, sweep.trails.entries.items[i].value);
    arena_free(&sweep.scratch);
}

/* Of two in one state. What stands comes oldest first; of what is over, the latest matters most. */
static int compare_ages(const struct track *a, const struct track *b)
{
    return a->state < TRACK_RESOLVED ? COMPARE(a->since->taken_at, b->since->taken_at)
                                     : COMPARE(b->last->taken_at, a->last->taken_at);
}

static int compare_tracks(const void *left, const void *right)
{
    const struct track *a = *(struct track *const *)left;
    const struct track *b = *(struct track *const *)right;
    const struct finding *first = a->latest->finding;
    const struct finding *second = b->latest->finding;
    int order = COMPARE(a->state, b->state);
    order = order ? order : COMPARE(second->severity, first->severity);
    order = order ? order : compare_ages(a, b);
    order = order ? order : subject_compare(&first->subject, &second->subject);
    order = order ? order : text_compare(first->rule->id, second->rule->id);
    return order ? order : text_compare(first->fingerprint, second->fingerprint);
}

const struct trend *trend_build(struct batch *batch, const struct trend_request *request)
{
    struct arena *arena = &batch->run.arena;
    struct trend *trend = ARENA_NEW(arena, struct trend);
    *trend = (struct trend){.batch = batch, .request = *request};
    struct snapshot *const *all = batch->snapshots.items;
    for (size_t start = 0, end = 0; start < batch->snapshots.count; start = end) {
        bool is_kept = filter_names_cluster(request->filter->cluster, all[start]->cluster);
        for (; end < batch->snapshots.count && all[end]->cluster == all[start]->cluster; end++)
            if (is_kept && is_in_window(request->filter, all[end]))
                LIST_PUSH(arena, trend->snapshots, all[end]);
        if (is_kept && !request->is_shard)
            sweep_cluster(arena, trend, all + start, end - start);
    }
    LIST_SORT(trend->tracks, compare_tracks);
    trend_count(arena, trend);
    trend_find_stopped(arena, trend);
    if (!request->is_shard)
        trend->activities = trend_activities(arena, &batch->snapshots, request->filter);
    return trend;
}

bool trend_fails(const struct trend *trend, const struct gate *gate)
{
    bool has_unknown = trend->tally.states[TRACK_UNKNOWN] > 0;
    for (size_t i = 0; i < trend->clusters.count; i++) {
        const struct snapshot *newest = trend->clusters.items[i]->newest;
        has_unknown |= newest && (newest->failure || newest->unknown_count ||
                                  trend->clusters.items[i]->stopped_for);
    }
    for (enum severity severity = SEVERITY_NOTE; severity < SEVERITY_COUNT; severity++)
        if ((trend->tally.standing[severity] || trend->tally.uncleared[severity]) &&
            gate_fails_on(gate, severity))
            return true;
    return has_unknown && gate->fails_on_unknowns;
}
