/* A row for each finding in each snapshot, as NDJSON or as CSV. */
#include "report/trend_formats.h"

#include "doc/json.h"
#include "report/escape.h"
#include "report/json_document.h"

#include <inttypes.h>

struct row {
    const struct snapshot *snapshot;
    const struct sighting *sighting;
    struct finding finding;
    const char *state; /* of its track, in the cluster's newest snapshot; may be NULL */
};

static void write_rows(const struct view *view,
                       void (*add)(struct buffer *line, const struct row *row))
{
    const struct trend *trend = view->trend;
    struct table tracks = {0};
    for (size_t i = 0; i < trend->tracks.count; i++) {
        const struct finding *finding = trend->tracks.items[i]->latest->finding;
        symbol key[] = {finding->subject.cluster, finding->fingerprint};
        *table_slot(view->arena, &tracks, TABLE_KEY(key)) = trend->tracks.items[i];
    }
    struct buffer line = {0};
    for (size_t s = 0; s < trend->snapshots.count && !ferror(view->out); s++) {
        const struct snapshot *snapshot = trend->snapshots.items[s];
        for (size_t i = 0; i < snapshot->finding_count; i++) {
            struct row row = {snapshot, &snapshot->sightings.items[i],
                              sighting_finding(&snapshot->sightings.items[i]), NULL};
            symbol key[] = {snapshot->cluster, row.finding.fingerprint};
            const struct track *track = table_get(&tracks, TABLE_KEY(key));
            row.state = track ? track_state_name(track->state) : NULL;
            buffer_truncate(&line, 0);
            add(&line, &row);
            buffer_add_char(&line, '\n');
            fwrite(line.data, 1, line.length, view->out);
        }
    }
    buffer_free(&line);
}

static void add_json_row(struct buffer *line, const struct row *row)
{
    json_t *map = json_from_sighting(row->snapshot, row->sighting);
    json_put(map, "snapshot", json_from_text(row->snapshot->path));
    json_put(map, "takenAt", json_from_moment(row->snapshot->taken_at));
    json_put(map, "state", json_from_text(row->state));
    json_t *labels = json_object();
    NODE_EACH (label, row->finding.subject.labels)
        json_put(labels, label->key, json_from_text(label->text));
    json_put(map, "labels", labels);
    json_add_compact(line, map);
    json_decref(map);
}

void trend_write_ndjson(const struct view *view)
{
    write_rows(view, add_json_row);
}

/* Columns may be added at the end only. */
#define CSV_HEADER                                                                                 \
    "snapshot,cluster,takenAt,fingerprint,rule,group,severity,state,kind,namespace,name,"          \
    "deployment,message,startedAt,endedAt,ongoing,actor,cause,file,line,labels\n"

static void add_cell(struct buffer *line, const char *text)
{
    escape_add(line, MARKUP_CSV, text);
    buffer_add_char(line, ',');
}

static void add_time(struct buffer *line, moment at)
{
    add_cell(line, moment_known(at) ? moment_format(at).text : NULL);
}

static void add_csv_row(struct buffer *line, const struct row *row)
{
    const struct finding *finding = &row->finding;
    const struct subject *subject = &finding->subject;
    add_cell(line, row->snapshot->path);
    add_cell(line, subject->cluster);
    add_time(line, row->snapshot->taken_at);
    add_cell(line, finding->fingerprint);
    add_cell(line, finding->rule->id);
    add_cell(line, rule_group_name(finding->rule->group));
    add_cell(line, severity_name(finding->severity));
    add_cell(line, row->state);
    add_cell(line, subject->kind);
    add_cell(line, subject->namespace);
    add_cell(line, subject->name);
    add_cell(line, subject->workload_kind == KIND_DEPLOYMENT ? subject->workload : NULL);
    add_cell(line, finding->message);
    add_time(line, finding->at);
    add_time(line, finding->until);
    const char *ongoing = finding->is_ongoing ? "true" : "false";
    add_cell(line, finding->rule->group == GROUP_HISTORY ? ongoing : NULL);
    add_cell(line, finding->actor);
    add_cell(line, finding->cause);

    struct source place = finding_place(finding);
    add_cell(line, place.file);
    if (place.line)
        buffer_format(line, "%" PRIu32, place.line);
    buffer_add_char(line, ',');
    struct buffer labels = {0};
    if (subject->labels)
        node_to_json(&labels, subject->labels);
    escape_add(line, MARKUP_CSV, labels.data);
    buffer_free(&labels);
}

void trend_write_csv(const struct view *view)
{
    fputs(CSV_HEADER, view->out);
    write_rows(view, add_csv_row);
}
