#include "history/infer/track.h"

moment track_until(const struct life *life, size_t index)
{
    return index + 1 < life->states.count ? life->states.items[index + 1].at : MOMENT_NEVER;
}

static size_t split_at(struct builder *builder, struct life *life, moment at,
                       const struct observation *proof)
{
    size_t index = at == MOMENT_UNKNOWN ? 0 : life_states_until(life, at - 1);
    if (!index || life->states.items[index - 1].is_gone || track_until(life, index - 1) == at)
        return index;
    struct state split = life->states.items[index - 1];
    split.at = at;
    split.proof = proof ? proof : split.proof;
    split.write = NULL;
    split.rank = 0;
    split.is_inferred = true;
    LIST_PUSH(&builder->scratch, life->states, split);
    struct state *states = life->states.items;
    memmove(states + index + 1, states + index, (life->states.count - 1 - index) * sizeof *states);
    states[index] = split;
    return index;
}

size_t track_split(struct builder *builder, struct life *life, moment at,
                   const struct observation *proof)
{
    return at > builder->history->end ? life_states_until(life, at - 1)
                                      : split_at(builder, life, at, proof);
}

static enum truth *truth_in(struct state *state, enum track_field field)
{
    return field == FIELD_ACTIVE  ? &state->standing.active
           : field == FIELD_READY ? &state->standing.ready
                                  : &state->standing.terminating;
}

amount field_value(const struct state *state, enum track_field field)
{
    if (field == FIELD_REPLICAS)
        return state->replicas;
    return one_if(*truth_in((struct state *)state, field));
}

static bool is_open_at(const struct life *life, moment at, enum track_field field)
{
    const struct state *state = life_state_at(life, at);
    return state && !amount_known(field_value(state, field));
}

void track_fill(struct builder *builder, struct life *life, struct interval during,
                enum track_field field, amount value, const struct observation *proof)
{
    if (during.from >= during.until || !amount_known(value))
        return;
    if (is_open_at(life, during.until, field))
        track_split(builder, life, during.until, proof);
    if (is_open_at(life, during.from, field))
        track_split(builder, life, during.from, proof);
    size_t first = during.from == MOMENT_UNKNOWN ? 0 : life_states_until(life, during.from - 1);
    for (size_t i = first; i < life->states.count && life->states.items[i].at < during.until; i++) {
        struct state *state = &life->states.items[i];
        if (amount_known(field_value(state, field)) ||
            (field == FIELD_READY && value && state->standing.active != TRUTH_YES))
            continue;
        if (field == FIELD_REPLICAS)
            state->replicas = (int32_t)LESSER(value, INT32_MAX);
        else
            *truth_in(state, field) = truth_of(value);
        if (i == first && !state->write && proof && state->is_inferred)
            state->proof = proof;
        state->is_inferred = true;
    }
}

void track_end(struct builder *builder, struct life *life, moment at,
               const struct observation *proof)
{
    const life_entry_list *entries = &working_of(life)->entries;
    at = GREATER(at, life->states.items[0].at + 1);
    if ((at > builder->history->end && !working_of(life)->missing_from) ||
        (entries->count && LIST_LAST(*entries).at >= at))
        return;
    size_t index = split_at(builder, life, at, proof);
    if (index == life->states.count)
        return;
    struct state *last = &life->states.items[index];
    last->is_gone = last->is_inferred = true;
    if (life->kind == KIND_POD)
        last->standing = (struct standing){TRUTH_NO, TRUTH_NO, TRUTH_NO};
    life->states.count = index + 1;
}

bool track_is_whole(const struct life *owner, struct interval during)
{
    size_t count = life_states_until(owner, during.from);
    for (size_t i = count ? count - 1 : 0;
         i < owner->states.count && owner->states.items[i].at < during.until; i++) {
        if (!owner->states.items[i].is_whole)
            return false;
    }
    return true;
}

void end_if_missing(struct builder *builder, struct tracked_object *tracked)
{
    const struct working_state *working = tracked->working;
    if (working->missing_from)
        track_end(builder, &tracked->life, GREATER(working->missing_from->at, working->last_seen),
                  NULL);
}

bool lacks_replicas(const struct life *life)
{
    for (size_t i = 0; i < life->states.count; i++) {
        if (!amount_known(life->states.items[i].replicas) && !life->states.items[i].is_gone)
            return true;
    }
    return false;
}
