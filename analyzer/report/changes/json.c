#include "listing.h"

#include "analysis/privacy.h"
#include "report/change_formats.h"
#include "report/coverage.h"
#include "report/edit_words.h"
#include "report/json_document.h"

static json_t *json_from_users(const struct view *view, workload_list users)
{
    json_t *list = json_array();
    for (size_t i = 0; i < users.count; i++) {
        json_t *item = json_object();
        json_put_object_name(item, view, object_name_of(users.items[i]->life));
        json_push(list, item);
    }
    return list;
}

static json_t *json_from_logged_change(const struct view *view, struct usage *usage,
                                       const struct logged_change *change)
{
    const struct edit *edit = change->first;
    json_t *map = json_object(), *evidence = json_array();
    json_put(map, "at", json_from_moment(edit->at));
    json_put(map, "lastAt", json_from_moment(change->last->at));
    json_put(map, "actor", json_from_text(privacy_user(view->privacy, edit_user(edit))));
    json_put(map, "verb", json_from_text(edit_verb_name(edit)));
    json_put(map, "cluster", json_from_text(edit->history->cluster));
    json_put_object_name(map, view, edit->object);
    json_put(map, "what", json_from_text(edit_deed(view, change->last, edit->object.namespace)));
    json_put(map, "count", json_from_count(change->count));
    json_put(map, "delivery", json_from_delivery(view, edit->delivery));
    json_put(map, "usedBy", json_from_users(view, usage_of(usage, edit)));
    json_push(evidence, json_from_source(&edit->record->source));
    if (change->count > 1)
        json_push(evidence, json_from_source(&change->last->record->source));
    json_put(map, "evidence", evidence);
    return map;
}

void changes_write_json(const struct view *view)
{
    struct listing listing = changes_list(view);
    struct json_writer writer = json_document_open(view, &view->analysis->evidence);
    json_writer_put(&writer, "coverage", coverage_json(view));
    json_writer_open_list(&writer, "changes");
    for (size_t i = 0; i < listing.changes.count; i++)
        json_writer_put(&writer, NULL,
                        json_from_logged_change(view, listing.usage, &listing.changes.items[i]));
    json_writer_finish(&writer);
}
