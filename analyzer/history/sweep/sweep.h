/* States to counts, rollouts and Services' endpoints. */
#ifndef ROLLAUDIT_HISTORY_SWEEP_H
#define ROLLAUDIT_HISTORY_SWEEP_H

#include "history/builder.h"

/* One state taking effect; or, with no state, a pod becoming available. */
struct turn {
    moment at;
    uint32_t rank, order;
    const struct life *life;
    const struct state *state;
};

typedef LIST(struct turn) turn_list;

/* The list is on the heap. */
void turns_add(turn_list *turns, const struct life *life);
void turns_sort(turn_list *turns);

/* A condition keeps its message until its reason changes, so it may speak of an earlier rollout. */
bool condition_is_about(const struct condition *condition, const struct rollout *rollout);

/* Before `begun_by` is settled: when it began, or else a time by which it had. */
static inline moment earliest_known(const struct rollout *rollout)
{
    return moment_known(rollout->started_at) ? rollout->started_at : rollout->begun_by;
}

/* Makes the workload's groups. The result finds those of ControllerRevisions by their hash. */
struct table group_pods(struct builder *builder, struct workload *workload);

/* The group with that hash; one with no holder is added if there is none, or `hash` is NULL. */
struct pod_group *group_for_hash(struct builder *builder, struct workload *workload,
                                 struct table *groups, const char *hash);

/* Each takes the rollouts in order. */
void date_rollouts(const struct builder *builder, struct workload *workload);
void describe_rollouts(struct builder *builder, struct workload *workload);

void sweep_workload(struct builder *builder, struct workload *workload);
void find_rollouts(struct builder *builder, struct workload *workload);
void attribute_rollouts(struct builder *builder, struct workload *workload);
void judge_rollouts(struct workload *workload);
void sweep_services(struct builder *builder);

#endif
