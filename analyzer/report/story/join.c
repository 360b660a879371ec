/* A workload that was deleted and created again is one story to those who run it. */
#include "telling.h"

static bool are_namesakes(const struct chapter *a, const struct chapter *b)
{
    const struct life *one = a->workload->life, *other = b->workload->life;
    return one->history == other->history && one->kind == other->kind && one->name == other->name;
}

/* `lives` are oldest first, and the worst of them speaks for all. */
static const struct chapter *join(struct arena *arena, chapter_list lives,
                                  const struct chapter *worst)
{
    struct chapter *whole = arena_copy(arena, worst, sizeof *worst);
    finding_list findings = {0};
    whole->title = LIST_LAST(lives)->title;
    whole->entries = (entry_list){0};
    whole->impacts = (told_impact_list){0};
    whole->unknown_time = 0;
    for (const struct chapter **life = lives.items; life < lives.items + lives.count; life++) {
        for (size_t i = 0; i < (*life)->entries.count; i++)
            LIST_PUSH(arena, whole->entries, (*life)->entries.items[i]);
        for (size_t i = 0; i < (*life)->impacts.count; i++)
            LIST_PUSH(arena, whole->impacts, (*life)->impacts.items[i]);
        for (size_t i = 0; i < (*life)->findings.count; i++)
            LIST_PUSH(arena, findings, (struct finding *)(*life)->findings.items[i]);
        whole->is_doubtful |= (*life)->is_doubtful;
        whole->unknown_time += (*life)->unknown_time;
        whole->changed_at = GREATER(whole->changed_at, (*life)->changed_at);
    }
    entries_sort(arena, &whole->entries);
    findings_sort(&findings);
    whole->findings = (story_findings){(const struct finding **)findings.items, findings.count,
                                       findings.capacity};
    return whole;
}

chapter_list join_lives(struct arena *arena, const struct story *story)
{
    struct table families = {0};
    chapter_list *family = NULL;
    for (size_t i = 0; i < story->by_name.count; i++) {
        const struct chapter *chapter = story->by_name.items[i];
        if (!family || !are_namesakes(family->items[0], chapter))
            family = ARENA_NEW(arena, chapter_list);
        LIST_PUSH(arena, *family, chapter);
        *table_slot(arena, &families, TABLE_KEY(chapter)) = family;
    }

    chapter_list joined = {0};
    for (size_t i = 0; i < story->chapters.count; i++) {
        const struct chapter *chapter = story->chapters.items[i];
        family = table_get(&families, TABLE_KEY(chapter));
        if (family->count)
            LIST_PUSH(arena, joined, family->count == 1 ? chapter : join(arena, *family, chapter));
        family->count = 0;
    }
    return joined;
}
