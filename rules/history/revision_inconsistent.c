#include "base/table.h"
#include "support/history_finding.h"
#include "support/needs.h"

/* One object's number when the evidence ends. */
struct numbering {
    const struct life *life;
    const struct state *state;
    const struct state *since; /* the first in a row with this number */
};

static struct numbering numbering_of(const struct workload *workload, const struct life *life)
{
    moment end =
        workload->deleting_since == MOMENT_NEVER ? MOMENT_NEVER : workload->deleting_since - 1;
    const struct state *state = life_state_at(life, end), *since = state;
    if (!state || state->is_gone || state->is_inferred || state->revision <= 0 ||
        (life != workload->life && state->owner != workload->life))
        return (struct numbering){0};
    while (since > life->states.items && since[-1].revision == state->revision)
        since--;
    return (struct numbering){life, state, since};
}

static bool is_seen_set(struct numbering numbering)
{
    const struct state *since = numbering.since, *before = life_state_before(numbering.life, since);
    return since->write && !since->is_inferred && (!before || before->revision > 0);
}

/* Where no log shows for how long they have disagreed, only a Deployment that trails a young
 * ReplicaSet may be about to catch up. */
static bool report(struct verdicts *out, const struct workload *workload, const struct numbering *a,
                   const struct numbering *b, const char *message)
{
    const struct numbering *last = a->since->at > b->since->at ? a : b;
    const struct state *later = last->since;
    struct stretch stretch = stretch_from(workload->history, later->at, workload->deleting_since);
    bool may_pass = is_seen_set(*last) ? stretch_length(stretch) < NUMBERING_TIME
                                       : a->state->revision < b->state->revision &&
                                             b->life->created > stretch.seen_until - NUMBERING_TIME;
    if (may_pass)
        return false;

    struct finding *finding = life_finding(out, workload->life, "%s", message);
    finding_cover_from(finding, stretch, later);
    finding_identify_by_revision(finding, a->state->revision);
    finding_blame(out, finding,
                  is_seen_set(*last) && write_is_by_client(later->write) ? later->write : NULL,
                  "the write that set the number");
    finding_cite_record(out, finding, a->state->proof, NULL);
    finding_cite_record(out, finding, b->state->proof, NULL);
    return true;
}

/* Whether the evidence has every ReplicaSet that the Deployment's status speaks of, as of then. */
static bool are_sets_complete(const struct workload *workload, struct numbering own,
                              struct numbering newest, amount replicas)
{
    const struct workload_status *status = state_workload_status(workload->life, own.state);
    if (!status || status->observed_generation < own.state->facts->generation ||
        status->replicas != replicas || own.state->at < newest.life->created)
        return false;
    struct span named =
        progress_meaning(status->progressing ? status->progressing->message : NULL).name;
    return own.state->revision < newest.state->revision || !named.length ||
           span_is(named, text_or(newest.life->name, ""));
}

static void check(struct verdicts *out, const struct workload *workload)
{
    struct table by_revision = {0};
    struct numbering newest = {0};
    amount replicas = 0;
    bool is_reported = false;
    for (size_t i = 0; i < workload->replica_sets.count; i++) {
        struct numbering set = numbering_of(workload, workload->replica_sets.items[i]);
        if (!set.life)
            continue;
        const struct workload_status *status = state_workload_status(set.life, set.state);
        replicas += status ? status->replicas : 0;
        if (!newest.life || set.state->revision > newest.state->revision)
            newest = set;

        void **slot = table_slot(out->arena, &by_revision, TABLE_KEY(set.state->revision));
        const struct numbering *twin = *slot;
        *slot = arena_copy(out->arena, &set, sizeof set);
        if (twin && !is_reported)
            is_reported =
                report(out, workload, twin, &set,
                       arena_format(out->arena, "has two ReplicaSets of revision %d: %s and %s",
                                    set.state->revision, twin->life->name, set.life->name));
    }

    struct numbering own = numbering_of(workload, workload->life);
    if (!is_reported && own.life && newest.life && own.state->revision != newest.state->revision &&
        are_sets_complete(workload, own, newest, replicas))
        report(out, workload, &own, &newest,
               arena_format(out->arena, "says revision %d, but its newest ReplicaSet, %s, says %d",
                            own.state->revision, newest.life->name, newest.state->revision));
    evidence_require(out, workload, NEED_LAST_SETS);
}

const struct rule rule_revision_inconsistent = {
    .id = "revision-inconsistent",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "Revision numbers disagree among a Deployment and its ReplicaSets",
    .why = "`kubectl rollout undo`, `history` and `status` go by these annotations. With a number "
           "used twice, or one that no ReplicaSet has, they pick the wrong template or fail.",
    .fix = "Keep deployment.kubernetes.io/revision out of manifests and backups, and delete the "
           "old ReplicaSet whose number is taken.",
    .thresholds =
        THRESHOLDS({"Where a log shows since when the numbers disagree, they have done so for",
                    NUMBERING_TIME, false}),
    .on = KIND_BIT(KIND_DEPLOYMENT),
    .needs = ROLLOUT_KINDS,
    .is_standing = true,
    .check_workload = check,
};
