#include "listing.h"

#include "explain/journal.h"
#include "report/edit_words.h"
#include "report/prose.h"

enum { MOST_USERS = 4 };

static bool keeps_object(const struct filter *filter, const struct edit *edit)
{
    const struct workload *workload = edit->life ? history_workload_of(edit->life) : NULL;
    if (workload)
        return filter_keeps_workload(filter, workload);
    struct subject subject = {
        .cluster = edit->history->cluster,
        .namespace = edit->object.namespace,
        .name = edit->object.name,
        .kind = edit->object.kind,
        .labels = node_at(edit->after ? edit->after : edit->before, "metadata.labels"),
    };
    return filter_keeps_subject(filter, &subject);
}

/* Whoever asks about a workload wants the changes to what it uses. */
static bool keeps(const struct filter *filter, struct usage *usage, const struct edit *edit)
{
    if (edit->at < filter->window.from || edit->at > filter->window.until)
        return false;
    if (keeps_object(filter, edit))
        return true;
    workload_list users = usage_of(usage, edit);
    for (size_t i = 0; i < users.count; i++)
        if (filter_keeps_workload(filter, users.items[i]))
            return true;
    return false;
}

struct listing changes_list(const struct view *view)
{
    const struct timeline *timeline = view->analysis->timeline;
    struct usage *usage = usage_index(view->arena, timeline);
    edit_list all = journal_all(journal_new(view->arena, timeline)), kept = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!all.items[i]->is_release_record && keeps(view->filter, usage, all.items[i]))
            LIST_PUSH(view->arena, kept, all.items[i]);
    return (struct listing){change_log_fold(view->arena, kept), usage};
}

static const char *users_text(const struct view *view, struct usage *usage, const struct edit *edit)
{
    workload_list users = usage_of(usage, edit);
    text_list names = {0};
    for (size_t i = 0; edit->record->kind != KIND_POD && i < users.count; i++) {
        const struct life *life = users.items[i]->life;
        LIST_PUSH(view->arena, names,
                  life->history == edit->history
                      ? life->name
                      : arena_format(view->arena, "%s/%s", life->history->namespace, life->name));
    }
    return names.count ? prose_list(view->arena, &names, view->verbose ? names.count : MOST_USERS)
                       : NULL;
}

static struct change_line line_of(const struct view *view, struct usage *usage,
                                  const struct logged_change *change)
{
    const struct edit *edit = change->first;
    const char *what = edit_deed(view, change->last, NULL);
    if (change->count > 1)
        what = arena_format(view->arena, "%s (%zu times, the last at %s)", what, change->count,
                            prose_time(view, change->last->at));
    if (view->analysis->timeline->coverage.clusters.count > 1 && edit->history->cluster)
        what = arena_format(view->arena, "%s, in %s", what, edit->history->cluster);
    return (struct change_line){prose_time(view, edit->at),    edit_author(view, edit), what,
                                users_text(view, usage, edit), &edit->record->source,   false};
}

change_lines changes_lines(const struct view *view)
{
    struct arena *arena = view->arena;
    struct listing listing = changes_list(view);
    struct table groups = {0};
    for (size_t i = 0; i < listing.changes.count; i++) {
        const struct logged_change *change = &listing.changes.items[i];
        const void *key = change->first->delivery ? (const void *)change->first->delivery : change;
        void **slot = table_slot(arena, &groups, TABLE_KEY(key));
        if (!*slot)
            *slot = ARENA_NEW(arena, change_log);
        LIST_PUSH(arena, *(change_log *)*slot, *change);
    }
    change_lines lines = {0};
    for (size_t i = 0; i < groups.entries.count; i++) {
        const change_log *group = groups.entries.items[i].value;
        const struct edit *first = group->items[0].first;
        if (first->delivery)
            LIST_PUSH(arena, lines,
                      (struct change_line){prose_time(view, first->at), edit_author(view, first),
                                           delivery_title(view, first->delivery), NULL, NULL,
                                           false});
        for (size_t n = 0; n < group->count; n++) {
            struct change_line line = line_of(view, listing.usage, &group->items[n]);
            if (first->delivery) {
                line.is_part = true;
                line.time = line.who = "";
            }
            LIST_PUSH(arena, lines, line);
        }
    }
    return lines;
}

const char *changes_absence(const struct view *view)
{
    return view->analysis->evidence.audit_records
               ? "The log shows no change by a person or a pipeline that fits."
               : "Only an audit log shows who changed what, and the input has none.";
}
