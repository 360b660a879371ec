/* An incident: its story from origin to recovery, and all that it hit on one axis. */
#include "chart_data.h"

#include "report/phrase.h"

#define OPEN_INCIDENTS 3

/* Of more, the overview has the rest. */
#define MOST_MEMBERS ((size_t)12)

static void write_chain(const struct view *view, const text_list *chain)
{
    if (chain->count < 2)
        return;
    html_print(view, "<ol class=\"chain\" aria-label=\"From the origin to the harm\">");
    for (size_t i = 0; i < chain->count; i++)
        html_print(view, "<li><span>%s</span></li>", chain->items[i]);
    html_print(view, "</ol>");
}

/* `chart` is the id that its time links into; may be NULL. */
static void write_turn(const struct view *view, const struct told_turn *turn, const char *chart)
{
    static const enum tone tones[TURN_RECOVERED + 1] = {
        [TURN_FAULT] = TONE_ERROR, [TURN_TRIGGER] = TONE_WARNING, [TURN_MENDED] = TONE_GOOD};
    html_print(view, "<tr><td class=\"tight\">");
    if (moment_known(turn->at))
        write_moment_link(view, chart, turn->at);
    html_print(view, "</td><td class=\"tight\">");
    html_badge(view, tones[turn->kind], turn_label(turn->kind));
    html_print(view, "</td><td>");
    html_prose(view, turn->text);
    write_chain(view, &turn->chain);
    html_print(view, "</td><td class=\"source wide-only\">");
    if (turn->source) {
        const char *source = phrase_source(view, turn->source);
        const char *slash = strrchr(source, '/');
        html_print(view, "<span title=\"%s\">%s</span>", source, slash ? slash + 1 : source);
    }
    html_print(view, "</td></tr>\n");
}

static chapter_list members_of(const struct review *review, const struct told_incident *incident)
{
    chapter_list members = {0};
    for (size_t i = 0; i < incident->chapters.count && members.count < MOST_MEMBERS; i++) {
        if (is_charted(review, incident->chapters.items[i]))
            LIST_PUSH(review->view->arena, members, incident->chapters.items[i]);
    }
    return members;
}

static void write_names(const struct view *view, const chapter_list *chapters)
{
    html_print(view, "<p class=\"names\"><span class=\"faint\">Hit, worst first:</span>\n");
    for (size_t i = 0; i < chapters->count; i++)
        html_print(view, "<a href=\"#%s\">%s</a>\n", chapter_id(view->arena, chapters->items[i]),
                   chapters->items[i]->title);
    html_print(view, "</p>\n");
}

static void write_incident(const struct review *review, size_t index)
{
    const struct view *view = review->view;
    const struct told_incident *incident = &review->story->incidents.items[index];
    const chapter_list *chapters = &incident->chapters;
    const char *id = arena_format(view->arena, "incident/%zu", index + 1);
    html_print(view, "<article class=\"card incident\" id=\"%s\" data-follows=\"", id);
    for (size_t i = 0; i < chapters->count; i++)
        html_print(view, "%s%s", i ? " " : "", chapter_id(view->arena, chapters->items[i]));
    html_print(view, "\">\n");
    if (incident->text != review->heading) {
        html_print(view, "<h3>");
        html_prose(view, incident->text);
        html_print(view, "</h3>\n");
    }

    chapter_list members = members_of(review, incident);
    const char *chart = members.count == 1 ? chapter_id(view->arena, members.items[0]) : NULL;
    html_print(view, "<table class=\"turns\"><tbody>\n");
    for (size_t i = 0; i < incident->turns.count; i++)
        write_turn(view, &incident->turns.items[i], members.count > 1 ? id : chart);
    html_print(view, "</tbody></table>\n");
    if (members.count > 1)
        write_incident_chart(review, incident, &members, arena_format(view->arena, "chart-%s", id));
    if (chapters->count && review->story->chapters.count > 1)
        write_names(view, chapters);
    html_print(view, "</article>\n");
}

void write_incidents(const struct review *review)
{
    const struct view *view = review->view;
    size_t count = review->story->incidents.count;
    if (count == 0)
        return;
    html_print(view, "<section id=\"incidents\" data-counts=\".incident\">\n");
    if (count > 1) {
        html_print(view, "<h2>");
        write_tally(view, count, "incident");
        html_print(view, ", worst first</h2>\n");
    }
    for (size_t i = 0; i < count; i++) {
        if (i == OPEN_INCIDENTS) {
            html_print(view, "<details class=\"more prints-open\" data-counts=\".more .incident\">"
                             "<summary>");
            write_tally(view, count - i, "more incident");
            html_print(view, "</summary>\n");
        }
        write_incident(review, i);
    }
    if (count > OPEN_INCIDENTS)
        html_print(view, "</details>\n");
    html_print(view, "</section>\n");
}
