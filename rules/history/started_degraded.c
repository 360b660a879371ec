#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

static bool is_under_floor(const struct sample *sample)
{
    return sample && amount_known(sample->counts.ready) &&
           sample->counts.ready < sample->counts.floor;
}

/* The last moment before the rollout touched anything. The request may also raise replicas, and
 * under Recreate the old pods are gone before the revision begins. */
static moment eve_of(const struct workload *workload, const struct rollout *rollout)
{
    const struct state *state = life_state_at(workload->life, rollout->started_at);
    bool is_rolling = state && state->spec && state->spec->strategy.type != STRATEGY_RECREATE &&
                      state->spec->strategy.type != STRATEGY_UNKNOWN;
    const struct observation *write = rollout->write;
    if (write && (!is_rolling || rollout->started_at - write->at < PROMPT_START))
        return LESSER(write->received, rollout->started_at) - 1;
    return is_rolling ? rollout->started_at - INFERENCE_SLACK : MOMENT_UNKNOWN;
}

static void judge(struct verdicts *out, const struct workload *workload,
                  const struct rollout *rollout)
{
    moment eve = eve_of(workload, rollout);
    const struct sample *sample = moment_known(eve) ? workload_sample_at(workload, eve) : NULL;
    if (!is_under_floor(sample))
        return;
    if (sample->is_inferred && !is_under_floor(workload_sample_at(workload, eve - INFERENCE_SLACK)))
        return;
    struct finding *finding = life_finding(out, workload->life,
                                           "began %s with %" PRId64 " of %" PRId64
                                           " pods ready, under its floor of %" PRId64
                                           " (the fewest that its strategy allows)",
                                           rollout_title(out->arena, rollout), sample->counts.ready,
                                           sample->counts.desired, sample->counts.floor);
    finding->at = rollout->started_at;
    finding_identify_by_known_revision(finding, rollout->revision);
    finding_blame(out, finding, rollout->write, "the change");
    finding_cite_record(out, finding, rollout->proof, "the revision");
}

static void check(struct verdicts *out, const struct workload *workload)
{
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        if (rollout->trigger != TRIGGER_CREATE && rollout->revision > 1 &&
            moment_known(rollout->started_at) && rollout->started_at < workload->deleting_since)
            judge(out, workload, rollout);
    }
    evidence_require(out, workload, NEED_PODS);
}

const struct rule rule_started_degraded = {
    .id = "started-degraded",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_NOTE,
    .summary = "A rollout began with fewer ready pods than the floor",
    .why = "The shortfall is older than the rollout, so the rollout is not its cause; it may be "
           "the repair.",
    .fix = "Unless the change is the repair, have the pipeline wait for `kubectl rollout status` "
           "before it deploys.",
    .on = ANY_WORKLOAD,
    .needs = POD_HISTORY_KINDS,
    .check_workload = check,
};
