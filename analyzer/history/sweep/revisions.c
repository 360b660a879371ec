/* A workload's rollouts: which revisions there were, and what holds each. */
#include "history/sweep/revisions.h"
#include "history/chain.h"
#include "history/infer/infer.h"
#include "history/order/order.h"

struct rollout *add_rollout(struct revision_search *search, int32_t revision,
                            const struct pod_group *group, const struct observation *proof)
{
    struct workload *workload = search->workload;
    const struct life *holder = group ? group->holder : NULL;
    const struct state *specified = holder ? life_last_with_spec(holder) : NULL;
    LIST_PUSH(
        search->builder->arena, workload->rollouts,
        (struct rollout){.revision = revision,
                         .group = group,
                         .replica_set = holder && holder->kind == KIND_REPLICA_SET ? holder : NULL,
                         .spec = specified ? specified->spec : NULL,
                         .proof = proof,
                         .started_at = MOMENT_UNKNOWN,
                         .begun_by = MOMENT_UNKNOWN,
                         .ended_at = MOMENT_UNKNOWN,
                         .superseded_at = MOMENT_UNKNOWN,
                         .stalled_at = MOMENT_UNKNOWN});
    *table_slot(&search->builder->scratch, &search->by_revision, TABLE_KEY(revision)) = workload;
    return &LIST_LAST(workload->rollouts);
}

bool has_revision(const struct revision_search *search, int32_t revision)
{
    return table_get(&search->by_revision, TABLE_KEY(revision)) != NULL;
}

/* A ReplicaSet that is used again lists the numbers that it had. Returns the last of them. */
static int32_t add_former_revisions(struct revision_search *search, const struct life *set,
                                    const struct state *state)
{
    const char *key = search->workload->kind->history_annotation;
    const char *list = text_or(key ? state_annotation(state, key) : NULL, "");
    bool is_adopted =
        moment_known(set->created) && set->created + CLOCK_SLACK < search->workload->life->created;
    int32_t previous = 0;
    for (const char *at = list; *at; at += *at == ',') {
        struct span number = {at, strcspn(at, ",")};
        int64_t revision;
        at += number.length;
        if (!span_to_integer(number, &revision) || revision <= previous ||
            revision >= state->revision)
            continue;
        if (!has_revision(search, (int32_t)revision) && !is_adopted) {
            struct rollout *former =
                add_rollout(search, (int32_t)revision, pod_group_of(set), state->proof);
            former->rollback_of = previous;
            former->started_at =
                previous || !moment_known(set->created) ? MOMENT_UNKNOWN : set->states.items[0].at;
        }
        previous = (int32_t)revision;
    }
    return previous;
}

/* Whether the workload had yet to mirror the revision that a ReplicaSet's state shows. */
static bool is_behind(const struct life *workload, const struct state *state)
{
    const struct state *mirror = life_state_at(workload, state->at);
    return mirror && mirror->revision && mirror->revision < state->revision;
}

/* The controller has no other reason to update one. */
static bool is_renumbering(const struct life *holder, const struct state *state)
{
    return holder->kind == KIND_CONTROLLER_REVISION && state->write &&
           state->write->verb == VERB_UPDATE && !write_is_by_client(state->write) &&
           actor_role(state->write->actor) != ROLE_GARBAGE_COLLECTOR;
}

/* Whether the write behind `state` gave the holder its number, and did not merely show it. */
static bool is_numbered_on_record(const struct life *workload, const struct life *set,
                                  const struct state *state)
{
    const struct state *before = life_state_before(set, state);
    if (!state->write)
        return false;
    if (is_renumbering(set, state))
        return true;
    if (!before)
        return is_creation(state->write);
    return before->revision || before->owner != workload || is_behind(workload, state);
}

/* `state` is the first of the holder to show its revision under this workload. */
static void add_revision(struct revision_search *search, const struct life *set,
                         const struct state *state, int32_t had)
{
    const struct life *workload = search->workload->life;
    int32_t former = add_former_revisions(search, set, state);
    if (has_revision(search, state->revision))
        return;
    struct rollout *rollout = add_rollout(search, state->revision, pod_group_of(set), state->proof);
    rollout->rollback_of = had < state->revision && had > former ? had
                           : has_revision(search, former)        ? former
                                                                 : 0;
    rollout->spec = state->spec ? state->spec : rollout->spec;
    rollout->begun_by = state->at;

    if (is_numbered_on_record(workload, set, state))
        rollout->started_at = state->at;
    else if (!former && rollout->replica_set && moment_known(set->created))
        rollout->started_at = GREATER(set->states.items[0].at, workload->states.items[0].at);
    if (!rollout->rollback_of && (former || is_renumbering(set, state)))
        rollout->trigger = TRIGGER_ROLLBACK;
}

/* Up to 1.24 an Event does not tell a new ReplicaSet from an old one that grows. A rise that comes
 * after an older one of the Deployment's was seen is a rollout either way. */
