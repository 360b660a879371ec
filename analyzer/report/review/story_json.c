/* The story's part of `timeline -o json`. */
#include "report/json_document.h"
#include "report/timeline_json.h"

static json_t *json_from_entry(const struct entry *entry)
{
    json_t *map = json_object();
    json_put(map, "at", json_from_moment(entry->at));
    json_put(map, "until", json_from_moment(entry->until));
    json_put(map, "type", json_from_text(entry_kind_name(entry->kind)));
    json_put(map, "message", json_from_text(entry->text));
    json_put(map, "details", json_from_texts(&entry->details));
    json_put(map, "mark", json_from_text(mark_name(entry->mark)));
    json_put(map, "ready", json_from_amount(entry->ready));
    json_put(map, "desired", json_from_amount(entry->desired));
    json_put(map, "inferred", json_boolean(entry->is_inferred));
    json_put(map, "revision", json_from_ordinal(entry->revision));
    json_put(map, "cause", json_from_text(cause_name(entry->cause)));
    json_put(map, "actor", json_from_text(entry->actor));
    json_put(map, "node", json_from_text(entry->node));

    json_t *evidence = json_array();
    if (entry->source)
        json_push(evidence, json_from_source(entry->source));
    json_put(map, "evidence", evidence);
    return map;
}

static json_t *json_from_milliseconds(int64_t microseconds)
{
    return json_integer(microseconds / MILLISECOND);
}

static json_t *json_from_length(struct length length)
{
    json_t *map = json_object();
    json_put(map, "ms", length.is_exact ? json_from_milliseconds(length.least) : json_null());
    json_put(map, "leastMs", json_from_milliseconds(length.least));
    return map;
}

static json_t *json_from_impact(const struct told_impact *told)
{
    const struct impact *impact = told->impact;
    static const char *const endings[] = {[DIP_END_ONGOING] = "ongoing",
                                          [DIP_END_RECOVERED] = "recovered",
                                          [DIP_END_REMOVED] = "removed"};
    json_t *map = json_object();
    json_put(map, "startedAt", json_from_moment(impact->started_at));
    json_put(map, "zeroAt", json_from_moment(impact->zero_at));
    json_put(map, "actionAt",
             json_from_moment(impact->correction ? impact->correction->at : MOMENT_UNKNOWN));
    json_put(map, "endedAt", json_from_moment(impact->ended_at));
    json_put(map, "ending", json_from_text(endings[impact->end]));
    json_put(map, "underFloor", json_from_length(impact->under_floor));
    json_put(map, "atZero", json_from_length(impact->at_zero));
    json_put(map, "leastReady", json_from_amount(impact->least_ready));
    json_put(map, "cause", json_from_text(told->finding->cause));
    json_put(map, "actor", json_from_text(told->finding->actor));
    json_put(map, "planned", json_boolean(impact->is_planned));
    json_put(map, "inferred", json_boolean(impact->is_inferred));
    return map;
}

void json_put_chapter(struct json_writer *writer, const struct chapter *chapter)
{
    json_writer_put(writer, "gravity", json_from_text(gravity_name(chapter->gravity)));
    json_writer_put(writer, "headline", json_from_text(chapter->headline));
    json_writer_open_list(writer, "impacts");
    for (size_t i = 0; i < chapter->impacts.count; i++)
        json_writer_put(writer, NULL, json_from_impact(&chapter->impacts.items[i]));
    json_writer_close(writer);
    json_writer_open_list(writer, "events");
    for (size_t i = 0; i < chapter->entries.count; i++)
        json_writer_put(writer, NULL, json_from_entry(chapter->entries.items[i]));
    json_writer_close(writer);
}

void json_put_story(struct json_writer *writer, const struct story *story)
{
    json_writer_put(writer, "verdict", json_from_verdict(&story->verdict));
    json_writer_put(writer, "summary", json_from_texts(&story->summary));
}
