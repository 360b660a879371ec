/* Entries for changes other than a new revision. */
#include "telling.h"

#include "base/bisect.h"
#include "history/actor.h"
#include "history/chain.h"
#include "kube/reasons.h"

/* A controller's answer or a dump may be the first to show what someone else did earlier. */
static struct entry *tell_change(struct telling *telling, const struct state *state,
                                 const char *what)
{
    const struct observation *write = state->write;
    enum role role = actor_role(state_actor(state));
    bool is_own_work =
        write && write->subresource != SUBRESOURCE_STATUS && role != ROLE_ROLLOUT_CONTROLLER;
    const char *how = is_own_work          ? telling_by(telling, write)
                      : state->is_inferred ? ""
                                           : ", at this time or before";
    struct entry *entry = tell(telling, ENTRY_CHANGE, state->at, "%s%s", what, how);
    entry->source = &state->proof->source;
    tell_source(telling, entry, is_own_work ? write : NULL);
    return entry;
}

/* An autoscaler's steps make one line until anything else changes the workload. */
struct scaling {
    int32_t replicas; /* the last that was known */
    struct entry *automatic;
    size_t entry_count, steps;
    int32_t least, most;
};

static void tell_scale(struct telling *telling, struct scaling *scaling, const struct state *state)
{
    int32_t before = scaling->replicas;
    /* A DaemonSet follows its nodes. Its first count of them is no change. */
    bool follows_nodes = telling->workload->kind->status.desired;
    if (!amount_known(state->replicas) ||
        (follows_nodes && !amount_known(before) && !state->replicas))
        return;
    scaling->replicas = state->replicas;
    if (!amount_known(before) || before == state->replicas)
        return;

    bool is_automatic = follows_nodes || actor_role(state_actor(state)) == ROLE_AUTOSCALER;
    struct entry *entry = scaling->automatic;
    if (is_automatic && entry && !telling->with_routine &&
        scaling->entry_count == telling->chapter->entries.count &&
        state->at - GREATER(entry->at, entry->until) <= EPISODE_GAP) {
        scaling->least = LESSER(scaling->least, state->replicas);
        scaling->most = GREATER(scaling->most, state->replicas);
        entry->until = state->at;
        entry->text = arena_format(telling->arena, "%s %zu times, within %d to %d",
                                   follows_nodes ? "its nodes change" : "the autoscaler scales",
                                   ++scaling->steps, scaling->least, scaling->most);
        return;
    }
    if (follows_nodes)
        entry = tell(telling, ENTRY_CHANGE, state->at, "nodes to run on %d → %d", before,
                     state->replicas);
    else
        entry =
            tell_change(telling, state,
                        arena_format(telling->arena, "scaled %d → %d", before, state->replicas));
    entry->is_remedy = !is_automatic && state->replicas > before;
    *scaling = (struct scaling){.replicas = state->replicas,
                                .automatic = is_automatic ? entry : NULL,
                                .entry_count = telling->chapter->entries.count,
                                .steps = 1,
                                .least = LESSER(before, state->replicas),
                                .most = GREATER(before, state->replicas)};
}

static void tell_settings(struct telling *telling, const struct state *before,
                          const struct state *state)
{
    static const char *const settings[] = {"strategy.type",
                                           "strategy.rollingUpdate.maxSurge",
                                           "strategy.rollingUpdate.maxUnavailable",
                                           "strategy.canary.maxSurge",
                                           "strategy.canary.maxUnavailable",
                                           "updateStrategy.type",
                                           "updateStrategy.rollingUpdate.maxSurge",
                                           "updateStrategy.rollingUpdate.maxUnavailable",
                                           "updateStrategy.rollingUpdate.partition",
                                           "ordinals.start",
                                           "minReadySeconds",
                                           "progressDeadlineSeconds"};

    /* A body that a client sent leaves out what has a default. */
    bool has_defaults = before->proof->body == BODY_STORED && state->proof->body == BODY_STORED;
    struct entry *entry = NULL;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        struct change change = {.before = node_scalar(node_at(before->spec->root, settings[i])),
                                .after = node_scalar(node_at(state->spec->root, settings[i]))};
        bool is_comparable =
            (change.before && change.after) || (has_defaults && !strchr(settings[i], '.'));
        if (!is_comparable || text_equal(change.before, change.after))
            continue;
        entry = entry ? entry : tell_change(telling, state, "strategy changed");
        tell_detail(telling, entry,
                    arena_format(telling->arena, "%s  %s", settings[i],
                                 change_values_text(telling->arena, &change)));
    }
}

