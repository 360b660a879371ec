#include "cli/help.h"

#include "report/wrap.h"

#define INDENT 2
#define LETTER_WIDTH 4 /* "-o, " */
#define COMMAND_COLUMN 14
#define FLAG_COLUMN 32

void help_write_overview(FILE *out)
{
    fputs("rollaudit: " HELP_PURPOSE ".\n\n"
          "Usage: rollaudit COMMAND [flags] PATH...\n\nCommands:\n",
          out);
    for (size_t i = 0; command_at(i); i++) {
        fprintf(out, "%*s%-*s", INDENT, "", COMMAND_COLUMN - INDENT, command_at(i)->name);
        wrap_write(out, command_at(i)->summary, COMMAND_COLUMN);
    }
    fputc('\n', out);
    wrap_write(out, HELP_PATHS, 0);
    fputc('\n', out);
    wrap_write(out, HELP_EXIT_STATUS, 0);
    fputs("\n\"rollaudit COMMAND --help\" gives a command's flags and examples, and\n"
          "\"rollaudit --version\" the version.\n",
          out);
}

const char *help_flag_spelling(struct arena *arena, enum option option)
{
    const struct flag *flag = flag_of(option);
    return arena_format(arena, "%s--%s%s%s",
                        flag->letter ? arena_format(arena, "-%c, ", flag->letter) : "", flag->name,
                        flag->value ? " " : "", text_or(flag->value, ""));
}

const char *help_flag_text(struct arena *arena, const struct command *command, enum option option)
{
    const struct flag *flag = flag_of(option);
    text_list choices = command_choices(arena, command, option);
    if (option == OPTION_OUTPUT && choices.count)
        choices.items[0] = arena_format(arena, "%s (default)", choices.items[0]);

    struct buffer text = {0};
    buffer_add_text(&text, flag->help);
    if (choices.count)
        buffer_format(&text, ". One of %s", words_join(arena, choices, ", "));
    if (flag->alias)
        buffer_format(&text, ". Also --%s", flag->alias);
    return buffer_finish(&text, arena);
}

void help_write_command(FILE *out, const struct command *command)
{
    fprintf(out, "%s.\n\nUsage: rollaudit %s %s\n\n", command->summary, command->name,
            command->usage);
    wrap_write(out, command->description, 0);
    if (command->examples)
        fputs("\nExamples:", out);
    for (const struct example *example = command->examples; example && example->line; example++)
        fprintf(out, "\n  # %s\n  %s\n", example->purpose, example->line);

    fputs("\nFlags:\n", out);
    struct arena arena = {0};
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        if (!command_takes(command, option))
            continue;
        int indent = flag_of(option)->letter ? INDENT : INDENT + LETTER_WIDTH;
        fprintf(out, "%*s%-*s ", indent, "", FLAG_COLUMN - indent - 1,
                help_flag_spelling(&arena, option));
        wrap_write(out, help_flag_text(&arena, command, option), FLAG_COLUMN);
    }
    arena_free(&arena);
}
