/* A Deployment's rollouts: which revisions there were, on which ReplicaSet, from when, and what
 * each changed. */
#include "history/infer/infer.h"
#include "history/order/order.h"
#include "history/sweep/sweep.h"

#include <stdlib.h>

struct search {
    struct builder *builder;
    struct workload *workload;
    struct table by_revision; /* those found so far */
};

static struct rollout *add_rollout(struct search *search, int32_t revision, const struct life *set,
                                   const struct observation *proof)
{
    struct workload *workload = search->workload;
    LIST_PUSH(search->builder->arena, workload->rollouts,
              (struct rollout){.revision = revision,
                               .replica_set = set,
                               .proof = proof,
                               .started_at = MOMENT_UNKNOWN,
                               .begun_by = MOMENT_UNKNOWN,
                               .ended_at = MOMENT_UNKNOWN,
                               .superseded_at = MOMENT_UNKNOWN,
                               .stalled_at = MOMENT_UNKNOWN});
    *table_slot(&search->builder->scratch, &search->by_revision, TABLE_KEY(revision)) = workload;
    const struct state *specified = set ? life_last_with_spec(set) : NULL;
    LIST_LAST(workload->rollouts).spec = specified ? specified->spec : NULL;
    return &LIST_LAST(workload->rollouts);
}

static bool has_revision(const struct search *search, int32_t revision)
{
    return table_get(&search->by_revision, TABLE_KEY(revision)) != NULL;
}

/* A ReplicaSet that is used again lists the numbers that it had. Returns the last of them. */
static int32_t add_former_revisions(struct search *search, const struct life *set,
                                    const struct state *state)
{
    const char *list = text_or(state_annotation(state, REVISION_HISTORY_ANNOTATION), "");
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
            struct rollout *former = add_rollout(search, (int32_t)revision, set, state->proof);
            former->rollback_of = previous;
            former->started_at =
                previous || !moment_known(set->created) ? MOMENT_UNKNOWN : set->states.items[0].at;
        }
        previous = (int32_t)revision;
    }
    return previous;
}

/* Whether the Deployment had yet to mirror the revision that a ReplicaSet's state shows. */
static bool is_behind(const struct life *workload, const struct state *state)
{
    const struct state *mirror = life_state_at(workload, state->at);
    return mirror && mirror->revision && mirror->revision < state->revision;
}

/* Whether the write behind `state` gave the ReplicaSet its number, and did not merely show it. */
static bool is_numbered_on_record(const struct life *workload, const struct life *set,
                                  const struct state *state)
{
    const struct state *before = life_state_before(set, state);
    if (!state->write)
        return false;
    if (!before)
        return is_creation(state->write);
    return before->revision || before->owner != workload || is_behind(workload, state);
}

