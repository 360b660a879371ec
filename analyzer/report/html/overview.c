/* For many workloads: all that were hit, on one axis. */
#include "chart_data.h"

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

    html_print(view, "<section id=\"overview\" data-counts=\"[data-heads]\">\n<h2>%s</h2>\n",
               story->hit_count ? "What was hit, worst first" : "Overview");
    write_table(review, &rows);
    html_print(view, "</section>\n");
}
