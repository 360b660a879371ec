/* Walks a workload's family through time, keeping running sums, and writes its steps and samples.
 */
#include "history/infer/infer.h"
#include "history/logged.h"
#include "history/sweep/sweep.h"

#include <stdlib.h>

enum measure { REQUESTED, ACTIVE, READY, AVAILABLE, TERMINATING, MEASURES };

/* What an object, or several together, add to the counts. */
struct share {
    amount known[MEASURES];
    amount unknown[MEASURES]; /* the number of unknown terms */
    amount inferred;          /* the number of inferred terms */
};

/* Where one life stands in the sweep. */
struct tally {
    const struct workload *sweep;
    const struct state *state;
    struct share given;  /* to its owner */
    struct share pods;   /* of a ReplicaSet */
    moment available_at; /* of a ready pod; unknown if that is */
};

struct sweep {
    struct builder *builder;
    struct workload *workload;
    const struct state *state; /* the workload's */
    struct share owned;        /* its ReplicaSets, or its pods */
    LIST(struct step) steps;
    LIST(struct sample) samples;
};

static void put(struct share *share, enum measure measure, amount value)
{
    share->known[measure] = GREATER(value, 0);
    share->unknown[measure] = !amount_known(value);
}

static amount total(const struct share *share, enum measure measure)
{
    return share->unknown[measure] ? AMOUNT_UNKNOWN : share->known[measure];
}

static void add(struct share *sum, const struct share *share, amount sign)
{
    for (size_t i = 0; i < MEASURES; i++) {
        sum->known[i] += sign * share->known[i];
        sum->unknown[i] += sign * share->unknown[i];
    }
    sum->inferred += sign * share->inferred;
}

/* Models IsPodAvailable, which counts from the condition's own time. */
static moment available_at(const struct sweep *sweep, const struct life *pod,
                           const struct state *state)
{
    const struct state *set = state->owner ? life_state_at(state->owner, state->at) : NULL;
    if (!set || !set->spec)
        set = life_state_at(sweep->workload->life, state->at);
    amount wait = set && set->spec ? set->spec->strategy.min_ready_seconds : AMOUNT_UNKNOWN;
    if (wait <= 0)
        return wait ? MOMENT_UNKNOWN : state->at;
    const struct state *first = state;
    const struct pod_status *status = state->facts->pod;
    if (status && status->ready && moment_known(status->ready->since))
        return status->ready->since + wait * SECOND;
    while (first > pod->states.items && first[-1].standing.ready == TRUTH_YES)
        first--;
    return first->at + wait * SECOND;
}

static struct share pod_share(const struct tally *pod, moment at)
{
    struct share share = {0};
    const struct state *state = pod->state;
    amount ready = one_if(state->standing.ready);
    put(&share, ACTIVE, one_if(state->standing.active));
    put(&share, READY, ready);
    put(&share, AVAILABLE,
        ready != 1                        ? ready
        : moment_known(pod->available_at) ? pod->available_at <= at
                                          : AMOUNT_UNKNOWN);
    put(&share, TERMINATING, one_if(state->standing.terminating));
    share.inferred = state->is_inferred && !state->is_gone;
    return share;
}

/* Whether the counters may take in pods that are leaving, or leave out a node's second. */
static bool counts_other_pods(const struct life *owner, const struct workload_status *status,
                              const struct share *owned)
{
    enum counted counted = counted_by(owner);
    return (counted != COUNTED_ACTIVE_PODS && total(owned, TERMINATING) != 0) ||
           (counted == COUNTED_NODES && owned->known[ACTIVE] > status->replicas);
}

/* The sum over what an owner owns; where that is unknown, its own status counters stand in. */
static struct share owner_share(const struct life *owner, const struct state *state,
                                const struct share *owned)
{
    const struct workload_status *status = lasting_status(owner, state);
    if (status && counts_other_pods(owner, status, owned))
        status = NULL;
    const amount counters[MEASURES] = {AMOUNT_UNKNOWN, status ? status->replicas : AMOUNT_UNKNOWN,
                                       status ? status->ready : AMOUNT_UNKNOWN,
                                       status ? status->available : AMOUNT_UNKNOWN,
                                       status ? status->terminating : AMOUNT_UNKNOWN};
    struct share share = {.inferred = state->is_inferred || (state->is_whole && owned->inferred)};
    for (enum measure measure = REQUESTED; measure < MEASURES; measure++) {
        amount sum = state->is_whole ? total(owned, measure) : AMOUNT_UNKNOWN;
        share.inferred |= !amount_known(sum) && amount_known(counters[measure]);
        put(&share, measure, amount_known(sum) ? sum : counters[measure]);
    }
    return share;
}

