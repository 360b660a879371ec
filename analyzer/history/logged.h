/* What the log has. All but count_write() need measure_coverage() to have run. */
#ifndef ROLLAUDIT_HISTORY_LOGGED_H
#define ROLLAUDIT_HISTORY_LOGGED_H

#include "history/builder.h"

void count_write(uint64_t writes[CHANNEL_COUNT][LEVEL_COUNT], const struct observation *write);

/* The unbroken log around `at`, for writes to this kind; unknown if there is none. */
struct interval logged_around(const struct builder *builder, enum kind kind, moment at);

/* The same, where only the creations and deletions matter. */
struct interval births_logged_around(const struct builder *builder, enum kind kind, moment at);

/* What the counters in the status of a workload or a ReplicaSet count. */
enum counted {
    COUNTED_ACTIVE_PODS,
    COUNTED_ALL_PODS, /* also those that have finished or are being deleted */
    COUNTED_NODES,    /* that should have a pod and have one, whatever its state */
};

enum counted counted_by(const struct life *owner);

/* The counters, if they hold for as long as the state does: a policy may leave out /status. */
const struct workload_status *lasting_status(const struct life *life, const struct state *state);

/* Whether the log loses records, and has no bodies of the kind to show where. */
bool hides_its_losses(const struct cluster_coverage *coverage, enum kind kind);

#endif
