/* The page of `batch`: a chart of what stood when, and tables that the reader can sort. */
#include "report/trend_formats.h"

#include "report/html.h"
#include "report/json_document.h"
#include "report/phrase.h"
#include "report/prose.h"

/* A browser takes seconds to lay out many more. */
#define MOST_ROWS 5000

extern const struct span asset_trend_css, asset_sort_js, asset_levels_js, asset_trend_js;

/* A heading that starts with # is that of a column of numbers. */
static void begin_table(const struct view *view, const char *id, const char *title,
                        const char *const *headings)
{
    html_print(view,
               "<section id=\"%s\" class=\"group\">\n<h2>%s</h2>\n<div class=\"card scrolls\">\n"
               "<table class=\"sortable\"><thead><tr>",
               id, title);
    for (; *headings; headings++) {
        bool is_number = **headings == '#';
        html_print(view, "<th scope=\"col\" class=\"%s\">%s</th>", is_number ? "number" : "",
                   *headings + is_number);
    }
    html_print(view, "</tr></thead><tbody>\n");
}

static void end_table(const struct view *view, size_t count)
{
    html_print(view, "</tbody></table>\n");
    if (count > MOST_ROWS)
        html_print(view,
                   "<p class=\"faint small\">The first %d of %zu. Narrow them with --cluster or "
                   "--namespace, or use -o json.</p>\n",
                   MOST_ROWS, count);
    html_print(view, "</div>\n</section>\n");
}

static void write_number(const struct view *view, size_t number)
{
    html_print(view, "<td class=\"number%s\">%zu</td>", number ? "" : " faint", number);
}

/* As the chart gives it, whichever zone the reader chooses. */
static void write_date(const struct view *view, const struct snapshot *snapshot)
{
    if (moment_known(snapshot->taken_at) && !snapshot_has_only_a_date(snapshot))
        html_time(view, snapshot->taken_at, TIME_DAY);
    else
        html_print(view, "%s", trend_day(view, snapshot));
}

/* `flaw` may be NULL. */
static void write_day(const struct view *view, const struct snapshot *snapshot, const char *flaw)
{
    bool is_dated = snapshot && moment_known(snapshot->taken_at);
    html_print(view, "<td class=\"tight\" data-key=\"%s\">",
               is_dated ? moment_format(snapshot->taken_at).text : "");
    if (snapshot)
        write_date(view, snapshot);
    if (flaw) {
        html_print(view, " ");
        html_badge(view, TONE_ERROR, flaw);
    }
    html_print(view, "</td>");
}

static void begin_row(const struct view *view, struct facets facets)
{
    html_print(view, "<tr class=\"item\"");
    html_facets(view, facets);
    html_print(view, ">");
}

static void write_opening(const struct view *view)
{
    html_print(view,
               "<section class=\"opening\" id=\"verdict\">\n<p class=\"eyebrow\">Trend across "
               "snapshots</p>\n<h1>%s</h1>\n<p class=\"lead\">%s%s</p>\n",
               trend_verdict(view), trend_evidence(view), trend_caveats(view));
    const struct tally *tally = &view->trend->tally;
    static const char *const titles[] = {"New", "Open", "Unknown", "Resolved", "Past incidents"};
    html_print(view, "<dl class=\"card figures\">\n");
    for (size_t state = 0; state < TRACK_STATE_COUNT; state++)
        html_print(view, "<div><dt>%s</dt><dd>%zu</dd></div>\n", titles[state],
                   tally->states[state]);
    if (trend_compares(view->trend))
        html_print(view, "<div><dt>%s</dt><dd>%zu</dd></div>\n", trend_comparison(view),
                   tally->worse);
    html_print(view, "</dl>\n</section>\n");
}

/* assets/trend/levels.js says what the numbers are. */
static json_t *from_level(const struct trend_level *level)
{
    json_t *list = json_array();
    json_push(list, json_integer(level->snapshot->taken_at / MILLISECOND));
    json_push(list, json_integer(snapshot_has_only_a_date(level->snapshot)));
    for (size_t severity = SEVERITY_COUNT; severity--;)
        json_push(list, json_from_count(level->standing[severity]));
    for (size_t severity = SEVERITY_COUNT; severity--;)
        json_push(list, json_from_count(level->unknown[severity]));
    return list;
}

