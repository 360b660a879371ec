/* `report -o html`: the verdict, then the overview or the one Deployment's chart, then the rest. */
#include "report/review.h"

#include "parts.h"

#include "analysis/privacy.h"
#include "base/zone.h"
#include "report/coverage.h"
#include "report/phrase.h"

/* Of many Deployments, the worst hit are open from the start. */
#define OPEN_CHAPTERS 3

extern const struct span asset_review_css, asset_charts_css, asset_model_js, asset_sheet_js,
    asset_writes_js, asset_health_js, asset_ready_js, asset_services_js, asset_lanes_js,
    asset_legend_js, asset_figure_js, asset_inspect_js, asset_overview_js, asset_review_js;

static const struct span *const styles[] = {&asset_review_css, &asset_charts_css, NULL};
static const struct span *const scripts[] = {
    &asset_model_js,
    &asset_sheet_js,
    &asset_writes_js,
    &asset_health_js,
    &asset_ready_js,
    &asset_services_js,
    &asset_lanes_js,
    &asset_legend_js,
    &asset_figure_js,
    &asset_inspect_js,
    &asset_overview_js,
    &asset_review_js,
    NULL,
};

static const char *page_title(struct arena *arena, const struct story *story)
{
    const chapter_list *chapters = &story->chapters;
    if (chapters->count == 0)
        return "No history of a Deployment to review";
    const struct chapter *worst = chapters->items[0];
    if (chapters->count == 1)
        return arena_format(arena, "%s: %s", worst->title, worst->headline);
    if (worst->gravity == GRAVITY_QUIET)
        return arena_format(arena, "No harm seen in %zu Deployments", chapters->count);

    static const char *const fates[] = {
        [GRAVITY_REMOVED] = "were taken down",     [GRAVITY_TROUBLED] = "had trouble",
        [GRAVITY_STALLED] = "had a rollout stall", [GRAVITY_UNDER_FLOOR] = "had too few ready pods",
        [GRAVITY_OUTAGE] = "had an outage",
    };
    size_t count = 0;
    while (count < chapters->count && chapters->items[count]->gravity == worst->gravity)
        count++;
    return arena_format(arena, "%zu of %zu Deployments %s", count, chapters->count,
                        fates[worst->gravity]);
}

static void write_opening(const struct review *review, const char *title)
{
    const struct view *view = review->view;
    const struct story *story = review->story;
    const struct chapter *worst = story->chapters.count ? story->chapters.items[0] : NULL;
    html_print(view, "<section class=\"opening\" id=\"verdict\">\n<p class=\"eyebrow\">");
    if (worst)
        write_gravity(view, worst);
    html_print(view, " <span>Post-incident review</span>");
    if (moment_known(review->story->span.from)) {
        html_print(view, " <span>");
        html_prose(view, zone_range(view->arena, view->zone, review->story->span.from,
                                    review->story->span.until));
        html_print(view, "</span>");
    }
    html_print(view, "</p>\n<h1>%s</h1>\n<div class=\"lead\">\n", title);
    for (size_t i = 0; i < story->summary.count; i++) {
        html_print(view, "<p>");
        html_prose(view, story->summary.items[i]);
        html_print(view, "</p>\n");
    }
    html_print(view, "</div>\n");
    if (story->chapters.count > 1 && worst->impact)
        html_print(view, "<p class=\"caption\">The worst hit: <a href=\"#%s\">%s</a></p>\n",
                   chapter_id(view->arena, worst), worst->title);
    if (worst)
        write_figures(view, worst);
    if (worst && worst->impact)
        html_print(view,
                   "<p class=\"detail\">The floor is the fewest ready pods that a Deployment's "
                   "rollout strategy allows.</p>\n");
    if (view->analysis->evidence.inputs.problems.count)
        html_print(view, "<p class=\"detail\"><a href=\"#evidence\">Part of the input could not be "
                         "read.</a></p>\n");
    html_print(view, "</section>\n<noscript><p class=\"faint small\">The charts need JavaScript. "
                     "The verdict and the tables do not.</p></noscript>\n");
}

