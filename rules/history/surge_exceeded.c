#include "explain/nodes.h"
#include "explain/steps.h"
#include "explain/time_index.h"
#include "history/actor.h"
#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

/* An adoption raises `requested` too, but asks for no pod. */
static bool is_logged_raise(const struct step *step)
{
    if (!step_is_of(step, KIND_REPLICA_SET) || !step->after->write || step->after->is_inferred)
        return false;
    if (!step->before)
        return step->after->write->verb == VERB_CREATE && step->after->replicas > 0;
    return amount_known(step->before->replicas) && step->after->replicas > step->before->replicas;
}

static bool are_sizes_exact(struct time_index *sized_sets, const struct step *step)
{
    if (!step->is_inferred)
        return true;
    life_list sets = time_index_at(sized_sets, step->at);
    for (size_t i = 0; i < sets.count; i++)
        if (life_state_at(sets.items[i], step->at)->is_inferred)
            return false;
    return !step->workload->is_inferred;
}

static bool is_by_controller(const struct step *step)
{
    enum role role = actor_role(state_actor(step->after));
    return role != ROLE_CLIENT && role != ROLE_AUTOSCALER;
}

static bool is_over(const struct counts *counts)
{
    return amount_known(counts->ceiling) && counts->requested > counts->ceiling;
}

static bool breaks_ceiling(const struct workload *workload, struct time_index *sized_sets,
                           const struct step *step)
{
    if (!is_over(step->counts) || !is_logged_raise(step) || !are_sizes_exact(sized_sets, step))
        return false;
    if (!is_by_controller(step))
        return true;
    amount ceiling = chain_leeway(workload, step->at, step->after).ceiling;
    return !workload->has_lost_records && amount_known(ceiling) &&
           step->counts->requested > ceiling;
}

/* Returns the last step of the stretch. */
static const struct step *report(struct verdicts *out, const struct workload *workload,
                                 const struct step *raise)
{
    struct step_run run = steps_while(workload, raise, is_over);
    amount peak = 0;
    for (const struct step *step = raise; step <= run.last; step++)
        peak = GREATER(peak, step->counts->requested);

    struct finding *finding = life_finding(
        out, workload->life,
        "requested %" PRId64 " pods, over its ceiling of %" PRId64 " (replicas plus maxSurge),%s",
        peak, raise->counts->ceiling, stretch_text(out->arena, run.stretch));
    enum cause cause = is_by_controller(raise) ? CAUSE_ROLLOUT : CAUSE_REPLICASET_EDITED;
    finding_cover(finding, run.stretch);
    finding->cause = cause_name(cause);
    finding->revision = raise->after->revision;
    finding->detail = arena_format(out->arena, "%s raised ReplicaSet %s from %d to %d",
                                   cause == CAUSE_ROLLOUT ? "the controller" : "a direct write",
                                   raise->life->name, raise->before ? raise->before->replicas : 0,
                                   raise->after->replicas);
    if (cause != CAUSE_ROLLOUT)
        finding->fix = cause_info(cause)->remedy;
    finding_cite_record(out, finding, raise->after->proof, "the write that passed the ceiling");
    finding_blame(out, finding, chain_origin(workload, raise->after), NOTE_ORIGIN);
    finding_cite_record(out, finding, raise->workload->proof, "the workload's bounds");
    return run.last;
}

static void check_nodes(struct verdicts *out, const struct workload *workload)
{
    node_surge_list surges = node_surges_find(out->arena, workload);
    for (size_t i = 0; i < surges.count; i++) {
        const struct node_surge *surge = &surges.items[i];
        const struct rollout *rollout = workload_rollout_at(workload, surge->stretch.at);
        struct finding *finding = life_finding(
            out, workload->life,
            "held two pods on %" PRId64 " node%s at once, over its maxSurge of %" PRId64 ",%s",
            surge->peak, text_plural(surge->peak), surge->allowed,
            stretch_text(out->arena, surge->stretch));
        finding_cover(finding, surge->stretch);
        finding->cause = cause_name(CAUSE_ROLLOUT);
        finding->revision = rollout ? rollout->revision : 0;
        finding->fix = "Look for a second controller, or a webhook, that creates its pods or "
                       "changes its strategy.";
        finding_cite_record(out, finding, surge->pod->states.items[0].proof,
                            "the pod that passed the limit");
        finding_blame(out, finding, rollout ? rollout->write : NULL, NOTE_ORIGIN);
    }
    evidence_require(out, workload, NEED_PODS);
}

static void check(struct verdicts *out, const struct workload *workload)
{
    if (workload->kind->pins_pods) {
        check_nodes(out, workload);
        return;
    }
    struct time_index sized_sets = time_index_of_sized_sets(out->arena, workload);
    for (const struct step *step = workload->steps.items, *end = steps_end(workload); step != end;
         step++)
        if (breaks_ceiling(workload, &sized_sets, step))
            step = report(out, workload, step);
    evidence_require(out, workload, NEED_SIZES);
}

const struct rule rule_surge_exceeded = {
    .id = "surge-exceeded",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_ERROR,
    .summary = "A workload asked for more pods than maxSurge allows",
    .why = "Capacity, quotas and connection limits are planned around the ceiling. The controller "
           "keeps to it, so a write that passes it was made by hand, or by a controller at fault. "
           "A DaemonSet is judged by the nodes that hold a new pod beside one that serves.",
    .fix = "Look for a second controller, or a webhook, that changes the ReplicaSets' replicas.",
    .on = WORKLOADS_WITH_SURGE,
    .needs = ROLLOUT_KINDS,
    .check_workload = check,
};
