/* When each cluster's log runs, gathered from records that arrive in any order. */
#ifndef ROLLAUDIT_DECODE_STRETCHES_H
#define ROLLAUDIT_DECODE_STRETCHES_H

#include "decode/evidence.h"

/* A capture's cluster is not settled until all is read, so until then stretches are kept
 * file by file. */
struct open_stretch {
    struct log_stretch stretch;
    symbol file;
    const struct capture *capture;
};

/* One thread's. A zeroed one is empty. */
struct stretches {
    LIST(struct open_stretch) list; /* on the heap */
    size_t merge_at;
};

/* The stretch is of the record's file. */
void stretches_add(struct stretches *stretches, const struct record *record,
                   struct log_stretch stretch);

/* Moves all of `donor` over. */
void stretches_adopt(struct stretches *stretches, struct stretches *donor);

/* Joins those of one file that are not parted by a silence, and sorts them. */
void stretches_merge(struct stretches *stretches);

/* Sets the evidence's stretches and log files, and frees these. */
void stretches_finish(struct stretches *stretches, struct arena *arena, struct evidence *evidence);

#endif
