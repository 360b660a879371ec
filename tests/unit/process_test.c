/* How the process ends when something other than main() ends it. */
#include "cli/process.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(process, .timeout = 120);

/* The wait status of a prepared process that calls `end` with that errno. */
static int status_after(void (*end)(void), int error_number)
{
    pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        process_prepare();
        errno = error_number;
        end();
        _exit(STATUS_CLEAN);
    }
    int status = 0;
    cr_assert(child > 0 && waitpid(child, &status, 0) == child);
    return status;
}

static void exit_as_libarchive_does(void)
{
    exit(STATUS_FINDINGS);
}

Test(process, an_exit_by_a_library_never_reads_as_findings)
{
    cr_expect_eq(WEXITSTATUS(status_after(exit_as_libarchive_does, ENOMEM)), STATUS_TROUBLE);
    cr_expect_eq(WEXITSTATUS(status_after(exit_as_libarchive_does, 0)), STATUS_TROUBLE);
}
