/* `timeline` for a terminal: what is known, the verdict, then the Deployments, worst first. */
#include "base/zone.h"
#include "incident_formats.h"
#include "report/coverage.h"
#include "report/finding_text.h"
#include "report/phrase.h"
#include "report/review.h"
#include "report/story.h"

/* The columns of an entry. With the widest mark they come to PROSE_WIDTH. */
#define TIME_WIDTH 10
#define TEXT_WIDTH 58
#define COUNTS_WIDTH 15
#define DETAIL_INDENT (TIME_WIDTH + 2)

#define WIDEST_TITLE 52
#define WIDEST_HEADLINE 60
#define LABEL_WIDTH 11

/* Without -v. */
#define MOST_ROWS 15
#define MOST_ENTRIES 60
#define MOST_FINDINGS 4
#define QUIET_NAMES_ROOM 120

static enum style style_of_mark(enum entry_mark mark)
{
    if (mark == MARK_OUTAGE || mark == MARK_STALLED)
        return STYLE_ERROR;
    return mark == MARK_UNDER_FLOOR ? STYLE_WARNING : STYLE_NOTE;
}

static enum style style_of_entry(const struct entry *entry)
{
    switch (entry->kind) {
    case ENTRY_REVISION:
    case ENTRY_CHANGE:
        return STYLE_STRONG;
    case ENTRY_RECOVERY:
        return STYLE_GOOD;
    case ENTRY_GAP:
    case ENTRY_STEP:
    case ENTRY_EVENT:
        return STYLE_FAINT;
    default:
        return STYLE_PLAIN;
    }
}

static void write_entry(const struct view *view, const struct entry *entry)
{
    text_list lines = prose_wrap(view->arena, entry->text, TEXT_WIDTH);
    prose_write_cell(view, STYLE_PLAIN, entry_time(view, entry, false), TIME_WIDTH);
    prose_write_cell(view, style_of_entry(entry), lines.items[0], TEXT_WIDTH);
    const char *counts = prose_prefixed(view->arena, "  ready ", entry_counts(view->arena, entry));
    prose_write_cell(view, STYLE_PLAIN, counts, entry->mark ? COUNTS_WIDTH : 0);
    if (entry->mark)
        style_print(view, style_of_mark(entry->mark), "  %s", mark_label(entry->mark));
    fputc('\n', view->out);

    for (size_t i = 1; i < lines.count; i++)
        prose_write(view, style_of_entry(entry), TIME_WIDTH, TIME_WIDTH, lines.items[i]);
    for (size_t i = 0; i < entry->details.count; i++)
        prose_write(view, STYLE_FAINT, DETAIL_INDENT, DETAIL_INDENT + 2, entry->details.items[i]);
}

static void write_entries(const struct view *view, const struct chapter *chapter)
{
    struct entry_range range = chapter_excerpt(chapter, view->verbose ? SIZE_MAX : MOST_ENTRIES);
    struct interval span = view->analysis->timeline->coverage.span;
    struct moment_text day = zone_date(view->zone, span.from);
    if (!text_equal(day.text, zone_date(view->zone, span.until).text))
        day.text[0] = '\0';

    if (range.first > 0)
        fprintf(view->out, "%*s(%zu earlier lines; -v or --until shows them)\n", TIME_WIDTH, "",
                range.first);
    for (size_t i = range.first; i < range.end; i++) {
        const struct entry *entry = chapter->entries.items[i];
        struct moment_text date = zone_date(view->zone, entry->placed_at);
        if (moment_known(entry->placed_at) && !text_equal(date.text, day.text)) {
            prose_write(view, STYLE_FAINT, 0, 0, date.text);
            day = date;
        }
        write_entry(view, entry);
    }
    if (range.end < chapter->entries.count)
        fprintf(view->out, "%*s(%zu later lines; -v or --since shows them)\n", TIME_WIDTH, "",
                chapter->entries.count - range.end);
    if (chapter->entries.count == 0)
        fprintf(view->out, "%*snothing is seen to happen\n", TIME_WIDTH, "");
}

static void write_labelled(const struct view *view, const char *label, const char *text)
{
    text_list lines = prose_wrap(view->arena, text, PROSE_WIDTH - LABEL_WIDTH);
    for (size_t i = 0; i < lines.count; i++) {
        prose_write_cell(view, STYLE_FAINT, i ? "" : arena_format(view->arena, "  %s:", label),
                         LABEL_WIDTH);
        prose_write_cell(view, STYLE_PLAIN, lines.items[i], 0);
        fputc('\n', view->out);
    }
}

static void write_headline(const struct view *view, const struct finding *finding)
{
    prose_write(view, style_of_severity(finding->severity), 0, 4,
                arena_format(view->arena, "%s[%s] %s", severity_name(finding->severity),
                             finding->rule->id, phrase_headline(view, finding)));
}

/* Shorter than in `check`, since the timeline above it has said much of it. */
static void write_finding(const struct view *view, const struct finding *finding,
                          const struct finding *previous)
{
    write_headline(view, finding);
    labelled_list particulars = phrase_particulars(view, finding);
    labelled_list earlier = previous ? phrase_particulars(view, previous) : (labelled_list){0};
    for (size_t i = 0; i < particulars.count; i++) {
        const char *text = particulars.items[i].text;
        bool is_repeat = false;
        for (size_t k = 0; k < earlier.count; k++)
            is_repeat |= text_equal(text, earlier.items[k].text);
        if (!is_repeat)
            write_labelled(view, particulars.items[i].label, text);
    }
    if (finding->citations.count > 0)
        write_labelled(view, "seen", phrase_place(view, finding));
}

