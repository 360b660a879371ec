#include "cli/progress.h"

#include "base/memory.h"
#include "base/moment.h"

#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define QUIET_MILLISECONDS 1000
#define STEP_MILLISECONDS 200
#define LONGEST_FORECAST (7 * DAY)
#define MEGABYTE 1000000
#define ERASE_LINE "\r\033[K"

struct progress {
    const char *activity, *unit;
    _Atomic uint64_t done, total;
    pthread_t thread;
    int stop[2]; /* a pipe; closing it wakes the thread */
};

static void draw(const struct progress *progress, int64_t elapsed)
{
    uint64_t done = progress->done;
    uint64_t total = progress->total;
    uint64_t scale = progress->unit ? 1 : MEGABYTE;
    fprintf(stderr, ERASE_LINE "%s: %" PRIu64, progress->activity, done / scale);
    if (total >= done && total)
        fprintf(stderr, " of %" PRIu64, total / scale);
    fprintf(stderr, " %s", text_or(progress->unit, "MB"));
    if (done && done < total) {
        double left = (double)elapsed * (double)(total - done) / (double)done;
        if (left < (double)LONGEST_FORECAST)
            fprintf(stderr, ", %s left",
                    duration_format(moment_whole_second((int64_t)left) + SECOND).text);
    }
}

static void *keep_drawing(void *context)
{
    const struct progress *progress = context;
    struct pollfd stop = {.fd = progress->stop[0], .events = POLLIN};
    int64_t elapsed = 0;
    for (int wait = QUIET_MILLISECONDS; poll(&stop, 1, wait) == 0; wait = STEP_MILLISECONDS) {
        elapsed += wait * MILLISECOND;
        draw(progress, elapsed);
    }
    if (elapsed)
        fputs(ERASE_LINE, stderr);
    return NULL;
}

struct progress *progress_begin(const char *activity, const char *unit)
{
    if (!isatty(STDERR_FILENO) || text_equal(getenv("TERM"), "dumb"))
        return NULL;
    struct progress *progress = memory_alloc(1, sizeof *progress);
    progress->activity = activity;
    progress->unit = unit;
    if (pipe(progress->stop) == 0) {
        if (pthread_create(&progress->thread, NULL, keep_drawing, progress) == 0)
            return progress;
        close(progress->stop[0]);
        close(progress->stop[1]);
    }
    free(progress);
    return NULL;
}

void progress_update(void *progress, uint64_t done, uint64_t total)
{
    struct progress *shown = progress;
    if (shown) {
        shown->done = done;
        shown->total = total;
    }
}

void progress_end(struct progress *progress)
{
    if (!progress)
        return;
    close(progress->stop[1]);
    pthread_join(progress->thread, NULL);
    close(progress->stop[0]);
    free(progress);
}
