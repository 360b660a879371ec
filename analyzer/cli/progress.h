/* A line of progress on stderr. It shows only on a terminal, and only once the work has taken a
 * second. Nothing else may print between the beginning and the end. */
#ifndef ROLLAUDIT_CLI_PROGRESS_H
#define ROLLAUDIT_CLI_PROGRESS_H

#include <stdint.h>

struct progress;

/* `unit` is a plural such as "snapshots", or NULL for bytes. Returns NULL where nothing would be
 * shown; the other functions take that. */
struct progress *progress_begin(const char *activity, const char *unit);

/* From any thread. `total` is 0 if it is not known. It fits `struct input_request`. */
void progress_update(void *progress, uint64_t done, uint64_t total);

/* Erases the line. */
void progress_end(struct progress *progress);

#endif
