#include "base/memory.h"
#include "base/pool.h"
#include "chunk.h"

#include <stdlib.h>

static void serve(void *context, size_t index, unsigned number)
{
    (void)index;
    struct worker *worker = memory_alloc(1, sizeof *worker);
    worker->reading = context;
    worker->number = number;
    worker->scan_path = scan_path_default();
    for (size_t depth = 0; depth < WRAPPING_LIMIT; depth++)
        worker->scanners[depth].path = worker->scan_path;

    work_until_done(worker);

    for (size_t depth = 0; depth < WRAPPING_LIMIT; depth++) {
        scanner_free(&worker->scanners[depth]);
        buffer_free(&worker->texts[depth]);
    }
    buffer_free(&worker->block);
    free(worker->lines.items);
    arena_free(&worker->trees);
    error_clear(&worker->error);
    free(worker);
}

void reading_begin(struct reading *reading, struct run *run, const struct input_request *request,
                   const struct record_sink *sink)
{
    *reading = (struct reading){.run = run, .request = request, .sink = sink};
    if (pthread_mutex_init(&reading->lock, NULL) ||
        pthread_cond_init(&reading->work_changed, NULL) ||
        pthread_cond_init(&reading->turn_changed, NULL))
        memory_exhausted();
}

void reading_end(struct reading *reading)
{
    chunks_free(reading);
    arena_free(&reading->arena);
    pthread_cond_destroy(&reading->work_changed);
    pthread_cond_destroy(&reading->turn_changed);
    pthread_mutex_destroy(&reading->lock);
}

/* Some bytes are read twice, so the count may pass the total. */
void reading_count_progress(struct reading *reading, uint64_t bytes)
{
    if (!reading->request->progress)
        return;
    pthread_mutex_lock(&reading->lock);
    uint64_t done = reading->done_bytes += bytes, total = reading->total_bytes;
    pthread_mutex_unlock(&reading->lock);
    reading->request->progress(reading->request->context, total ? LESSER(done, total) : done,
                               total);
}

bool input_read(struct run *run, const struct input_request *request,
                const struct record_sink *sink, struct inputs *inputs, struct error *error)
{
    struct reading reading;
    reading_begin(&reading, run, request, sink);
    *inputs = (struct inputs){0};

    bool is_done = reading_find_files(&reading, error);
    if (is_done) {
        pool_for_each(run->jobs, run->jobs, serve, &reading);
        is_done = reading_conclude(&reading, inputs, error);
    }
    reading_end(&reading);
    return is_done;
}
