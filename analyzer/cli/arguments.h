/* The command line, read as kubectl reads its own: flags anywhere, "--name=value" or
 * "--name value", "-ojson", "-vn shop", "--switch=false", and "--" before operands. */
#ifndef ROLLAUDIT_CLI_ARGUMENTS_H
#define ROLLAUDIT_CLI_ARGUMENTS_H

#include "cli/invocation.h"

/* The index of the word that names the command; `words.count` if there is none. */
size_t arguments_find_command(text_list words);

/* Fills in the operands, values and format of a call whose command is set. `words` do not hold the
 * command's name. */
bool arguments_read(struct invocation *call, text_list words);

#endif
