/* Sums over what an owner owns, through time. */
#include "base/bisect.h"
#include "history/infer/track.h"

amount measure_active(const struct life *pod, const struct state *state)
{
    (void)pod;
    return field_value(state, FIELD_ACTIVE);
}

static int by_time(const void *left, const void *right)
{
    const struct level *a = left, *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at)
                          : source_compare(&a->proof->source, &b->proof->source);
}

static struct level term_of(amount value)
{
    return (struct level){
        .sum = GREATER(value, 0), .unknown = !amount_known(value), .nonzero = value > 0};
}

level_list levels_of(struct builder *builder, const struct life *owner,
                     amount (*measure)(const struct life *life, const struct state *state))
{
    level_list changes = {0}, levels = {0};
    for (size_t i = 0; i < owner->owned.count; i++) {
        const struct life *life = owner->owned.items[i];
        amount before = 0;
        for (size_t j = 0; j < life->states.count; j++) {
            const struct state *state = &life->states.items[j];
            amount after = state->owner == owner && !state->is_gone ? measure(life, state) : 0;
            struct level old = term_of(before), new = term_of(after);
            if (after != before)
                LIST_PUSH(&builder->scratch, changes,
                          (struct level){state->at, 0, new.sum - old.sum, new.unknown - old.unknown,
                                         new.nonzero - old.nonzero, state->proof});
            before = after;
        }
    }
    LIST_SORT(changes, by_time);

    struct level level = {.at = MOMENT_UNKNOWN, .until = MOMENT_NEVER};
    LIST_PUSH(&builder->scratch, levels, level);
    for (size_t i = 0; i < changes.count; i++) {
        const struct level *change = &changes.items[i];
        level = (struct level){change->at,
                               MOMENT_NEVER,
                               level.sum + change->sum,
                               level.unknown + change->unknown,
                               level.nonzero + change->nonzero,
                               change->proof};
        const struct level *last = &LIST_LAST(levels);
        if ((i + 1 < changes.count && change[1].at == change->at) ||
            (last->sum == level.sum && last->unknown == level.unknown &&
             last->nonzero == level.nonzero))
            continue;
        LIST_LAST(levels).until = level.at;
        LIST_PUSH(&builder->scratch, levels, level);
    }
    return levels;
}

size_t level_index_at(const level_list *levels, moment at)
{
    size_t leading;
    BISECT(leading, levels->count, levels->items[leading].at <= at);
    return leading - 1;
}
