#include "history/actor.h"
#include "support/history_finding.h"
#include "support/needs.h"

/* One collision is chance, or a race inside the controller. With only the count to go by, chance
 * has had the Deployment's whole life. */
enum { LEAST_CLIMB = 2, LEAST_COUNT = 3, LEAST_FLIPS = 4 };

static void report_collisions(struct verdicts *out, const struct workload *workload,
                              const struct state *first, const struct state *last, int32_t from)
{
    int32_t to = state_workload_status(workload->life, last)->collisions;
    struct finding *finding = life_finding(
        out, workload->life,
        "had its ReplicaSet made anew for the same template: collisionCount rose from %d to %d",
        from, to);
    if (first->write)
        finding_cover(finding, stretch_ended(first->at, last->at));
    finding_identify_by_revision(finding, 0);
    finding->detail = "the controller finds its ReplicaSet with a template other than the one it "
                      "wrote, and makes another";
    finding_cite_record(out, finding, last->proof, "collisionCount");
    finding_cite_record(out, finding, first->proof, "the first collision");
}

static void check_collisions(struct verdicts *out, const struct workload *workload)
{
    const struct life *life = workload->life;
    const struct state *known = NULL, *first = NULL, *last = NULL;
    int32_t count = 0, from = 0;
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        const struct workload_status *status = state_workload_status(life, state);
        if (!status || state->is_inferred || state->at >= workload->deleting_since)
            continue;
        if (templates_differ(known, state) && count - from < LEAST_CLIMB) {
            from = count;
            first = NULL;
        }
        if (status->collisions > count) {
            first = first ? first : state;
            last = state;
            count = status->collisions;
        }
        known = state;
    }
    if (first && count - from >= (first == last ? LEAST_COUNT : LEAST_CLIMB))
        report_collisions(out, workload, first, last, from);
}

struct flip {
    symbol user, from, to;
    const struct state *state;
};

static void report_flips(struct verdicts *out, const struct workload *workload,
                         const struct flip *first, size_t count)
{
    struct finding *finding = life_finding(
        out, workload->life, "was flipped between the same two templates %zu times", count);
    finding_cover(finding, stretch_ended(first->state->at, first[count - 1].state->at));
    finding->detail =
        arena_format(out->arena, "%s and %s each put their own back",
                     actor_short_name(first[0].user), actor_short_name(first[1].user));
    finding->fix = "Give the workload one source of truth, and make the change there.";
    finding_blame(out, finding, first->state->write, "changes the template");
    for (size_t i = 1; i < LEAST_FLIPS; i++)
        finding_cite_record(out, finding, first[i].state->write, "changes it back");
}

static bool continues(const struct flip *first, const struct flip *next)
{
    return next->to == next[-1].from && next->user != next[-1].user &&
           (next - first < 2 || next->user == next[-2].user);
}

static void check_flips(struct verdicts *out, const struct workload *workload)
{
    const struct life *life = workload->life;
    LIST(struct flip) flips = {0};
    for (size_t i = 1; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        if (templates_differ(state - 1, state) && write_is_by_client(state->write))
            LIST_PUSH(out->arena, flips,
                      (struct flip){actor_user(state->write->actor), state_template_id(state - 1),
                                    state_template_id(state), state});
    }
    for (size_t first = 0; first < flips.count;) {
        size_t end = first + 1;
        while (end < flips.count && continues(&flips.items[first], &flips.items[end]))
            end++;
        if (end - first >= LEAST_FLIPS)
            report_flips(out, workload, &flips.items[first], end - first);
        first = end - first >= LEAST_FLIPS ? end : first + 1;
    }
}

static void check(struct verdicts *out, const struct workload *workload)
{
    if (workload->kind->revision_kind == KIND_REPLICA_SET)
        check_collisions(out, workload);
    check_flips(out, workload);
    evidence_require(out, workload, NEED_SPECS);
}

const struct rule rule_replicaset_churn = {
    .id = "replicaset-churn",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "Rollouts repeat with nothing new to roll out",
    .why = "Either something rewrites the ReplicaSets' templates, so that the controller never "
           "recognises its own, or two writers fight over the template. Pods restart each time, "
           "and good revisions are pushed out of the history.",
    .fix = "Find the webhook or the writer that changes ReplicaSets, and point it at pods or at "
           "the workload.",
    .thresholds = THRESHOLDS({"Under one template, `collisionCount` rises by", LEAST_CLIMB, true},
                             {"Or a dump shows it at", LEAST_COUNT, true},
                             {"Or the flips between two templates number", LEAST_FLIPS, true}),
    .on = ANY_WORKLOAD,
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .check_workload = check,
};
