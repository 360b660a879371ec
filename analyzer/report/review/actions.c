#include "actions.h"

#include "report/phrase.h"

struct collection {
    const struct view *view;
    struct table actions; /* by their list and their fix */
    struct table objects; /* a set, by action and title */
    action_list all;
};

/* The slot for a text under one owner. */
static void **slot_of(struct arena *arena, struct table *table, const void *owner, const char *text)
{
    struct buffer key = {0};
    buffer_add(&key, &owner, sizeof owner);
    buffer_add_text(&key, text);
    void **slot = table_slot(arena, table, key.data, key.length);
    buffer_free(&key);
    return slot;
}

static struct action *add_action(struct collection *collection, action_list *list,
                                 const char *object, const struct rule *rule, const char *fix)
{
    struct arena *arena = collection->view->arena;
    void **slot = slot_of(arena, &collection->actions, list, fix);
    if (!*slot) {
        *slot = arena_copy(arena, &(struct action){.fix = fix, .rule = rule->id},
                           sizeof(struct action));
        LIST_PUSH(arena, *list, *slot);
    }
    struct action *action = *slot;
    slot = slot_of(arena, &collection->objects, action, object);
    if (!*slot)
        LIST_PUSH(arena, action->objects, object);
    *slot = action;
    return action;
}

static bool calls_for_action(const struct finding *finding)
{
    return !text_is_empty(finding->fix) &&
           (finding->severity > SEVERITY_NOTE || text_equal(finding->rule->id, RULE_UNDER_FLOOR));
}

/* Then its fix is about that object, and what would have warned is about the workload. */
static bool has_fault_elsewhere(const struct finding *finding)
{
    const struct harm *harm = finding->harm;
    const struct origin *first = harm && harm->origins.count ? harm->origins.items : NULL;
    return first && first->role == ORIGIN_FAULT && first->edit && first->edit->life != harm->life;
}

static void add_findings(struct collection *collection, const story_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = findings->items[i];
        const char *object = phrase_subject(collection->view, &finding->subject);
        action_list *list = &collection->all;
        struct action *own = calls_for_action(finding)
                                 ? add_action(collection, list, object, finding->rule, finding->fix)
                                 : NULL;
        if (own && !has_fault_elsewhere(finding))
            list = &own->steps;
        for (size_t n = 0; n < finding->prevented_by.count; n++) {
            const struct prevention *prevention = &finding->prevented_by.items[n];
            if (!text_is_empty(prevention->fix))
                add_action(collection, list, object, prevention->rule, prevention->fix);
        }
    }
}

action_list actions_collect(const struct view *view, const struct story *story)
{
    struct collection collection = {.view = view};
    for (size_t i = 0; i < story->chapters.count; i++)
        add_findings(&collection, &story->chapters.items[i]->findings);
    add_findings(&collection, &story->other_findings);
    return collection.all;
}