static bool rises_beside_older(const struct workload *workload, const struct life *set)
{
    const struct working_state *working = working_of(set);
    const struct life *oldest = workload->replica_sets.items[0];
    if (oldest == set && workload->replica_sets.count > 1)
        oldest = workload->replica_sets.items[1];
    return working->resizes.count && working->resizes.items[0].is_up &&
           !amount_known(working->resizes.items[0].from) &&
           working_of(oldest)->first_seen < working->first_seen - CLOCK_SLACK;
}

/* A number that a client wrote onto a holder begins no rollout. */
static void add_revisions_of(struct revision_search *search, const struct life *set,
                             bool are_logged)
{
    int32_t had = 0;
    bool shows_revisions = false;
    for (size_t i = 0; i < set->states.count; i++) {
        const struct state *state = &set->states.items[i];
        shows_revisions |= state->revision ||
                           (set->kind == KIND_REPLICA_SET && state_knows(state, FACT_ANNOTATIONS));
        if (state->owner != search->workload->life || !state->revision)
            continue;
        bool is_by_client = actor_role(state_actor(state)) == ROLE_CLIENT;
        bool is_logged = state->write && state->write->body != BODY_NONE && !is_by_client;
        if (state->revision != had && is_logged == are_logged && !(had && is_by_client))
            add_revision(search, set, state, had);
        had = state->revision;
    }
    /* Known only from Events or bare writes, it is a rollout still, if its birth is on record. */
    const struct state *first = set->states.items;
    if (shows_revisions || are_logged)
        return;
    if (set->kind == KIND_CONTROLLER_REVISION) {
        struct rollout *rollout = add_rollout(search, 0, pod_group_of(set), first->proof);
        rollout->begun_by = moment_known(set->created) ? set->created : first->at;
        rollout->started_at =
            first->write && is_creation(first->write) ? first->at : MOMENT_UNKNOWN;
    } else if (moment_known(set->created) || rises_from_nothing(search->builder, tracked_of(set)))
        add_rollout(search, 0, pod_group_of(set), first->proof)->started_at = first->at;
    else if (rises_beside_older(search->workload, set))
        add_rollout(search, 0, pod_group_of(set), first->proof)->started_at =
            working_of(set)->resizes.items[0].at;
}

static int by_revision(const void *left, const void *right)
{
    const struct rollout *a = left, *b = right;
    if (!a->revision != !b->revision)
        return a->revision ? -1 : 1;
    int order = a->revision ? COMPARE(a->revision, b->revision)
                            : COMPARE(earliest_known(a), earliest_known(b));
    return order || a->revision ? order : text_compare(a->group->name, b->group->name);
}

/* A ControllerRevision in a dump is not dated yet, and has no state before the dump's. */
static moment ordering_time(const struct rollout *rollout)
{
    const struct life *holder = rollout_holder(rollout);
    bool is_undated = holder && !rollout->replica_set && !moment_known(rollout->started_at);
    return is_undated && moment_known(holder->created) ? holder->created : earliest_known(rollout);
}

/* Numbered rollouts go by number; each of the others goes before the first that began later. */
static void put_in_order(struct builder *builder, struct workload *workload)
{
    LIST_SORT(workload->rollouts, by_revision);
    workload->numbered.count = 0;
    size_t count = workload->rollouts.count, numbered = 0;
    const struct rollout *sorted =
        arena_copy(&builder->scratch, workload->rollouts.items, count * sizeof *sorted);
    while (numbered < count && sorted[numbered].revision)
        numbered++;
    for (size_t i = 0, j = numbered, out = 0; out < count; out++) {
        bool is_numbered_next =
            j == count || (i < numbered && ordering_time(&sorted[i]) <= earliest_known(&sorted[j]));
        workload->rollouts.items[out] = is_numbered_next ? sorted[i++] : sorted[j++];
        if (is_numbered_next)
            LIST_PUSH(builder->arena, workload->numbered, &workload->rollouts.items[out]);
    }
}

void find_rollouts(struct builder *builder, struct workload *workload)
{
    struct revision_search search = {
        .builder = builder, .workload = workload, .groups = group_pods(builder, workload)};
    struct pod_group *const *groups = workload->groups.items;
    size_t held = 0;
    /* Where two claim one number, the controller's write decides, and else the younger has it. */
    for (; held < workload->groups.count && groups[held]->holder; held++)
        add_revisions_of(&search, groups[held]->holder, true);
    while (held-- > 0)
        add_revisions_of(&search, groups[held]->holder, false);
    add_unheld_revisions(&search);
    put_in_order(builder, workload);
    read_numbering(workload);
    if (add_renumbered_revisions(&search)) {
        put_in_order(builder, workload);
        read_numbering(workload);
    }
    date_rollouts(builder, workload);
    describe_rollouts(builder, workload);
}