static void write_chapters(const struct review *review)
{
    const struct view *view = review->view;
    const chapter_list *chapters = &review->story->chapters;
    html_print(view,
               "<section id=\"deployments\">\n<div class=\"heading\"><h2>Each Deployment</h2>\n"
               "<button class=\"needs-script screen-only\" data-folds=\"open\">Open all</button>"
               "<button class=\"needs-script screen-only\" data-folds=\"close\">Close all"
               "</button></div>\n");
    for (size_t i = 0; i < chapters->count; i++)
        write_folded_chapter(review, chapters->items[i],
                             i < LESSER(review->story->hit_count, OPEN_CHAPTERS));
    html_print(view, "</section>\n");
}

static void write_other_findings(const struct review *review)
{
    const story_findings *findings = &review->story->other_findings;
    if (findings->count == 0)
        return;
    html_print(review->view, "<section class=\"group\">\n<h2>Findings on other objects</h2>\n"
                             "<div class=\"card\">\n");
    for (size_t i = 0; i < findings->count; i++)
        write_finding(review, findings->items[i]);
    html_print(review->view, "</div>\n</section>\n");
}

static void write_points(const struct view *view, const char *title, text_list points)
{
    if (points.count == 0)
        return;
    html_print(view, "<h3>%s</h3>\n<ul>\n", title);
    for (size_t i = 0; i < points.count; i++) {
        html_print(view, "<li>");
        html_prose(view, points.items[i]);
        html_print(view, "</li>\n");
    }
    html_print(view, "</ul>\n");
}

static void write_evidence(const struct view *view)
{
    html_print(view, "<section id=\"evidence\">\n<h2>What this review rests on</h2>\n"
                     "<div class=\"card\">\n");
    statement_list statements = coverage_statements(view);
    for (size_t i = 0; i < statements.count; i++)
        write_points(view, "Coverage", statement_lines(view->arena, &statements.items[i]));
    if (statements.count == 0)
        html_print(view, "<p>%s</p>\n", "There is no audit log, dump or Event in the input.");
    write_points(view, "Part of the input could not be read", phrase_problems(view));
    write_points(view, "Undecided", phrase_history_unknowns(view));

    const char *left_out = phrase_left_out(view);
    if (left_out)
        html_print(view, "<p class=\"small\">Left out: %s.</p>\n", left_out);
    html_print(view, "<p class=\"small faint\">%s</p>\n</div>\n</section>\n",
               privacy_redacts(view->privacy)
                   ? "Values of variables and arguments are masked, and users and addresses are "
                     "replaced by aliases."
                   : "Values that look like credentials are masked.");
}

static void add_link(struct arena *arena, struct html_page *page, const char *id, const char *label)
{
    LIST_PUSH(arena, page->links, (struct html_link){id, label});
}

static struct html_page describe_page(struct arena *arena, const struct story *story)
{
    struct html_page page = {
        .title = page_title(arena, story),
        .filter_hint = "Filter by name, user, node, rule",
        .styles = styles,
        .scripts = scripts,
    };
    if (story->chapters.count > 1) {
        add_link(arena, &page, "overview", "Overview");
        add_link(arena, &page, "deployments", "Deployments");
    } else if (story->chapters.count == 1) {
        const struct chapter *chapter = story->chapters.items[0];
        if (chapter->findings.count)
            add_link(arena, &page, part_id(arena, chapter, "findings"), "Findings");
        if (chapter->entries.count)
            add_link(arena, &page, part_id(arena, chapter, "timeline"), "Timeline");
    }
    add_link(arena, &page, "evidence", "Evidence");
    return page;
}

void review_write_html(const struct view *view)
{
    struct review review = {.view = view,
                            .story = story_tell(view, false),
                            .finding_ids = ARENA_NEW(view->arena, struct table)};
    const chapter_list *chapters = &review.story->chapters;
    struct html_page page = describe_page(view->arena, review.story);
    html_begin(view, &page);
    write_opening(&review, page.title);
    services_assign(&review);
    if (chapters->count == 1) {
        write_sole_chapter(&review, chapters->items[0]);
    } else if (chapters->count > 1) {
        write_overview(&review);
        write_chapters(&review);
    }
    write_other_findings(&review);
    write_other_services(&review);
    write_evidence(view);
    html_end(view);
}
