/* While the log runs, a field changes only at a write that can reach it. So what a later record
 * shows also held before it, back to the last such write. */
#include "history/logged.h"
#include "history/replay/replay.h"

/* A spec that was computed from a request lacks what admission and field ownership did to it. The
 * controller's next status update shows the real one. */
static bool corrects(const struct state *later, const struct state *state)
{
    const struct observation *shown = later->write, *write = state->write;
    return shown && write && shown->subresource == SUBRESOURCE_STATUS && shown->kind != KIND_POD &&
           write->subresource == SUBRESOURCE_NONE &&
           (write->body == BODY_PATCH || write->body == BODY_SENT) &&
           state_knows(later, FACTS_OF_SPEC) &&
           (!state_knows(state, FACT_GENERATION) ||
            later->facts->generation - 1 <= state->facts->generation);
}

static bool is_unbroken(const struct builder *builder, const struct life *life,
                        const struct state *state, const struct state *later)
{
    return !state->marks_loss && logged_around(builder, life->kind, state->at).until >= later->at;
}

/* A request to delete, other than the kubelet's last one, finds the object not yet deleted. */
static bool begins_deletion(const struct state *later)
{
    const struct observation *write = later->write;
    if (!write || !later->is_deleting || actor_role(write->actor) == ROLE_KUBELET ||
        !observation_is_removal(write))
        return false;
    const struct facts *facts = later->facts;
    return !moment_known(facts->deleting) ||
           facts->deleting - facts->grace_seconds * SECOND >= later->at - CLOCK_SLACK;
}

void apply_hindsight(struct builder *builder, struct tracked_object *tracked)
{
    static const struct facts not_deleting = {.known = FACT_DELETING, .deleting = MOMENT_UNKNOWN};
    struct life *life = &tracked->life;
    for (size_t i = life->states.count; i-- > 1;) {
        const struct state *later = &life->states.items[i];
        struct state *state = &life->states.items[i - 1];
        if (!is_unbroken(builder, life, state, later))
            continue;
        struct state before = *state;
        unsigned learnt =
            later->facts->known & ~state->facts->known & ~write_reach(builder, later->write);
        if (!(builder->history->coverage->status_logged & KIND_BIT(life->kind)))
            learnt &= ~FACTS_OF_STATUS;
        if (corrects(later, state))
            learnt |= FACTS_OF_SPEC;
        if (learnt)
            state_learn(builder, life, state, later->facts, learnt);
        if (!state_knows(state, FACT_DELETING) && begins_deletion(later))
            state_learn(builder, life, state, &not_deleting, FACT_DELETING);
        state->is_inferred |= (!amount_known(before.replicas) && amount_known(state->replicas)) ||
                              before.standing.ready != state->standing.ready;
    }
}
