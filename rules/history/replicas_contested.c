#include "history/actor.h"
#include "support/history_finding.h"
#include "support/needs.h"

enum { LEAST_UNDOS = 2, CITED_UNDOS = 4 };

/* A run of writes in a row by one user. */
struct turn {
    symbol user;
    int32_t from, to;
    const struct state *first;
};

typedef LIST(struct turn) turn_list;

static turn_list find_turns(struct arena *arena, const struct workload *workload)
{
    turn_list turns = {0};
    const struct life *life = workload->life;
    for (size_t i = 1; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        int32_t from = state[-1].replicas;
        if (from == state->replicas || !amount_known(from) || !amount_known(state->replicas) ||
            !state->write || state->write->subresource == SUBRESOURCE_STATUS ||
            state->at >= workload->deleting_since)
            continue;
        symbol user = actor_user(state->write->actor);
        if (turns.count && LIST_LAST(turns).user == user)
            LIST_LAST(turns).to = state->replicas;
        else
            LIST_PUSH(arena, turns, (struct turn){user, from, state->replicas, state});
    }
    return turns;
}

/* Its first write puts back what the other's turn found, or what its own last turn began with. */
static bool is_undo(const turn_list *turns, size_t index)
{
    const struct turn *turn = &turns->items[index];
    int32_t value = turn->first->replicas;
    return value == turn[-1].from ||
           (index >= 2 && turn[-2].user == turn->user && value == turn[-2].first->replicas);
}

static void report(struct verdicts *out, const struct workload *workload, const struct turn *first,
                   const struct turn *const *undos, size_t count)
{
    const struct turn *last = undos[count - 1];
    struct finding *finding = life_finding(
        out, workload->life, "has two writers who undid each other's replicas %zu times", count);
    finding_cover(finding, stretch_ended(first->first->at, last->first->at));
    finding->detail =
        arena_format(out->arena, "%s set %d, and %s set %d", actor_short_name(last[-1].user),
                     last[-1].to, actor_short_name(last->user), last->first->replicas);

    /* An autoscaler only does its job; the other writer is the one who can stop. */
    const struct turn *culprit =
        write_is_by_client(undos[0]->first->write) ? undos[0] : undos[0] - 1;
    finding_blame(out, finding, culprit->first->write, "sets replicas");
    for (size_t i = 0; i < count && i < CITED_UNDOS; i++)
        finding_cite_record(out, finding, undos[i]->first->write, "sets them back");
}

static void check(struct verdicts *out, const struct workload *workload)
{
    turn_list turns = find_turns(out->arena, workload);
    LIST(const struct turn *) undos = {0};
    for (size_t i = 1; i < turns.count; i++) {
        if (is_undo(&turns, i))
            LIST_PUSH(out->arena, undos, &turns.items[i]);
        bool same_pair_goes_on =
            i + 1 < turns.count && turns.items[i + 1].user == turns.items[i - 1].user;
        if (same_pair_goes_on)
            continue;
        if (undos.count >= LEAST_UNDOS)
            report(out, workload, undos.items[0] - 1, undos.items, undos.count);
        undos.count = 0;
    }
    evidence_require(out, workload, NEED_SPECS);
}

const struct rule rule_replicas_contested = {
    .id = "replicas-contested",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_WARNING,
    .summary = "Two writers keep undoing each other's replicas",
    .why = "Usually a manifest sets replicas beside an autoscaler. Each apply throws away the pods "
           "that the load called for, until the autoscaler adds them again.",
    .fix = "Let one writer own replicas: with an autoscaler, take the field out of the manifest.",
    .thresholds = THRESHOLDS({"The undos number at least", LEAST_UNDOS, true}),
    .on = WORKLOADS_WITH_REPLICAS,
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .check_workload = check,
};
