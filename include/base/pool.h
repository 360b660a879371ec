/* Threads. */
#ifndef ROLLAUDIT_BASE_POOL_H
#define ROLLAUDIT_BASE_POOL_H

#include "base/arena.h"

/* The cores that this process may use: its affinity, and a container's CPU limit. At least 1. */
unsigned pool_usable_cores(void);

/* The tightest CPU limit, in cores rounded up, on the cgroup `group` ("/a/b") under the mount
 * `root` or on one above it; 0 if there is none. Reads version 2 and version 1. */
unsigned pool_cgroup_limit(const char *root, const char *group);

/* Calls `work` once for each index below `count` and returns when all are done. Indexes are handed
 * out in rising order. `worker` is below `jobs`, and names the thread; the caller's is 0. If a
 * thread cannot be started, the others do its share. */
void pool_for_each(unsigned jobs, size_t count,
                   void (*work)(void *context, size_t index, unsigned worker), void *context);

typedef void (*arena_work)(void *context, size_t index, struct arena *arena);

/* The same for work that allocates. What it takes from the arena that it is given lives as long as
 * `arena`, which it must not use by any other way. */
void pool_fill_arena(struct arena *arena, unsigned jobs, size_t count, arena_work work,
                     void *context);

#endif
