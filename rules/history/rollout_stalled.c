#include "base/buffer.h"
#include "explain/time_index.h"
#include "kube/reasons.h"
#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

static bool has_reason(const struct life *life, const struct state *state, const char *reason)
{
    const struct workload_status *status = state_workload_status(life, state);
    return status && status->progressing && text_equal(status->progressing->reason, reason);
}

static bool is_declared(const struct workload *workload, const struct rollout *rollout)
{
    return has_reason(workload->life, rollout->stall, REASON_PROGRESS_DEADLINE_EXCEEDED);
}

static struct stretch stall_stretch(const struct workload *workload, const struct rollout *rollout)
{
    const struct life *life = workload->life;
    moment cut = workload->deleting_since;
    if (moment_known(rollout->superseded_at))
        cut = LESSER(cut, rollout->superseded_at);
    if (!is_declared(workload, rollout))
        return stretch_from(workload->history, rollout->stalled_at, LESSER(cut, rollout->moved_at));
    for (const struct state *state = rollout->stall; state <= life_last_state(life); state++) {
        if (state->at >= cut)
            break;
        if (state_workload_status(life, state) && !state->is_inferred &&
            !has_reason(life, state, REASON_PROGRESS_DEADLINE_EXCEEDED))
            cut = state->at;
    }
    return stretch_from(workload->history, rollout->stalled_at, cut);
}

static const char *progress_text(struct arena *arena, const struct workload *workload,
                                 const struct rollout *rollout)
{
    const struct state *stall = rollout->stall;
    const struct workload_status *status = state_workload_status(workload->life, stall);
    amount deadline = stall->spec ? stall->spec->strategy.deadline_seconds : AMOUNT_UNKNOWN;
    struct buffer text = {0};
    buffer_add_text(&text, rollout->stuck_pod ? "it waits on a pod of an abandoned revision"
                                              : "no progress");
    if (!is_declared(workload, rollout))
        buffer_add_text(
            &text, rollout->stuck_pod
                       ? ""
                       : arena_format(arena, " for %s", duration_format(DEFAULT_DEADLINE).text));
    else if (amount_known(deadline) && deadline <= INT32_MAX)
        buffer_format(&text, " within its deadline of %s", duration_format(deadline * SECOND).text);
    if (status && amount_known(stall->replicas))
        buffer_format(&text, ", with %d of %d pods updated and %d ready in all", status->updated,
                      stall->replicas, status->ready);
    return buffer_finish(&text, arena);
}

static void report_deadline(struct verdicts *out, const struct workload *workload,
                            const struct rollout *rollout)
{
    struct finding *finding =
        life_finding(out, workload->life, "stalled on %s: %s", rollout_title(out->arena, rollout),
                     progress_text(out->arena, workload, rollout));
    finding_cover(finding, stall_stretch(workload, rollout));
    finding_identify_by_revision(finding, rollout->revision);
    finding_cite_record(out, finding, rollout->stall->proof,
                        is_declared(workload, rollout) ? REASON_PROGRESS_DEADLINE_EXCEEDED
                                                       : "the status at that time");

    struct explanation why = explain_rollout(out->arena, workload, rollout);
    finding_explain(out, finding, &why, rollout_troubles(out->arena, workload, rollout));
    finding->fix = rollout->stuck_pod
                       ? arena_format(out->arena,
                                      "Run `kubectl delete pod %s -n %s`. The controller replaces "
                                      "nothing while a pod is not ready, not even that pod.",
                                      rollout->stuck_pod->name,
                                      text_or(workload->history->namespace, "default"))
                       : rollout_remedy(out->arena, workload, &why, rollout->revision != 1);
    finding->harm->kind = HARM_ROLLOUT;
    finding->harm->rollout = rollout;
    if (!finding->detail)
        finding->detail = "the evidence does not show why; the new pods and their Events would";
}

/* The controller has seen the spec, and counts no pod of its template. Recreate looks so while it
 * waits for old pods. */
static bool is_waiting(const struct life *life, const struct state *state)
{
    const struct workload_status *status = state_workload_status(life, state);
    if (!status || !state_template_id(state) || state->is_inferred ||
        state->spec->strategy.paused || state_is_leaving(state))
        return false;
    if (has_reason(life, state, REASON_REPLICA_SET_CREATE_ERROR))
        return true;
    return status->updated == 0 && status->replicas > 0 && state->replicas > 0 &&
           state->facts->generation > 0 && status->observed_generation >= state->facts->generation;
}

/* The live ReplicaSet that holds the place of one that should have the template; NULL if that one
 * has begun, or none is known. */
static const struct life *find_incumbent(struct time_index *sized_sets, const struct state *waiting,
                                         moment at)
{
    const struct life *incumbent = NULL;
    life_list sets = time_index_at(sized_sets, at);
    for (size_t i = 0; i < sets.count; i++) {
        const struct state *state = life_state_at(sets.items[i], at);
        if (!state->owner)
            continue;
        if (!templates_differ(state, waiting))
            return NULL;
        incumbent = sets.items[i];
    }
    return incumbent;
}