static void write_chart(const struct view *view)
{
    json_t *clusters = json_array();
    for (size_t i = 0; i < view->trend->clusters.count; i++) {
        const struct cluster_trend *cluster = view->trend->clusters.items[i];
        json_t *levels = json_array();
        for (size_t j = 0; j < cluster->levels.count; j++)
            if (moment_known(cluster->levels.items[j].snapshot->taken_at))
                json_push(levels, from_level(&cluster->levels.items[j]));
        json_t *map = json_object();
        json_put(map, "name",
                 json_from_text(escaped(view->arena, MARKUP_TERMINAL,
                                        text_or(cluster->name, UNNAMED_CLUSTER))));
        json_put(map, "levels", levels);
        json_push(clusters, map);
    }
    html_print(view,
               "<section id=\"over-time\" class=\"needs-script\">\n<h2>What stood, over time</h2>\n"
               "<div class=\"card\">\n<div class=\"choices\"><select id=\"chart-cluster\" "
               "aria-label=\"Cluster\" autocomplete=\"off\"><option>All clusters</option></select>"
               "<strong id=\"chart-choice\" class=\"print-only\"></strong>"
               "\n<label><input id=\"chart-notes\" type=\"checkbox\" autocomplete=\"off\"> Notes "
               "too</label>\n<ul class=\"keys\"></ul></div>\n<div id=\"chart\"></div>\n</div>\n");
    html_data(view, "levels", clusters);
    html_print(view, "</section>\n");
}

#define TALLY_HEADINGS                                                                             \
    "#Errors", "#Warnings", "#Notes", "#New", "#Open", "#Unknown", "#Resolved", "Oldest"

static void write_counts(const struct view *view, const char *name, const struct tally *tally)
{
    html_print(view, "<th scope=\"row\">%s</th>", name);
    for (size_t severity = SEVERITY_COUNT; severity--;)
        write_number(view, tally->standing[severity]);
    for (enum track_state state = TRACK_NEW; state < TRACK_PAST; state++)
        write_number(view, tally->states[state]);
    write_day(view, tally->since, NULL);
}

static void write_clusters(const struct view *view)
{
    const struct trend *trend = view->trend;
    begin_table(view, "clusters", "Clusters",
                (const char *const[]){"Cluster", TALLY_HEADINGS, "Newest snapshot", NULL});
    for (size_t i = 0; i < LESSER(trend->clusters.count, MOST_ROWS); i++) {
        const struct cluster_trend *cluster = trend->clusters.items[i];
        const char *name = text_or(cluster->name, UNNAMED_CLUSTER);
        begin_row(view, (struct facets){.cluster = name});
        write_counts(view, name, &cluster->tally);
        write_day(view, cluster->newest, cluster->newest ? cluster_flaw(view, cluster) : NULL);
        html_print(view, "</tr>\n");
    }
    end_table(view, trend->clusters.count);
}

static void write_groups(const struct view *view)
{
    const struct trend *trend = view->trend;
    begin_table(view, "groups", prose_prefixed(view->arena, "By ", trend_group_title(trend)),
                (const char *const[]){"Group", TALLY_HEADINGS, NULL});
    for (size_t i = 0; i < LESSER(trend->groups.count, MOST_ROWS); i++) {
        const struct group *group = trend->groups.items[i];
        enum grouping grouping = trend->request.grouping;
        begin_row(view,
                  (struct facets){.cluster = grouping == GROUPING_CLUSTER ? group->key : NULL,
                                  .namespace = grouping == GROUPING_NAMESPACE ? group->key : NULL});
        write_counts(view, text_or(group->key, NO_GROUP), &group->tally);
        html_print(view, "</tr>\n");
    }
    end_table(view, trend->groups.count);
}

static void write_particulars(const struct view *view, const struct track *track)
{
    struct finding finding = sighting_finding(track->latest);
    html_print(view, "<td><details><summary>%s</summary><p>%s</p>",
               subject_title(view->arena, &finding.subject), finding.message);
    const struct labelled facts[] = {
        {"Cause", finding.detail},
        {"Fix", finding.fix},
        {view->trend->request.label,
         view->trend->request.label ? track_group(view->trend, track) : NULL},
        {"The newest snapshot", track_doubt(view, track)},
        {"First seen", track->first != track->since ? trend_day(view, track->first) : NULL},
        {"Seen in", finding.citations.count ? phrase_place(view, &finding) : NULL},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i].text)
            html_print(view, "<p><span class=\"faint\">%s:</span> %s</p>", facts[i].label,
                       facts[i].text);
    html_print(view, "</details></td>");
}

