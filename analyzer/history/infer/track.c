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

static bool is_in_doubt(const struct state *state, enum track_field field, amount value)
{
    return state && field_value(state, field) == value &&
           (field != FIELD_READY || state->standing.active != TRUTH_NO);
}

void track_forget(struct builder *builder, struct life *pod, struct interval during,
                  enum track_field field, amount value)
{
    if (is_in_doubt(life_state_at(pod, during.until), field, value))
        track_split(builder, pod, during.until, NULL);
    if (is_in_doubt(life_state_at(pod, during.from), field, value))
        track_split(builder, pod, during.from, NULL);
    for (size_t i = life_states_until(pod, during.from - 1);
         i < pod->states.count && pod->states.items[i].at < during.until; i++) {
        struct state *state = &pod->states.items[i];
        if (!is_in_doubt(state, field, value))
            continue;
        *truth_in(state, field) = TRUTH_UNKNOWN;
        if (field == FIELD_ACTIVE)
            state->standing = (struct standing){
                .ready = state->standing.ready == TRUTH_NO ? TRUTH_NO : TRUTH_UNKNOWN};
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

void track_set_whole(struct builder *builder, struct life *owner, struct interval during,
                     bool is_whole)
{
    size_t first = track_split(builder, owner, during.from, NULL);
    if (during.until != MOMENT_NEVER)
        track_split(builder, owner, during.until, NULL);
    for (size_t i = first; i < owner->states.count && owner->states.items[i].at < during.until; i++)
        owner->states.items[i].is_whole = is_whole;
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
