/* The man page, from the tables of commands and flags. */
#include "cli/help.h"
#include "cli/invocation.h"

/* Text that starts a line, and ends it. */
static void write_text(FILE *out, const char *text)
{
    for (bool starts_line = true; *text; starts_line = *text++ == '\n') {
        if (starts_line && *text == '.')
            fputs("\\&", out);
        if (*text == '-')
            fputs("\\-", out);
        else if (*text == '\'')
            fputs("\\(aq", out);
        else if (*text == '\\')
            fputs("\\e", out);
        else
            fputc(*text, out);
    }
    fputc('\n', out);
}

static void write_item(FILE *out, const char *term, const char *text)
{
    fputs(".TP\n.B\n", out);
    write_text(out, term);
    write_text(out, text);
}

static void write_command(const struct view *view, const struct command *command)
{
    FILE *out = view->out;
    fputs(".SS\n", out);
    write_text(out, arena_format(view->arena, "rollaudit %s %s", command->name, command->usage));
    write_text(out, arena_format(view->arena, "%s.\n%s", command->summary, command->description));
    for (const struct example *example = command->examples; example && example->line; example++) {
        fputs(".PP\n", out);
        write_text(out, arena_format(view->arena, "%s:", example->purpose));
        fputs(".RS\n.nf\n", out);
        write_text(out, example->line);
        fputs(".fi\n.RE\n", out);
    }
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (option != OPTION_HELP && command_takes(command, option))
            write_item(out, help_flag_spelling(view->arena, option),
                       help_flag_text(view->arena, command, option));
}

static void write_manual(const struct view *view)
{
    FILE *out = view->out;
    fputs(".TH ROLLAUDIT 1 \"\" \"rollaudit " ROLLAUDIT_VERSION "\" \"User Commands\"\n"
          ".nh\n.ad l\n"
          ".SH NAME\nrollaudit \\- " HELP_PURPOSE "\n"
          ".SH SYNOPSIS\n.B rollaudit\n.I COMMAND\n.RI [ flags ]\n.IR PATH ...\n"
          ".SH DESCRIPTION\n",
          out);
    write_text(out, HELP_PATHS "\nrollaudit opens no socket. Only lint and plan start other "
                               "programs: kustomize or kubectl, helm and git.\n"
                               "Every command takes --help, and --version prints the version.");
    fputs(".SH COMMANDS\n", out);
    for (size_t i = 0; command_at(i); i++)
        write_command(view, command_at(i));
    fputs(".SH EXIT STATUS\n", out);
    write_text(out, HELP_EXIT_STATUS);
    fputs(".SH ENVIRONMENT\n", out);
    write_item(out, "NO_COLOR", "Turns colour off, unless --color says otherwise.");
    write_item(out, "GITHUB_WORKSPACE, CI_PROJECT_DIR",
               "The repository's root, for the paths that a forge reads, where there is no .git.");
    fputs(".SH FILES\n", out);
    write_item(out, ".rollaudit.yaml",
               "The configuration, in the working folder or the nearest one above it.");
    fputs(".SH SEE ALSO\n.BR kubectl (1)\n", out);
}

static enum exit_status run(struct invocation *call)
{
    return status_of(invocation_write_with(call, write_manual));
}

static const struct example examples[] = {
    {"Read it without installing it", "rollaudit manual | man -l -"},
    {0},
};

const struct command command_manual = {
    .name = "manual",
    .usage = "[flags]",
    .summary = "Print the man page",
    .description = "The page is in roff, and covers every command and flag.",
    .examples = examples,
    .options = TAKES(OUTPUT_FILE),
    .run = run,
};
