#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

static bool is_paused(const struct state *state)
{
    return state && state->spec && state->spec->strategy.paused;
}

/* The replicas that its ReplicaSets ask for, by whether they have the Deployment's template. */
struct split {
    amount updated, old;
    bool has_template, is_known;
};

static struct split split_by_replica_sets(const struct workload *workload, const struct state *last)
{
    struct split split = {0};
    for (size_t i = 0; i < workload->replica_sets.count; i++) {
        const struct state *state = life_last_state(workload->replica_sets.items[i]);
        if (state->is_gone || !state->owner || !state_template_id(state) ||
            !amount_known(state->replicas))
            continue;
        bool is_updated = !templates_differ(state, last);
        *(is_updated ? &split.updated : &split.old) += state->replicas;
        split.has_template |= is_updated;
        split.is_known |= state->revision >= last->revision;
    }
    return split;
}

static struct split split_of(const struct workload *workload, const struct state *last)
{
    struct split split = split_by_replica_sets(workload, last);
    const struct workload_status *status = state_workload_status(workload->life, last);
    if (split.is_known || !status || status->observed_generation < last->facts->generation)
        return split;
    return (struct split){status->updated, status->replicas - status->updated, true, true};
}

static void report(struct verdicts *out, const struct workload *workload, struct split split)
{
    const struct life *life = workload->life;
    const struct state *last = life_last_state(life), *pause = last;
    while (is_paused(life_state_before(life, pause)))
        pause--;
    const struct state *before = life_state_before(life, pause);
    const struct workload_status *status = state_workload_status(life, last);
    bool is_seen =
        pause->write && (before ? before->spec && !before->is_inferred && !pause->is_inferred
                                : pause->write->verb == VERB_CREATE);
    moment since = pause->at;
    if (!is_seen && status && status->progressing && moment_known(status->progressing->since) &&
        text_equal(status->progressing->reason, "DeploymentPaused"))
        since = status->progressing->since;

    struct finding *finding =
        split.updated > 0
            ? life_finding(out, life,
                           "is left paused in mid-rollout, with %" PRId64 " new and %" PRId64
                           " old pods",
                           split.updated, split.old)
            : life_finding(out, life, "is left paused, with a template that no pod runs yet");
    finding_cover(finding, stretch_from(workload->history, since, MOMENT_NEVER));
    finding_identify_by_revision(finding, last->revision);
    finding_blame(out, finding, is_seen ? pause->write : NULL, "the pause");
    finding_cite_record(out, finding, last->proof, "still paused");
}

static void check(struct verdicts *out, const struct workload *workload)
{
    const struct state *last = life_last_state(workload->life);
    if (workload->deleting_since != MOMENT_NEVER || (state_template_id(last) && !is_paused(last)))
        return;
    struct split split = state_template_id(last) ? split_of(workload, last) : (struct split){0};
    if (!split.is_known)
        evidence_lack(out, workload->life, evidence_remedy(workload, NEED_LAST_SETS));
    else if (split.old > 0 || !split.has_template)
        report(out, workload, split);
}

const struct rule rule_left_paused = {
    .id = "left-paused",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "The Deployment is paused, with a change waiting or half done",
    .why = "A paused Deployment accepts every change and rolls none out. No deadline runs, so "
           "pipelines report success while the old version goes on serving.",
    .fix = "Run `kubectl rollout resume`, or take the change back first.",
    .on = KIND_BIT(KIND_DEPLOYMENT),
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .is_standing = true,
    .check_workload = check,
};