static bool is_ours(const struct sweep *sweep, const struct life *set)
{
    const struct tally *tally = set ? working_of(set)->tally : NULL;
    if (set == sweep->workload->life)
        return true;
    return tally && tally->sweep == sweep->workload && tally->state && !tally->state->is_gone &&
           tally->state->owner == sweep->workload->life;
}

static void update_set(struct sweep *sweep, const struct life *set)
{
    struct tally *tally = set ? working_of(set)->tally : NULL;
    if (!tally || tally->sweep != sweep->workload)
        return;
    add(&sweep->owned, &tally->given, -1);
    tally->given = (struct share){0};
    if (is_ours(sweep, set)) {
        tally->given = owner_share(set, tally->state, &tally->pods);
        put(&tally->given, REQUESTED, tally->state->replicas);
    }
    add(&sweep->owned, &tally->given, 1);
}

static void give(struct sweep *sweep, const struct tally *pod, amount sign)
{
    const struct life *set = pod->state ? pod->state->owner : NULL;
    struct tally *tally = set ? working_of(set)->tally : NULL;
    if (set == sweep->workload->life) {
        add(&sweep->owned, &pod->given, sign);
    } else if (tally && tally->sweep == sweep->workload) {
        add(&tally->pods, &pod->given, sign);
        update_set(sweep, set);
    }
}

/* Applies the turn, and says whether it concerns the workload as it is then. */
static bool take_turn(struct sweep *sweep, const struct turn *turn)
{
    struct tally *tally = working_of(turn->life)->tally;
    const struct state *before = tally->state;
    if (turn->life == sweep->workload->life) {
        sweep->state = tally->state = turn->state;
        return true;
    }
    if (turn->life->kind == KIND_REPLICA_SET) {
        bool was_ours = is_ours(sweep, turn->life);
        tally->state = turn->state;
        update_set(sweep, turn->life);
        return was_ours || is_ours(sweep, turn->life);
    }
    give(sweep, tally, -1);
    if (turn->state) {
        tally->state = turn->state;
        if (turn->state->standing.ready == TRUTH_YES)
            tally->available_at = available_at(sweep, turn->life, turn->state);
    }
    tally->given = pod_share(tally, turn->at);
    give(sweep, tally, 1);
    return is_ours(sweep, tally->state->owner) || (before && is_ours(sweep, before->owner));
}

static struct sample take_sample(const struct sweep *sweep, moment at)
{
    const struct state *state = sweep->state;
    if (state->is_gone)
        return (struct sample){at, counts_unknown, false};
    const struct workload *workload = sweep->workload;
    struct share share = owner_share(workload->life, state, &sweep->owned);
    if (workload->kind->revision_kind != KIND_REPLICA_SET)
        put(&share, REQUESTED, AMOUNT_UNKNOWN);
    bool is_stale = workload->kind->status.desired && !lasting_status(workload->life, state);
    amount desired = is_stale ? AMOUNT_UNKNOWN : state->replicas;
    struct bounds bounds = {.ceiling = AMOUNT_UNKNOWN, .floor = AMOUNT_UNKNOWN};
    if (state->spec)
        bounds = bounds_resolve(&state->spec->strategy, desired);
    struct sample sample = {at,
                            {desired, total(&share, REQUESTED), total(&share, ACTIVE),
                             total(&share, READY), total(&share, AVAILABLE),
                             total(&share, TERMINATING), bounds.ceiling, bounds.floor},
                            share.inferred != 0};
    sample.is_inferred &= memcmp(&sample.counts, &counts_unknown, sizeof counts_unknown) != 0;
    return sample;
}

static bool same_sample(const struct sample *a, const struct sample *b)
{
    return a->is_inferred == b->is_inferred &&
           memcmp(&a->counts, &b->counts, sizeof a->counts) == 0;
}

