/* `batch` for a terminal: the verdict, the clusters, then the findings by their state. */
#include "report/trend_formats.h"

#include "base/zone.h"
#include "grid.h"
#include "report/phrase.h"

#define MOST_ROWS 15
#define LONGEST_STANDING 5

static void write_title(const struct view *view, const char *title)
{
    fputc('\n', view->out);
    prose_write(view, STYLE_STRONG, 0, 0, title);
}

static void write_rest(const struct view *view, size_t count, size_t notes)
{
    const char *parts[] = {count ? arena_format(view->arena, "%zu more", count) : NULL,
                           notes ? prose_count(view->arena, notes, "note") : NULL};
    const char *rest = prose_join(view->arena, parts, COUNT_OF(parts));
    if (rest)
        prose_write(view, STYLE_FAINT, COLUMN_GAP, COLUMN_GAP,
                    arena_format(view->arena, "Not listed: %s; -v lists all.", rest));
}

static void add_tally_headings(struct grid *grid)
{
    static const char *const headings[] = {"ERRORS", "WARNINGS", "NOTES",   "NEW",
                                           "OPEN",   "UNKNOWN",  "RESOLVED"};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        grid_add_heading(grid, headings[i]);
    if (trend_compares(grid->view->trend)) {
        grid_add_heading(grid, "WORSE");
        grid_add_heading(grid, "BETTER");
    }
}

static void add_tally(struct grid *grid, const struct tally *tally)
{
    for (size_t severity = SEVERITY_COUNT; severity--;)
        grid_add_number(grid, style_of_severity((enum severity)severity),
                        tally->standing[severity]);
    for (enum track_state state = TRACK_NEW; state < TRACK_PAST; state++)
        grid_add_number(grid, STYLE_PLAIN, tally->states[state]);
    if (trend_compares(grid->view->trend)) {
        grid_add_number(grid, STYLE_ERROR, tally->worse);
        grid_add_number(grid, STYLE_GOOD, tally->better);
    }
}

static void write_clusters(const struct view *view)
{
    const struct trend *trend = view->trend;
    struct grid grid = {.view = view};
    grid_add_heading(&grid, "CLUSTER");
    grid_add_heading(&grid, "NEWEST");
    add_tally_headings(&grid);
    for (size_t i = 0; i < trend->clusters.count; i++) {
        const struct cluster_trend *cluster = trend->clusters.items[i];
        const struct snapshot *newest = cluster->newest;
        if (!newest || (!cluster->name && newest->failure && !moment_known(newest->taken_at)))
            continue;
        const char *flaw =
            text_or(prose_prefixed(view->arena, " ", cluster_flaw(view, cluster)), "");
        grid_add(&grid, STYLE_STRONG, text_or(cluster->name, UNNAMED_CLUSTER));
        grid_add(&grid, *flaw ? STYLE_ERROR : STYLE_PLAIN,
                 arena_format(view->arena, "%s%s", trend_day(view, newest), flaw));
        add_tally(&grid, &cluster->tally);
    }
    if (grid.cells.count == grid.columns)
        return;
    fputc('\n', view->out);
    grid_write(&grid);
}

static void write_groups(const struct view *view)
{
    const struct trend *trend = view->trend;
    if (!trend->groups.count)
        return;
    struct grid grid = {.view = view};
    grid_add_heading(&grid, trend_group_title(trend));
    add_tally_headings(&grid);
    grid_add_heading(&grid, "OLDEST");
    for (size_t i = 0; i < trend->groups.count; i++) {
        const struct group *group = trend->groups.items[i];
        grid_add(&grid, STYLE_STRONG, text_or(group->key, NO_GROUP));
        add_tally(&grid, &group->tally);
        grid_add(&grid, STYLE_PLAIN,
                 group->tally.since ? trend_day(view, group->tally.since) : NULL);
    }
    write_title(view, arena_format(view->arena, "By %s", trend_group_title(trend)));
    grid_write(&grid);
}

/* One list of tracks, and what its last columns say. */
struct section {
    bool (*holds)(const struct track *track);
    const char *title, *heading;
    const char *(*remark)(const struct view *view, const struct track *track);
};

static bool is_worse(const struct track *track)
{
    return track->drift == DRIFT_WORSE;
}

static bool is_new(const struct track *track)
{
    return track->state == TRACK_NEW;
}

static bool is_open(const struct track *track)
{
    return track->state == TRACK_OPEN;
}

static bool is_unknown(const struct track *track)
{
    return track->state == TRACK_UNKNOWN;
}

static bool is_resolved(const struct track *track)
{
    return track->state == TRACK_RESOLVED;
}

