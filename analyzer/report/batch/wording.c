#include "report/trend_formats.h"

#include "base/zone.h"
#include "report/prose.h"

const char *track_state_name(enum track_state state)
{
    static const char *const names[TRACK_STATE_COUNT] = {[TRACK_NEW] = "new",
                                                         [TRACK_OPEN] = "open",
                                                         [TRACK_UNKNOWN] = "unknown",
                                                         [TRACK_RESOLVED] = "resolved"};
    return names[state];
}

const char *drift_name(enum drift drift)
{
    static const char *const names[] = {
        [DRIFT_WORSE] = "worse", [DRIFT_SAME] = "same", [DRIFT_BETTER] = "better"};
    return names[drift];
}

const char *grouping_name(enum grouping grouping)
{
    static const char *const names[] = {[GROUPING_CLUSTER] = "cluster",
                                        [GROUPING_NAMESPACE] = "namespace",
                                        [GROUPING_RULE] = "rule",
                                        [GROUPING_LABEL] = "label"};
    return names[grouping];
}

const char *trend_group_title(const struct trend *trend)
{
    return text_or(trend->request.label, grouping_name(trend->request.grouping));
}

bool trend_compares(const struct trend *trend)
{
    return moment_known(trend->request.compare_to);
}

const char *snapshot_flaw(const struct snapshot *snapshot)
{
    if (snapshot->failure)
        return "failed";
    return snapshot->problem_count ? "damaged" : NULL;
}

bool snapshot_has_only_a_date(const struct snapshot *snapshot)
{
    return snapshot->dating == DATING_LAYOUT && snapshot->taken_at % DAY == 0;
}

const char *trend_day(const struct view *view, const struct snapshot *snapshot)
{
    if (!moment_known(snapshot->taken_at))
        return snapshot->name;
    bool is_date = snapshot_has_only_a_date(snapshot);
    return arena_format(view->arena, "%s",
                        zone_date(is_date ? NULL : view->zone, snapshot->taken_at).text);
}

static const char *age_text(const struct view *view, int64_t age)
{
    return age < DAY ? prose_between(view->arena, 0, age)
                     : prose_count(view->arena, (size_t)(age / DAY), "day");
}

const char *track_age(const struct view *view, const struct track *track)
{
    moment from = track->since->taken_at;
    moment until = track->last->taken_at;
    if (!moment_known(from) || until == from)
        return NULL;
    return age_text(view, until - from);
}

const char *cluster_flaw(const struct view *view, const struct cluster_trend *cluster)
{
    const char *parts[] = {snapshot_flaw(cluster->newest),
                           cluster->stopped_for ? arena_format(view->arena, "%s old",
                                                               age_text(view, cluster->stopped_for))
                                                : NULL};
    return prose_join(view->arena, parts, COUNT_OF(parts));
}

const char *track_doubt(const struct view *view, const struct track *track)
{
    static const char *const causes[] = {
        [BLIND_FAILED] = "could not be read",
        [BLIND_DAMAGED] = "is damaged",
        [BLIND_RULE] = "was not checked for this rule",
        [BLIND_NAMESPACE] = "lacks the namespace",
        [BLIND_KIND] = "lists no ",
        [BLIND_OBJECT] = "has no dump of this ",
        [BLIND_ABSENT] = "may be partial: it lacks this ",
        [BLIND_STRANGER] = "may be another cluster's: it shares no object",
        [BLIND_EARLIER] = "may be older than the last that had it; date them with --layout",
        [BLIND_UNDECIDED] = "cannot decide the rule",
    };
    if (track->state != TRACK_UNKNOWN)
        return NULL;
    return arena_format(view->arena, "%s%s", causes[track->blind_spot.cause],
                        text_or(track->blind_spot.kind, ""));
}

static void add_count(struct buffer *out, size_t count, const char *singular, const char *plural)
{
    if (count)
        buffer_format(out, " %zu %s.", count, count == 1 ? singular : plural);
}

static void add_dates(const struct view *view, struct buffer *out)
{
    const struct snapshot *first = NULL;
    const struct snapshot *last = NULL;
    for (size_t i = 0; i < view->trend->snapshots.count; i++) {
        const struct snapshot *snapshot = view->trend->snapshots.items[i];
        if (!moment_known(snapshot->taken_at))
            continue;
        first = first && first->taken_at <= snapshot->taken_at ? first : snapshot;
        last = last && last->taken_at >= snapshot->taken_at ? last : snapshot;
    }
    if (first)
        buffer_format(out, ", %s", trend_day(view, first));
    if (first && !text_equal(trend_day(view, first), trend_day(view, last)))
        buffer_format(out, " to %s", trend_day(view, last));
}

