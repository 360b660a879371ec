/* What one run over one body of evidence owns. Everything that the layers hand to each other
 * lives in its arena or its symbols, until run_end(). Runs share nothing, so several can go on at
 * once. Parallel work allocates from arenas of its own, which `arena` adopts afterwards. */
#ifndef ROLLAUDIT_BASE_RUN_H
#define ROLLAUDIT_BASE_RUN_H

#include "base/pool.h"
#include "base/symbols.h"

struct run {
    struct arena arena;
    struct symbols *symbols;
    unsigned jobs; /* the most threads to use; at least 1 */
};

struct run run_begin(unsigned jobs);
void run_end(struct run *run);

/* pool_fill_arena() with the run's arena and jobs. */
void run_parallel(struct run *run, size_t count, arena_work work, void *context);

#endif
