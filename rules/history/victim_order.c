#include "base/table.h"
#include "explain/steps.h"
#include "history/actor.h"
#include "support/history_finding.h"
#include "support/needs.h"

static bool is_idle(const struct state *state)
{
    return state && state->owner && !state->is_gone && !state->is_inferred &&
           state->standing.active == TRUTH_YES && state->standing.ready == TRUTH_NO;
}

static bool removes_ready_pod(const struct step *step)
{
    return step_is_of(step, KIND_POD) && step->before &&
           step->counts->active > step->counts->ready && !step->is_inferred &&
           step->before->standing.ready == TRUTH_YES && step->after->standing.active == TRUTH_NO &&
           actor_role(state_actor(step->after)) == ROLE_POD_CONTROLLER;
}

typedef LIST(const struct life *) pod_list;

/* The pods in the order in which they became idle: each ReplicaSet's, and under NULL all of them.
 * Some may be so no longer. */
struct idlers {
    struct arena arena;
    struct table by_owner;
};

static pod_list *idlers_of(struct idlers *idlers, const struct life *owner)
{
    void **slot = table_slot(&idlers->arena, &idlers->by_owner, TABLE_KEY(owner));
    if (!*slot)
        *slot = ARENA_NEW(&idlers->arena, pod_list);
    return *slot;
}

static void note_if_idle(struct idlers *idlers, const struct step *step)
{
    if (!step_is_of(step, KIND_POD) || !is_idle(step->after) ||
        (is_idle(step->before) && step->before->owner == step->after->owner))
        return;
    pod_list *all = idlers_of(idlers, NULL), *siblings = idlers_of(idlers, step->after->owner);
    LIST_PUSH(&idlers->arena, *all, step->life);
    LIST_PUSH(&idlers->arena, *siblings, step->life);
}

/* The latest that was idle throughout the scale-down. With no `owner`, any ReplicaSet's will do.
 * Those that it passes and that are no longer idle are dropped. */
static const struct life *find_kept_pod(struct idlers *idlers, const struct life *owner, moment at)
{
    pod_list *idle = idlers_of(idlers, owner);
    const struct life *kept = NULL;
    size_t unseen = idle->count, first_spared = idle->count;
    while (unseen && !kept) {
        const struct life *pod = idle->items[--unseen];
        const struct state *state = life_state_at(pod, at);
        if (!is_idle(state) || (owner && state->owner != owner))
            continue;
        idle->items[--first_spared] = pod;
        if (is_idle(life_state_at(pod, at - BATCH_TIME)) && pod_deleted_at(pod) > at + BATCH_TIME)
            kept = pod;
    }
    while (first_spared < idle->count)
        idle->items[unseen++] = idle->items[first_spared++];
    idle->count = unseen;
    return kept;
}

/* Every rolling update trades ready old pods for starting new ones. Other revisions' pods count
 * only where the Deployment itself was scaled down. */
static bool follows_scaling(const struct life *replica_set, const struct state *resize)
{
    amount now = state_annotation_count(resize, DESIRED_REPLICAS_ANNOTATION);
    const struct state *before = life_state_before(replica_set, resize);
    return amount_known(now) && now < state_annotation_count(before, DESIRED_REPLICAS_ANNOTATION);
}

static void judge(struct verdicts *out, const struct workload *workload, const struct step *step,
                  const struct state *resize, struct idlers *idlers)
{
    const struct life *owner = step->before->owner;
    const struct life *kept =
        find_kept_pod(idlers, follows_scaling(owner, resize) ? NULL : owner, step->at);
    if (!kept)
        return;

    const struct state *kept_state = life_state_at(kept, step->at);
    struct finding *finding =
        life_finding(out, workload->life,
                     "lost the ready pod %s to a scale-down that kept %s, which was not ready",
                     text_or(step->life->name, UNNAMED), text_or(kept->name, "another"));
    finding->at = step->at;
    if (kept_state->owner != owner)
        finding->detail = "in mid-rollout each ReplicaSet shrinks in proportion, ready or not";
    finding_cite_record(out, finding, step->after->proof, "the ready pod is deleted");
    finding_cite_record(out, finding, kept_state->proof, "the pod that is kept");
    finding_blame(out, finding, chain_origin(workload, resize), NOTE_ORIGIN);
}

static void check(struct verdicts *out, const struct workload *workload)
{
    const struct state *judged = NULL;
    struct idlers idlers = {0};
    for (const struct step *step = workload->steps.items, *end = steps_end(workload); step != end;
         step++) {
        note_if_idle(&idlers, step);
        if (!removes_ready_pod(step))
            continue;
        const struct state *resize = chain_resize(step->before->owner, step->at, DIRECTION_DOWN);
        if (resize && resize != judged && !resize->is_inferred)
            judge(out, workload, step, resize, &idlers);
        judged = resize;
    }
    arena_free(&idlers.arena);
    evidence_require(out, workload, NEED_PODS);
}

const struct rule rule_victim_order = {
    .id = "victim-order",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_NOTE,
    .summary = "A scale-down removed a ready pod and kept one that was not ready",
    .why = "A ReplicaSet drops its unready pods first, but a Deployment that is scaled in "
           "mid-rollout shrinks all its ReplicaSets in proportion. Capacity then falls further "
           "than the new count suggests.",
    .fix = "Finish or undo a stuck rollout before scaling down.",
    .on = WORKLOADS_WITH_SETS,
    .needs = POD_HISTORY_KINDS,
    .check_workload = check,
};