static struct explanation explain_wait(struct arena *arena, const struct life *life,
                                       const struct state *waiting, const struct life *incumbent,
                                       moment at)
{
    if (!incumbent || has_reason(life, waiting, REASON_REPLICA_SET_CREATE_ERROR))
        return explain_refusal(state_workload_status(life, waiting)->progressing->message,
                               waiting->at, waiting->proof);
    const struct state *state = life_state_at(incumbent, at);
    amount stamped = state_annotation_count(state, DESIRED_REPLICAS_ANNOTATION);
    bool is_stale = amount_known(stamped) && stamped != waiting->replicas &&
                    state->replicas == waiting->replicas;
    struct explanation why =
        explanation_of(is_stale ? CAUSE_STALE_ANNOTATION : CAUSE_UNKNOWN, state->at, state->proof);
    if (is_stale)
        why.detail = arena_format(arena,
                                  "ReplicaSet %s is annotated desired-replicas %" PRId64
                                  ", not %d, so the controller takes every sync for a scaling and "
                                  "no deadline runs",
                                  incumbent->name, stamped, waiting->replicas);
    return why;
}

/* `first` to `last` are the states in which it waited. */
static void judge_wait(struct verdicts *out, const struct workload *workload,
                       struct time_index *sized_sets, const struct state *first,
                       const struct state *last)
{
    const struct life *life = workload->life;
    bool is_last = last == life_last_state(life);
    moment cut = is_last ? workload->deleting_since : LESSER(last[1].at, workload->deleting_since);
    struct stretch stretch = stretch_from(workload->history, first->at, cut);
    if (stretch.has_ended && stretch_length(stretch) < BEGIN_TIME)
        return;

    moment at = stretch.has_ended ? cut - SECOND : MOMENT_NEVER;
    const struct life *incumbent = find_incumbent(sized_sets, last, at);
    if (!incumbent && !has_reason(life, last, REASON_REPLICA_SET_CREATE_ERROR))
        return;
    struct explanation why = explain_wait(out->arena, life, last, incumbent, at);
    /* With no cause to show, the new ReplicaSet may only be missing from the evidence. */
    bool is_newest_known = incumbent && life_state_at(incumbent, at)->revision == last->revision;
    if (why.cause == CAUSE_UNKNOWN && (stretch_length(stretch) < BEGIN_TIME || !is_newest_known))
        return;

    struct finding *finding = life_finding(
        out, life, "%s a new template that its controller saw and %s%s",
        stretch.is_ongoing ? "has" : "had", stretch.is_ongoing ? "never began" : "did not begin",
        stretch.is_ongoing ? "" : stretch_text(out->arena, stretch));
    finding_cover_from(finding, stretch, first);
    finding->revision = last->revision;
    finding->is_by_revision = stretch.is_ongoing;
    finding->harm->kind = HARM_ROLLOUT;
    finding->harm->lead = why;
    finding->cause = cause_name(why.cause);
    finding->detail = why.detail ? text_excerpt(out->arena, why.detail) : NULL;
    finding->fix = text_or(cause_info(why.cause)->remedy, finding->fix);
    finding_cite_record(out, finding, last->proof, "observed, with no updated pod");
    finding_cite_record(out, finding, why.proof, "the ReplicaSet that runs");
    finding_blame(out, finding, chain_request(workload, first->at), "the change that waits");
}

static void check_waits(struct verdicts *out, const struct workload *workload)
{
    const struct life *life = workload->life;
    struct time_index sized_sets = time_index_of_sized_sets(out->arena, workload);
    const struct state *end = life_last_state(life);
    for (const struct state *state = life->states.items; state <= end; state++) {
        if (!is_waiting(life, state))
            continue;
        const struct state *first = state;
        while (state < end && is_waiting(life, state + 1))
            state++;
        if (!has_reason(life, state, REASON_PROGRESS_DEADLINE_EXCEEDED))
            judge_wait(out, workload, &sized_sets, first, state);
    }
}

static void check(struct verdicts *out, const struct workload *workload)
{
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        if (rollout->stall && rollout->stalled_at < workload->deleting_since)
            report_deadline(out, workload, rollout);
    }
    /* The other kinds have good reasons to see a template and make no pod of it. */
    if (workload->life->kind == KIND_DEPLOYMENT)
        check_waits(out, workload);
    evidence_require(out, workload,
                     workload->kind->revision_kind == KIND_REPLICA_SET ? NEED_LAST_SETS
                                                                       : NEED_LAST_PODS);
}

const struct rule rule_rollout_stalled = {
    .id = "rollout-stalled",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_ERROR,
    .summary = "A rollout made no progress within its deadline, or was observed and never begun",
    .why = "Kubernetes rolls nothing back. The workload stays between two revisions, often short "
           "of capacity, until someone acts.",
    .fix = HELD_UP_REMEDY,
    .thresholds = THRESHOLDS(
        {"A StatefulSet or a DaemonSet has no deadline, and is given", DEFAULT_DEADLINE, false},
        {"One that waits on an unready pod of an abandoned revision is given", STUCK_POD_WAIT,
         false},
        {"A template that was observed and not begun counts at once where the cause is plain, and "
         "else after",
         BEGIN_TIME, false}),
    .on = ANY_WORKLOAD,
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .is_standing = true,
    .check_workload = check,
};
