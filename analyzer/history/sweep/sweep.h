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

void sweep_workload(struct builder *builder, struct workload *workload);
void find_rollouts(struct builder *builder, struct workload *workload);
void attribute_rollouts(struct builder *builder, struct workload *workload);
void judge_rollouts(struct workload *workload);
void sweep_services(struct builder *builder);

#endif
