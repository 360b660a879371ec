#include "history/actor.h"
#include "support/history_finding.h"
#include "support/needs.h"

static const char *reason_of(struct arena *arena, const struct milestone *abort)
{
    if (abort->write)
        return arena_format(arena, "%s aborted it",
                            actor_short_name(actor_user(abort->write->actor)));
    const char *said = abort->detail ? text_excerpt(arena, abort->detail) : NULL;
    if (abort->analysis)
        return arena_format(arena, "AnalysisRun %s failed%s%s", abort->analysis, said ? ": " : "",
                            text_or(said, ""));
    return arena_format(
        arena, "no analysis is seen to fail, and only an audit log would show who asked%s%s%s",
        said ? " (" : "", text_or(said, ""), said ? ")" : "");
}

static void report(struct verdicts *out, const struct workload *workload,
                   const struct rollout *rollout)
{
    const struct milestone *abort = rollout->abort;
    bool is_retried = rollout->outcome != OUTCOME_ABORTED;
    struct finding *finding =
        life_finding(out, workload->life, "aborted %s%s", rollout_title(out->arena, rollout),
                     is_retried ? ", which was then retried" : "");
    finding->at = abort->at;
    finding->is_ongoing = !is_retried && rollout == &LIST_LAST(workload->rollouts) &&
                          workload->deleting_since == MOMENT_NEVER;
    finding_identify_by_revision(finding, rollout->revision);
    finding->detail = reason_of(out->arena, abort);
    finding_cite_record(out, finding, abort->state->proof, "status.abort");
    finding_blame(out, finding, abort->write, "the request to abort");
}

/* The controller patches the status, so only a response shows it. */
static bool has_unseen_status(const struct life *life)
{
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        if (state->write && state->write->body == BODY_PATCH &&
            state->write->subresource == SUBRESOURCE_STATUS && !state_workload_status(life, state))
            return true;
    }
    return false;
}

static void check(struct verdicts *out, const struct workload *workload)
{
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        if (rollout->abort && rollout->abort->at < workload->deleting_since)
            report(out, workload, rollout);
    }
    if (has_unseen_status(workload->life))
        evidence_lack(out, workload->life, "an audit log with the responses to writes to Rollouts");
    else
        evidence_require(out, workload, NEED_SPECS);
}

const struct rule rule_rollout_aborted = {
    .id = "rollout-aborted",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "An Argo Rollout was aborted, by an analysis or by a user",
    .why = "The stable revision serves again, but the spec still asks for the aborted one. The "
           "Rollout stays degraded, and what runs is not what was shipped.",
    .fix = "Put the stable template back or ship a fix. To try the same one again, run `kubectl "
           "argo rollouts retry rollout`.",
    .on = KIND_BIT(KIND_ARGO_ROLLOUT),
    .is_shown_by_dumps = true,
    .is_standing = true,
    .check_workload = check,
};