static void tell_spec(struct telling *telling, const struct state *before,
                      const struct state *state)
{
    const struct spec *old = before->spec;
    const struct spec *spec = state->spec;
    if (spec->strategy.paused != old->strategy.paused)
        tell_change(telling, state, spec->strategy.paused ? "paused" : "resumed")->is_remedy = true;
    if (spec->strategy.paused && spec->template && old->template &&
        spec->template_id != old->template_id) {
        change_list changes = template_diff(telling->arena, old->template, spec->template);
        change_list masked = changes_mask(telling->view, &changes);
        tell_changes(telling, tell_change(telling, state, "template changed while paused"),
                     &masked);
    }
    tell_settings(telling, before, state);
}

/* Nothing is wanted of it any more, and its pods go within moments. */
static void count_after_deletion(const struct telling *telling, struct entry *entry)
{
    const life_list *pods = &telling->workload->pods;
    entry->desired = 0;
    entry->ready = pods->count && moment_known(entry->at) ? 0 : AMOUNT_UNKNOWN;
    for (size_t i = 0; amount_known(entry->ready) && i < pods->count; i++)
        if (pod_deleted_at(pods->items[i]) > entry->at + CACHE_LAG_LIMIT)
            entry->ready = AMOUNT_UNKNOWN;
}

static void tell_deletion(struct telling *telling, const struct state *leaving)
{
    const struct history *history = telling->workload->history;
    moment deleting_since = telling->workload->deleting_since;
    size_t past;
    BISECT(past, history->teardowns.count, history->teardowns.items[past].at < deleting_since);
    if (past < history->teardowns.count && history->teardowns.items[past].at == deleting_since) {
        const struct teardown *teardown = &history->teardowns.items[past];
        struct entry *entry =
            tell(telling, ENTRY_CHANGE, deleting_since, "its namespace is deleted%s",
                 telling_by(telling, teardown->write));
        tell_source(telling, entry, teardown->write);
        count_after_deletion(telling, entry);
        return;
    }
    if (leaving) {
        bool orphans = leaving->write && leaving->write->details->propagation == PROPAGATION_ORPHAN;
        struct entry *entry = tell_change(telling, leaving, "deleted");
        if (orphans && moment_known(leaving->at))
            entry_count_at(telling, entry, leaving->at - 1);
        else
            count_after_deletion(telling, entry);
        if (orphans)
            tell_detail(telling, entry,
                        telling->workload->replica_sets.count
                            ? "its ReplicaSets and pods are left running"
                            : "its pods are left running");
    }
}

static void tell_workload(struct telling *telling)
{
    const struct life *life = telling->workload->life;
    struct scaling scaling = {.replicas = AMOUNT_UNKNOWN};
    const struct state *shown = NULL; /* the last with a whole spec */
    const struct state *leaving = NULL;
    for (size_t i = 0; i < life->states.count && !leaving; i++) {
        const struct state *state = &life->states.items[i];
        if (i == 0 && state->write && state->write->verb == VERB_CREATE &&
            telling->workload->rollouts.count == 0)
            tell_change(telling, state, "created");
        tell_scale(telling, &scaling, state);
        if (state->spec && state->spec->root) {
            if (shown && state->spec != shown->spec)
                tell_spec(telling, shown, state);
            shown = state;
        }
        leaving = state_is_leaving(state) ? state : NULL;
    }
    tell_deletion(telling, leaving);
}

static const char *replica_set_change(struct telling *telling, const struct step *step)
{
    const struct state *before = step->before;
    const struct state *after = step->after;
    const struct life *workload = telling->workload->life;
    if (after->owner == workload && !before->owner && before->facts->known & FACT_OWNER &&
        !before->is_inferred)
        return "adopted";
    if (!write_is_by_client(after->write))
        return NULL;
    if (state_is_leaving(after))
        return state_is_leaving(before) ? NULL : "deleted";
    if (before->replicas != after->replicas && amount_known(before->replicas) &&
        amount_known(after->replicas))
        return arena_format(telling->arena, "scaled %d → %d", before->replicas, after->replicas);
    return "edited";
}

