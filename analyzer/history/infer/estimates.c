/* Turns estimates of `replicas` into states. */
#include "history/infer/track.h"
#include "history/logged.h"
#include "history/replay/replay.h"

/* The end of the logged stretch, from the state at `first`, in which no write reaches `replicas`.
 */
static moment constant_until(struct builder *builder, const struct life *life, size_t first)
{
    if (life->states.items[first].marks_loss)
        return MOMENT_UNKNOWN;
    moment logged = logged_around(builder, life->kind, life->states.items[first].at).until;
    for (size_t i = first + 1; i < life->states.count && life->states.items[i].at <= logged; i++) {
        if (life->states.items[i].marks_loss ||
            (write_reach(builder, life->states.items[i].write) & FACT_REPLICAS))
            return life->states.items[i].at;
    }
    return logged >= builder->history->end ? MOMENT_NEVER : logged;
}

/* The estimate that covers most of `during`, provided that it covers much of it. */
static const struct estimate *best_estimate(const estimate_list *estimates, size_t *next,
                                            struct interval during, moment end)
{
    while (*next < estimates->count && estimates->items[*next].during.until <= during.from)
        ++*next;
    during.until = LESSER(during.until, end + SETTLING_TIME);
    const struct estimate *best = NULL;
    int64_t most = LESSER((during.until - during.from) / 2, SECOND);
    for (size_t i = *next; i < estimates->count && estimates->items[i].during.from < during.until;
         i++) {
        const struct interval *held = &estimates->items[i].during;
        int64_t overlap = LESSER(held->until, during.until) - GREATER(held->from, during.from);
        if (overlap > most) {
            most = overlap;
            best = &estimates->items[i];
        }
    }
    return best;
}

void track_apply_estimates(struct builder *builder, struct life *life,
                           const estimate_list *estimates)
{
    size_t next = 0;
    for (size_t i = 0; i < life->states.count && !life->states.items[i].is_gone;) {
        moment at = life->states.items[i].at, until = constant_until(builder, life, i);
        if (until > at) {
            struct interval during = {at, until};
            const struct estimate *best =
                best_estimate(estimates, &next, during, builder->history->end);
            if (best)
                track_fill(builder, life, during, FIELD_REPLICAS, best->value, best->proof);
        } else if (until == MOMENT_UNKNOWN) {
            until = track_until(life, i);
            while (next < estimates->count && estimates->items[next].during.until <= at)
                next++;
            for (size_t j = next; j < estimates->count && estimates->items[j].during.from < until;
                 j++) {
                const struct estimate *estimate = &estimates->items[j];
                struct interval during = {GREATER(at, estimate->during.from),
                                          LESSER(until, estimate->during.until)};
                track_fill(builder, life, during, FIELD_REPLICAS, estimate->value, estimate->proof);
            }
        }
        i = GREATER(i + 1, until > at ? life_states_until(life, until - 1) : 0);
    }
}
