#include "base/error.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

bool error_set(struct error *error, const char *format, ...)
{
    struct arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    char *message = memory_checked(strdup(arena_vformat(&scratch, format, arguments)));
    va_end(arguments);
    arena_free(&scratch);
    free(error->message);
    error->message = message;
    return false;
}

void error_clear(struct error *error)
{
    free(error->message);
    error->message = NULL;
}

struct error_cause error_cause(int number)
{
    struct error_cause cause = {"unknown error"};
    (void)strerror_r(number, cause.text, sizeof cause.text);
    return cause;
}