static const struct condition *create_failure(const struct life *life, const struct state *state)
{
    const struct workload_status *status = state ? state_workload_status(life, state) : NULL;
    const struct condition *failure = status ? status->replica_failure : NULL;
    return failure && failure->status == TRUTH_YES ? failure : NULL;
}

static void tell_replica_set(struct telling *telling, const struct step *step)
{
    int32_t revision = step->after->revision;
    const char *change = step->before ? replica_set_change(telling, step) : NULL;
    if (change) {
        struct entry *entry = tell(
            telling, ENTRY_CHANGE, step->at, "ReplicaSet %s %s%s", step->life->name, change,
            write_is_by_client(step->after->write) ? telling_by(telling, step->after->write) : "");
        entry->revision = revision;
        tell_source(telling, entry, step->after->write);
    }

    const struct condition *failure = create_failure(step->life, step->after);
    if (failure && !create_failure(step->life, step->before)) {
        moment at = step->after->write || !moment_known(failure->since) ? step->at : failure->since;
        struct entry *entry =
            revision ? tell(telling, ENTRY_TROUBLE, at, "revision %d cannot create pods", revision)
                     : tell(telling, ENTRY_TROUBLE, at, "%s cannot create pods", step->life->name);
        entry->revision = revision;
        entry->source = &step->after->proof->source;
        tell_detail(telling, entry, failure->message);
    }
}

/* A workload that makes its own pods has no condition for it, only an Event that repeats. */
static void tell_refused_pods(struct telling *telling)
{
    const struct workload *workload = telling->workload;
    const observation_list *events = &workload->life->events;
    moment last = MOMENT_UNKNOWN;
    for (size_t i = 0; kind_owned_by(workload->life->kind) == KIND_POD && i < events->count; i++) {
        const struct event_facts *event = events->items[i]->event;
        if (!text_equal(event->reason, REASON_FAILED_CREATE) ||
            event->last >= workload->deleting_since)
            continue;
        if (!moment_known(last) || event->first > last + EPISODE_GAP) {
            struct entry *entry = tell(telling, ENTRY_TROUBLE, event->first, "cannot create pods");
            entry->source = &events->items[i]->source;
            tell_detail(telling, entry, event->message);
        }
        last = event->last;
    }
}

const char *request_name(const struct observation *record)
{
    static const char *const verbs[] = {
        [VERB_SEEN] = "write",  [VERB_CREATE] = "create", [VERB_UPDATE] = "update",
        [VERB_PATCH] = "patch", [VERB_DELETE] = "delete", [VERB_DELETE_COLLECTION] = "delete",
    };
    if (record->subresource == SUBRESOURCE_EVICTION)
        return "eviction";
    return record->subresource == SUBRESOURCE_SCALE ? "scale" : verbs[record->verb];
}

/* Where a log has no bodies, who wrote and when is all that it tells. */
static void tell_bare_writes(struct telling *telling)
{
    const observation_list *records = &telling->workload->life->records;
    for (size_t i = 0; i < records->count; i++) {
        const struct observation *record = records->items[i];
        if (record->body != BODY_NONE || !observation_took_effect(record) ||
            !write_is_by_client(record) || record->at >= telling->workload->deleting_since ||
            table_get(&telling->told, TABLE_KEY(record)))
            continue;
        tell_source(telling,
                    tell(telling, ENTRY_CHANGE, record->at, "%s%s, content unknown",
                         request_name(record), telling_by(telling, record)),
                    record);
    }
}

void tell_writes(struct telling *telling)
{
    const struct workload *workload = telling->workload;
    tell_workload(telling);
    for (size_t i = 0; i < workload->steps.count; i++) {
        const struct step *step = &workload->steps.items[i];
        if (step->life && step->life->kind == KIND_REPLICA_SET &&
            step->at < workload->deleting_since)
            tell_replica_set(telling, step);
    }
    tell_refused_pods(telling);
    tell_bare_writes(telling);
}