static bool is_past(const struct track *track)
{
    return track->state == TRACK_PAST;
}

static const char *remark_since(const struct view *view, const struct track *track)
{
    const char *parts[] = {
        trend_day(view, track->since), track_age(view, track),
        track->first == track->since
            ? NULL
            : prose_prefixed(view->arena, "first seen ", trend_day(view, track->first)),
        track->latest->finding->cause};
    return prose_join(view->arena, parts, COUNT_OF(parts));
}

static const char *remark_gone(const struct view *view, const struct track *track)
{
    return trend_day(view, track->gone ? track->gone : track->cluster->newest);
}

static const char *remark_incident(const struct view *view, const struct track *track)
{
    const struct finding *finding = track->latest->finding;
    const char *parts[] = {
        moment_known(finding->at)
            ? arena_format(view->arena, "%s", zone_stamp(view->zone, finding->at).text)
            : prose_prefixed(view->arena, "by ", trend_day(view, track->first)),
        prose_between(view->arena, finding->at, finding->until), finding->cause};
    return prose_join(view->arena, parts, COUNT_OF(parts));
}

static void write_tracks(const struct view *view, const struct section *section,
                         struct track *const *tracks, size_t count)
{
    const struct trend *trend = view->trend;
    bool has_clusters = trend->clusters.count > 1;
    bool has_labels = trend->request.grouping == GROUPING_LABEL;
    struct grid grid = {.view = view};
    grid_add_heading(&grid, "SEVERITY");
    grid_add_heading(&grid, "RULE");
    if (has_clusters)
        grid_add_heading(&grid, "CLUSTER");
    if (has_labels)
        grid_add_heading(&grid, trend->request.label);
    grid_add_heading(&grid, "OBJECT");
    grid_add_heading(&grid, section->heading);
    for (size_t i = 0; i < count; i++) {
        const struct finding *finding = tracks[i]->latest->finding;
        grid_add(&grid, style_of_severity(finding->severity), severity_name(finding->severity));
        grid_add(&grid, STYLE_PLAIN, finding->rule->id);
        if (has_clusters)
            grid_add(&grid, STYLE_PLAIN, text_or(finding->subject.cluster, UNNAMED_CLUSTER));
        if (has_labels)
            grid_add(&grid, STYLE_PLAIN, track_group(trend, tracks[i]));
        grid_add(&grid, STYLE_PLAIN, subject_title(view->arena, &finding->subject));
        grid_add(&grid, STYLE_PLAIN, section->remark(view, tracks[i]));
    }
    grid_write(&grid);
}

/* Returns the tracks that are worth a row, whether or not there was room for them. */
static track_list write_section(const struct view *view, const struct section *section)
{
    bool lists_notes = view->verbose || gate_fails_on(view->gate, SEVERITY_NOTE);
    track_list tracks = {0};
    size_t notes = 0;
    for (size_t severity = SEVERITY_COUNT; severity--;) {
        for (size_t i = 0; i < view->trend->tracks.count; i++) {
            struct track *track = view->trend->tracks.items[i];
            if (track->latest->finding->severity != severity || !section->holds(track))
                continue;
            if (lists_notes || severity > SEVERITY_NOTE)
                LIST_PUSH(view->arena, tracks, track);
            else
                notes++;
        }
    }
    if (tracks.count + notes)
        write_title(view,
                    arena_format(view->arena, "%s (%zu)", section->title, tracks.count + notes));
    size_t shown = prose_listed_in(view, tracks.count, MOST_ROWS);
    if (shown)
        write_tracks(view, section, tracks.items, shown);
    write_rest(view, tracks.count - shown, notes);
    return tracks;
}

static void write_comparison(const struct view *view)
{
    const struct trend *trend = view->trend;
    const char *title = trend_comparison(view);
    if (!trend->tally.worse)
        write_title(view, arena_format(view->arena, "%s (0)", title));
    write_section(view, &(struct section){is_worse, title, "SINCE", remark_since});
    text_list names = {0};
    for (size_t i = 0; i < trend->clusters.count; i++)
        if (!trend->clusters.items[i]->compared)
            LIST_PUSH(view->arena, names, text_or(trend->clusters.items[i]->name, UNNAMED_CLUSTER));
    if (names.count)
        prose_write(view, STYLE_WARNING, COLUMN_GAP, COLUMN_GAP,
                    arena_format(view->arena, "Not compared, with no snapshot that old: %s.",
                                 prose_list(view->arena, &names, MOST_ROWS)));
}

