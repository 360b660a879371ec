/* What holds for the whole process: how it ends when memory runs out, and which signals it takes.
 */
#ifndef ROLLAUDIT_CLI_PROCESS_H
#define ROLLAUDIT_CLI_PROCESS_H

#include "cli/command.h"

/* Call first, before any thread starts. */
void process_prepare(void);

/* Marks the exit as our own. Returns what main() should. */
int process_finish(enum exit_status status);

#endif
