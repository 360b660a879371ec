/* Indexes of finished lives. A long life can have a finding for every few states, and each finding
 * asks what came before it. */
#include "history/index.h"
#include "history/chain.h"

void index_last_spec(struct builder *builder, struct tracked_object *tracked)
{
    (void)builder;
    struct life *life = &tracked->life;
    const struct state *specified = life_last_with_spec(life);
    life->specless_tail =
        (uint32_t)(specified ? (size_t)(life_last_state(life) - specified) : life->states.count);
}

static void index_spec_ages(struct life *life)
{
    struct state *states = life->states.items;
    for (size_t i = 1; i < life->states.count; i++) {
        const struct state *before = &states[i - 1];
        if (before->spec == states[i].spec && before->proof->body != BODY_NONE &&
            before->proof->kind == life->kind)
            states[i].spec_age = before->spec_age + 1;
    }
}

static int by_time(const void *left, const void *right)
{
    const struct observation *const *a = *(const struct observation *const *const *)left;
    const struct observation *const *b = *(const struct observation *const *const *)right;
    return COMPARE((*a)->at, (*b)->at);
}

void index_life(struct builder *builder, struct tracked_object *tracked)
{
    index_last_spec(builder, tracked);
    index_spec_ages(&tracked->life);
    const observation_list *records = &tracked->life.records;
    for (size_t i = 0; i < records->count; i++) {
        if (write_is_by_client(records->items[i]) && observation_took_effect(records->items[i]))
            LIST_PUSH(builder->arena, tracked->client_writes, &records->items[i]);
    }
    LIST_SORT(tracked->client_writes, by_time);
}

/* Whether a logged request is known to have left the template and the pause as they were. */
static bool is_mere_adjustment(const struct state *before, const struct state *state)
{
    return state->write && state->write->subresource != SUBRESOURCE_STATUS &&
           state_template_id(state) && state_template_id(state) == state_template_id(before) &&
           before->spec->strategy.paused == state->spec->strategy.paused;
}

void index_requests(struct builder *builder, struct workload *workload)
{
    const struct life *life = workload->life;
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        const struct state *before = life_state_before(life, state);
        if (before && before->spec == state->spec && before->replicas == state->replicas)
            continue;
        LIST_PUSH(builder->arena, workload->spec_changes, state);
        if (!is_mere_adjustment(before, state))
            LIST_PUSH(builder->arena, workload->turning_points, state);
    }
}