/* `state` is the first of the ReplicaSet to show its revision under this Deployment. */
static void add_revision(struct search *search, const struct life *set, const struct state *state,
                         int32_t had)
{
    const struct life *workload = search->workload->life;
    int32_t former = add_former_revisions(search, set, state);
    if (has_revision(search, state->revision))
        return;
    struct rollout *rollout = add_rollout(search, state->revision, set, state->proof);
    rollout->rollback_of = had < state->revision && had > former ? had
                           : has_revision(search, former)        ? former
                                                                 : 0;
    rollout->spec = state->spec ? state->spec : rollout->spec;
    rollout->begun_by = state->at;

    if (is_numbered_on_record(workload, set, state))
        rollout->started_at = state->at;
    else if (!former && moment_known(set->created))
        rollout->started_at = GREATER(set->states.items[0].at, workload->states.items[0].at);
    if (!rollout->rollback_of && former)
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

/* A number that a client wrote onto a ReplicaSet begins no rollout. */
static void add_revisions_of(struct search *search, const struct life *set, bool are_logged)
{
    int32_t had = 0;
    bool shows_revisions = false;
    for (size_t i = 0; i < set->states.count; i++) {
        const struct state *state = &set->states.items[i];
        shows_revisions |= state_knows(state, FACT_ANNOTATIONS);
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
    if (moment_known(set->created) || rises_from_nothing(search->builder, tracked_of(set)))
        add_rollout(search, 0, set, first->proof)->started_at = first->at;
    else if (rises_beside_older(search->workload, set))
        add_rollout(search, 0, set, first->proof)->started_at =
            working_of(set)->resizes.items[0].at;
}

/* The Deployment mirrors the newest revision, which serves where its ReplicaSet is missing. */
static void add_mirrored_revisions(struct search *search)
{
    struct workload *workload = search->workload;
    const struct life *life = workload->life;
    bool is_bare = !workload->rollouts.count;
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        const struct workload_status *status = state_workload_status(life, state);
        if (!state->revision || has_revision(search, state->revision) || !status ||
            status->observed_generation < state->facts->generation ||
            (!is_bare && observation_is_logged(state->proof)))
            continue;
        struct rollout *rollout = add_rollout(search, state->revision, NULL, state->proof);
        rollout->spec = state->spec && !state->spec->strategy.paused ? state->spec : NULL;
        rollout->begun_by = state->at;
        if (state->revision == 1)
            rollout->started_at = life->created;
        else if (state->write && i && state[-1].revision)
            rollout->started_at = state->at;
    }
}

static int by_revision(const void *left, const void *right)
{
    const struct rollout *a = left, *b = right;
    if (!a->revision != !b->revision)
        return a->revision ? -1 : 1;
    int order =
        a->revision ? COMPARE(a->revision, b->revision) : COMPARE(a->started_at, b->started_at);
    return order || a->revision ? order : text_compare(a->replica_set->name, b->replica_set->name);
}

static moment earliest_known(const struct rollout *rollout)
{
    return moment_known(rollout->started_at) ? rollout->started_at : rollout->begun_by;
}

/* Numbered rollouts go by number; each of the others goes before the first that began later. */
static void put_in_order(struct builder *builder, struct workload *workload)
{
    LIST_SORT(workload->rollouts, by_revision);
    size_t count = workload->rollouts.count, numbered = 0;
    const struct rollout *sorted =
        arena_copy(&builder->scratch, workload->rollouts.items, count * sizeof *sorted);
    while (numbered < count && sorted[numbered].revision)
        numbered++;
    for (size_t i = 0, j = numbered, out = 0; out < count; out++) {
        bool is_numbered_next =
            j == count || (i < numbered && earliest_known(&sorted[i]) <= sorted[j].started_at);
        workload->rollouts.items[out] = is_numbered_next ? sorted[i++] : sorted[j++];
        if (is_numbered_next)
            LIST_PUSH(builder->arena, workload->numbered, &workload->rollouts.items[out]);
    }
}

/* An Event's time may be cut to the second; the log then has the write itself. */
static moment resize_written_at(const struct life *set, moment evented)
{
    for (size_t i = life_states_until(set, evented - SECOND);
         i < set->states.count && set->states.items[i].at <= evented + SECOND; i++) {
        const struct observation *write = set->states.items[i].write;
        if (write && !write->subresource && actor_role(write->actor) == ROLE_DEPLOYMENT_CONTROLLER)
            return set->states.items[i].at;
    }
    return evented;
}

/* A rollback shows in Events as the first rise of its ReplicaSet after the rollout before began. */
static moment rollback_start(const struct builder *builder, const struct rollout *rollout,
                             const struct rollout *previous, moment by)
{
    if (!rollout->replica_set || !previous || previous->revision != rollout->revision - 1 ||
        !moment_known(previous->started_at))
        return MOMENT_UNKNOWN;
    const struct working_state *working = working_of(rollout->replica_set);
    const struct working_state *other =
        previous->replica_set ? working_of(previous->replica_set) : NULL;
    for (size_t i = 0; other && i < working->resizes.count; i++) {
        const struct resize *rise = &working->resizes.items[i];
        if (!rise->is_up || rise->at <= previous->started_at + SECOND)
            continue;
        /* Scaling in mid-rollout raises both ReplicaSets at once. */
        bool is_scaling = false;
        for (size_t j = 0; j < other->resizes.count; j++)
            is_scaling |= other->resizes.items[j].is_up &&
                          llabs(other->resizes.items[j].at - rise->at) < SECOND;
        if (!is_scaling)
            return rise->at - SECOND <= LESSER(by, evented_until(builder, previous->started_at))
                       ? resize_written_at(rollout->replica_set, LESSER(rise->at, by))
                       : MOMENT_UNKNOWN;
    }
    return MOMENT_UNKNOWN;
}

static void bound_starts(struct rollout *rollouts, size_t count)
{
    moment next = MOMENT_NEVER;
    for (size_t i = count; i-- > 0;) {
        moment known = earliest_known(&rollouts[i]);
        next = rollouts[i].begun_by = moment_known(known) ? LESSER(known, next) : next;
    }
}

/* The newest rollout had begun when the Deployment last reported progress on its ReplicaSet. */
static void bound_newest(struct rollout *newest, const struct life *workload)
{
    const struct state *last = life_last_state(workload);
    const struct workload_status *status = state_workload_status(workload, last);
    const struct condition *progress =
        status && last->revision == newest->revision ? status->progressing : NULL;
    if (progress && moment_known(progress->updated) && condition_is_about(progress, newest) &&
        text_starts_with(progress->message, "ReplicaSet"))
        newest->begun_by = LESSER(newest->begun_by, progress->updated);
}

static void date_rollouts(const struct builder *builder, struct workload *workload)
{
    struct rollout *rollouts = workload->rollouts.items;
    size_t count = workload->rollouts.count;
    if (count)
        bound_newest(&rollouts[count - 1], workload->life);
    /* A creationTimestamp is cut to the second, and so may fall before the rollout that it
     * followed. */
    for (size_t i = 1; i < count; i++) {
        if (moment_known(rollouts[i].started_at))
            rollouts[i].started_at = GREATER(rollouts[i].started_at, rollouts[i - 1].started_at);
    }
    bound_starts(rollouts, count);
    for (size_t i = 1; i < count; i++) {
        if (!moment_known(rollouts[i].started_at) && rollouts[i].rollback_of)
            rollouts[i].started_at =
                rollback_start(builder, &rollouts[i], &rollouts[i - 1], rollouts[i].begun_by);
    }
    bound_starts(rollouts, count);
}

static void describe_change(struct builder *builder, struct rollout *rollout,
                            const struct rollout *previous, const struct life *workload)
{
    bool follows = previous && previous->revision && previous->revision == rollout->revision - 1;
    const struct node *template = rollout->spec ? rollout->spec->template : NULL;
    if (follows && template && previous->spec && previous->spec->template) {
        rollout->changes = template_diff(builder->arena, previous->spec->template, template);
        rollout->are_changes_known = true;
    }
    bool came_with_workload = moment_known(workload->created) &&
                              moment_known(rollout->started_at) &&
                              rollout->started_at <= workload->created + CLOCK_SLACK;
    if (!previous && (rollout->revision == 1 || came_with_workload))
        rollout->trigger = TRIGGER_CREATE;
    else if (rollout->rollback_of || rollout->trigger == TRIGGER_ROLLBACK)
        rollout->trigger = TRIGGER_ROLLBACK;
    else if (rollout->are_changes_known && rollout->replica_set)
        rollout->trigger =
            template_is_restart(&rollout->changes) ? TRIGGER_RESTART : TRIGGER_TEMPLATE;
    else if (template && rollout->replica_set &&
             !node_get(node_at(template, "metadata.annotations"), TEMPLATE_RESTARTED_AT))
        rollout->trigger = TRIGGER_TEMPLATE;
}

/* As `kubectl rollout history` has it: what the ReplicaSet said last under that number. The
 * Deployment speaks for a ReplicaSet that is missing. */
static void read_change_causes(struct workload *workload, const struct life *life)
{
    for (const struct state *state = life->states.items, *last = life_last_state(life);
         state <= last; state++) {
        if (state < last && state[1].revision == state->revision)
            continue;
        struct rollout *rollout = (struct rollout *)workload_rollout(workload, state->revision);
        if (rollout && life == (rollout->replica_set ? rollout->replica_set : workload->life)) {
            rollout->change_cause = state_annotation(state, CHANGE_CAUSE_ANNOTATION);
            rollout->annotations = state->annotations;
        }
    }
}

static void take_annotations_at_start(struct rollout *rollout, const struct life *workload)
{
    const struct state *then =
        moment_known(rollout->started_at) ? life_state_at(workload, rollout->started_at) : NULL;
    if (then && then->annotations)
        rollout->annotations = then->annotations;
}

void find_rollouts(struct builder *builder, struct workload *workload)
{
    struct search search = {.builder = builder, .workload = workload};
    /* Where two claim one number, the controller's write decides, and else the younger has it. */
    for (size_t i = 0; i < workload->replica_sets.count; i++)
        add_revisions_of(&search, workload->replica_sets.items[i], true);
    for (size_t i = workload->replica_sets.count; i-- > 0;)
        add_revisions_of(&search, workload->replica_sets.items[i], false);
    add_mirrored_revisions(&search);
    put_in_order(builder, workload);
    date_rollouts(builder, workload);
    read_change_causes(workload, workload->life);
    for (size_t i = 0; i < workload->replica_sets.count; i++)
        read_change_causes(workload, workload->replica_sets.items[i]);
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        struct rollout *rollout = &workload->rollouts.items[i];
        describe_change(builder, rollout, i ? rollout - 1 : NULL, workload->life);
        take_annotations_at_start(rollout, workload->life);
    }
}
