#include "report/json_document.h"

#include "analysis/config.h"
#include "analysis/privacy.h"
#include "base/utf8.h"
#include "report/origin_words.h"
#include "report/phrase.h"

json_t *json_from_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

json_t *json_from_texts(const text_list *texts)
{
    json_t *list = json_array();
    for (size_t i = 0; i < texts->count; i++)
        json_push(list, json_from_text(texts->items[i]));
    return list;
}

static json_t *json_from_totals(const struct evidence *evidence)
{
    json_t *totals = json_object();
    struct buffer key = {0};
    for (size_t i = 0; i < evidence->objects.count; i++) {
        buffer_truncate(&key, 0);
        utf8_add_repaired(&key, span_of(evidence->objects.items[i].kind_name));
        json_put(totals, buffer_text(&key), json_from_count(evidence->objects.items[i].count));
    }
    buffer_free(&key);
    return totals;
}

static json_t *json_from_remark(const struct source *source, const char *message)
{
    json_t *item = json_object();
    json_put(item, "file", json_from_text(source->file));
    json_put(item, "line", json_from_ordinal(source->line));
    json_put(item, "message", json_from_text(message));
    return item;
}

static json_t *json_from_unexamined(const struct view *view, const struct unexamined *item)
{
    json_t *map = json_from_remark(&item->source, phrase_unexamined_reason(view, item));
    json_put(map, "kind", json_from_text(item->kind));
    json_put(map, "name", json_from_text(item->name));
    json_put(map, "failed", json_boolean(item->has_failed));
    return map;
}

struct json_writer json_document_open(const struct view *view, const struct evidence *evidence)
{
    const struct inputs *inputs = &evidence->inputs;
    struct json_writer writer = {.out = view->out};
    json_writer_open_map(&writer, NULL);
    json_writer_put(&writer, "schemaVersion", json_integer(SCHEMA_VERSION));
    json_writer_open_map(&writer, "inputs");
    json_writer_put(&writer, "files", json_from_count(inputs->files));
    json_writer_put(&writer, "skipped", json_from_count(inputs->skipped.count));
    json_writer_put(&writer, "otherRecords", json_from_count(inputs->other_records));
    json_writer_put(&writer, "auditRecords", json_from_count(evidence->audit_records));
    json_writer_put(&writer, "auditRecordsEstimated",
                    json_boolean(evidence->audit_records_estimated));
    json_writer_put(&writer, "objects", json_from_totals(evidence));
    json_writer_put(&writer, "configuration",
                    json_from_text(view->config ? view->config->path : NULL));
    json_writer_open_list(&writer, "notExamined");
    for (size_t i = 0; i < inputs->unexamined.count; i++)
        json_writer_put(&writer, NULL, json_from_unexamined(view, &inputs->unexamined.items[i]));
    json_writer_close(&writer);
    json_writer_open_list(&writer, "problems");
    for (size_t i = 0; i < inputs->problems.count; i++) {
        const struct problem *problem = &inputs->problems.items[i];
        json_t *item =
            json_from_remark(&problem->source, privacy_wording(view->privacy, problem->message));
        json_put(item, "count", json_from_count(problem->count));
        json_writer_put(&writer, NULL, item);
    }
    json_writer_close(&writer);
    json_writer_close(&writer);
    return writer;
}

/* For the fields that most findings lack. */
static void put_if_known(json_t *map, const char *key, json_t *value)
{
    if (!json_is_null(value))
        json_put(map, key, value);
}

static void put_subject(json_t *map, const struct subject *subject)
{
    json_put(map, "cluster", json_from_text(subject->cluster));
    put_if_known(map, "scope", json_from_text(subject->scope));
    json_put(map, "kind", json_from_text(subject->kind));
    json_put(map, "namespace", json_from_text(subject->namespace));
    json_put(map, "name", json_from_text(subject->name));
}

static json_t *json_from_citations(const struct finding *finding)
{
    json_t *list = json_array();
    for (size_t i = 0; i < finding->citations.count; i++) {
        const struct citation *citation = &finding->citations.items[i];
        json_t *item = json_from_source(&citation->source);
        put_if_known(item, "note", json_from_text(citation->note));
        json_push(list, item);
    }
    return list;
}

static void put_history(json_t *map, const struct finding *finding)
{
    bool is_history = finding->rule->group == GROUP_HISTORY;
    json_put(map, "at", json_from_moment(finding->at));
    json_put(map, "until", json_from_moment(finding->until));
    json_put(map, "ongoing", is_history ? json_boolean(finding->is_ongoing) : json_null());
    json_put(map, "actor", json_from_text(finding->actor));
    json_put(map, "cause", json_from_text(finding->cause));
    put_if_known(map, "revision", json_from_ordinal(finding->revision));
    put_if_known(map, "node", json_from_text(finding->node));
    put_if_known(map, "nodeLastHeard", json_from_moment(finding->node_last_heard));
    json_t *rules = json_array();
    for (size_t i = 0; i < finding->prevented_by.count; i++)
        json_push(rules, json_from_text(finding->prevented_by.items[i].rule->id));
    json_put(map, "preventedBy", rules);
}

