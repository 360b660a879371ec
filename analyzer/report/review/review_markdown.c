/* A draft of the post-incident review: summary, impact, timeline, cause, actions, evidence. */
#include "actions.h"
#include "base/zone.h"
#include "incident_formats.h"
#include "report/coverage.h"
#include "report/phrase.h"
#include "report/review.h"
#include "report/story.h"

#define MOST_ENTRIES 200
#define NAMES_ROOM 600
#define MOST_FINDINGS 10
#define MOST_OBJECTS 3
#define MOST_UNKNOWNS 5

static void write_row(const struct view *view, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        prose_write_markdown(view, "| ", cells[i], " ");
    fputs("|\n", view->out);
}

static void write_head(const struct view *view, const char *const *cells, size_t count)
{
    fputc('\n', view->out);
    write_row(view, cells, count);
    for (size_t i = 0; i < count; i++)
        fputs("|---", view->out);
    fputs("|\n", view->out);
}

static void write_summary(const struct view *view, const struct story *story)
{
    const char *subject =
        story->chapters.count == 1 || story->hit_count == 1
            ? story->chapters.items[0]->title
            : prose_count(view->arena, story->chapters.count, chapters_noun(&story->chapters));
    prose_write_markdown(view, "# Rollout review: ", subject, "\n");
    if (moment_known(story->span.from))
        prose_write_markdown(
            view, "\n", zone_range(view->arena, view->zone, story->span.from, story->span.until),
            "\n");

    fprintf(view->out, "\n## Summary\n\n**Verdict: %s.**", verdict_label(story->verdict.state));
    for (size_t i = 0; i < story->summary.count; i++)
        prose_write_markdown(view, " ", story->summary.items[i], "");
    fputc('\n', view->out);
}

static void write_impact_row(const struct view *view, const struct chapter *chapter,
                             const struct told_impact *told, bool with_head)
{
    labelled_list figures = impact_figures(view, told);
    const char **cells = ARENA_ARRAY(view->arena, const char *, figures.count + 1);
    cells[0] = "Workload";
    for (size_t i = 0; i < figures.count; i++)
        cells[i + 1] = figures.items[i].label;
    if (with_head)
        write_head(view, cells, figures.count + 1);

    cells[0] = arena_format(view->arena, "%s%s", chapter->title,
                            told->impact->is_planned ? " (planned gap)" : "");
    for (size_t i = 0; i < figures.count; i++)
        cells[i + 1] = figures.items[i].text;
    write_row(view, cells, figures.count + 1);
}

static void write_impact(const struct view *view, const struct story *story)
{
    const chapter_list *chapters = &story->chapters;
    size_t rows = 0;
    fputs("\n## Impact\n", view->out);
    for (size_t i = 0; i < chapters->count; i++) {
        const struct chapter *chapter = chapters->items[i];
        for (size_t n = 0; n < chapter->impacts.count; n++)
            write_impact_row(view, chapter, &chapter->impacts.items[n], rows++ == 0);
    }
    if (rows > 0)
        fputs("\nThe floor is the fewest ready pods that a workload's strategy allows.\n",
              view->out);
    if (rows == 0 && story->hit_count == 0)
        fputs("\nNo harmful loss of ready pods was seen.\n", view->out);

    for (size_t i = 0, listed = 0; i < story->hit_count; i++) {
        if (chapters->items[i]->impact && !chapters->items[i]->impact->is_planned)
            continue;
        prose_write_markdown(view, listed++ ? "- " : "\n- ", chapters->items[i]->title, ": ");
        prose_write_markdown(view, "", chapters->items[i]->headline, "\n");
    }
    const char *quiet = story_quiet_line(view->arena, story, NAMES_ROOM);
    if (quiet && chapters->count > 1)
        prose_write_markdown(view, "\n", quiet, "\n");
}

static void write_entry(const struct view *view, const struct entry *entry)
{
    prose_write_markdown(view, "| ", entry_time(view, entry, true), " | ");
    prose_write_markdown(view, "", entry->text, "");
    for (size_t i = 0; i < entry->details.count; i++)
        prose_write_markdown(view, "; ", entry->details.items[i], "");
    prose_write_markdown(view, " | ", entry_counts(view->arena, entry), " | ");
    fprintf(view->out, entry->mark == MARK_OUTAGE ? "**%s** |\n" : "%s |\n",
            mark_label(entry->mark));
}

static void write_timeline(const struct view *view, const struct chapter *chapter)
{
    static const char *const head[] = {"Time", "What happened", "Ready", "State"};
    prose_write_markdown(view, "\n### ", chapter->title, "\n");
    prose_write_markdown(view, "\n", chapter->promise, ".\n");
    struct entry_range range = chapter_excerpt(chapter, MOST_ENTRIES);
    if (range.end > range.first)
        write_head(view, head, COUNT_OF(head));
    for (size_t i = range.first; i < range.end; i++)
        write_entry(view, chapter->entries.items[i]);
    if (range.end - range.first < chapter->entries.count)
        fprintf(view->out, "\n%zu earlier and %zu later lines are left out.\n", range.first,
                chapter->entries.count - range.end);
}

static void write_timelines(const struct view *view, const struct story *story)
{
    prose_write_markdown(view, "\n## Timeline\n\nTimes are in ", zone_name(view->zone), ".");
    const char *legend = story_legend(view->arena, story, story->told_count);
    prose_write_markdown(view, legend ? " " : "", legend, "");
    if (story->told_count < story->chapters.count)
        fprintf(view->out, " This tells %zu of %zu workloads.", story->told_count,
                story->chapters.count);
    fputc('\n', view->out);
    for (size_t i = 0; i < story->told_count; i++)
        write_timeline(view, story->chapters.items[i]);
}

