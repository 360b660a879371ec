/* Many audits: gets the result of each snapshot, from the store where that is current, else by
 * reading the snapshot. Only the snapshots in hand are in memory as a whole. */
#ifndef ROLLAUDIT_BATCH_BATCH_H
#define ROLLAUDIT_BATCH_BATCH_H

#include "analysis/disclosure.h"
#include "batch/result.h"

struct batch_request {
    const struct inventory *inventory;
    const struct layout *layout; /* may be NULL */
    const char *results;         /* the store's folder; may be NULL */
    size_t shard, shard_count;   /* no count means all, and also what only the store remembers */

    struct analysis_request analysis; /* without paths; its `jobs` are shared among the snapshots */
    const struct policy *policy;
    enum disclosure disclosure;
    origin_wording *word_origins; /* with none, results have no origins */

    /* Optional, and called from any thread. It counts the snapshots that have to be read. */
    void (*progress)(void *context, uint64_t done, uint64_t total);
    void *context;
};

struct batch {
    struct run run; /* owns all that is here, but for what it borrows from the inventory */

    /* By cluster, then oldest first. One that has no time comes before all that have. */
    snapshot_list snapshots;

    /* Totals over the snapshots. A snapshot that failed, and a damaged result that could not be
     * made again, are among the problems. */
    struct evidence evidence;
    size_t checked;

    size_t read, reused, remembered, failed;
    size_t remade; /* of those read: since the stored result was damaged */
};

/* Fails if the store cannot be written, or holds a result of a newer version. Call batch_end()
 * whether it fails or not. */
bool batch_run(struct batch *batch, const struct batch_request *request, struct error *error);
void batch_end(struct batch *batch);

/* From the first time in the batch's evidence to the last; unknown if it has none. */
struct interval batch_span(const struct batch *batch);

#endif
