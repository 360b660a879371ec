/* A file that appears whole or not at all. What is written goes to a file with no name, so nothing
 * is left behind if the process ends before the commit, however it ends. A device, a FIFO, and
 * the file that standard output or error goes to are written to directly. Threads may each write a
 * file of their own. */
#ifndef ROLLAUDIT_BASE_OUTPUT_FILE_H
#define ROLLAUDIT_BASE_OUTPUT_FILE_H

#include "base/buffer.h"
#include "base/error.h"

#include <stdio.h>

struct output_file {
    FILE *stream;    /* write here; errors show at the commit */
    bool is_private; /* set it before the commit for mode 0600, whatever the old file had */

    const char *path;        /* borrowed */
    struct buffer target;    /* the path with links resolved; empty if it is written directly */
    struct buffer temporary; /* a name beside the target */
};

/* After a success, call exactly one of the two functions below. */
bool output_file_open(struct output_file *file, const char *path, struct error *error);

/* Replaces the file at the path, keeping its permissions. On failure the old one stays as it was.
 * `is_durable` waits for the disk, so that the same holds after a power cut. */
bool output_file_commit(struct output_file *file, bool is_durable, struct error *error);
void output_file_abandon(struct output_file *file);

#endif
