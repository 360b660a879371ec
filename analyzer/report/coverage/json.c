#include "doc/json_writer.h"
#include "report/coverage.h"

/* {from, until}, or null if it is unknown. */
static json_t *json_from_interval(struct interval interval)
{
    if (!moment_known(interval.from))
        return json_null();
    json_t *map = json_object();
    json_put(map, "from", json_from_moment(interval.from));
    json_put(map, "until", json_from_moment(interval.until));
    return map;
}

static json_t *json_from_intervals(const interval_list *intervals)
{
    json_t *list = json_array();
    for (size_t i = 0; i < intervals->count; i++)
        json_push(list, json_from_interval(intervals->items[i]));
    return list;
}

static json_t *json_from_skews(const struct cluster_coverage *coverage)
{
    json_t *list = json_array();
    for (size_t i = 0; i < coverage->skews.count; i++) {
        const struct skew *skew = &coverage->skews.items[i];
        json_t *map = json_object();
        json_put(map, "file", json_from_text(skew->file));
        json_put(map, "user", json_from_text(skew->user));
        json_put(map, "aheadMilliseconds", json_integer(skew->ahead / MILLISECOND));
        json_push(list, map);
    }
    return list;
}

static json_t *json_from_cuts(const struct cluster_coverage *coverage)
{
    json_t *list = json_array();
    for (size_t i = 0; i < coverage->cuts.count; i++) {
        const struct file_cut *cut = &coverage->cuts.items[i];
        json_t *map = json_object();
        json_put(map, "file", json_from_text(cut->source.file));
        json_put(map, "line", cut->source.line ? json_integer(cut->source.line) : json_null());
        json_put(map, "after", json_from_moment(cut->after));
        json_push(list, map);
    }
    return list;
}

static json_t *json_from_statement(const struct statement *statement)
{
    const struct cluster_coverage *coverage = statement->coverage;
    json_t *dumps = json_array();
    for (size_t i = 0; i < coverage->dumps.count; i++)
        json_push(dumps, json_from_moment(coverage->dumps.items[i]));
    json_t *levels = json_object();
    for (size_t i = 0; i < statement->channels.count; i++) {
        enum channel channel = statement->channels.items[i];
        json_put(levels, channel_name(channel),
                 json_from_text(channel_level_name(coverage, channel)));
    }
    json_t *spots = json_array();
    for (size_t i = 0; i < statement->blind_spots.count; i++) {
        json_t *spot = json_object();
        json_put(spot, "question", json_from_text(statement->blind_spots.items[i].question));
        json_put(spot, "needs", json_from_text(statement->blind_spots.items[i].needs));
        json_push(spots, spot);
    }

    json_t *map = json_object();
    json_put(map, "cluster", json_from_text(coverage->cluster));
    json_put(map, "span", json_from_interval(coverage->span));
    json_put(map, "log", json_from_interval(coverage->log));
    json_put(map, "events", json_from_interval(coverage->events));
    json_put(map, "gaps", json_from_intervals(&coverage->gaps));
    json_put(map, "restores", json_from_intervals(&coverage->restores));
    json_put(map, "clockSkews", json_from_skews(coverage));
    json_put(map, "cuts", json_from_cuts(coverage));
    json_put(map, "lacksWrites", json_boolean(statement->lacks_writes));
    json_put(map, "dumps", dumps);
    json_put(map, "levels", levels);
    json_put(map, "cannotShow", spots);
    return map;
}

json_t *coverage_json(const struct view *view)
{
    statement_list statements = coverage_statements(view);
    json_t *list = json_array();
    for (size_t i = 0; i < statements.count; i++)
        json_push(list, json_from_statement(&statements.items[i]));
    return list;
}
