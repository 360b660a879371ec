#include "cli/help.h"

#include "report/wrap.h"

#define INDENT 2
#define LETTER_WIDTH 4 /* "-o, " */
#define COMMAND_COLUMN 14
#define FLAG_COLUMN 32

#define PROGRAM "rollaudit"

const char *help_program_name(const char *path)
{
    return text_ends_with(path, "kubectl-" PROGRAM) ? "kubectl " PROGRAM : PROGRAM;
}

void help_write_overview(FILE *out, const char *program)
{
    fprintf(out, PROGRAM ": " HELP_PURPOSE ".\n\nUsage: %s COMMAND [flags] PATH...\n\nCommands:\n",
            program);
    for (size_t i = 0; command_at(i); i++) {
        fprintf(out, "%*s%-*s", INDENT, "", COMMAND_COLUMN - INDENT, command_at(i)->name);
        wrap_write(out, command_at(i)->summary, COMMAND_COLUMN);
    }
    fputc('\n', out);
    wrap_write(out, HELP_PATHS, 0);
    fputc('\n', out);
    wrap_write(out, HELP_EXIT_STATUS, 0);
    fprintf(out,
            "\n\"%s COMMAND --help\" gives a command's flags and examples, and\n"
            "\"%s --version\" the version.\n",
            program, program);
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

static void write_example(FILE *out, const char *program, const struct example *example)
{
    fprintf(out, "\n  # %s\n  ", example->purpose);
    const char *rest = example->line;
    for (const char *name; (name = strstr(rest, PROGRAM " ")); rest = name + strlen(PROGRAM))
        fprintf(out, "%.*s%s", (int)(name - rest), rest, program);
    fprintf(out, "%s\n", rest);
}

void help_write_command(FILE *out, const char *program, const struct command *command)
{
    fprintf(out, "%s.\n\nUsage: %s %s %s\n\n", command->summary, program, command->name,
            command->usage);
    wrap_write(out, command->description, 0);
    if (command->examples)
        fputs("\nExamples:", out);
    for (const struct example *example = command->examples; example && example->line; example++)
        write_example(out, program, example);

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