static void write_point(const struct view *view, const char *label, const char *text)
{
    if (!text)
        return;
    prose_write_markdown(view, "  - ", label, ": ");
    prose_write_markdown(view, "", text, "\n");
}

static void write_culprit(const struct view *view, const struct chapter *chapter)
{
    struct arena *arena = view->arena;
    const struct revision *revision = chapter_culprit(chapter);
    if (!revision)
        return;
    const struct rollout *rollout = revision->rollout;
    fprintf(view->out, "- **%s** of ", revision_heading(arena, rollout));
    prose_write_markdown(view, "", chapter->title, "");
    if (moment_known(rollout->started_at))
        prose_write_markdown(view, ", begun at ", prose_time(view, rollout->started_at), "");
    fputc('\n', view->out);
    write_point(view, "by", text_or(author_name(arena, &revision->author), "unknown"));
    write_point(view, "through", author_means(arena, &revision->author));
    write_point(view, "from", release_text(arena, &revision->release));
    write_point(view, "change-cause", revision->is_cause_inherited ? NULL : revision->change_cause);
    for (size_t i = 0; i < revision->changes.count; i++)
        write_point(view, revision->changes.items[i].label,
                    change_values_text(arena, &revision->changes.items[i]));
}

static size_t write_findings(const struct view *view, const story_findings *findings)
{
    for (size_t i = 0; i < LESSER(findings->count, MOST_FINDINGS); i++) {
        const struct finding *finding = findings->items[i];
        fprintf(view->out, "- **%s** `%s`: ", severity_name(finding->severity), finding->rule->id);
        prose_write_markdown(view, "", phrase_headline(view, finding), "\n");
        labelled_list particulars = phrase_particulars(view, finding);
        for (size_t n = 0; n < particulars.count; n++) {
            if (particulars.items[n].text != finding->fix)
                write_point(view, particulars.items[n].label, particulars.items[n].text);
        }
        if (finding->citations.count > 0)
            write_point(view, "seen", phrase_place(view, finding));
    }
    if (findings->count > MOST_FINDINGS)
        fprintf(view->out, "- and %zu more, which `rollaudit check -v` lists\n",
                findings->count - MOST_FINDINGS);
    return findings->count;
}

static void write_causes(const struct view *view, const struct story *story)
{
    size_t count = 0;
    fputs(story->verdict.state == VERDICT_HARM ? "\n## Cause\n\n" : "\n## Findings\n\n", view->out);
    for (size_t i = 0; i < story->told_count; i++) {
        count += write_findings(view, &story->chapters.items[i]->findings);
        write_culprit(view, story->chapters.items[i]);
    }
    if (count + write_findings(view, &story->other_findings) == 0)
        fputs("No history rule has a finding.\n", view->out);
}

static void write_action(const struct view *view, const char *markup, const struct action *action,
                         bool names_objects)
{
    fputs(markup, view->out);
    if (names_objects)
        prose_write_markdown(view, "", prose_list(view->arena, &action->objects, MOST_OBJECTS),
                             ": ");
    escape_write(view->out, MARKUP_MARKDOWN_ADVICE, action->fix);
    fprintf(view->out, " (`%s`)\n", action->rule);
}

static void write_actions(const struct view *view, const struct story *story)
{
    action_list actions = actions_collect(view, story);
    fputs("\n## Actions\n\n", view->out);
    for (size_t i = 0; i < actions.count; i++) {
        const struct action *action = actions.items[i];
        write_action(view, "- [ ] ", action, true);
        for (size_t n = 0; n < action->steps.count; n++) {
            const struct action *step = action->steps.items[n];
            write_action(view, "  - ", step, step->objects.count < action->objects.count);
        }
    }
    if (actions.count == 0)
        fputs("None follows from the findings.\n", view->out);
}

static void write_evidence(const struct view *view)
{
    fputs("\n## Evidence\n\n", view->out);
    if (coverage_is_stated(view))
        coverage_write_markdown(view);
    else
        fputs("Manifests only: nothing in the input comes from a cluster.\n", view->out);

    text_list problems = phrase_problems(view);
    for (size_t i = 0; i < problems.count; i++)
        prose_write_markdown(view, i ? "- " : "\nPart of the input could not be read:\n\n- ",
                             problems.items[i], "\n");
    text_list unknowns = phrase_history_unknowns(view);
    for (size_t i = 0; i < LESSER(unknowns.count, MOST_UNKNOWNS); i++)
        prose_write_markdown(view, i ? "- " : "\nUndecided:\n\n- ", unknowns.items[i], "\n");
    if (unknowns.count > MOST_UNKNOWNS)
        fprintf(view->out, "- and %zu more, which `rollaudit check -v` lists\n",
                unknowns.count - MOST_UNKNOWNS);
    if (view->config)
        prose_write_markdown(view, "\n", phrase_configuration(view), "\n");
}

void review_write_markdown(const struct view *view)
{
    const struct story *story = story_tell(view, false)->joined;
    write_summary(view, story);
    incidents_write_markdown(view, story);
    write_impact(view, story);
    write_timelines(view, story);
    write_causes(view, story);
    write_actions(view, story);
    write_evidence(view);
}
