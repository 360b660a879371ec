#include "report/finding_formats.h"
#include "report/plan_formats.h"
#include "report/prose.h"

#include <inttypes.h>

#define LABEL_WIDTH 10

static enum style style_of_action(enum plan_action action)
{
    if (action == PLAN_REFUSED)
        return STYLE_ERROR;
    return action == PLAN_HOLD || action == PLAN_REMOVE ? STYLE_WARNING : STYLE_STRONG;
}

static void write_label(const struct view *view, const char *label)
{
    fputs("  ", view->out);
    prose_write_cell(view, STYLE_FAINT, label, LABEL_WIDTH);
}

static void write_steps(const struct view *view, const struct plan *plan)
{
    const struct course *course = &plan->course;
    int digits = snprintf(NULL, 0, "%" PRId64, plan->peak_pods), width = GREATER(digits, 3);
    write_label(view, "steps");
    fprintf(view->out, "%*s  %*s\n", width, "old", width, "new");
    for (size_t i = 0; i < course->steps.count; i++) {
        const struct course_step *step = &course->steps.items[i];
        write_label(view, "");
        fprintf(view->out, "%*" PRId64 "  %*" PRId64, width, step->old_replicas, width,
                step->new_replicas);
        if (i > 0 && step->waves != step[-1].waves)
            style_print(view, STYLE_FAINT, "  once wave %" PRId64 " is available", step->waves);
        fputc('\n', view->out);
    }
    if (course->is_cut) {
        write_label(view, "");
        fprintf(view->out, "and so on, up to wave %" PRId64 "\n", course->waves);
    }
}

static void write_entry(const struct view *view, enum style style, const char *headline,
                        labelled_list rows)
{
    fputc('\n', view->out);
    style_print(view, style, "%s", headline);
    fputc('\n', view->out);
    for (size_t i = 0; i < rows.count; i++) {
        write_label(view, rows.items[i].label);
        escape_write(view->out, MARKUP_TERMINAL, rows.items[i].text);
        fputc('\n', view->out);
    }
}

static void write_plan(const struct view *view, const struct plan *plan)
{
    write_entry(view, style_of_action(plan->action), plan_headline(view, plan),
                plan_particulars(view, plan));
    if (view->verbose && plan->course.steps.count > 0)
        write_steps(view, plan);
}

void plan_write_text(const struct view *view)
{
    struct plans plans = plans_to_show(view);
    style_print(view, STYLE_STRONG, "Plan: %s.", plans_summary(view, &plans));
    fputc('\n', view->out);
    for (size_t i = 0; i < plans.workloads.count; i++)
        if (view->verbose || plans.workloads.items[i].action != PLAN_NOTHING)
            write_plan(view, &plans.workloads.items[i]);
    for (size_t i = 0; i < plans.others.count; i++) {
        const struct other_change *change = &plans.others.items[i];
        if (change->readers.count)
            write_entry(view, STYLE_WARNING, other_headline(view, change),
                        other_particulars(view, change));
    }
    labelled_list rest = others_in_brief(view, &plans);
    if (rest.count)
        write_entry(view, STYLE_STRONG, "Other objects", rest);
    fputc('\n', view->out);
    findings_write_text(view);
}
