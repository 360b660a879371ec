#include "base/run.h"

#include "base/pool.h"

struct run run_begin(unsigned jobs)
{
    return (struct run){.symbols = symbols_new(), .jobs = jobs ? jobs : 1};
}

void run_end(struct run *run)
{
    arena_free(&run->arena);
    symbols_free(run->symbols);
    run->symbols = NULL;
}

void run_parallel(struct run *run, size_t count, arena_work work, void *context)
{
    pool_fill_arena(&run->arena, run->jobs, count, work, context);
}
