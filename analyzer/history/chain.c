#include "history/chain.h"

#include "base/bisect.h"
#include "history/builder.h"

bool write_is_by_client(const struct observation *write)
{
    return write && actor_role(write->actor) == ROLE_CLIENT;
}

amount state_annotation_count(const struct state *state, const char *key)
{
    int64_t value;
    bool is_count = span_to_integer(span_of(state_annotation(state, key)), &value) && value >= 0;
    return is_count ? value : AMOUNT_UNKNOWN;
}

moment pod_deleted_at(const struct life *pod)
{
    const struct state *first = NULL;
    for (const struct state *state = life_last_state(pod); state && state_is_leaving(state);
         state = life_state_before(pod, state))
        first = state;
    if (!first)
        return MOMENT_NEVER;

    const struct facts *facts = first->facts;
    if (!first->write && moment_known(facts->deleting) && facts->grace_seconds > 0)
        return LESSER(first->at, facts->deleting - facts->grace_seconds * SECOND);
    return first->at;
}

static bool is_resize(const struct life *life, const struct state *state, enum direction direction)
{
    const struct state *before = life_state_before(life, state);
    if (!before)
        return direction == DIRECTION_UP && state->write && state->write->verb == VERB_CREATE;
    return amount_known(before->replicas) && amount_known(state->replicas) &&
           COMPARE(state->replicas, before->replicas) == (int)direction;
}

const struct state *chain_resize(const struct life *replica_set, moment at,
                                 enum direction direction)
{
    if (!replica_set || !moment_known(at))
        return NULL;
    for (const struct state *state = life_state_at(replica_set, at + INFERENCE_SLACK);
         state && state->at >= at - RESIZE_REACH; state = life_state_before(replica_set, state)) {
        /* The server can answer a request after a watcher has acted on it. */
        bool may_precede = state->at <= at || !state->write || state->write->received <= at;
        if (may_precede && is_resize(replica_set, state, direction))
            return state;
    }
    return NULL;
}

static const struct state *last_by(const state_list *states, moment at)
{
    size_t leading;
    BISECT(leading, states->count, states->items[leading]->at <= at);
    return leading ? states->items[leading - 1] : NULL;
}

/* A scaling is answered at once. What the controller does later goes back to the template or the
 * pause. */
const struct observation *chain_request(const struct workload *workload, moment at)
{
    const struct state *state = last_by(&workload->spec_changes, at);
    if (!state)
        return NULL;
    bool is_recent = at - state->at <= ANSWER_TIME;
    if (!is_recent)
        state = last_by(&workload->turning_points, at);
    const struct observation *write = state->write;
    if (!write || write->subresource == SUBRESOURCE_STATUS)
        return NULL;
    bool is_change_shown =
        state_template_id(life_state_before(workload->life, state)) && state_template_id(state);
    return is_recent || is_change_shown || write->verb == VERB_CREATE ? write : NULL;
}

const struct observation *chain_origin(const struct workload *workload, const struct state *resize)
{
    if (!resize)
        return NULL;
    if (resize->write && actor_role(resize->write->actor) != ROLE_ROLLOUT_CONTROLLER)
        return resize->write;
    return chain_request(workload, resize->at);
}

const struct observation *chain_client_write(const struct life *life, moment at, int64_t reach)
{
    const struct tracked_object *tracked = tracked_of(life);
    const struct observation *const **places = tracked->client_writes.items, *const *last = NULL;
    size_t i;
    BISECT(i, tracked->client_writes.count, (*places[i])->at <= at);
    while (i-- > 0 && (*places[i])->at >= at - reach)
        last = last && last > places[i] ? last : places[i];
    return last ? *last : NULL;
}

const struct observation *chain_relabelling(const struct life *life, const struct state *state)
{
    for (; state; state = life_state_before(life, state)) {
        const struct state *before = life_state_before(life, state);
        if (before && before->labels && write_is_by_client(state->write) &&
            !node_equal(before->labels, state->labels))
            return state->write;
    }
    return NULL;
}

static amount lesser_amount(amount a, amount b)
{
    return amount_known(a) && amount_known(b) ? LESSER(a, b) : AMOUNT_UNKNOWN;
}

static void leeway_allow(struct leeway *leeway, const struct state *state)
{
    static const struct strategy unknown = {.max_surge.value = AMOUNT_UNKNOWN,
                                            .max_unavailable.value = AMOUNT_UNKNOWN};
    const struct strategy *strategy = state->spec ? &state->spec->strategy : &unknown;
    struct bounds bounds = bounds_resolve(strategy, state->replicas);
    bool is_ceiling_known = amount_known(leeway->ceiling) && amount_known(bounds.ceiling);

    leeway->ceiling = is_ceiling_known ? GREATER(leeway->ceiling, bounds.ceiling) : AMOUNT_UNKNOWN;
    leeway->floor = lesser_amount(leeway->floor, bounds.floor);
    leeway->least_desired = lesser_amount(leeway->least_desired, state->replicas);
    leeway->may_recreate |=
        strategy->type == STRATEGY_RECREATE || strategy->type == STRATEGY_UNKNOWN;
    leeway->may_roll |= strategy->type != STRATEGY_RECREATE;
}

/* Whether the status shows that the controller had caught up with this very spec. A Scale carries
 * no generation, so a state made from one still has the old numbers. */
static bool is_observed(const struct life *life, const struct state *state)
{
    const struct workload_status *status = state_workload_status(life, state);
    if (state->write && state->write->subresource != SUBRESOURCE_STATUS)
        return false;
    return status && state->facts->generation > 0 &&
           status->observed_generation >= state->facts->generation;
}

static const struct state *oldest_in_cache(const struct life *life, moment at)
{
    const struct state *state = life_state_at(life, at);
    if (!state)
        return life->states.items;
    while (state != life->states.items && state->at > at - CACHE_LAG_LIMIT &&
           !is_observed(life, state))
        state--;
    return state;
}

static struct leeway leeway_among(const struct life *life, moment at, amount desired)
{
    struct leeway leeway = {.floor = INT64_MAX, .least_desired = INT64_MAX};
    const struct state *oldest = oldest_in_cache(life, at);
    const struct state *last = life_last_state(life);
    for (const struct state *state = oldest; state <= last; state++) {
        if (state != oldest && state->at > at + SECOND)
            break;
        bool had_arrived =
            state == oldest || state->at <= at || (state->write && state->write->received <= at);
        if (had_arrived && (!amount_known(desired) || state->replicas == desired))
            leeway_allow(&leeway, state);
    }
    return leeway;
}

struct leeway chain_leeway(const struct workload *workload, moment at, const struct state *resize)
{
    const char *stamp = workload->kind->desired_annotation;
    amount stamped = resize && stamp ? state_annotation_count(resize, stamp) : AMOUNT_UNKNOWN;
    struct leeway leeway = leeway_among(workload->life, at, stamped);
    if (leeway.may_roll || leeway.may_recreate)
        return leeway;
    return leeway_among(workload->life, at, AMOUNT_UNKNOWN);
}
