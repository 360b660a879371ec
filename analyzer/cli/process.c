#include "cli/process.h"

#include "base/memory.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>
#endif

static bool is_finished;

/* It allocates nothing. */
static void exit_saying(const char *message)
{
    ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    _exit(STATUS_TROUBLE);
}

static void exit_out_of_memory(void)
{
    exit_saying("rollaudit: out of memory\n");
}

static void *allocate_for_jansson(size_t size)
{
    return memory_resize(NULL, size, 1);
}

/* We end only by returning from main(), so an earlier exit() is a library's: libarchive calls
 * exit(1) after some failed allocations, which a pipeline would take for findings. */
static void on_exit_call(void)
{
    if (is_finished)
        return;
    if (errno == ENOMEM)
        exit_out_of_memory();
    exit_saying("rollaudit: a library ended the run\n");
}

/* glibc reserves 64 MiB of address space for each thread's heap, all of which `ulimit -v` counts.
 */
static void share_heaps_under_a_limit(void)
{
#ifdef __GLIBC__
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 2);
#endif
}

/* Once a large block was freed, glibc would keep the next ones in its heap, where they leave holes.
 */
static void give_large_blocks_back(void)
{
#ifdef __GLIBC__
    enum { LARGE = 512 * 1024, KEPT_FREE = 4 * 1024 * 1024 };
    mallopt(M_MMAP_THRESHOLD, LARGE);
    mallopt(M_TRIM_THRESHOLD, KEPT_FREE);
#endif
}

void process_prepare(void)
{
    memory_on_exhaustion(exit_out_of_memory);
    json_set_alloc_funcs(allocate_for_jansson, free);
    json_object_seed(0);
    atexit(on_exit_call);
    share_heaps_under_a_limit();
    give_large_blocks_back();

    /* A write that fails then says so, and does not kill us. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int process_finish(enum exit_status status)
{
    is_finished = true;
    return (int)status;
}
