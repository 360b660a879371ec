#include "base/table.h"
#include "explain/steps.h"
#include "explain/time_index.h"
#include "support/history_finding.h"
#include "support/needs.h"

/* The unfinished pods that stored versions show, by ReplicaSet. */
struct census {
    struct arena arena;
    struct table by_owner;
    size_t owners; /* that have any */
};

static bool is_unfinished(const struct state *state)
{
    return state && state->owner && !state->is_gone && !state->is_inferred &&
           (state->standing.active == TRUTH_YES || state->standing.terminating == TRUTH_YES);
}

static amount *count_of(struct census *census, const struct life *owner)
{
    void **slot = table_slot(&census->arena, &census->by_owner, TABLE_KEY(owner));
    if (!*slot)
        *slot = ARENA_NEW(&census->arena, amount);
    return *slot;
}

static void count_pod(struct census *census, const struct state *state, amount change)
{
    if (!is_unfinished(state))
        return;
    amount *count = count_of(census, state->owner);
    if (*count + change < 0)
        return;
    census->owners -= *count > 0;
    *count += change;
    census->owners += *count > 0;
}

static bool is_creation_under_recreate(const struct workload *workload, const struct step *step)
{
    const struct observation *write = step->after->write;
    if (step->before || !write || write->verb != VERB_CREATE || !is_unfinished(step->after))
        return false;
    return !workload->has_lost_records && !chain_leeway(workload, step->at, NULL).may_roll;
}

static const struct life *find_other_pod(struct time_index *unfinished, const struct step *creation)
{
    life_list pods = time_index_at(unfinished, creation->at);
    for (size_t i = pods.count; i-- > 0;)
        if (life_state_at(pods.items[i], creation->at)->owner != creation->after->owner)
            return pods.items[i];
    return NULL;
}

static const char *describe(struct arena *arena, const struct step *creation,
                            const struct state *resize)
{
    if (resize && write_is_by_client(resize->write))
        return arena_format(arena, "a direct write raised ReplicaSet %s to %d",
                            creation->after->owner->name, resize->replicas);
    if (resize && creation->workload->spec && creation->workload->spec->strategy.paused)
        return "the Deployment was paused, and then its controller scales without waiting for old "
               "pods";
    return NULL;
}

static void report(struct verdicts *out, const struct workload *workload,
                   struct time_index *unfinished, const struct step *creation,
                   struct stretch stretch)
{
    const struct life *other = find_other_pod(unfinished, creation);
    if (!other)
        return;
    const struct life *owner = creation->after->owner;
    const struct state *other_state = life_state_at(other, creation->at);
    const struct state *resize = chain_resize(owner, creation->at, DIRECTION_UP);
    const char *detail = describe(out->arena, creation, resize);
    /* With nothing to account for it, the log may only lack the end of the other pod. */
    bool is_seen_later = other_state != life_last_state(other) && !other_state[1].is_inferred;
    if (!detail && !is_seen_later && other_state->is_deleting)
        return;

    struct finding *finding = life_finding(
        out, workload->life, "uses Recreate, but had pods of %s and %s side by side%s",
        holder_title(out->arena, other_state->owner, creation->at),
        holder_title(out->arena, owner, creation->at), stretch_text(out->arena, stretch));
    finding_cover(finding, stretch);
    finding->detail = detail;
    finding_cite_record(out, finding, creation->after->proof, "the new pod is created");
    finding_cite_record(out, finding, other_state->proof, "the other pod still exists");
    finding_blame(out, finding, chain_origin(workload, resize), NOTE_ORIGIN);
}

static void check(struct verdicts *out, const struct workload *workload)
{
    if (!workload_may_recreate(workload))
        return;
    struct census census = {0};
    struct time_index unfinished = time_index_of(&census.arena, workload->pods, is_unfinished);
    const struct step *open = NULL;
    for (const struct step *step = workload->steps.items, *end = steps_end(workload); step != end;
         step++) {
        if (!step_is_of(step, KIND_POD))
            continue;
        count_pod(&census, step->before, -1);
        count_pod(&census, step->after, 1);
        if (!open && census.owners > 1 && is_creation_under_recreate(workload, step))
            open = step;
        if (open && census.owners <= 1) {
            report(out, workload, &unfinished, open, stretch_ended(open->at, step->at));
            open = NULL;
        }
    }
    if (open)
        report(out, workload, &unfinished, open,
               stretch_from(workload->history, open->at, workload->deleting_since));
    arena_free(&census.arena);
    evidence_require(out, workload, NEED_PODS);
}

const struct rule rule_recreate_overlap = {
    .id = "recreate-overlap",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_ERROR,
    .summary = "Under Recreate, a pod was created while a pod of another revision still existed",
    .why = "Recreate is chosen where two versions must never run together, as with a schema or a "
           "lock. The controller waits for old pods only in an ordinary rollout: not while paused, "
           "and not when a ReplicaSet is scaled by hand.",
    .fix = "Do not pause a Recreate rollout or scale its ReplicaSets. Where overlap corrupts data, "
           "add a lease or use a StatefulSet.",
    .on = KIND_BIT(KIND_DEPLOYMENT),
    .needs = POD_HISTORY_KINDS,
    .check_workload = check,
};
