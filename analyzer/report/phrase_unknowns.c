/* Thousands of unknowns come down to a few kinds of missing evidence. */
#include "report/phrase.h"

#include "base/table.h"

#define MOST_RULES_NAMED 3

struct lack {
    const char *needs;
    size_t count;
    struct table rules; /* a set of their ids */
    LIST(const struct subject *) subjects;
};

typedef LIST(struct lack *) lack_list;

static int compare_lacks(const void *left, const void *right)
{
    const struct lack *a = *(struct lack *const *)left;
    const struct lack *b = *(struct lack *const *)right;
    return a->count != b->count ? COMPARE(b->count, a->count) : text_compare(a->needs, b->needs);
}

/* Unknowns come sorted by subject. */
static lack_list gather(struct arena *arena, const unknown_list *unknowns)
{
    lack_list lacks = {0};
    struct table by_needs = {0};
    for (size_t i = 0; i < unknowns->count; i++) {
        const struct unknown *unknown = &unknowns->items[i];
        void **slot = table_slot(arena, &by_needs, unknown->needs, strlen(unknown->needs));
        if (!*slot) {
            *slot = arena_copy(arena, &(struct lack){.needs = unknown->needs}, sizeof(struct lack));
            LIST_PUSH(arena, lacks, *slot);
        }
        struct lack *lack = *slot;
        lack->count++;
        table_slot(arena, &lack->rules, unknown->rule->id, strlen(unknown->rule->id) + 1);
        if (!lack->subjects.count || subject_compare(LIST_LAST(lack->subjects), unknown->subject))
            LIST_PUSH(arena, lack->subjects, unknown->subject);
    }
    LIST_SORT(lacks, compare_lacks);
    return lacks;
}

static const char *describe(const struct view *view, const struct lack *lack, bool in_full)
{
    struct buffer text = {0};
    size_t rule_count = lack->rules.entries.count;
    size_t named = in_full ? rule_count : prose_listed(rule_count, MOST_RULES_NAMED);
    for (size_t i = 0; i < named; i++)
        buffer_join(&text, ", ", lack->rules.entries.items[i].key);
    if (named < rule_count)
        buffer_format(&text, " and %zu more rules", rule_count - named);

    if (!in_full && lack->subjects.count > 1)
        buffer_format(&text, " on %zu objects", lack->subjects.count);
    else
        for (size_t i = 0; i < lack->subjects.count; i++)
            buffer_join(&text, i ? ", " : " on ", phrase_subject(view, lack->subjects.items[i]));
    buffer_format(&text, ": needs %s", lack->needs);
    return buffer_finish(&text, view->arena);
}

text_list phrase_unknowns(const struct view *view, bool in_full)
{
    lack_list lacks = gather(view->arena, &view->ruling->unknowns);
    text_list phrases = {0};
    for (size_t i = 0; i < lacks.count; i++)
        LIST_PUSH(view->arena, phrases, describe(view, lacks.items[i], in_full));
    return phrases;
}

text_list phrase_history_unknowns(const struct view *view)
{
    struct ruling ruling = {0};
    for (size_t i = 0; i < view->ruling->unknowns.count; i++) {
        if (view->ruling->unknowns.items[i].rule->group == GROUP_HISTORY)
            LIST_PUSH(view->arena, ruling.unknowns, view->ruling->unknowns.items[i]);
    }
    struct view narrowed = *view;
    narrowed.ruling = &ruling;
    return phrase_unknowns(&narrowed, false);
}

const char *phrase_unknowns_line(const struct view *view)
{
    const unknown_list *unknowns = &view->ruling->unknowns;
    lack_list lacks = gather(view->arena, unknowns);
    if (!lacks.count)
        return NULL;
    const struct lack *first = lacks.items[0];
    if (lacks.count == 1)
        return describe(view, first, false);
    return arena_format(view->arena, "%zu checks, of which %zu need%s %s (-v lists all)",
                        unknowns->count, first->count, first->count == 1 ? "s" : "", first->needs);
}
