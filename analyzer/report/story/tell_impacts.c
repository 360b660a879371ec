/* Gives each impact in the window its finding, and the words for what was done about it. */
#include "telling.h"

#include "analysis/privacy.h"
#include "base/bisect.h"

static bool is_in_window(const struct filter *filter, const struct impact *impact)
{
    return impact->started_at <= filter->window.until &&
           (!moment_known(impact->ended_at) || impact->ended_at >= filter->window.from);
}

void tell_impacts(struct telling *telling)
{
    struct chapter *chapter = telling->chapter;
    for (size_t i = 0; i < chapter->capacity->impacts.count; i++) {
        const struct impact *impact = &chapter->capacity->impacts.items[i];
        const struct finding *finding = table_get(&telling->findings, TABLE_KEY(impact->shortfall));
        if (finding && is_in_window(telling->view->filter, impact))
            LIST_PUSH(telling->arena, chapter->impacts,
                      (struct told_impact){impact, privacy_finding(telling->view->privacy, finding),
                                           NULL});
    }
    for (size_t i = 0; i < chapter->impacts.count; i++) {
        const struct told_impact *told = &chapter->impacts.items[i];
        if (!chapter->worst || impact_compare(told->impact, chapter->impact) < 0) {
            chapter->worst = told;
            chapter->impact = told->impact;
        }
    }
}

/* A revision after the window has no entry. */
static const char *correction_text(const struct telling *telling,
                                   const struct correction *correction)
{
    const entry_list *entries = &telling->chapter->entries;
    size_t i;
    BISECT(i, entries->count, entries->items[i]->placed_at < correction->at);
    for (; i < entries->count && entries->items[i]->placed_at == correction->at; i++)
        if (entries->items[i]->is_remedy)
            return entries->items[i]->text;
    return arena_format(telling->arena, "%s%s", correction->rollout ? "a new revision" : "a change",
                        telling_by(telling, correction->write));
}

void tell_corrections(struct telling *telling)
{
    for (size_t i = 0; i < telling->chapter->impacts.count; i++) {
        struct told_impact *told = &telling->chapter->impacts.items[i];
        if (told->impact->correction)
            told->correction = correction_text(telling, told->impact->correction);
    }
}
