#include "base/pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The deepest recursion follows a tree's 256 levels. Some systems' default would not hold it. */
enum { STACK_SIZE = 2 * 1024 * 1024 };

struct job {
    void (*work)(void *context, size_t index, unsigned worker);
    void *context;
    size_t count;
    atomic_size_t next;
};

struct worker {
    struct job *job;
    unsigned number;
    pthread_t thread;
};

static void *serve(void *argument)
{
    const struct worker *worker = argument;
    struct job *job = worker->job;
    for (size_t index; (index = atomic_fetch_add(&job->next, 1)) < job->count;)
        job->work(job->context, index, worker->number);
    return NULL;
}

/* Starts workers from the second on, and returns how many there are with the caller. */
static unsigned start_workers(struct worker *workers, unsigned wanted)
{
    unsigned started = 1;
    pthread_attr_t attributes;
    if (wanted < 2 || pthread_attr_init(&attributes))
        return started;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    while (started < wanted &&
           !pthread_create(&workers[started].thread, &attributes, serve, &workers[started]))
        started++;
    pthread_attr_destroy(&attributes);
    return started;
}

void pool_for_each(unsigned jobs, size_t count,
                   void (*work)(void *context, size_t index, unsigned worker), void *context)
{
    unsigned wanted = count < jobs ? (unsigned)count : jobs;
    if (!wanted)
        return;
    struct job job = {.work = work, .context = context, .count = count};
    struct worker *workers = memory_alloc(wanted, sizeof *workers);
    for (unsigned i = 0; i < wanted; i++)
        workers[i] = (struct worker){.job = &job, .number = i};
    unsigned started = start_workers(workers, wanted);
    serve(&workers[0]);
    for (unsigned i = 1; i < started; i++)
        pthread_join(workers[i].thread, NULL);
    free(workers);
}

/* Padded, so that two threads never write to one cache line. */
struct worker_arena {
    struct arena arena;
    char padding[96];
};

struct parallel {
    arena_work work;
    void *context;
    struct worker_arena *arenas;
};

static void work_in_own_arena(void *context, size_t index, unsigned worker)
{
    const struct parallel *parallel = context;
    parallel->work(parallel->context, index, &parallel->arenas[worker].arena);
}

void pool_fill_arena(struct arena *arena, unsigned jobs, size_t count, arena_work work,
                     void *context)
{
    if (jobs < 2 || count < 2) {
        for (size_t index = 0; index < count; index++)
            work(context, index, arena);
        return;
    }
    struct parallel parallel = {work, context, memory_alloc(jobs, sizeof *parallel.arenas)};
    pool_for_each(jobs, count, work_in_own_arena, &parallel);
    for (unsigned i = 0; i < jobs; i++)
        arena_adopt(arena, &parallel.arenas[i].arena);
    free(parallel.arenas);
}
