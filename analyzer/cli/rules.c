#include "analysis/config.h"
#include "cli/invocation.h"
#include "report/rule_formats.h"

static enum exit_status run(struct invocation *call)
{
    if (call->operands.count) {
        const char *id = call->operands.items[0];
        call->view.rule = config_find_rule(call->config, id);
        if (!call->view.rule)
            return invocation_fail(call, "%s", config_unknown_rule(&call->arena, call->config, id));
    }
    return status_of(invocation_write(call));
}

static text_list rule_ids(struct arena *arena)
{
    text_list ids = {0};
    for (size_t i = 0; i < rule_count(); i++)
        LIST_PUSH(arena, ids, rule_at(i)->id);
    return ids;
}

static const struct format formats[] = {
    {"text", rules_write_text},
    {"json", rules_write_json},
    {"markdown", rules_write_markdown},
    {0},
};

static const struct example examples[] = {
    {"List the rules", "rollaudit rules"},
    {"Explain one", "rollaudit rules rollout-drops-all"},
    {0},
};

const struct command command_rules = {
    .name = "rules",
    .usage = "[flags] [ID]",
    .summary = "List the rules, or explain one",
    .description = "With an id, says why the rule matters and how to fix what it finds, with an "
                   "example on which it fires and one on which it does not. The configuration's "
                   "house rules are listed too.",
    .examples = examples,
    .formats = formats,
    .options = TAKES(OUTPUT_FILE) | TAKES(COLOR) | TAKES(CONFIG) | TAKES(NO_CONFIG),
    .most_operands = 1,
    .operand_choices = rule_ids,
    .run = run,
};
