/* Why a call failed, as a whole sentence for the user. Library code fills one in and returns
 * false; only the command layer prints it. A zeroed error is empty. */
#ifndef ROLLAUDIT_BASE_ERROR_H
#define ROLLAUDIT_BASE_ERROR_H

#include "base/arena.h"

#include <stdbool.h>

struct error {
    char *message; /* owned; release it with error_clear() */
};

/* Replaces the message, which may be among the arguments. Always returns false. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_clear(struct error *error);

struct error_cause {
    char text[128];
};

/* The system's words for an error number. Unlike strerror(), any thread may call it. */
struct error_cause error_cause(int number);

#endif
