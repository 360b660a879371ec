#include "analysis/config.h"
#include "particulars.h"
#include "report/escape.h"
#include "report/rule_formats.h"

/* Examples are our own, so they hold no fence. */
static void add_example(struct buffer *out, const char *label, const char *yaml)
{
    if (yaml)
        buffer_format(out, "\n<details><summary>%s</summary>\n\n```yaml\n%s%s```\n\n</details>\n",
                      label, yaml, text_ends_with(yaml, "\n") ? "" : "\n");
}

const char *rule_help_markdown(struct arena *arena, const struct rule *rule)
{
    struct buffer help = {0};
    buffer_format(&help, "%s\n\n**Fix:** %s\n", escaped(arena, MARKUP_MARKDOWN_ADVICE, rule->why),
                  escaped(arena, MARKUP_MARKDOWN_ADVICE, rule->fix));
    text_list thresholds = rule_threshold_texts(arena, rule);
    for (size_t i = 0; i < thresholds.count; i++)
        buffer_format(&help, "%s- %s\n", i ? "" : "\n**Thresholds:**\n\n",
                      escaped(arena, MARKUP_MARKDOWN_ADVICE, thresholds.items[i]));
    const char *preventions = rule_prevention_text(arena, rule);
    if (preventions)
        buffer_format(&help, "\n**May be prevented by:** %s\n", preventions);
    add_example(&help, "With this running", rule->running);
    add_example(&help, "It fires on", rule->bad);
    add_example(&help, "It is quiet on", rule->good);
    return buffer_finish(&help, arena);
}

static void write_rule(const struct view *view, const struct rule *rule)
{
    fprintf(view->out, "### %s\n\n**%s**: %s.\n\n%s", rule->id, severity_name(rule->severity),
            escaped(view->arena, MARKUP_MARKDOWN, rule->summary),
            rule_help_markdown(view->arena, rule));
}

static void write_index(const struct view *view)
{
    fputs("| Rule | Group | Severity | Summary |\n|---|---|---|---|\n", view->out);
    for (size_t i = 0; config_rule_at(view->config, i); i++) {
        const struct rule *rule = config_rule_at(view->config, i);
        fprintf(view->out, "| [%s](#%s) | %s | %s | %s |\n", rule->id, rule->id,
                rule_group_name(rule->group), severity_name(rule->severity),
                escaped(view->arena, MARKUP_MARKDOWN, rule->summary));
    }
}

static void write_group(const struct view *view, enum rule_group group, const char *opening)
{
    fprintf(view->out, "\n## %s\n", opening);
    for (size_t i = 0; config_rule_at(view->config, i); i++) {
        if (config_rule_at(view->config, i)->group == group) {
            fputc('\n', view->out);
            write_rule(view, config_rule_at(view->config, i));
        }
    }
}

void rules_write_markdown(const struct view *view)
{
    if (view->rule) {
        write_rule(view, view->rule);
        return;
    }
    fputs("# Rules\n\n"
          "This page is the output of `rollaudit rules -o markdown`.\n\n"
          "An **error** is broken now, or will be refused by the API server. A **warning** will\n"
          "hurt a rollout. A **note** is advice or context. Some rules give a finding another\n"
          "severity than their usual one, by the circumstances.\n\n",
          view->out);
    write_index(view);
    write_group(view, GROUP_MANIFEST,
                "Manifest rules\n\nThey judge the newest state of each object, whether it comes "
                "from a manifest, a dump or a log.");
    write_group(view, GROUP_CHANGE,
                "Change rules\n\nWith `--against`, they judge what applying the manifests would do "
                "to what runs now.");
    write_group(view, GROUP_HISTORY,
                "History rules\n\nThey judge the timeline. Where the evidence cannot decide one, "
                "the result is an unknown.");
}