static void record(struct sweep *sweep, const struct turn *turn, const struct state *before)
{
    struct sample sample = take_sample(sweep, turn->at);
    const struct counts *counts =
        sweep->steps.count ? LIST_LAST(sweep->steps).counts : &counts_unknown;
    if (memcmp(counts, &sample.counts, sizeof *counts) != 0)
        counts = (const void *)intern_bytes(sweep->builder->shared->run->symbols, &sample.counts,
                                            sizeof *counts);
    else if (!turn->state)
        return;
    LIST_PUSH(NULL, sweep->steps,
              (struct step){turn->at, turn->state ? turn->life : NULL, turn->state ? before : NULL,
                            turn->state, sweep->state, counts, sample.is_inferred});

    /* Of the samples of one moment only the last ever held. */
    if (sweep->samples.count && LIST_LAST(sweep->samples).at == turn->at)
        sweep->samples.count--;
    if (!sweep->samples.count || !same_sample(&LIST_LAST(sweep->samples), &sample))
        LIST_PUSH(NULL, sweep->samples, sample);
}

/* False if the life is in the sweep already. */
static bool enlist(struct sweep *sweep, turn_list *turns, const struct life *life)
{
    struct working_state *working = working_of(life);
    if (working->tally && working->tally->sweep == sweep->workload)
        return false;
    working->tally = ARENA_NEW(&sweep->builder->scratch, struct tally);
    working->tally->sweep = sweep->workload;
    sweep->workload->has_lost_records |= working->skips_writes;
    turns_add(turns, life);
    return true;
}

static void add_availability_turns(const struct sweep *sweep, turn_list *turns,
                                   const struct life *pod)
{
    for (size_t i = 0; i < pod->states.count; i++) {
        const struct state *state = &pod->states.items[i];
        moment at =
            state->standing.ready == TRUTH_YES ? available_at(sweep, pod, state) : MOMENT_UNKNOWN;
        moment until = i + 1 < pod->states.count ? state[1].at : sweep->builder->history->end + 1;
        if (at > state->at && at < until)
            LIST_PUSH(NULL, *turns, (struct turn){at, 0, (uint32_t)turns->count, pod, NULL});
    }
}

static bool lived_with(const struct life *pod, const struct life *workload)
{
    const struct state *pod_end = life_last_state(pod), *workload_end = life_last_state(workload);
    return !(pod_end->is_gone && pod_end->at < workload->states.items[0].at) &&
           !(workload_end->is_gone && workload_end->at < pod->states.items[0].at);
}

static void enlist_pods(struct sweep *sweep, turn_list *turns, const struct life *owner)
{
    struct workload *workload = sweep->workload;
    for (size_t i = 0; i < owner->owned.count; i++) {
        struct life *pod = owner->owned.items[i];
        if (!lived_with(pod, workload->life) || !enlist(sweep, turns, pod))
            continue;
        tracked_of(pod)->workload = workload;
        LIST_PUSH(sweep->builder->arena, workload->pods, pod);
        add_availability_turns(sweep, turns, pod);
    }
}

static turn_list gather_turns(struct sweep *sweep)
{
    struct workload *workload = sweep->workload;
    turn_list turns = {0};
    enlist(sweep, &turns, workload->life);
    if (kind_owned_by(workload->life->kind) == KIND_POD)
        enlist_pods(sweep, &turns, workload->life);
    for (size_t i = 0; i < workload->replica_sets.count; i++) {
        enlist(sweep, &turns, workload->replica_sets.items[i]);
        enlist_pods(sweep, &turns, workload->replica_sets.items[i]);
    }
    turns_sort(&turns);
    return turns;
}

void sweep_workload(struct builder *builder, struct workload *workload)
{
    struct sweep sweep = {.builder = builder, .workload = workload};
    turn_list turns = gather_turns(&sweep);
    for (size_t i = 0; i < turns.count && !(sweep.state && sweep.state->is_gone); i++) {
        const struct state *before = working_of(turns.items[i].life)->tally->state;
        if (take_turn(&sweep, &turns.items[i]) && sweep.state)
            record(&sweep, &turns.items[i], before);
    }
    workload->steps.items =
        arena_copy(builder->arena, sweep.steps.items, sweep.steps.count * sizeof(struct step));
    workload->steps.count = workload->steps.capacity = sweep.steps.count;
    workload->samples.items = arena_copy(builder->arena, sweep.samples.items,
                                         sweep.samples.count * sizeof(struct sample));
    workload->samples.count = workload->samples.capacity = sweep.samples.count;
    workload->deleting_since = deletion_start(workload->life);
    free(sweep.steps.items);
    free(sweep.samples.items);
    free(turns.items);
}