/* A note beside a graver finding is only named, and so is more of the same. */
static void write_findings(const struct view *view, const story_findings *findings)
{
    size_t shown = prose_listed_in(view, findings->count, MOST_FINDINGS);
    bool was_named = false;
    for (size_t i = 0; i < shown; i++) {
        const struct finding *finding = findings->items[i];
        bool is_named = !view->verbose && i > 0 &&
                        (finding->severity == SEVERITY_NOTE ||
                         (finding->rule == findings->items[i - 1]->rule &&
                          text_equal(finding->cause, findings->items[i - 1]->cause)));
        if (!was_named || !is_named)
            fputc('\n', view->out);
        was_named = is_named;
        if (view->verbose)
            finding_write_text(view, finding);
        else if (is_named)
            write_headline(view, finding);
        else
            write_finding(view, finding, i > 0 ? findings->items[i - 1] : NULL);
    }
    if (shown < findings->count)
        fprintf(view->out, "and %zu more findings (-v lists them)\n", findings->count - shown);
}

static void write_chapter(const struct view *view, const struct chapter *chapter)
{
    fputc('\n', view->out);
    style_print(view, STYLE_STRONG, "%s", chapter->title);
    if (prose_width(chapter->title) + strlen("   ") + prose_width(chapter->promise) > PROSE_WIDTH)
        fputc('\n', view->out);
    style_print(view, STYLE_PLAIN, "   %s", chapter->promise);
    fputs("\n\n", view->out);
    write_entries(view, chapter);
    write_findings(view, &chapter->findings);
}

static void write_opening(const struct view *view, const struct story *story)
{
    const text_list *framing = &story->framing;
    for (size_t i = 0; i < story->opening_count; i++)
        prose_write(view, i == 0 ? STYLE_STRONG : STYLE_PLAIN, 0, 2, framing->items[i]);
    if (story->opening_count && story->incidents.count)
        fputc('\n', view->out);
    incidents_write_text(view, story);
    for (size_t i = story->opening_count; i < framing->count; i++)
        prose_write(view, STYLE_PLAIN, 0, 2, framing->items[i]);
}

static void write_overview(const struct view *view, const struct story *story)
{
    size_t shown = prose_listed_in(view, story->hit_count, MOST_ROWS);
    size_t width = 0;
    for (size_t i = 0; i < shown; i++)
        width = GREATER(width, prose_width(story->chapters.items[i]->title));

    fputc('\n', view->out);
    for (size_t i = 0; i < shown; i++) {
        const struct chapter *chapter = story->chapters.items[i];
        prose_write_cell(view, STYLE_STRONG, chapter->title, LESSER(width, WIDEST_TITLE));
        style_print(view, STYLE_PLAIN, "  %-8s  ", prose_time(view, chapter->hit_at));
        style_print(view, chapter->gravity == GRAVITY_OUTAGE ? STYLE_ERROR : STYLE_PLAIN, "%s",
                    prose_shorten(view->arena, chapter->headline, WIDEST_HEADLINE));
        fputc('\n', view->out);
    }
    if (shown < story->hit_count)
        fprintf(view->out, "and %zu more (-v lists them)\n", story->hit_count - shown);
}

static void write_quiet(const struct view *view, const struct story *story, size_t told)
{
    if (GREATER(told, story->hit_count) == story->chapters.count)
        return;
    fputc('\n', view->out);
    prose_write(view, STYLE_PLAIN, 0, 2, story_quiet_line(view->arena, story, QUIET_NAMES_ROOM));
}

static void write_legend(const struct view *view, const struct story *story, size_t told)
{
    const char *legend = story_legend(view->arena, story, told);
    if (legend)
        prose_write(view, STYLE_FAINT, 2, 2, legend);
}

static void write_verdict(const struct view *view, enum verdict_state state)
{
    static const enum style styles[] = {[VERDICT_CLEAN] = STYLE_GOOD,
                                        [VERDICT_INCONCLUSIVE] = STYLE_STRONG,
                                        [VERDICT_REMOVAL] = STYLE_WARNING,
                                        [VERDICT_HARM] = STYLE_ERROR};
    style_print(view, styles[state], "Verdict: %s.", verdict_label(state));
    fputc('\n', view->out);
}

void timeline_write_text(const struct view *view)
{
    const struct story *story = story_tell(view, view->verbose)->joined;
    size_t told = view->verbose ? story->chapters.count : story->told_count;
    if (coverage_is_stated(view)) {
        coverage_write_text(view);
        write_legend(view, story, told);
        fputc('\n', view->out);
    }
    write_verdict(view, story->verdict.state);
    write_opening(view, story);
    if (story->hit_count > 1)
        write_overview(view, story);
    write_quiet(view, story, told);

    for (size_t i = 0; i < told; i++)
        write_chapter(view, story->chapters.items[i]);
    if (story->other_findings.count > 0 && told > 1) {
        fputc('\n', view->out);
        prose_write(view, STYLE_STRONG, 0, 0, "On other objects");
    }
    write_findings(view, &story->other_findings);
    if (told < story->chapters.count)
        fputs("\n--workload NAMESPACE/NAME tells the story of any one, and -v of all.\n",
              view->out);
    phrase_write_configuration(view);
}
