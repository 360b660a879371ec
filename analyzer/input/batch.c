#include "batch.h"

#include "base/memory.h"
#include "bytes/unpack.h"
#include "delivery.h"

#include <stdlib.h>

enum { WAITING_PER_HELPER = 4, MOST_WAITING = 64 };

struct text_batch *batch_take(struct reading *reading, struct input_file *file, size_t capacity)
{
    struct text_batch *batch = NULL;
    if (capacity <= BATCH_SIZE) {
        pthread_mutex_lock(&reading->lock);
        batch = reading->spare;
        if (batch)
            reading->spare = batch->next;
        pthread_mutex_unlock(&reading->lock);
    }
    if (!batch) {
        batch = memory_alloc(1, sizeof *batch);
        batch->capacity = GREATER(capacity, BATCH_SIZE);
        batch->bytes = memory_resize(NULL, batch->capacity, 1);
    }
    batch->file = file;
    return batch;
}

static void batch_free(struct text_batch *batch)
{
    arena_free(&batch->copies);
    free(batch->pieces.items);
    free(batch->bytes);
    free(batch);
}

static void deliver_and_recycle(struct worker *worker, struct text_batch *batch)
{
    struct reading *reading = worker->reading;
    deliver_pieces(worker, batch->file, batch->pieces.items, batch->pieces.count);
    if (batch->capacity > BATCH_SIZE) {
        batch_free(batch);
        return;
    }
    batch->pieces.count = 0;
    arena_reset(&batch->copies);
    pthread_mutex_lock(&reading->lock);
    batch->next = reading->spare;
    reading->spare = batch;
    pthread_mutex_unlock(&reading->lock);
}

/* An oversized batch waits only alone, so that huge records do not pile up. */
static bool may_wait(const struct reading *reading, const struct text_batch *batch)
{
    size_t room = LESSER(WAITING_PER_HELPER * (reading->run->jobs - 1), MOST_WAITING);
    return batch->pieces.count && reading->waiting_count < room &&
           (batch->capacity <= BATCH_SIZE || reading->waiting_count == 0);
}

void batch_submit(struct worker *worker, struct text_batch *batch)
{
    struct reading *reading = worker->reading;
    pthread_mutex_lock(&reading->lock);
    bool waits = may_wait(reading, batch);
    if (waits) {
        struct text_batch **last = &reading->waiting;
        while (*last)
            last = &(*last)->next;
        *last = batch;
        batch->next = NULL;
        reading->waiting_count++;
    }
    pthread_mutex_unlock(&reading->lock);

    if (waits)
        pthread_cond_signal(&reading->work_changed);
    else
        deliver_and_recycle(worker, batch);
}

/* These two are entered, and return, with the lock held. */
static void deliver_next_batch(struct worker *worker)
{
    struct reading *reading = worker->reading;
    struct text_batch *batch = reading->waiting;
    reading->waiting = batch->next;
    reading->waiting_count--;
    pthread_mutex_unlock(&reading->lock);
    deliver_and_recycle(worker, batch);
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
            deliver_next_batch(worker);
        else if (reading->files_begun < reading->to_read.count)
            read_next_file(worker);
        else
            pthread_cond_wait(&reading->work_changed, &reading->lock);
    }
    pthread_mutex_unlock(&reading->lock);
}

void batches_free(struct reading *reading)
{
    while (reading->spare) {
        struct text_batch *batch = reading->spare;
        reading->spare = batch->next;
        batch_free(batch);
    }
}
