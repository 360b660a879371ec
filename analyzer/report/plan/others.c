/* Words for the objects of a plan that are no workloads. */
#include "report/plan_formats.h"
#include "report/prose.h"

#define MOST_NAMED 10

static const char *title_of(const struct view *view, const struct other_change *change)
{
    struct subject subject = subject_of_object(change->object);
    subject.cluster = change->cluster;
    return phrase_subject(view, &subject);
}

const char *other_headline(const struct view *view, const struct other_change *change)
{
    return arena_format(view->arena, "%s changes, and %s", title_of(view, change),
                        change->has_restarting_reader ? "not all that read it restart"
                                                      : "restarts nothing");
}

labelled_list other_particulars(const struct view *view, const struct other_change *change)
{
    static const char *const consequences[] = {
        [DATA_AT_START] = "keeps the old values until its pods restart",
        [DATA_IN_PLACE] = "gets the new files in place, and must read them again by itself",
        [DATA_BY_RELOADER] = "asks Reloader to restart it, which must be installed for that",
    };
    labelled_list rows = {0};
    size_t shown = prose_listed_in(view, change->readers.count, MOST_NAMED);
    for (size_t i = 0; i < shown; i++) {
        const struct stale_reader *reader = &change->readers.items[i];
        LIST_PUSH(view->arena, rows,
                  (struct labelled){"reader", arena_format(view->arena, "%s %s %s",
                                                           reader->workload->kind_name,
                                                           text_or(reader->workload->name, UNNAMED),
                                                           consequences[reader->uptake])});
    }
    if (shown < change->readers.count)
        LIST_PUSH(view->arena, rows,
                  (struct labelled){"reader", arena_format(view->arena, "and %zu more",
                                                           change->readers.count - shown)});
    return rows;
}

labelled_list others_in_brief(const struct view *view, const struct plans *plans)
{
    static const char *const labels[] = {
        [OTHER_REMOVE] = "removed", [OTHER_CHANGE] = "changed", [OTHER_CREATE] = "created"};
    labelled_list rows = {0};
    for (enum other_action action = 0; action < OTHER_ACTION_COUNT; action++) {
        text_list titles = {0};
        for (size_t i = 0; i < plans->others.count; i++) {
            const struct other_change *change = &plans->others.items[i];
            if (change->action == action && !change->readers.count)
                LIST_PUSH(view->arena, titles, title_of(view, change));
        }
        struct buffer text = {0};
        size_t shown = prose_listed_in(view, titles.count, MOST_NAMED);
        for (size_t i = 0; i < LESSER(shown, titles.count); i++)
            buffer_join(&text, ", ", titles.items[i]);
        if (shown < titles.count)
            buffer_format(&text, " and %zu more", titles.count - shown);
        if (titles.count)
            LIST_PUSH(view->arena, rows,
                      (struct labelled){labels[action], buffer_finish(&text, view->arena)});
    }
    return rows;
}
