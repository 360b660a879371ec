#include "chunk.h"

#include "base/memory.h"
#include "bytes/unpack.h"
#include "delivery.h"
#include "text/shared_lines.h"

#include <stdlib.h>

enum { WAITING_PER_HELPER = 4, MOST_WAITING = 64 };

struct chunk *chunk_take(struct reading *reading, struct input_file *file, size_t capacity)
{
    struct chunk *chunk = NULL;
    if (capacity <= CHUNK_SIZE) {
        pthread_mutex_lock(&reading->lock);
        chunk = reading->spare;
        if (chunk)
            reading->spare = chunk->next;
        pthread_mutex_unlock(&reading->lock);
    }
    if (!chunk) {
        chunk = memory_alloc(1, sizeof *chunk);
        chunk->capacity = GREATER(capacity, CHUNK_SIZE);
        chunk->bytes = memory_resize(NULL, chunk->capacity, 1);
    }
    chunk->file = file;
    return chunk;
}

static void chunk_free(struct chunk *chunk)
{
    arena_free(&chunk->copies);
    free(chunk->pieces.items);
    free(chunk->bytes);
    free(chunk);
}

static void deliver_and_recycle(struct worker *worker, struct chunk *chunk)
{
    struct reading *reading = worker->reading;
    deliver_pieces(worker, chunk->file, chunk->pieces.items, chunk->pieces.count);
    if (chunk->capacity > CHUNK_SIZE) {
        chunk_free(chunk);
        return;
    }
    chunk->pieces.count = 0;
    arena_reset(&chunk->copies);
    pthread_mutex_lock(&reading->lock);
    chunk->next = reading->spare;
    reading->spare = chunk;
    pthread_mutex_unlock(&reading->lock);
}

/* An oversized chunk waits only alone, so that huge records do not pile up. */
static bool may_wait(const struct reading *reading, const struct chunk *chunk)
{
    size_t room = LESSER(WAITING_PER_HELPER * (reading->run->jobs - 1), MOST_WAITING);
    return chunk->pieces.count && reading->waiting_count < room &&
           (chunk->capacity <= CHUNK_SIZE || reading->waiting_count == 0);
}

void chunk_submit(struct worker *worker, struct chunk *chunk)
{
    struct reading *reading = worker->reading;
    pthread_mutex_lock(&reading->lock);
    bool waits = may_wait(reading, chunk);
    if (waits) {
        struct chunk **last = &reading->waiting;
        while (*last)
            last = &(*last)->next;
        *last = chunk;
        chunk->next = NULL;
        reading->waiting_count++;
    }
    pthread_mutex_unlock(&reading->lock);

    if (waits)
        pthread_cond_signal(&reading->work_changed);
    else
        deliver_and_recycle(worker, chunk);
}

/* These two are entered, and return, with the lock held. */
static void deliver_next_chunk(struct worker *worker)
{
    struct reading *reading = worker->reading;
    struct chunk *chunk = reading->waiting;
    reading->waiting = chunk->next;
    reading->waiting_count--;
    pthread_mutex_unlock(&reading->lock);
    deliver_and_recycle(worker, chunk);
    pthread_mutex_lock(&reading->lock);
}

static void read_next_file(struct worker *worker)
{
    struct reading *reading = worker->reading;
    struct input_file *file = reading->to_read.items[reading->files_begun++];
    pthread_mutex_unlock(&reading->lock);
    read_file(worker, file);
    pthread_mutex_lock(&reading->lock);
    if (++reading->files_ended == reading->to_read.count)
        pthread_cond_broadcast(&reading->work_changed);
}

void work_until_done(struct worker *worker)
{
    struct reading *reading = worker->reading;
    pthread_mutex_lock(&reading->lock);
    while (reading->waiting || reading->files_ended < reading->to_read.count) {
        if (reading->waiting)
            deliver_next_chunk(worker);
        else if (reading->files_begun < reading->to_read.count)
            read_next_file(worker);
        else if (!help_with_shared_lines(worker))
            pthread_cond_wait(&reading->work_changed, &reading->lock);
    }
    pthread_mutex_unlock(&reading->lock);
}

void chunks_free(struct reading *reading)
{
    while (reading->spare) {
        struct chunk *chunk = reading->spare;
        reading->spare = chunk->next;
        chunk_free(chunk);
    }
}