static void write_track(const struct view *view, const struct track *track)
{
    const struct finding *finding = track->latest->finding;
    static const enum tone tones[TRACK_STATE_COUNT] = {
        [TRACK_NEW] = TONE_ACCENT, [TRACK_RESOLVED] = TONE_GOOD};
    const struct subject *subject = &finding->subject;
    const char *state = text_or(track_state_name(track->state), "past");
    begin_row(view, (struct facets){text_or(subject->cluster, UNNAMED_CLUSTER), subject->namespace,
                                    subject->kind, severity_name(finding->severity), state});
    html_print(view, "<td class=\"tight\" data-key=\"%d\">", (int)track->state);
    html_badge(view, tones[track->state], state);
    if (track->drift == DRIFT_WORSE)
        html_badge(view, TONE_WARNING, "worse");
    html_print(view, "</td><td class=\"tight\" data-key=\"%d\">",
               (int)(SEVERITY_ERROR - finding->severity));
    html_badge(view, tone_of_severity(finding->severity), severity_name(finding->severity));
    html_print(view, "</td><td class=\"tight\">%s</td><td class=\"tight\">%s</td>",
               finding->rule->id, text_or(finding->subject.cluster, UNNAMED_CLUSTER));
    write_particulars(view, track);
    write_day(view, track->since, NULL);
    write_day(view, track->last, NULL);
    html_print(view, "</tr>\n");
}

/* Notes come last, so that they are what a long list loses. */
static void write_tracks(const struct view *view)
{
    const track_list *tracks = &view->trend->tracks;
    begin_table(view, "findings", "Findings",
                (const char *const[]){"State", "Severity", "Rule", "Cluster", "Object", "Since",
                                      "Last seen", NULL});
    size_t written = 0;
    for (int are_notes = 0; are_notes <= 1; are_notes++) {
        for (size_t i = 0; i < tracks->count && written < MOST_ROWS; i++) {
            if ((tracks->items[i]->latest->finding->severity == SEVERITY_NOTE) == are_notes) {
                write_track(view, tracks->items[i]);
                written++;
            }
        }
    }
    end_table(view, tracks->count);
}

static void write_activities(const struct view *view)
{
    const activity_list *activities = &view->trend->activities;
    begin_table(
        view, "rollouts", "Rollouts seen",
        (const char *const[]){"Workload", "Cluster", "#Rollouts", "#Stalls", "#Rollbacks", NULL});
    for (size_t i = 0; i < LESSER(activities->count, MOST_ROWS); i++) {
        const struct activity *activity = activities->items[i];
        const char *cluster = text_or(activity->cluster, UNNAMED_CLUSTER);
        begin_row(view, (struct facets){.cluster = cluster,
                                        .namespace = activity->namespace,
                                        .kind = activity->kind});
        html_print(view, "<th scope=\"row\">%s</th><td>%s</td>", activity_title(view, activity),
                   cluster);
        write_number(view, activity->rollouts);
        write_number(view, activity->stalls);
        write_number(view, activity->rollbacks);
        html_print(view, "</tr>\n");
    }
    end_table(view, activities->count);
}

static void write_problems(const struct view *view)
{
    const struct inputs *inputs = &view->trend->batch->evidence.inputs;
    begin_table(view, "problems", "What could not be read",
                (const char *const[]){"File", "Cause", NULL});
    for (size_t i = 0; i < LESSER(inputs->problems.count, MOST_ROWS); i++)
        html_print(view, "<tr class=\"item\"><td><code>%s</code></td><td>%s</td></tr>\n",
                   phrase_source(view, &inputs->problems.items[i].source),
                   inputs->problems.items[i].message);
    end_table(view, inputs->problems.count);
}

void trend_write_html(const struct view *view)
{
    static const struct span *const styles[] = {&asset_trend_css, NULL};
    static const struct span *const scripts[] = {&asset_sort_js, &asset_levels_js, &asset_trend_js,
                                                 NULL};
    const struct trend *trend = view->trend;
    const struct {
        struct html_link link;
        size_t count;
        void (*write)(const struct view *view);
    } sections[] = {
        {{"clusters", "Clusters"}, trend->clusters.count, write_clusters},
        {{"groups", "Groups"}, trend->groups.count, write_groups},
        {{"findings", "Findings"}, trend->tracks.count, write_tracks},
        {{"rollouts", "Rollouts"}, trend->activities.count, write_activities},
        {{"problems", "Problems"}, trend->batch->evidence.inputs.problems.count, write_problems},
    };
    struct html_page page = {.title = "Trend across snapshots",
                             .filter_hint = "Filter by any visible text",
                             .styles = styles,
                             .scripts = scripts};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (sections[i].count)
            LIST_PUSH(view->arena, page.links, sections[i].link);
    html_begin(view, &page);
    write_opening(view);
    write_chart(view);
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (sections[i].count)
            sections[i].write(view);
    html_end(view);
}
