/* `report -o html`: the verdict, the incidents, the overview or the one workload's chart, then the
 * rest. */
#include "report/review.h"

#include "parts.h"

#include "analysis/privacy.h"
#include "base/zone.h"
#include "kube/workload_kind.h"
#include "report/coverage.h"
#include "report/phrase.h"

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

/* For the browser's tab. */
static const char *page_title(const struct review *review)
{
    struct arena *arena = review->view->arena;
    const chapter_list *chapters = &review->story->chapters;
    const char *verdict = verdict_label(review->story->verdict.state);
    if (chapters->count == 0 || chapters->items[0]->gravity == GRAVITY_QUIET)
        return arena_format(arena, "Review of %s: %s",
                            chapters->count == 1
                                ? chapters->items[0]->title
                                : prose_count(arena, chapters->count, review->noun),
                            verdict);
    size_t others = review->story->hit_count - 1;
    return arena_format(arena, "%s: %s%s", chapters->items[0]->title, chapters->items[0]->headline,
                        others ? arena_format(arena, ", and %zu more hit", others) : "");
}

static void write_verdict(const struct view *view, const struct story *story)
{
    static const enum tone tones[] = {
        [VERDICT_CLEAN] = TONE_GOOD,
        [VERDICT_INCONCLUSIVE] = TONE_PLAIN,
        [VERDICT_REMOVAL] = TONE_WARNING,
        [VERDICT_HARM] = TONE_ERROR,
    };
    html_badge(view, tones[story->verdict.state], verdict_label(story->verdict.state));
}

/* The page opens as every format does: with its one incident, else with the story's first sentence.
 */
static const char *heading_of(const struct story *story)
{
    bool is_incident =
        story->incidents.count == 1 || (story->incidents.count && !story->opening_count);
    return is_incident ? story->incidents.items[0].text : story->framing.items[0];
}

static void write_summary(const struct review *review)
{
    const struct view *view = review->view;
    const text_list *framing = &review->story->framing;
    html_print(view, "<h1>");
    html_prose(view, review->heading);
    html_print(view, "</h1>\n<div class=\"lead\">\n");
    for (size_t i = 0; i < framing->count; i++) {
        if (framing->items[i] == review->heading)
            continue;
        html_print(view, "<p>");
        html_prose(view, framing->items[i]);
        html_print(view, "</p>\n");
    }
    html_print(view, "</div>\n");
}

static void write_opening(const struct review *review)
{
    const struct view *view = review->view;
    const struct story *story = review->story;
    html_print(view, "<section class=\"opening\" id=\"verdict\">\n<p class=\"eyebrow\">");
    write_verdict(view, story);
    html_print(view, " <span>Post-incident review</span>");
    if (moment_known(story->span.from)) {
        html_print(view, " <span>");
        html_prose(view, zone_range(view->arena, view->zone, story->span.from, story->span.until));
        html_print(view, "</span>");
    }
    html_print(view, "</p>\n");
    write_summary(review);
    if (story->chapters.count == 1)
        write_figures(view, story->chapters.items[0]);
    if (view->analysis->evidence.inputs.problems.count)
        html_print(view, "<p class=\"detail\"><a href=\"#evidence\">Part of the input could not be "
                         "read.</a></p>\n");
    html_print(view, "</section>\n<noscript><p class=\"faint small\">The charts need JavaScript. "
                     "The verdict and the tables do not.</p></noscript>\n");
}

static void write_chapters(const struct review *review)
{
    const struct view *view = review->view;
    html_print(view, "<section id=\"workloads\" data-counts=\"#workloads > .chapter\">\n"
                     "<div class=\"heading\"><h2>In detail</h2>\n");
    write_tally(view, review->charted_count, review->noun);
    html_print(view,
               "<button class=\"needs-script screen-only\" data-folds=\"open\">Open all</button>"
               "<button class=\"needs-script screen-only\" data-folds=\"close\">Close all"
               "</button></div>\n");
    for (size_t i = 0; i < review->charted_count; i++)
        write_folded_chapter(review, i);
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

static const char *masking_note(enum disclosure disclosure)
{
    if (disclosure == DISCLOSE_VALUES)
        return "This page shows the values of variables, arguments and annotations. Only those "
               "that look like credentials are masked.";
    return disclosure == DISCLOSE_REDACTED
               ? "Values of variables and arguments are masked, and users and addresses are "
                 "replaced by aliases."
               : "*** stands for a value that could be secret; --show-values shows it.";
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
               masking_note(privacy_disclosure(view->privacy)));
}

static void add_link(struct arena *arena, struct html_page *page, const char *id, const char *label)
{
    LIST_PUSH(arena, page->links, (struct html_link){id, label});
}

static struct html_page describe_page(const struct review *review)
{
    struct arena *arena = review->view->arena;
    const struct story *story = review->story;
    struct html_page page = {
        .title = page_title(review),
        .filter_hint = "Filter by any visible text",
        .styles = styles,
        .scripts = scripts,
    };
    if (story->incidents.count > 1)
        add_link(arena, &page, "incidents", "Incidents");
    if (story->chapters.count > 1 && review->charted_count) {
        add_link(arena, &page, "overview", "Overview");
        add_link(arena, &page, "workloads", "In detail");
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
    review.charted_count = count_charted(review.story);
    review.heading = heading_of(review.story);
    review.noun = chapters_noun(chapters);
    review.has_many_kinds = !workload_kind_named(review.noun);
    find_culprits(&review);
    struct html_page page = describe_page(&review);
    html_begin(view, &page);
    write_opening(&review);
    services_assign(&review);
    write_incidents(&review);
    if (chapters->count == 1) {
        write_sole_chapter(&review, chapters->items[0]);
    } else if (review.charted_count) {
        write_overview(&review);
        write_chapters(&review);
    }
    write_other_findings(&review);
    write_rows(&review);
    write_other_services(&review);
    write_evidence(view);
    html_end(view);
}
