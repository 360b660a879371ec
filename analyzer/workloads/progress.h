/* Stalls and holds, for the kinds that have no deadline and no condition to declare them. */
#ifndef ROLLAUDIT_WORKLOADS_PROGRESS_H
#define ROLLAUDIT_WORKLOADS_PROGRESS_H

#include "history/model.h"

/* Why the newest revision waits by design in this state of the workload, which shows a status. */
typedef enum hold_reason hold_reader(const struct workload *workload, const struct state *state);

/* Marks each rollout in which nothing moved for DEFAULT_DEADLINE, unless it was held. */
void find_silent_stalls(struct workload *workload, hold_reader *read_hold);

/* Sets the workload's `hold`, if its last state is held. */
void find_last_hold(struct workload *workload, hold_reader *read_hold);

/* Keeps the earliest stall of a rollout. */
void mark_stall(const struct workload *workload, struct rollout *rollout, struct interval during,
                const struct life *stuck_pod);

/* Whether `state` is the last, and a pod that the rollout began with has never been ready. */
bool has_never_served(const struct workload *workload, const struct rollout *rollout,
                      const struct state *state);

/* Until when the rollout is known to have been under way; MOMENT_UNKNOWN if it is not. */
moment under_way_until(const struct workload *workload, const struct rollout *rollout);

#endif
