/* The first corrective action is as often a write to the origin as one to the workload. */
#include "trail.h"

#include "base/bisect.h"

static const struct edit *earlier_answer(const struct impact *impact, const struct edit *known,
                                         const struct edit *edit)
{
    bool answers = edit && edit_user(edit) && edit->at > impact->started_at &&
                   (!moment_known(impact->ended_at) || edit->at <= impact->ended_at);
    return answers && (!known || edit->at < known->at) ? edit : known;
}

static void correct(struct arena *arena, struct impact *impact, origin_list origins)
{
    const struct edit *first = NULL;
    for (size_t i = 0; i < origins.count; i++) {
        const struct origin *origin = &origins.items[i];
        first = earlier_answer(impact, first, origin->mend);
        for (size_t a = 0; a < origin->attempts.count; a++)
            first = earlier_answer(impact, first, origin->attempts.items[a]);
    }
    if (!first ||
        (impact->correction && impact->correction->at <= first->at + ANSWER_TIME &&
         (impact->correction->at <= first->at || impact->correction->write == first->record)))
        return;
    struct correction correction = {.at = first->at, .write = first->record};
    impact->correction = arena_copy(arena, &correction, sizeof correction);
    impact->is_correction_known = true;
}

struct impact *harm_impact(const struct harm *harm)
{
    if (!harm->shortfall || !harm->capacity)
        return NULL;
    struct impact *impacts = harm->capacity->impacts.items;
    moment at = harm->shortfall->stretch.at;
    size_t begun;
    BISECT(begun, harm->capacity->impacts.count, impacts[begun].started_at <= at);
    struct impact *impact = begun ? &impacts[begun - 1] : NULL;
    return impact && (!moment_known(impact->ended_at) || impact->ended_at >= at) ? impact : NULL;
}

void origins_correct_impact(struct arena *arena, const struct harm *harm)
{
    struct impact *impact = harm_impact(harm);
    if (impact && !impact->is_planned)
        correct(arena, impact, harm->origins);
}