const char *trend_evidence(const struct view *view)
{
    const struct trend *trend = view->trend;
    size_t failed = 0, damaged = 0, remembered = 0, undated = 0, nameless = 0, named_clusters = 0;
    for (size_t i = 0; i < trend->snapshots.count; i++) {
        const struct snapshot *snapshot = trend->snapshots.items[i];
        failed += snapshot->failure != NULL;
        damaged += snapshot->problem_count > 0;
        remembered += snapshot->is_remembered;
        undated += !snapshot->failure && snapshot->dating == DATING_NONE;
        nameless += !snapshot->failure && !snapshot->cluster;
        named_clusters += snapshot->cluster &&
                          (!i || trend->snapshots.items[i - 1]->cluster != snapshot->cluster);
    }
    struct buffer out = {0};
    buffer_add_text(&out, prose_count(view->arena, trend->snapshots.count, "snapshot"));
    if (named_clusters)
        buffer_format(&out, " of %s", prose_count(view->arena, named_clusters, "cluster"));
    add_dates(view, &out);
    buffer_add_char(&out, '.');
    add_count(&out, failed, "could not be read", "could not be read");
    add_count(&out, damaged, "is damaged in part", "are damaged in part");
    add_count(&out, remembered, "is known only from its stored result",
              "are known only from their stored results");
    add_count(&out, undated, "has no time", "have no time, and go by their names");
    if (nameless > 1)
        buffer_format(&out, " %zu name no cluster, and count as one; --layout can tell them apart.",
                      nameless);
    return buffer_finish(&out, view->arena);
}

/* "1 error and 2 notes"; NULL with none. */
static const char *severities_text(const struct view *view, const size_t counts[SEVERITY_COUNT])
{
    text_list parts = {0};
    for (size_t severity = SEVERITY_COUNT; severity--;)
        if (counts[severity])
            LIST_PUSH(
                view->arena, parts,
                prose_count(view->arena, counts[severity], severity_name((enum severity)severity)));
    return parts.count ? prose_list(view->arena, &parts, SEVERITY_COUNT) : NULL;
}

static const char *verdict_without_findings(const struct trend *trend)
{
    size_t readable = 0;
    for (size_t i = 0; i < trend->clusters.count; i++)
        readable += trend->clusters.items[i]->newest && !trend->clusters.items[i]->newest->failure;
    if (!readable)
        return "Nothing is known of how things stand.";
    if (!trend->batch->checked)
        return "Nothing was checked.";
    return readable < trend->clusters.count
               ? "No finding in the newest snapshots that could be read."
               : "No finding in the newest snapshots.";
}

const char *trend_verdict(const struct view *view)
{
    const struct trend *trend = view->trend;
    if (trend->request.is_shard)
        return "This is one shard. Run once more without --shard for the trend.";

    const struct tally *tally = &trend->tally;
    size_t fresh = tally->states[TRACK_NEW];
    const char *standing = severities_text(view, tally->standing);
    const char *uncleared = severities_text(view, tally->uncleared);
    struct buffer out = {0};
    if (uncleared)
        buffer_format(&out, "Not cleared by any later snapshot: %s. ", uncleared);
    if (standing)
        buffer_format(&out, "%s in the newest snapshots; %s.", standing,
                      fresh ? arena_format(view->arena, "%zu new", fresh) : "none new");
    else
        buffer_add_text(&out, verdict_without_findings(trend));
    add_count(&out, tally->states[TRACK_UNKNOWN], "finding's state is unknown",
              "findings' states are unknown");
    return buffer_finish(&out, view->arena);
}

static bool may_be_deleted(const struct track *track)
{
    enum blindness cause = track->blind_spot.cause;
    return track->is_uncleared &&
           (cause == BLIND_NAMESPACE || cause == BLIND_KIND || cause == BLIND_ABSENT);
}

const char *trend_caveats(const struct view *view)
{
    const struct trend *trend = view->trend;
    struct buffer out = {0};
    size_t unread = 0;
    for (size_t i = 0; i < trend->clusters.count; i++) {
        const struct cluster_trend *cluster = trend->clusters.items[i];
        unread += cluster->name && cluster->newest && cluster->newest->failure;
        if (cluster->stopped_for)
            buffer_format(&out, " The snapshots of %s have stopped: its last is %s old.",
                          text_or(cluster->name, UNNAMED_CLUSTER),
                          age_text(view, cluster->stopped_for));
    }
    add_count(&out, unread, "cluster's newest snapshot could not be read",
              "clusters' newest snapshots could not be read");
    bool lacks_objects = false;
    for (size_t i = 0; i < trend->tracks.count; i++)
        lacks_objects |= may_be_deleted(trend->tracks.items[i]);
    if (lacks_objects && !trend->request.are_dumps_whole)
        buffer_add_text(&out, " If no dump is partial, --whole takes what they lack as deleted.");
    add_count(&out, trend->suppressed, "finding is suppressed", "findings are suppressed");
    return buffer_finish(&out, view->arena);
}

const char *activity_title(const struct view *view, const struct activity *activity)
{
    bool is_named = activity->kind && !text_equal(activity->kind, kind_name(KIND_DEPLOYMENT));
    return arena_format(view->arena, "%s%s%s/%s", is_named ? activity->kind : "",
                        is_named ? " " : "", text_or(activity->namespace, ""),
                        text_or(activity->name, ""));
}

const char *trend_comparison(const struct view *view)
{
    return arena_format(view->arena, "Worse than on %s",
                        zone_date(view->zone, view->trend->request.compare_to).text);
}
