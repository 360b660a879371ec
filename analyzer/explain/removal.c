#include "explain/removal.h"

#include "base/bisect.h"
#include "history/actor.h"
#include "history/chain.h"

static bool ran_at(const struct workload *workload, moment at)
{
    const struct state *state = life_state_at(workload->life, at - 1);
    if (state)
        return !state_is_leaving(state);
    /* A log that starts late shows it first as it goes. */
    return workload->deleting_since <= at && workload->life->created < at;
}

const struct teardown *teardown_that_took(const struct workload *workload)
{
    const struct teardown *teardown = life_teardown(workload->life);
    return teardown && moment_known(teardown->at) && ran_at(workload, teardown->at) ? teardown
                                                                                    : NULL;
}

/* Its pods may go a moment before it does. */
static amount ready_before(const struct workload *workload, moment at)
{
    const struct sample *samples[] = {workload_sample_at(workload, at - 1),
                                      workload_sample_at(workload, at - DELETION_LEAD)};
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        if (samples[i] && samples[i]->counts.ready > 0)
            return samples[i]->counts.ready;
    return 0;
}

/* From `at` until it has a ready pod again, having been asked for some at `asked_at`. */
static struct stretch absence(const struct workload *workload, moment at, moment asked_at)
{
    const struct sample *sample = workload_sample_at(workload, asked_at);
    const struct sample *end = workload->samples.items + workload->samples.count;
    for (sample = sample ? sample : workload->samples.items; sample < end; sample++) {
        if (sample->at >= workload->deleting_since)
            break;
        if (sample->counts.ready > 0)
            return stretch_ended(at, GREATER(sample->at, asked_at));
        if (sample->counts.desired == 0 && sample->at > asked_at)
            return (struct stretch){.at = at, .seen_until = sample->at};
        if (!amount_known(sample->counts.ready) && sample + 1 < end &&
            sample[1].at - sample->at > ROUTINE_START)
            return (struct stretch){.at = at, .seen_until = GREATER(sample->at, asked_at)};
    }
    return stretch_from(workload->history, at, workload->deleting_since);
}

/* Where the log has no bodies, a state can show the effect of a request a moment after it. */
static const struct observation *request_behind(const struct life *life, const struct state *state)
{
    if (state->write && state->write->subresource != SUBRESOURCE_STATUS)
        return state->write;
    return chain_client_write(life, state->at, INFERENCE_SLACK);
}

/* Until it is brought back, if it is. */
static struct takedown begin_takedown(const struct life *life, const struct observation *write,
                                      moment at, amount ready)
{
    struct takedown takedown = {.life = life, .write = write, .ready = ready};
    takedown.stretch = stretch_from(life->history, at, life_namespace_deleted_at(life));
    return takedown;
}

static void add_scale_downs(struct arena *arena, const struct workload *workload,
                            takedown_list *list)
{
    const struct life *life = workload->life;
    struct takedown *open = NULL;
    amount size = AMOUNT_UNKNOWN;
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        if (state->at >= workload->deleting_since)
            break;
        if (!amount_known(state->replicas) || !moment_known(state->at))
            continue;
        if (open && state->replicas > 0) {
            open->restoration = request_behind(life, state);
            open->stretch = absence(workload, open->stretch.at, state->at);
            open->is_restored = true;
            open = NULL;
        } else if (size > 0 && state->replicas == 0) {
            const struct observation *write = request_behind(life, state);
            amount ready = ready_before(workload, state->at);
            if (write_is_by_client(write) && ready > 0) {
                LIST_PUSH(arena, *list, begin_takedown(life, write, state->at, ready));
                open = &LIST_LAST(*list);
            }
        }
        size = state->replicas;
    }
}

