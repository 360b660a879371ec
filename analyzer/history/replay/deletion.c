/* Whether a delete removes an object or only marks it, also where the log has no answer. */
#include "history/order/order.h"
#include "history/replay/replay.h"
#include "kube/termination.h"

static const struct life_entry *entry_after(const struct tracked_object *tracked,
                                            const struct life_entry *entry)
{
    const life_entry_list *entries = &tracked->working->entries;
    return entry + 1 < entries->items + entries->count ? entry + 1 : NULL;
}

/* At the Metadata level a dry run looks like the real thing, until the object turns up unharmed. */
static bool is_disproved(const struct tracked_object *tracked, const struct life_entry *deletion)
{
    for (const struct life_entry *later = deletion; (later = entry_after(tracked, later));) {
        const struct observation *observation = later->observation;
        const struct facts *facts = observation->facts;
        if (observation->verb >= VERB_DELETE && actor_role(observation->actor) == ROLE_KUBELET)
            return false;
        bool is_surely_later = later->at > deletion->observation->at + SECOND ||
                               (later->snapshot && !entry_after(tracked, later));
        if (observation->body == BODY_STORED && facts && (facts->known & FACT_DELETING) &&
            is_surely_later)
            return !moment_known(facts->deleting);
    }
    return false;
}

static bool was_never_placed(const struct tracked_object *pod, const struct state *state,
                             const struct life_entry *deletion)
{
    if (state_knows(state, FACT_NODE))
        return !state->facts->pod || !state->facts->pod->node;
    const struct life_entry *first = pod->working->entries.items;
    for (const struct life_entry *entry = first; entry < deletion; entry++) {
        if (entry->observation->subresource == SUBRESOURCE_BINDING ||
            actor_role(entry->observation->actor) == ROLE_KUBELET)
            return false;
    }
    return is_creation(first->observation);
}

/* A pod that a later dump lacks, with no last delete by its kubelet, went at once. */
static bool removes_pod(const struct tracked_object *pod, const struct state *state,
                        const struct life_entry *deletion, amount grace)
{
    enum role role = actor_role(deletion->observation->actor);
    return grace == 0 || role == ROLE_KUBELET || role == ROLE_POD_COLLECTOR ||
           pod_is_finished(state->facts->pod) ||
           (!entry_after(pod, deletion) &&
            (pod->working->missing_from || was_never_placed(pod, state, deletion)));
}

/* Finalizers hold an object back, and then the garbage collector has the last word on it. */
static bool is_held_back(const struct tracked_object *tracked, const struct life_entry *deletion)
{
    enum propagation propagation = deletion->observation->details->propagation;
    const struct life_entry *later = entry_after(tracked, deletion);
    while (later && later->observation->verb >= VERB_DELETE &&
           later->observation->body != BODY_STORED)
        later = entry_after(tracked, later);
    return later || propagation == PROPAGATION_FOREGROUND || propagation == PROPAGATION_ORPHAN ||
           tracked->life.kind == KIND_NAMESPACE;
}

static void mark(struct builder *builder, const struct life *life, struct state *state,
                 amount grace)
{
    struct facts marking = {.known = FACT_DELETING,
                            .deleting = amount_known(grace)
                                            ? moment_whole_second(state->at) + grace * SECOND
                                            : MOMENT_UNKNOWN,
                            .grace_seconds = (int32_t)GREATER(grace, 0)};
    state->is_deleting = true;
    state_learn(builder, life, state, &marking, FACT_DELETING);
}

bool state_delete(struct builder *builder, const struct tracked_object *tracked,
                  struct state *state, const struct life_entry *entry)
{
    const struct life *life = &tracked->life;
    const struct observation *write = entry->observation;
    bool is_pod = life->kind == KIND_POD;
    if (write->body == BODY_STORED && write->facts && !write->is_from_collection) {
        const struct facts *facts = write->facts;
        state->is_gone = !observation_is_logged(write) || !moment_known(facts->deleting) ||
                         (is_pod && facts->grace_seconds == 0);
        state->is_deleting = true;
        state_learn(builder, life, state, facts, FACT_ALL);
        return true;
    }
    enum truth is_taken = write->verb == VERB_DELETE_COLLECTION
                              ? is_collected(builder, tracked, state, entry)
                              : TRUTH_YES;
    if (is_taken == TRUTH_UNKNOWN && !state->is_deleting) {
        state_forget(builder, life, state, FACT_DELETING | (is_pod ? 0U : FACT_REPLICAS));
        tracked->working->may_be_deleted = true;
        return true;
    }
    if (is_taken != TRUTH_YES)
        return false;
    if (write->facts)
        state_learn(builder, life, state, write->facts, ~state->facts->known);
    if (is_disproved(tracked, entry))
        return false;

    amount grace = is_pod ? write->details->grace_seconds : 0;
    if (!amount_known(grace))
        grace = pod_grace_seconds(state->spec ? state->spec->root : NULL);
    state->is_gone =
        is_pod ? removes_pod(tracked, state, entry, grace) : !is_held_back(tracked, entry);
    if (state->is_deleting && !state->is_gone)
        return false;
    if (state->is_deleting)
        state_learn(builder, life, state, state->facts, FACT_DELETING);
    else
        mark(builder, life, state, grace);
    return true;
}
