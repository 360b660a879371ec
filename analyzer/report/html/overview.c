/* For many workloads: what was hit together, and all that were hit on one axis. */
#include "chart_data.h"

#define OPEN_INCIDENTS 3

static void write_incident(const struct view *view, const struct told_incident *incident)
{
    const chapter_list *chapters = &incident->chapters;
    html_print(view, "<article class=\"card incident\" data-follows=\"");
    for (size_t i = 0; i < chapters->count; i++)
        html_print(view, "%s%s", i ? " " : "", chapter_id(view->arena, chapters->items[i]));
    html_print(view, "\">\n<h3>");
    html_prose(view, incident->text);
    html_print(view, "</h3>\n<dl class=\"facts\">\n");
    write_fact(view, "Shared node", incident->node);
    write_fact(view, "Shared actor", incident->actor);
    html_print(view, "<dt>Hit, worst first</dt><dd class=\"names\">");
    for (size_t i = 0; i < chapters->count; i++)
        html_print(view, "<a href=\"#%s\">%s</a>\n", chapter_id(view->arena, chapters->items[i]),
                   chapters->items[i]->title);
    html_print(view, "</dd>\n</dl>\n</article>\n");
}

static void write_incidents(const struct view *view, const struct story *story)
{
    size_t count = story->incidents.count;
    html_print(view, "<div data-counts=\".incident\">\n<h2>Hit together</h2>\n");
    for (size_t i = 0; i < count; i++) {
        if (i == OPEN_INCIDENTS) {
            html_print(
                view,
                "<details class=\"more prints-open\" data-counts=\".more .incident\"><summary>");
            write_tally(view, count - i, "more incident");
            html_print(view, "</summary>\n");
        }
        write_incident(view, &story->incidents.items[i]);
    }
    if (count > OPEN_INCIDENTS)
        html_print(view, "</details>\n");
    html_print(view, "</div>\n");
}

static void write_row(const struct review *review, const struct chapter *chapter)
{
    const struct view *view = review->view;
    const char *id = chapter_id(view->arena, chapter);
    html_print(view, "<tr data-heads=\"%s\"><th scope=\"row\"><a href=\"#%s\">", id, id);
    write_name(review, chapter);
    html_print(view, "</a></th><td>");
    write_gravity(view, chapter);
    html_print(view, "</td><td>%s", chapter->headline);
    if (moment_known(chapter->hit_at)) {
        html_print(view, " <span class=\"detail\">");
        write_moment(view, chapter->hit_at);
        html_print(view, "</span>");
    }
    html_print(
        view,
        "</td><td class=\"needs-script\"><div class=\"strip\" data-chart=\"%s\"></div></td></tr>\n",
        part_id(view->arena, chapter, "chart"));
}

static void write_table(const struct review *review, const chapter_list *rows)
{
    const struct view *view = review->view;
    html_print(view, "<div class=\"card\">\n<table class=\"overview\"><thead><tr><th>Name</th>"
                     "<th>At worst</th><th>What happened</th><th class=\"needs-script\">"
                     "<div class=\"scale\"></div></th></tr></thead><tbody>\n");
    for (size_t i = 0; i < rows->count; i++)
        write_row(review, rows->items[i]);
    html_print(view, "</tbody></table>\n<ul class=\"legend\"></ul>\n");
    html_print(view, "</div>\n");
    write_overview_span(review, rows);
}

size_t overview_count(const struct review *review)
{
    return review->story->hit_count ? review->story->hit_count : review->charted_count;
}

void write_overview(const struct review *review)
{
    const struct view *view = review->view;
    const struct story *story = review->story;
    chapter_list rows = story->chapters;
    rows.count = overview_count(review);

    html_print(view, "<section id=\"overview\">\n");
    if (story->incidents.count)
        write_incidents(view, story);
    html_print(view, "<div data-counts=\"[data-heads]\">\n<h2>%s</h2>\n",
               story->hit_count ? "What was hit, worst first" : "Overview");
    write_table(review, &rows);
    html_print(view, "</div>\n</section>\n");
}
