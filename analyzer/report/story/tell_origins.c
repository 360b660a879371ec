/* The writes elsewhere that harmed a workload or mended it, as entries of its own timeline. */
#include "telling.h"

#include "report/origin_words.h"

static bool is_told_anyway(struct telling *telling, const struct edit *edit)
{
    const struct workload *owner = edit->life ? history_workload_of(edit->life) : NULL;
    bool is_own = owner && object_name_equal(object_name_of(owner->life),
                                             object_name_of(telling->workload->life));
    return is_own || table_get(&telling->told, TABLE_KEY(edit->record));
}

static struct entry *tell_edit(struct telling *telling, const struct edit *edit, const char *text)
{
    struct entry *entry = tell(telling, ENTRY_CHANGE, edit->at, "%s", text);
    tell_source(telling, entry, edit->record);
    return entry;
}

static void tell_answer(struct telling *telling, const struct origin *origin,
                        const struct edit *edit)
{
    const char *home = telling->workload->history->namespace;
    if (edit && !is_told_anyway(telling, edit))
        tell_edit(telling, edit, origin_answer(telling->view, origin, edit, home))->is_remedy =
            true;
}

void tell_origins(struct telling *telling)
{
    const story_findings *findings = &telling->chapter->findings;
    const char *home = telling->workload->history->namespace;
    for (size_t i = 0; i < findings->count; i++) {
        const struct harm *harm = findings->items[i]->harm;
        for (size_t o = 0; harm && o < harm->origins.count; o++) {
            const struct origin *origin = &harm->origins.items[o];
            if (origin->edit && !is_told_anyway(telling, origin->edit))
                tell_edit(telling, origin->edit, origin_deed(telling->view, origin, home));
            for (size_t a = 0; a < origin->attempts.count; a++)
                tell_answer(telling, origin, origin->attempts.items[a]);
            tell_answer(telling, origin, origin->mend);
        }
    }
}
