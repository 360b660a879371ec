/* The unit of a batch's work: batch.c does the tasks, and gather.c sums them up. */
#ifndef ROLLAUDIT_BATCH_TASK_H
#define ROLLAUDIT_BATCH_TASK_H

#include "batch/batch.h"

/* One snapshot, or one stored result whose snapshot is not among the paths. */
struct task {
    struct provenance provenance;
    const char *file; /* of its result; NULL with no store */
    bool is_stored, is_remembered;

    bool is_reused;  /* the digest is of its stored result */
    bool is_damaged; /* its stored result is */
    struct digest digest;
    struct error error; /* that ends the run */
};

typedef LIST(struct task) task_list;

/* Fills in the batch's snapshots and totals. Tasks that are only remembered must come last. */
void batch_gather(struct batch *batch, const task_list *tasks, const struct inventory *inventory);

/* Where the snapshots that name no cluster are of several, names each after its first snapshot.
 * They must be sorted, and need sorting again afterwards. */
void batch_separate_clusters(struct batch *batch);

#endif
