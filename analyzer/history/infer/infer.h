/* What follows where the records are silent. */
#ifndef ROLLAUDIT_HISTORY_INFER_H
#define ROLLAUDIT_HISTORY_INFER_H

#include "history/builder.h"

/* Until when every Event from `at` on is on record; MOMENT_UNKNOWN if those at `at` are not. */
moment evented_until(const struct builder *builder, moment at);

/* When the object or its namespace began to be deleted, or MOMENT_NEVER. */
moment deletion_start(const struct life *life);

void find_teardowns(struct builder *builder);
void find_evented(struct builder *builder);
bool rises_from_nothing(const struct builder *builder, const struct tracked_object *set);
void infer_life_start(struct builder *builder, struct tracked_object *tracked);
void infer_pod_presence(struct builder *builder, struct tracked_object *pod);
void infer_pod_readiness(struct builder *builder, struct tracked_object *pod);
void end_before_successor(struct builder *builder, struct tracked_object *pod);
void infer_census(struct builder *builder, struct tracked_object *owner);

/* Records that the log has lost. The last two act only once some loss is known. */
void mend_lost_writes(struct builder *builder, struct tracked_object *pod);
void detect_lost_counts(struct builder *builder, struct tracked_object *owner);
void doubt_miscounted_pods(struct builder *builder, struct tracked_object *owner);
void doubt_lingering_pod(struct builder *builder, struct tracked_object *pod);

void infer_requested(struct builder *builder, struct tracked_object *replica_set);
void infer_unchanged(struct builder *builder, struct tracked_object *workload);
void infer_desired(struct builder *builder, struct tracked_object *workload);

#endif
