/* When each rollout began, where no logged write shows it. */
#include "base/bisect.h"
#include "history/infer/infer.h"
#include "history/sweep/sweep.h"

#include <stdlib.h>

/* An Event's time may be cut to the second; the log then has the write itself. */
static moment resize_written_at(const struct life *set, moment evented)
{
    for (size_t i = life_states_until(set, evented - SECOND);
         i < set->states.count && set->states.items[i].at <= evented + SECOND; i++) {
        const struct observation *write = set->states.items[i].write;
        if (write && !write->subresource && actor_role(write->actor) == ROLE_DEPLOYMENT_CONTROLLER)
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
        text_starts_with(progress->message, "ReplicaSet"))
        newest->begun_by = LESSER(newest->begun_by, progress->updated);
}

/* What the revisions that have been looked at, in the order of their numbers, show. */
struct numbering {
    int32_t lowest, previous;
    int32_t unseen[2]; /* the two highest numbers that no revision bears, the highest first */
    moment youngest;   /* the latest creation */
    bool is_pruned;    /* the history is at its limit, which explains the numbers below `lowest` */
};

static void pass_numbers_below(struct numbering *numbering, int32_t revision)
{
    int32_t skipped = revision - numbering->previous - 1;
    if (skipped > 0) {
        numbering->unseen[1] = skipped > 1 ? revision - 2 : numbering->unseen[0];
        numbering->unseen[0] = revision - 1;
    }
    numbering->previous = revision;
}

/* The least number that it can ever have had: one more than were created before it. */
static int32_t least_number(const struct life *holder, const life_list *by_age)
{
    moment created = moment_whole_second(holder->created);
    size_t older;
    BISECT(older, by_age->count, working_of(by_age->items[older])->first_seen < created);
    return (int32_t)LESSER(older + 1, INT32_MAX);
}

static bool is_history_full(const struct workload *workload, size_t revisions)
{
    enum { DEFAULT_LIMIT = 10 };
    const struct state *state = life_last_with_spec(workload->life);
    amount limit =
        state ? count_read(node_get(state->spec->root, "revisionHistoryLimit"), DEFAULT_LIMIT)
              : AMOUNT_UNKNOWN;
    return amount_known(limit) && (amount)revisions >= limit;
}

/* An undo renumbers a ControllerRevision, and leaves no note of the old number. One that is older
 * than a lower number was surely renumbered. Its creation is the start of its rollout only where
 * no number is missing that it can have had. */
static void date_controller_revisions(struct workload *workload)
{
    const life_list *holders = &working_of(workload->life)->controller_revisions;
    if (!holders->count || !workload->numbered.count)
        return;
    struct numbering numbering = {.lowest = workload->numbered.items[0]->revision,
                                  .youngest = MOMENT_UNKNOWN,
                                  .is_pruned = is_history_full(workload, holders->count)};
    for (size_t i = 0; i < workload->numbered.count; i++) {
        struct rollout *rollout = workload->numbered.items[i];
        const struct life *holder = rollout_holder(rollout);
        pass_numbers_below(&numbering, rollout->revision);
        if (!holder || !moment_known(holder->created))
            continue;
        int32_t least = least_number(holder, holders);
        if (moment_whole_second(holder->created) < numbering.youngest)
            rollout->trigger = TRIGGER_ROLLBACK;
        numbering.youngest = GREATER(numbering.youngest, moment_whole_second(holder->created));
        if (rollout->trigger == TRIGGER_ROLLBACK || rollout->rollback_of) {
            if (!rollout->rollback_of && numbering.unseen[0] >= least &&
                numbering.unseen[1] < least)
                rollout->rollback_of = numbering.unseen[0];
        } else if (!moment_known(rollout->started_at) &&
                   (numbering.unseen[0] < least ||
                    (numbering.is_pruned && i && numbering.unseen[0] < numbering.lowest))) {
            rollout->started_at = GREATER(holder->created, workload->life->states.items[0].at);
        }
    }
}

void date_rollouts(const struct builder *builder, struct workload *workload)
{
    struct rollout *rollouts = workload->rollouts.items;
    size_t count = workload->rollouts.count;
    date_controller_revisions(workload);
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
