/* The workloads that get a row and no chart. A cluster has thousands, and nothing befell them. */
#include "parts.h"

/* A browser lays out only the blocks that are near the screen. */
#define ROWS_IN_BLOCK 100

/* So many quiet workloads get a chart: all if they are no more, else those that changed last. */
#define QUIET_CHARTS 25

size_t count_charted(const struct story *story)
{
    if (story->chapters.count <= story->hit_count + QUIET_CHARTS)
        return story->chapters.count;
    size_t count = story->hit_count;
    while (count < story->hit_count + QUIET_CHARTS &&
           moment_known(story->chapters.items[count]->changed_at))
        count++;
    return count;
}

static void write_row(const struct review *review, const struct chapter *chapter)
{
    const struct view *view = review->view;
    html_print(view, "<li class=\"item\" id=\"%s\"", chapter_id(view->arena, chapter));
    write_facets(view, chapter);
    html_print(view, "><b>");
    write_name(review, chapter);
    html_print(view, "</b> <span>%s", chapter->headline);
    write_rule_ids(view, chapter);
    html_print(view, "</span> <small>%s</small></li>\n", chapter->promise);
}

static void write_list(const struct review *review, const char *id, const char *title,
                       bool are_doubtful)
{
    const struct view *view = review->view;
    chapter_list rows = {0};
    for (size_t i = review->charted_count; i < review->story->chapters.count; i++) {
        if (review->story->chapters.items[i]->is_doubtful == are_doubtful)
            LIST_PUSH(view->arena, rows, review->story->chapters.items[i]);
    }
    if (rows.count == 0)
        return;

    html_print(view, "<section id=\"%s\" class=\"group\" data-counts=\"#%s .item\">\n<h2>%s ", id,
               id, title);
    write_tally(
        view, rows.count,
        arena_format(view->arena, "%s%s", review->charted_count ? "more " : "", review->noun));
    html_print(view, "</h2>\n<div class=\"card\">\n<p class=\"detail\">To chart one of them, run "
                     "<code>rollaudit report</code> with <code>--workload NAME</code>.</p>\n");
    for (size_t first = 0; first < rows.count; first += ROWS_IN_BLOCK) {
        html_print(view, "<ul class=\"rows\">\n");
        for (size_t i = first; i < LESSER(first + ROWS_IN_BLOCK, rows.count); i++)
            write_row(review, rows.items[i]);
        html_print(view, "</ul>\n");
    }
    html_print(view, "</div>\n</section>\n");
}

void write_rows(const struct review *review)
{
    write_list(review, "partly-unknown", "Harm is not ruled out in", true);
    write_list(review, "quiet", "No harm was seen in", false);
}
