/* What the numbers and ages of ControllerRevisions show of undos that no log has. */
#include "base/bisect.h"
#include "history/sweep/revisions.h"

/* What the revisions that have been looked at, in the order of their numbers, show. */
struct numbering {
    int32_t previous;
    int32_t unseen[2]; /* the two highest numbers that no revision bears, the highest first */
    moment youngest;   /* the latest creation */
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

/* An undo renumbers a ControllerRevision, and leaves no note of the old number. One that is older
 * than a lower number was surely renumbered. Its creation is the start of its rollout only where
 * no number is missing that it can have had. */
void read_numbering(struct workload *workload)
{
    const life_list *holders = &working_of(workload->life)->controller_revisions;
    if (!holders->count || !workload->numbered.count)
        return;
    struct numbering numbering = {.youngest = MOMENT_UNKNOWN};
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
        } else if (!moment_known(rollout->started_at) && numbering.unseen[0] < least) {
            rollout->started_at = GREATER(holder->created, workload->life->states.items[0].at);
        }
    }
}

bool add_renumbered_revisions(struct revision_search *search)
{
    struct workload *workload = search->workload;
    size_t count = workload->rollouts.count;
    for (size_t i = 0; workload->kind->revision_kind != KIND_REPLICA_SET && i < count; i++) {
        struct rollout undo = workload->rollouts.items[i];
        if (undo.rollback_of && !has_revision(search, undo.rollback_of) &&
            undo.group->holder->created + CLOCK_SLACK >= workload->life->created)
            add_rollout(search, undo.rollback_of, undo.group, undo.proof)->spec = undo.spec;
    }
    return workload->rollouts.count > count;
}
