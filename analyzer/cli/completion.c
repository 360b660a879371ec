#include "cli/completion.h"

#include "cli/invocation.h"

static const struct format shells[] = {
    {"bash", completion_write_bash},
    {"zsh", completion_write_zsh},
    {"fish", completion_write_fish},
};

bool completion_takes_path(const struct flag *flag)
{
    return text_equal(flag->value, "FILE") || text_equal(flag->value, "PATH") ||
           text_equal(flag->value, "DIR");
}

const char *completion_values(struct arena *arena, const struct command *command,
                              enum option option)
{
    return words_join(arena, command_choices(arena, command, option), " ");
}

const char *completion_operands(struct arena *arena, const struct command *command)
{
    return command->operand_choices ? words_join(arena, command->operand_choices(arena), " ") : "";
}

const char *completion_quote(struct arena *arena, const char *text, const char *special)
{
    struct buffer quoted = {0};
    for (; *text; text++) {
        if (*text == '\'')
            buffer_add_text(&quoted, "'\\''");
        else
            buffer_format(&quoted, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
    return buffer_finish(&quoted, arena);
}

static text_list shell_names(struct arena *arena)
{
    text_list names = {0};
    for (size_t i = 0; i < COUNT_OF(shells); i++)
        LIST_PUSH(arena, names, shells[i].name);
    return names;
}

static enum exit_status run(struct invocation *call)
{
    for (size_t i = 0; call->operands.count && i < COUNT_OF(shells); i++)
        if (text_equal(call->operands.items[0], shells[i].name))
            return status_of(invocation_write_with(call, shells[i].write));
    return invocation_fail(call, "completion needs one of these shells: %s",
                           words_join(&call->arena, shell_names(&call->arena), ", "));
}

static const struct example examples[] = {
    {"Complete in this bash", "source <(rollaudit completion bash)"},
    {"Complete in this fish", "rollaudit completion fish | source"},
    {0},
};

const struct command command_completion = {
    .name = "completion",
    .usage = "[flags] SHELL",
    .summary = "Print a completion script for bash, zsh or fish",
    .description = "The script completes commands, flags, their values, paths and rule ids.",
    .examples = examples,
    .options = TAKES(OUTPUT_FILE),
    .most_operands = 1,
    .operand_choices = shell_names,
    .run = run,
};
