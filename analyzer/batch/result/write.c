/* From an analysis to its result. */
#include "writing.h"

#include "analysis/config.h"

#include <inttypes.h>

static json_t *from_inputs(const struct analysis *analysis, const char *path,
                           struct privacy *privacy)
{
    const struct evidence *evidence = &analysis->evidence;
    json_t *map = json_object();
    put_count(map, "files", evidence->inputs.files);
    put_count(map, "otherRecords", evidence->inputs.other_records);
    put_count(map, "auditRecords", evidence->audit_records);
    put(map, "auditRecordsEstimated", json_boolean(evidence->audit_records_estimated));
    put_count(map, "checked", analysis->checked);
    json_t *totals = json_object();
    for (size_t i = 0; i < evidence->objects.count; i++)
        put_named(totals, evidence->objects.items[i].kind_name,
                  json_integer((json_int_t)evidence->objects.items[i].count));
    put(map, "objects", totals);
    for (size_t i = 0; i < evidence->inputs.problems.count; i++) {
        const struct problem *problem = &evidence->inputs.problems.items[i];
        json_t *item = from_source(path, &problem->source);
        put_text(item, "message", privacy_wording(privacy, problem->message));
        put_count(item, "count", problem->count);
        json_push(list_at(map, "problems"), item);
    }
    return map;
}

static json_t *from_placement(struct placement placement)
{
    json_t *map = json_object();
    put_text(map, "cluster", placement.cluster);
    put(map, "takenAt", json_from_moment(placement.taken_at));
    return map;
}

/* What the collectors say: the last of their times, and the first of their clusters. */
static struct placement archive_placement(const struct inputs *inputs)
{
    struct placement placement = {.taken_at = MOMENT_UNKNOWN};
    for (size_t i = 0; i < inputs->captures.count; i++) {
        placement.cluster = text_or(placement.cluster, inputs->captures.items[i]->cluster);
        placement.taken_at = GREATER(placement.taken_at, inputs->captures.items[i]->taken_at);
    }
    return placement;
}

static bool has_whole_capture(const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->captures.count; i++)
        if (inputs->captures.items[i]->is_whole)
            return true;
    return false;
}

static json_t *from_hash(uint64_t hash)
{
    return memory_checked(json_sprintf("%016" PRIx64, hash));
}

static json_t *from_provenance(const struct analysis *analysis, const struct provenance *provenance,
                               enum disclosure disclosure)
{
    struct interval span = analysis->timeline->coverage.span;
    json_t *map = json_object();
    put_text(map, "path", provenance->holding.path);
    put_text(map, "name", provenance->holding.name);
    put(map, "stamp", from_hash(provenance->stamp));
    put(map, "recipe", from_hash(provenance->recipe));
    put_text(map, "program", ROLLAUDIT_VERSION);
    put(map, "redacted", json_boolean(disclosure == DISCLOSE_REDACTED));
    put(map, "hidesValues", json_true());
    put(map, "layout", from_placement(provenance->holding.placement));
    put(map, "archive", from_placement(archive_placement(&analysis->evidence.inputs)));
    put(map, "whole", json_boolean(has_whole_capture(&analysis->evidence.inputs)));
    put(map, "evidenceFrom", json_from_moment(span.from));
    put(map, "evidenceUntil", json_from_moment(span.until));
    return map;
}

void result_write(struct buffer *out, const struct analysis *analysis, const struct config *config,
                  const struct provenance *provenance, enum disclosure disclosure,
                  origin_wording *word_origins)
{
    const char *path = provenance->holding.path;
    struct privacy *privacy = privacy_new(analysis, disclosure);
    json_t *clusters = result_clusters(analysis, config, path, privacy, word_origins);
    json_t *body = json_object();
    json_put(body, "snapshot", from_provenance(analysis, provenance, disclosure));
    json_put(body, "inputs", from_inputs(analysis, path, privacy));
    for (size_t i = 0; config_rule_at(config, i); i++)
        json_push(list_at(body, "rules"), json_from_text(config_rule_at(config, i)->id));
    json_put(body, "clusters", clusters);

    struct buffer text = {0};
    json_add_compact(&text, body);
    result_seal(out, buffer_span(&text));
    buffer_free(&text);
    json_decref(body);
    privacy_free(privacy);
}
