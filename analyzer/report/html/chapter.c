/* One Deployment: its figures, chart, findings, timeline and revisions. */
#include "chart_data.h"

#include "report/phrase.h"

const char *chapter_id(struct arena *arena, const struct chapter *chapter)
{
    return html_id(arena, "deployment", chapter->title);
}

const char *part_id(struct arena *arena, const struct chapter *chapter, const char *part)
{
    return html_id(arena, part, chapter->title);
}

void write_gravity(const struct view *view, const struct chapter *chapter)
{
    static const struct {
        enum tone tone;
        const char *text;
    } badges[] = {
        [GRAVITY_QUIET] = {TONE_GOOD, "no harm"},
        [GRAVITY_REMOVED] = {TONE_PLAIN, "taken down"},
        [GRAVITY_TROUBLED] = {TONE_WARNING, "trouble"},
        [GRAVITY_STALLED] = {TONE_WARNING, "stalled"},
        [GRAVITY_UNDER_FLOOR] = {TONE_WARNING, "under the floor"},
        [GRAVITY_OUTAGE] = {TONE_ERROR, "outage"},
    };
    if (chapter->gravity == GRAVITY_QUIET && chapter->is_doubtful)
        html_badge(view, TONE_PLAIN, "partly unknown");
    else
        html_badge(view, badges[chapter->gravity].tone, badges[chapter->gravity].text);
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
    html_print(view, "</dl>\n");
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
        html_print(view, "<a href=\"#%s@%s\">", id, moment_format(entry->at).text);
        write_moment(view, entry->at);
        html_print(view, "</a>");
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
            write_revision(view, chapter, &chapter->revisions.items[i]);
        html_print(view, "</section>\n");
    }
}

void write_sole_chapter(const struct review *review, const struct chapter *chapter)
{
    const struct view *view = review->view;
    html_print(view,
               "<section class=\"card chapter sole group\" id=\"%s\" data-title=\"%s\">\n"
               "<header><h2>Deployment %s</h2> <span class=\"promise\">%s</span></header>\n",
               chapter_id(view->arena, chapter), chapter->title, chapter->title, chapter->promise);
    write_body(review, chapter);
    html_print(view, "</section>\n");
}

void write_folded_chapter(const struct review *review, const struct chapter *chapter, bool is_open)
{
    const struct view *view = review->view;
    html_print(view,
               "<details class=\"card chapter group\" id=\"%s\" data-title=\"%s\"%s>\n"
               "<summary><h3>%s</h3> ",
               chapter_id(view->arena, chapter), chapter->title, is_open ? " open" : "",
               chapter->title);
    write_gravity(view, chapter);
    html_print(view, " <span class=\"faint\">%s</span></summary>\n<p class=\"promise\">%s</p>\n",
               chapter->headline, chapter->promise);
    write_figures(view, chapter);
    write_body(review, chapter);
    html_print(view, "</details>\n");
}
