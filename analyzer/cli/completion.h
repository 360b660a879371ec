/* Completion scripts, from the tables of commands and flags. One file a shell. */
#ifndef ROLLAUDIT_CLI_COMPLETION_H
#define ROLLAUDIT_CLI_COMPLETION_H

#include "cli/command.h"

void completion_write_bash(const struct view *view);
void completion_write_zsh(const struct view *view);
void completion_write_fish(const struct view *view);

bool completion_takes_path(const struct flag *flag);

/* Words joined by spaces; "" if there are none. They need no quoting in any shell. */
const char *completion_values(struct arena *arena, const struct command *command,
                              enum option option);
const char *completion_operands(struct arena *arena, const struct command *command);

/* `text` for use between single quotes, with a backslash before each character of `special`. */
const char *completion_quote(struct arena *arena, const char *text, const char *special);

#endif