/* The state in which a person or a pipeline deleted it, other than with its namespace; or NULL. */
static const struct state *deletion_of(const struct life *life)
{
    const struct state *first = NULL;
    for (const struct state *state = life_last_state(life); state && state_is_leaving(state);
         state = life_state_before(life, state))
        first = state;
    return first && write_is_by_client(first->write) && observation_is_removal(first->write) &&
                   first->at < life_namespace_deleted_at(life)
               ? first
               : NULL;
}

moment removal_began(const struct workload *workload)
{
    const struct state *deletion = deletion_of(workload->life);
    moment began = deletion ? deletion->at : MOMENT_NEVER;
    for (size_t i = workload->steps.count; deletion && i-- > 0;) {
        const struct step *step = &workload->steps.items[i];
        if (step->at < deletion->at - COMMAND_TIME)
            break;
        const struct observation *write = step->after ? step->after->write : NULL;
        if (step->at < began && write && write->verb >= VERB_DELETE &&
            actor_user(write->actor) == actor_user(deletion->write->actor))
            began = step->at;
    }
    return began;
}

/* A log without bodies does not show whether a delete orphans the pods, but their fate does. */
static bool takes_pods(const struct workload *workload, const struct state *deletion)
{
    enum propagation propagation = deletion->write->details->propagation;
    if (propagation != PROPAGATION_UNKNOWN)
        return propagation != PROPAGATION_ORPHAN;
    for (size_t i = 0; i < workload->pods.count; i++) {
        moment at = pod_deleted_at(workload->pods.items[i]);
        if (at >= deletion->at - COMMAND_TIME && at <= deletion->at + CACHE_LAG_LIMIT &&
            actor_role(state_actor(life_state_at(workload->pods.items[i], at))) !=
                ROLE_POD_CONTROLLER)
            return true;
    }
    return false;
}

takedown_list workload_takedowns(struct arena *arena, const struct capacity *capacity)
{
    const struct workload *workload = capacity->workload, *successor = capacity->successor;
    takedown_list list = {0};
    if (!workload->kind->status.desired)
        add_scale_downs(arena, workload, &list);

    const struct state *deletion = deletion_of(workload->life);
    amount ready = deletion ? ready_before(workload, removal_began(workload)) : 0;
    bool is_told = list.count && !LIST_LAST(list).is_restored;
    if (!is_told && ready > 0 && takes_pods(workload, deletion)) {
        struct takedown takedown =
            begin_takedown(workload->life, deletion->write, deletion->at, ready);
        takedown.is_deletion = true;
        if (workload_sample_at(workload, deletion->at - 1)->counts.ready <= 0)
            takedown.stretch.at = removal_began(workload);
        LIST_PUSH(arena, list, takedown);
    }
    struct takedown *last = list.count ? &LIST_LAST(list) : NULL;
    if (last && !last->is_restored && successor && deletion) {
        const struct state *birth = successor->life->states.items;
        last->restoration = birth->write;
        last->stretch = absence(successor, last->stretch.at, GREATER(birth->at, deletion->at));
        last->is_restored = true;
    }
    return list;
}

bool service_takedown(const struct service *service, const struct service *successor,
                      struct takedown *takedown)
{
    const struct state *deletion = deletion_of(service->life);
    size_t leading = 0;
    if (deletion)
        BISECT(leading, service->samples.count, service->samples.items[leading].at < deletion->at);
    if (!leading || service->samples.items[leading - 1].ready <= 0)
        return false;

    *takedown = begin_takedown(service->life, deletion->write, deletion->at,
                               service->samples.items[leading - 1].ready);
    takedown->is_deletion = true;
    if (successor) {
        const struct state *birth = successor->life->states.items;
        takedown->restoration = birth->write;
        takedown->stretch = stretch_ended(deletion->at, birth->at);
        takedown->is_restored = true;
    }
    return true;
}

bool takedown_was_undone_by_another(const struct takedown *takedown)
{
    return write_is_by_client(takedown->restoration) &&
           actor_user(takedown->restoration->actor) != actor_user(takedown->write->actor);
}
