/* From the values of flags to the settings of a call. */
#ifndef ROLLAUDIT_CLI_SETTINGS_H
#define ROLLAUDIT_CLI_SETTINGS_H

#include "cli/invocation.h"

/* Turns the call's values into its request, filter, policy, gate and view, loading the files that
 * they name. */
bool settings_apply(struct invocation *call);

#endif
