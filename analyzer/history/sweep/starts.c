/* When each rollout began, where no logged write shows it. */
#include "history/infer/infer.h"
#include "history/sweep/sweep.h"

#include <stdlib.h>

/* An Event's time may be cut to the second; the log then has the write itself. */
static moment resize_written_at(const struct life *set, moment evented)
{
    for (size_t i = life_states_until(set, evented - SECOND);
         i < set->states.count && set->states.items[i].at <= evented + SECOND; i++) {
        const struct observation *write = set->states.items[i].write;
        if (write && !write->subresource && actor_role(write->actor) == ROLE_ROLLOUT_CONTROLLER)
            return set->states.items[i].at;
    }
    return evented;
}

/* A rollback shows in Events as the first rise of its ReplicaSet after the rollout before began. */
static moment rollback_start(const struct builder *builder, const struct rollout *rollout,
                             const struct rollout *previous, moment by)
{
    if (!rollout->replica_set || !previous || previous->revision != rollout->revision - 1 ||
        !moment_known(previous->started_at))
        return MOMENT_UNKNOWN;
    const struct working_state *working = working_of(rollout->replica_set);
    const struct working_state *other =
        previous->replica_set ? working_of(previous->replica_set) : NULL;
    for (size_t i = 0; other && i < working->resizes.count; i++) {
        const struct resize *rise = &working->resizes.items[i];
        if (!rise->is_up || rise->at <= previous->started_at + SECOND)
            continue;
        /* Scaling in mid-rollout raises both ReplicaSets at once. */
        bool is_scaling = false;
        for (size_t j = 0; j < other->resizes.count; j++)
            is_scaling |= other->resizes.items[j].is_up &&
                          llabs(other->resizes.items[j].at - rise->at) < SECOND;
        if (!is_scaling)
            return rise->at - SECOND <= LESSER(by, evented_until(builder, previous->started_at))
                       ? resize_written_at(rollout->replica_set, LESSER(rise->at, by))
                       : MOMENT_UNKNOWN;
    }
    return MOMENT_UNKNOWN;
}

static void bound_starts(struct rollout *rollouts, size_t count)
{
    moment next = MOMENT_NEVER;
    for (size_t i = count; i-- > 0;) {
        moment known = earliest_known(&rollouts[i]);
        next = rollouts[i].begun_by = moment_known(known) ? LESSER(known, next) : next;
    }
}

/* The newest rollout had begun when the workload last reported progress on its ReplicaSet. */
static void bound_newest(struct rollout *newest, const struct life *workload)
{
    const struct state *last = life_last_state(workload);
    const struct workload_status *status = state_workload_status(workload, last);
    const struct condition *progress =
        status && last->revision == newest->revision ? status->progressing : NULL;
    if (progress && moment_known(progress->updated) && condition_is_about(progress, newest) &&
        progress_meaning(progress->message).sign == SIGN_SET_PROGRESS)
        newest->begun_by = LESSER(newest->begun_by, progress->updated);
}

void date_rollouts(const struct builder *builder, struct workload *workload)
{
    struct rollout *rollouts = workload->rollouts.items;
    size_t count = workload->rollouts.count;
    if (count)
        bound_newest(&rollouts[count - 1], workload->life);
    /* A creationTimestamp is cut to the second, and so may fall before the rollout that it
     * followed. */
    for (size_t i = 1; i < count; i++) {
        if (moment_known(rollouts[i].started_at))
            rollouts[i].started_at = GREATER(rollouts[i].started_at, rollouts[i - 1].started_at);
    }
    bound_starts(rollouts, count);
    for (size_t i = 1; i < count; i++) {
        if (!moment_known(rollouts[i].started_at) && rollouts[i].rollback_of)
            rollouts[i].started_at =
                rollback_start(builder, &rollouts[i], &rollouts[i - 1], rollouts[i].begun_by);
    }
    bound_starts(rollouts, count);
}
