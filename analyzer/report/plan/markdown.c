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

void plan_write_markdown(const struct view *view)
{
    plan_list plans = plans_to_show(view);
    prose_write_markdown(view, "## Plan: ", plans_summary(view, &plans), "\n");
    struct buffer text = {0};
    size_t count = 0, shown = 0;
    for (size_t i = 0; i < plans.count; i++) {
        if (plans.items[i].action == PLAN_NOTHING)
            continue;
        count++;
        if (shown < MOST_PLANS && text.length < PLANS_ROOM) {
            add_plan(&text, view, &plans.items[i]);
            shown++;
        }
    }
    if (shown < count)
        buffer_format(&text, "\nAnd %zu more, which the text and JSON formats show.\n",
                      count - shown);
    fprintf(view->out, "%s\n", buffer_text(&text));
    findings_write_markdown_after(view, text.length);
    buffer_free(&text);
}