static int compare_ages(const void *left, const void *right)
{
    const struct track *a = *(struct track *const *)left;
    const struct track *b = *(struct track *const *)right;
    int order = COMPARE(a->since->taken_at, b->since->taken_at);
    order = order ? order : COMPARE(b->latest->finding->severity, a->latest->finding->severity);
    order =
        order ? order : subject_compare(&a->latest->finding->subject, &b->latest->finding->subject);
    return order ? order
                 : text_compare(a->latest->finding->fingerprint, b->latest->finding->fingerprint);
}

static void write_open(const struct view *view)
{
    static const struct section section = {is_open, "Open, worst and oldest first", "SINCE",
                                           remark_since};
    track_list tracks = write_section(view, &section);
    if (prose_listed(tracks.count, MOST_ROWS) == tracks.count)
        return;
    LIST_SORT(tracks, compare_ages);
    write_title(view, "Longest-standing");
    write_tracks(view, &section, tracks.items, LONGEST_STANDING);
}

static void write_activities(const struct view *view)
{
    const activity_list *activities = &view->trend->activities;
    struct activity sum = {0};
    size_t troubled = 0;
    for (size_t i = 0; i < activities->count; i++) {
        sum.rollouts += activities->items[i]->rollouts;
        sum.stalls += activities->items[i]->stalls;
        sum.rollbacks += activities->items[i]->rollbacks;
        troubled += activities->items[i]->stalls || activities->items[i]->rollbacks;
    }
    if (!sum.rollouts)
        return;
    write_title(view,
                arena_format(view->arena, "Rollouts seen: %zu in %s, with %s and %s", sum.rollouts,
                             prose_count(view->arena, activities->count, "workload"),
                             prose_count(view->arena, sum.stalls, "stall"),
                             prose_count(view->arena, sum.rollbacks, "rollback")));
    static const char *const headings[] = {"CLUSTER", "WORKLOAD", "ROLLOUTS", "STALLS",
                                           "ROLLBACKS"};
    struct grid grid = {.view = view};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        grid_add_heading(&grid, headings[i]);
    size_t shown =
        prose_listed_in(view, view->verbose || !troubled ? activities->count : troubled, MOST_ROWS);
    for (size_t i = 0; i < shown; i++) {
        const struct activity *activity = activities->items[i];
        grid_add(&grid, STYLE_PLAIN, text_or(activity->cluster, UNNAMED_CLUSTER));
        grid_add(&grid, STYLE_PLAIN, activity_title(view, activity));
        grid_add_number(&grid, STYLE_PLAIN, activity->rollouts);
        grid_add_number(&grid, STYLE_ERROR, activity->stalls);
        grid_add_number(&grid, STYLE_WARNING, activity->rollbacks);
    }
    grid_write(&grid);
    write_rest(view, activities->count - shown, 0);
}

static void write_failures(const struct view *view)
{
    snapshot_list failed = {0};
    for (size_t i = 0; i < view->trend->snapshots.count; i++)
        if (view->trend->snapshots.items[i]->failure)
            LIST_PUSH(view->arena, failed, view->trend->snapshots.items[i]);
    if (!failed.count)
        return;
    write_title(view, arena_format(view->arena, "Snapshots that failed (%zu)", failed.count));
    size_t shown = prose_listed_in(view, failed.count, MOST_ROWS);
    for (size_t i = 0; i < shown; i++)
        prose_write(
            view, STYLE_PLAIN, COLUMN_GAP, 2 * COLUMN_GAP,
            arena_format(view->arena, "%s: %s", failed.items[i]->path, failed.items[i]->failure));
    write_rest(view, failed.count - shown, 0);
}

void trend_write_text(const struct view *view)
{
    static const struct section first = {is_new, "New", "SINCE", remark_since};
    static const struct section later[] = {
        {is_unknown, "Unknown", "THE NEWEST SNAPSHOT", track_doubt},
        {is_resolved, "Resolved", "GONE BY", remark_gone},
        {is_past, "Past incidents", "WHEN", remark_incident},
    };
    prose_write(view, STYLE_PLAIN, 0, COLUMN_GAP,
                prose_prefixed(view->arena, "Evidence: ", trend_evidence(view)));
    prose_write(
        view, STYLE_STRONG, 0, COLUMN_GAP,
        arena_format(view->arena, "Verdict: %s%s", trend_verdict(view), trend_caveats(view)));
    if (view->trend->request.grouping != GROUPING_CLUSTER)
        write_clusters(view);
    write_groups(view);
    if (trend_compares(view->trend) && !view->trend->request.is_shard)
        write_comparison(view);
    write_section(view, &first);
    write_open(view);
    for (size_t i = 0; i < COUNT_OF(later); i++)
        write_section(view, &later[i]);
    write_activities(view);
    write_failures(view);
    phrase_write_configuration(view);
}
