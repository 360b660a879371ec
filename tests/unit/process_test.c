/* How the process ends when something other than main() ends it. */
#include "cli/process.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(process, .timeout = 120);

/* The wait status of a prepared process that calls `end` with that errno. */
static int status_after(void (*end)(void), int error_number)
{
    pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGSEGV, SIG_DFL);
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

/* Not at address 0, where UBSan would step in first. */
static void write_near_null(void)
{
    int *volatile nowhere = (int *)sizeof(int); /* NOLINT(performance-no-int-to-ptr) */
    *nowhere = 1;
}

Test(process, a_crash_of_ours_is_not_called_a_lack_of_memory)
{
    int status = status_after(write_near_null, ENOMEM);
    cr_expect(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}
