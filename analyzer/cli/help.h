/* --help, from the tables of commands and flags. */
#ifndef ROLLAUDIT_CLI_HELP_H
#define ROLLAUDIT_CLI_HELP_H

#include "cli/command.h"

#define HELP_PURPOSE "say what a Kubernetes rollout did, and whether it kept its promises"
#define HELP_PATHS                                                                                 \
    "A PATH is a file, a folder, an archive, or - for standard input. It may hold manifests, "     \
    "kubectl dumps, events or audit logs, in any mix; the content decides, never the name."
#define HELP_EXIT_STATUS                                                                           \
    "Exit status: 0 if nothing is at or above --fail-on; 1 for findings, from the commands that "  \
    "take --fail-on; 2 if the job could not be done."

/* What the user types to start the program at `path`: "rollaudit", or "kubectl rollaudit". */
const char *help_program_name(const char *path);

void help_write_overview(FILE *out, const char *program);
void help_write_command(FILE *out, const char *program, const struct command *command);

/* "-o, --output FORMAT", and what the flag does in this command, with its choices. */
const char *help_flag_spelling(struct arena *arena, enum option option);
const char *help_flag_text(struct arena *arena, const struct command *command, enum option option);

#endif
