#include "analysis/config.h"
#include "particulars.h"
#include "report/escape.h"
#include "report/rule_formats.h"
#include "report/style.h"
#include "report/wrap.h"

static void write_list(const struct view *view)
{
    int width = 0;
    for (size_t i = 0; config_rule_at(view->config, i); i++)
        width = GREATER(width, (int)strlen(config_rule_at(view->config, i)->id));

    const char *last_heading = NULL;
    for (size_t i = 0; config_rule_at(view->config, i); i++) {
        const struct rule *rule = config_rule_at(view->config, i);
        const char *heading = i < rule_count() ? rule_group_name(rule->group) : "house";
        if (!text_equal(heading, last_heading)) {
            fputs(i ? "\n" : "", view->out);
            style_print(view, STYLE_STRONG, "%s rules", heading);
            fputc('\n', view->out);
        }
        last_heading = heading;
        fprintf(view->out, "  %-*s  ", width, rule->id);
        style_print(view, style_of_severity(rule->severity), "%-7s", severity_name(rule->severity));
        style_print(view, STYLE_PLAIN, "  %s", rule->summary);
        fputc('\n', view->out);
    }
    fputs("\n\"rollaudit rules ID\" says why a rule matters, and how to fix it.\n", view->out);
}

static void write_prose(const struct view *view, const char *label, const char *text)
{
    fputc('\n', view->out);
    style_print(view, STYLE_STRONG, "%s", label);
    wrap_write(view->out, escaped(view->arena, MARKUP_TERMINAL, text), strlen(label));
}

static void write_example(const struct view *view, const char *label, const char *yaml)
{
    if (!yaml)
        return;
    fputc('\n', view->out);
    style_print(view, STYLE_STRONG, "%s", label);
    fputc('\n', view->out);
    while (*yaml) {
        size_t length = strcspn(yaml, "\n");
        fprintf(view->out, "  %.*s\n", (int)length, yaml);
        yaml += length + (yaml[length] == '\n');
    }
}

static void write_rule(const struct view *view, const struct rule *rule)
{
    style_print(view, style_of_severity(rule->severity), "%s[%s]", severity_name(rule->severity),
                rule->id);
    style_print(view, STYLE_PLAIN, " %s (a %s rule)", rule->summary, rule_group_name(rule->group));
    fputc('\n', view->out);
    write_prose(view, "Why: ", rule->why);
    write_prose(view, "Fix: ", rule->fix);
    text_list thresholds = rule_threshold_texts(view->arena, rule);
    for (size_t i = 0; i < thresholds.count; i++)
        write_prose(view, "Threshold: ", thresholds.items[i]);
    const char *preventions = rule_prevention_text(view->arena, rule);
    if (preventions)
        write_prose(view, "May be prevented by: ", preventions);
    write_example(view, "With this running:", rule->running);
    write_example(view, "It fires on:", rule->bad);
    write_example(view, "It is quiet on:", rule->good);
}

void rules_write_text(const struct view *view)
{
    if (view->rule)
        write_rule(view, view->rule);
    else
        write_list(view);
}