json_t *json_from_finding(const struct finding *finding)
{
    json_t *map = json_object();
    json_put(map, "rule", json_from_text(finding->rule->id));
    json_put(map, "group", json_from_text(rule_group_name(finding->rule->group)));
    json_put(map, "severity", json_from_text(severity_name(finding->severity)));
    put_subject(map, &finding->subject);
    put_if_known(map, "uid", json_from_text(finding->subject.uid));
    json_put(map, "message", json_from_text(finding->message));
    put_if_known(map, "detail", json_from_text(finding->detail));
    json_put(map, "fix", json_from_text(finding->fix));
    put_history(map, finding);
    json_put(map, "fingerprint", json_from_text(finding->fingerprint));
    put_if_known(map, "template", json_from_text(finding->template_file));
    json_put(map, "evidence", json_from_citations(finding));
    return map;
}

static json_t *json_with_origins(const struct view *view, const struct finding *finding)
{
    json_t *map = json_from_finding(finding);
    if (finding->harm)
        json_put(map, "origins", json_from_origins(view, finding->harm->origins));
    return map;
}

static json_t *json_from_finding_at(const void *context, size_t index)
{
    const struct view *view = context;
    return json_with_origins(view, view->ruling->findings.items[index]);
}

static json_t *json_from_summary(const struct view *view)
{
    const struct ruling *ruling = view->ruling;
    json_t *map = json_object();
    json_put(map, "failed", json_boolean(gate_fails(view->gate, ruling)));
    json_put(map, "errors", json_from_count(ruling_count(ruling, SEVERITY_ERROR)));
    json_put(map, "warnings", json_from_count(ruling_count(ruling, SEVERITY_WARNING)));
    json_put(map, "notes", json_from_count(ruling_count(ruling, SEVERITY_NOTE)));
    json_put(map, "suppressed", json_from_count(ruling->silenced.count));
    json_put(map, "baselined", json_from_count(ruling->baselined));
    json_put(map, "inherited", json_from_count(ruling->inherited));
    json_put(map, "filtered", json_from_count(ruling->filtered));
    return map;
}

static json_t *json_from_unknown_at(const void *context, size_t index)
{
    const struct unknown *unknown = &((const unknown_list *)context)->items[index];
    json_t *item = json_object();
    json_put(item, "rule", json_from_text(unknown->rule->id));
    put_subject(item, unknown->subject);
    json_put(item, "needs", json_from_text(unknown->needs));
    return item;
}

static void put_unknowns(struct json_writer *writer, const struct view *view)
{
    const unknown_list *unknowns = &view->ruling->unknowns;
    json_writer_put_list(writer, "unknowns",
                         (struct json_items){.count = unknowns->count,
                                             .make = json_from_unknown_at,
                                             .context = unknowns},
                         view->analysis->run.jobs);
}

static void put_suppressions(struct json_writer *writer, const struct view *view)
{
    const struct ruling *ruling = view->ruling;
    json_writer_open_list(writer, "suppressed");
    for (size_t i = 0; i < ruling->silenced.count; i++) {
        const struct silenced *silenced = &ruling->silenced.items[i];
        json_t *item = json_with_origins(view, silenced->finding);
        json_put(item, "reason", json_from_text(silenced->reason));
        json_put(item, "suppressedBy",
                 json_from_text(silenced->is_annotation ? "annotation" : "configuration"));
        json_writer_put(writer, NULL, item);
    }
    json_writer_close(writer);

    json_writer_open_list(writer, "stale");
    for (size_t i = 0; i < ruling->lapses.count; i++) {
        const struct lapse *lapse = &ruling->lapses.items[i];
        json_t *item = json_from_remark(&lapse->source, lapse->message);
        json_put(item, "type", json_from_text(lapse_type_name(lapse->type)));
        json_writer_put(writer, NULL, item);
    }
    json_writer_close(writer);
}

void json_document_put_ruling(struct json_writer *writer, const struct view *view)
{
    json_writer_put(writer, "checked", json_from_count(view->checked));
    json_writer_put(writer, "summary", json_from_summary(view));
    const finding_list *findings = &view->ruling->findings;

    /* Wording an origin takes the view, which only one thread may use. */
    unsigned jobs = view->analysis->run.jobs;
    for (size_t i = 0; i < findings->count; i++)
        jobs = findings->items[i]->harm ? 1 : jobs;
    json_writer_put_list(writer, "findings",
                         (struct json_items){findings->count, json_from_finding_at, view}, jobs);
    put_unknowns(writer, view);
    put_suppressions(writer, view);
}
