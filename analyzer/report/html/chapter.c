/* One workload: its figures, chart, findings, timeline and revisions. */
#include "chart_data.h"

#include "report/phrase.h"

#include <ctype.h>

/* Of many workloads, the worst hit are open from the start. */
#define OPEN_CHAPTERS 3

static const char *kind_of(const struct chapter *chapter)
{
    return kind_name(chapter->workload->life->kind);
}

/* The title without the kind that it may begin with. */
static const char *name_of(const struct chapter *chapter)
{
    size_t length = strlen(kind_of(chapter));
    bool has_kind =
        text_starts_with(chapter->title, kind_of(chapter)) && chapter->title[length] == ' ';
    return chapter->title + (has_kind ? length + 1 : 0);
}

const char *chapter_id(struct arena *arena, const struct chapter *chapter)
{
    char *kind = arena_format(arena, "%s", kind_of(chapter));
    for (char *letter = kind; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return html_id(arena, kind, name_of(chapter));
}

const char *part_id(struct arena *arena, const struct chapter *chapter, const char *part)
{
    return name_of(chapter) == chapter->title
               ? html_id(arena, part, chapter->title)
               : arena_format(arena, "%s/%s", part, chapter_id(arena, chapter));
}

void write_name(const struct review *review, const struct chapter *chapter)
{
    if (review->has_many_kinds)
        html_print(review->view, "<span class=\"kind\">%s</span> ", kind_of(chapter));
    html_print(review->view, "%s", name_of(chapter));
}

struct gravity_badge {
    enum tone tone;
    const char *text;
};

static struct gravity_badge badge_of(const struct chapter *chapter)
{
    static const struct gravity_badge badges[] = {
        [GRAVITY_QUIET] = {TONE_GOOD, "no harm"},
        [GRAVITY_REMOVED] = {TONE_PLAIN, "taken down"},
        [GRAVITY_TROUBLED] = {TONE_WARNING, "trouble"},
        [GRAVITY_STALLED] = {TONE_WARNING, "stalled"},
        [GRAVITY_UNDER_FLOOR] = {TONE_WARNING, "too few ready"},
        [GRAVITY_OUTAGE] = {TONE_ERROR, "outage"},
    };
    return chapter->gravity == GRAVITY_QUIET && chapter->is_doubtful
               ? (struct gravity_badge){TONE_PLAIN, "partly unknown"}
               : badges[chapter->gravity];
}

void write_gravity(const struct view *view, const struct chapter *chapter)
{
    html_badge(view, badge_of(chapter).tone, badge_of(chapter).text);
}

void write_facets(const struct view *view, const struct chapter *chapter)
{
    const story_findings *findings = &chapter->findings;
    struct buffer severities = {0};
    for (size_t i = 0; i < findings->count; i++) {
        if (i == 0 || findings->items[i]->severity != findings->items[i - 1]->severity)
            buffer_join(&severities, "|", severity_name(findings->items[i]->severity));
    }
    const struct history *history = chapter->workload->history;
    html_facets(view,
                (struct facets){history->cluster, history->namespace, kind_of(chapter),
                                buffer_finish(&severities, view->arena), badge_of(chapter).text});
}

void write_rule_ids(const struct view *view, const struct chapter *chapter)
{
    struct table seen = {0};
    struct buffer ids = {0};
    for (size_t i = 0; i < chapter->findings.count; i++) {
        const struct rule *rule = chapter->findings.items[i]->rule;
        void **slot = table_slot(view->arena, &seen, TABLE_KEY(rule));
        if (!*slot)
            buffer_join(&ids, ", ", rule->id);
        *slot = &seen;
    }
    if (ids.length)
        html_print(view, " <code class=\"rule-ids\">%s</code>", buffer_finish(&ids, view->arena));
}

/* What follows a value's first clause goes on a line of its own: "after 37 s", "at 06:18:54". */
static void write_figure(const struct view *view, const struct labelled *figure)
{
    const char *rest = figure->text;
    while (*rest && !(strchr(":,;", *rest) && rest[1] == ' '))
        rest++;
    html_print(view, "<div><dt>%s</dt><dd>", figure->label);
    html_prose(view, arena_text(view->arena, figure->text, (size_t)(rest - figure->text)));
    if (*rest) {
        html_print(view, "<div class=\"detail\">");
        html_prose(view, rest + 1);
        html_print(view, "</div>");
    }
    html_print(view, "</dd></div>\n");
}

void write_figures(const struct view *view, const struct chapter *chapter)
{
    if (!chapter->impact)
        return;
    labelled_list figures = impact_figures(view, chapter->worst);
    html_print(view, "<dl class=\"figures\">\n");
    for (size_t i = 0; i < figures.count; i++)
        write_figure(view, &figures.items[i]);
    html_print(view, "</dl>\n<p class=\"detail\">The floor is the fewest ready pods that the "
                     "rollout strategy allows.</p>\n");
}

static void write_happening(const struct view *view, const struct entry *entry)
{
    bool is_major = entry->kind == ENTRY_REVISION || entry->kind == ENTRY_HARM;
    html_print(view, "<td class=\"%s\">%s ",
               is_major                   ? "major"
               : entry->kind == ENTRY_GAP ? "gap"
                                          : "",
               entry->text);
    if (entry->mark != MARK_NONE) {
        enum tone tone = entry->mark == MARK_OUTAGE        ? TONE_ERROR
                         : entry->mark == MARK_PLANNED_GAP ? TONE_PLAIN
                                                           : TONE_WARNING;
        html_badge(view, tone, mark_label(entry->mark));
    }
    for (size_t i = 0; i < entry->details.count; i++)
        html_print(view, "<div class=\"detail\">%s</div>", entry->details.items[i]);
    html_print(view, "</td>");
}

/* The folder that holds the files of all the entries, with its slash; "" if there is none. */
static const char *shared_folder(struct arena *arena, const entry_list *entries)
{
    struct span folder = {0};
    for (size_t i = 0; i < entries->count; i++) {
        const struct source *source = entries->items[i]->source;
        const char *file = source ? text_or(source->file, "") : NULL;
        if (file && !folder.data)
            folder = span_of(file);
        while (file && folder.length &&
               (folder.data[folder.length - 1] != '/' ||
                strncmp(file, folder.data, folder.length) != 0))
            folder.length--;
    }
    return folder.length ? arena_text(arena, folder.data, folder.length) : "";
}

static void write_entry(const struct view *view, const char *id, const char *folder,
                        const struct entry *entry)
{
    html_print(view, "<tr class=\"item\"><td class=\"tight\">");
    if (moment_known(entry->at)) {
        write_moment_link(view, id, entry->at);
    } else if (moment_known(entry->placed_at)) {
        html_print(view, "by ");
        write_moment(view, entry->placed_at);
    } else {
        html_print(view, "unknown");
    }
    html_print(view, "</td>");
    write_happening(view, entry);
    html_print(view,
               "<td class=\"tight number\">%s</td><td class=\"source wide-only\">%s</td></tr>\n",
               entry_counts(view->arena, entry),
               entry->source ? phrase_source(view, entry->source) + strlen(folder) : "");
}

static void open_part(const struct view *view, const struct chapter *chapter, const char *part,
                      const char *title)
{
    html_print(view, "<section class=\"listing\">\n<h3 class=\"part\" id=\"%s\">%s</h3>\n",
               part_id(view->arena, chapter, part), title);
}

static void write_timeline(const struct view *view, const struct chapter *chapter)
{
    const char *id = chapter_id(view->arena, chapter);
    const char *folder = shared_folder(view->arena, &chapter->entries);
    bool is_any_inferred = false;
    open_part(view, chapter, "timeline", "Timeline");
    html_print(view, "<table class=\"timeline\"><thead><tr><th>Time</th><th>What happened</th>"
                     "<th class=\"number\">Ready</th><th class=\"wide-only\">Source</th></tr>"
                     "</thead><tbody>\n");
    for (size_t i = 0; i < chapter->entries.count; i++) {
        write_entry(view, id, folder, chapter->entries.items[i]);
        is_any_inferred |= chapter->entries.items[i]->is_inferred;
    }
    html_print(view, "</tbody></table>\n");
    if (*folder)
        html_print(view, "<p class=\"detail wide-only\">Sources are in %s</p>\n", folder);
    if (is_any_inferred)
        html_print(view, "<p class=\"detail\">~ marks a count that is inferred from events, "
                         "timestamps or counters, and ? one that is unknown.</p>\n");
    html_print(view, "</section>\n");
}

static void write_body(const struct review *review, const struct chapter *chapter)
{
    const struct view *view = review->view;
    write_workload_chart(review, chapter);
    if (chapter->findings.count) {
        open_part(view, chapter, "findings", "Findings");
        for (size_t i = 0; i < chapter->findings.count; i++)
            write_finding(review, chapter->findings.items[i]);
        html_print(view, "</section>\n");
    }
    if (chapter->entries.count)
        write_timeline(view, chapter);
    if (chapter->revisions.count) {
        open_part(view, chapter, "revisions", "Revisions");
        for (size_t i = 0; i < chapter->revisions.count; i++)
            write_revision(review, chapter, &chapter->revisions.items[i]);
        html_print(view, "</section>\n");
    }
}

void write_sole_chapter(const struct review *review, const struct chapter *chapter)
{
    const struct view *view = review->view;
    html_print(view, "<section class=\"card chapter sole group\" id=\"%s\" data-title=\"%s\"",
               chapter_id(view->arena, chapter), chapter->title);
    write_facets(view, chapter);
    html_print(view, ">\n<header><h2>%s %s</h2> <span class=\"promise\">%s</span></header>\n",
               kind_of(chapter), name_of(chapter), chapter->promise);
    write_body(review, chapter);
    html_print(view, "</section>\n");
}

void write_folded_chapter(const struct review *review, size_t index)
{
    const struct view *view = review->view;
    const struct chapter *chapter = review->story->chapters.items[index];
    bool is_open = index < LESSER(review->story->hit_count, OPEN_CHAPTERS);
    html_print(view, "<details class=\"card chapter group\" id=\"%s\" data-title=\"%s\"%s",
               chapter_id(view->arena, chapter), chapter->title, is_open ? " open" : "");
    write_facets(view, chapter);
    html_print(view, ">\n<summary><h3>");
    write_name(review, chapter);
    html_print(view, "</h3> ");
    write_gravity(view, chapter);
    if (index >= overview_count(review))
        html_print(view, " <span class=\"faint\">%s</span>", chapter->headline);
    write_rule_ids(view, chapter);
    html_print(view, "</summary>\n<p class=\"promise\">%s</p>\n", chapter->promise);
    write_figures(view, chapter);
    write_body(review, chapter);
    html_print(view, "</details>\n");
}
