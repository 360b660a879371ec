/* A pull request's comment. */
#include "report/finding_formats.h"
#include "report/plan_formats.h"
#include "report/prose.h"

#include <inttypes.h>

/* A forge limits the size of a comment, and the findings must still fit after the plans. No plan
 * begins past PLANS_ROOM, and each has CHANGES_ROOM for its changes. */
#define MOST_PLANS 20
#define MOST_STEPS 30
#define PLANS_ROOM 24000
#define CHANGES_ROOM 8000

static void add_steps(struct buffer *out, const struct course *course)
{
    buffer_add_text(
        out,
        "\n<details><summary>Steps</summary>\n\n| waves available | old | new |\n|--:|--:|--:|\n");
    for (size_t i = 0; i < LESSER(course->steps.count, MOST_STEPS); i++) {
        const struct course_step *step = &course->steps.items[i];
        buffer_format(out, "| %" PRId64 " | %" PRId64 " | %" PRId64 " |\n", step->waves,
                      step->old_replicas, step->new_replicas);
    }
    if (course->steps.count > MOST_STEPS)
        buffer_format(out, "\nAnd so on, up to wave %" PRId64 ".\n", course->waves);
    buffer_add_text(out, "\n</details>\n");
}

static void add_row(struct buffer *out, const struct labelled *row)
{
    buffer_format(out, "- **%s:** ", row->label);
    escape_add(out, MARKUP_MARKDOWN, row->text);
    buffer_add_char(out, '\n');
}

static void add_changes(struct buffer *out, const struct labelled *rows, size_t count)
{
    size_t limit = out->length + CHANGES_ROOM;
    for (size_t i = 0; i < count; i++) {
        size_t start = out->length;
        add_row(out, &rows[i]);
        if (out->length > limit) {
            buffer_truncate(out, start);
            buffer_format(out, "- and %zu more, for which a comment has no room\n", count - i);
            return;
        }
    }
}

static void add_plan(struct buffer *out, const struct view *view, const struct plan *plan)
{
    buffer_format(out, "\n### %s\n\n",
                  escaped(view->arena, MARKUP_MARKDOWN, plan_headline(view, plan)));
    labelled_list rows = plan_particulars(view, plan);
    add_changes(out, rows.items, plan->changes.count);
    for (size_t i = plan->changes.count; i < rows.count; i++)
        add_row(out, &rows.items[i]);
    if (plan->course.steps.count > 1)
        add_steps(out, &plan->course);
}

static void add_entry(struct buffer *out, const struct view *view, const char *headline,
                      labelled_list rows)
{
    buffer_format(out, "\n### %s\n\n", escaped(view->arena, MARKUP_MARKDOWN, headline));
    add_changes(out, rows.items, rows.count);
}

/* The entries that are due, and those that have fitted. */
struct comment {
    struct buffer text;
    size_t count, shown;
};

static bool takes_entry(struct comment *comment)
{
    bool fits = comment->shown < MOST_PLANS && comment->text.length < PLANS_ROOM;
    comment->count++;
    comment->shown += fits;
    return fits;
}

void plan_write_markdown(const struct view *view)
{
    struct plans plans = plans_to_show(view);
    prose_write_markdown(view, "## Plan: ", plans_summary(view, &plans), "\n");
    struct comment comment = {0};

    /* What is removed must not be crowded out. */
    for (int is_late = 0; is_late <= 1; is_late++) {
        for (size_t i = 0; i < plans.workloads.count; i++) {
            const struct plan *plan = &plans.workloads.items[i];
            if (plan->action != PLAN_NOTHING && (plan->action != PLAN_REMOVE) == is_late &&
                takes_entry(&comment))
                add_plan(&comment.text, view, plan);
        }
    }
    for (size_t i = 0; i < plans.others.count; i++) {
        const struct other_change *change = &plans.others.items[i];
        if (change->readers.count && takes_entry(&comment))
            add_entry(&comment.text, view, other_headline(view, change),
                      other_particulars(view, change));
    }
    labelled_list rest = others_in_brief(view, &plans);
    if (rest.count && takes_entry(&comment))
        add_entry(&comment.text, view, "Other objects", rest);
    if (comment.shown < comment.count)
        buffer_format(&comment.text, "\nAnd %zu more, which the text and JSON formats show.\n",
                      comment.count - comment.shown);
    fprintf(view->out, "%s\n", buffer_text(&comment.text));
    findings_write_markdown_after(view, comment.text.length);
    buffer_free(&comment.text);
}
