/* A chart's place in the page, and its data. */
#include "chart_data.h"

#include "analysis/privacy.h"
#include "history/model.h"
#include "report/escape.h"
#include "report/json_document.h"

/* The node controller's default grace of 50 s, and one period of its checks. */
#define USUAL_SILENCE (55 * SECOND)

json_t *json_from_input(const struct view *view, const char *text)
{
    if (!text)
        return json_null();
    return json_from_text(
        escaped(view->arena, MARKUP_TERMINAL, privacy_wording(view->privacy, text)));
}

static void put_counts(json_t *span, const struct counts *counts)
{
    json_put(span, "ready", json_from_amount(counts->ready));
    json_put(span, "desired", json_from_amount(counts->desired));
    json_put(span, "floor", json_from_amount(counts->floor));
    json_put(span, "ceiling", json_from_amount(counts->ceiling));
}

static void push_unknown(const struct review *review, json_t *samples, moment from, moment until)
{
    json_t *span = push_span(review, samples, from, until);
    if (span)
        put_counts(span, &counts_unknown);
}

static bool look_alike(const struct sample *a, const struct sample *b)
{
    return a->counts.ready == b->counts.ready && a->counts.desired == b->counts.desired &&
           a->counts.floor == b->counts.floor && a->counts.ceiling == b->counts.ceiling &&
           a->is_inferred == b->is_inferred;
}

/* They cover all the time in which the workload may have had bounds, so no gap is left blank. */
static json_t *json_from_samples(const struct review *review, const struct workload *workload,
                                 moment end)
{
    json_t *samples = json_array();
    moment gone = LESSER(life_gone_at(workload->life), workload->deleting_since);
    size_t count = workload->samples.count;
    const struct sample *items = workload->samples.items;
    push_unknown(review, samples, life_born_at(workload->life), count ? items[0].at : end);
    for (size_t i = 0, next; i < count; i = next) {
        for (next = i + 1; next < count && look_alike(&items[i], &items[next]);)
            next++;
        moment until = LESSER(next < count ? items[next].at : end, gone);
        json_t *span = push_span(review, samples, items[i].at, until);
        if (span)
            put_counts(span, &items[i].counts);
        if (span && items[i].is_inferred)
            json_put(span, "inferred", json_true());
    }
    push_unknown(review, samples, end, gone);
    return samples;
}

static json_t *json_from_dips(const struct review *review, const struct chapter *chapter)
{
    json_t *dips = json_array();
    for (size_t i = 0; i < chapter->capacity->dips.count; i++) {
        const struct dip *dip = &chapter->capacity->dips.items[i];
        moment next = i + 1 < chapter->capacity->dips.count ? dip[1].from : MOMENT_NEVER;
        json_t *span =
            push_span(review, dips, dip->from, moment_known(dip->until) ? dip->until : next);
        if (span && dip->is_planned)
            json_put(span, "planned", json_true());
    }
    return dips;
}

static bool is_write(const struct entry *entry)
{
    if (entry->kind == ENTRY_LOSS)
        return entry->actor && (entry->cause == CAUSE_DELETED || entry->cause == CAUSE_EVICTED ||
                                entry->cause == CAUSE_RELEASED);
    return entry->kind == ENTRY_REVISION || entry->kind == ENTRY_CHANGE ||
           entry->kind == ENTRY_REFUSAL;
}

static json_t *push_write(const struct view *view, json_t *writes, moment at, const char *text,
                          const text_list *lines)
{
    json_t *details = json_array();
    for (size_t i = 0; i < lines->count; i++)
        json_push(details, json_from_input(view, lines->items[i]));
    json_t *write = json_object();
    json_put(write, "at", json_from_instant(at));
    json_put(write, "text", json_from_input(view, text));
    json_put(write, "details", details);
    json_push(writes, write);
    return write;
}

static json_t *json_from_writes(const struct view *view, const struct chapter *chapter)
{
    json_t *writes = json_array();
    for (size_t i = 0; i < chapter->entries.count; i++) {
        const struct entry *entry = chapter->entries.items[i];
        if (!is_write(entry) || !moment_known(entry->at))
            continue;
        json_t *write = push_write(view, writes, entry->at, entry->text, &entry->details);
        if (entry->kind == ENTRY_REFUSAL)
            json_put(write, "refused", json_true());
    }
    return writes;
}

/* The warnings and errors that the strip of harm does not show by itself. */
static json_t *json_from_alarms(const struct view *view, const struct chapter *chapter)
{
    json_t *alarms = json_array();
    for (size_t i = 0; i < chapter->findings.count; i++) {
        const struct finding *finding = chapter->findings.items[i];
        if (finding->severity < SEVERITY_WARNING || !moment_known(finding->at) ||
            text_equal(finding->rule->id, RULE_OUTAGE) ||
            text_equal(finding->rule->id, RULE_UNDER_FLOOR))
            continue;
        json_t *alarm = json_object();
        json_put(alarm, "at", json_from_instant(finding->at));
        json_put(alarm, "rule", json_from_text(finding->rule->id));
        json_put(alarm, "text", json_from_input(view, finding->message));
        json_push(alarms, alarm);
    }
    return alarms;
}

/* A silent node's pods count as ready until the cluster notices, but may not have served. */
static json_t *json_from_silences(const struct review *review, const struct chapter *chapter)
{
    json_t *silences = json_array();
    for (size_t i = 0; i < chapter->findings.count; i++) {
        const struct finding *finding = chapter->findings.items[i];
        bool is_timed = moment_known(finding->node_last_heard);
        bool is_lost = finding->harm && finding->harm->lead.cause == CAUSE_NODE_LOST;
        if (!finding->node || !moment_known(finding->at) || (!is_timed && !is_lost))
            continue;
        moment from = is_timed ? finding->node_last_heard : finding->at - USUAL_SILENCE;
        json_t *span = push_span(review, silences, from, finding->at);
        if (span)
            json_put(span, "node", json_from_input(review->view, finding->node));
        if (span && !is_timed)
            json_put(span, "inferred", json_true());
    }
    return silences;
}

static json_t *new_chart(const struct extent *extent, const text_list *service_ids)
{
    json_t *chart = json_object();
    json_put(chart, "span", json_from_span(extent->span));
    json_put(chart, "focus", json_from_span(extent->focus));
    json_put(chart, "services", json_from_texts(service_ids));
    return chart;
}

static void write_chart(const struct view *view, const struct extent *extent, const char *id,
                        json_t *chart)
{
    if (extent->span.from < extent->span.until)
        html_print(view, "<figure class=\"chart needs-script\" data-chart=\"%s\"></figure>\n", id);
    else
        html_print(view, "<p class=\"faint\">The evidence gives no times to draw.</p>\n");
    html_data(view, id, chart);
}

void write_workload_chart(const struct review *review, const struct chapter *chapter)
{
    const struct view *view = review->view;
    const struct workload *workload = chapter->workload;
    struct extent extent = chapter_extent(review, chapter);
    json_t *chart = new_chart(&extent, table_get(&review->service_ids, TABLE_KEY(workload)));
    json_put(chart, "samples", json_from_samples(review, workload, extent.end));
    json_put(chart, "dips", json_from_dips(review, chapter));
    json_put(chart, "groups", json_from_groups(review, workload, extent.end));
    json_put(chart, "placeNoun", json_from_text(workload->model->place_noun));
    json_put(chart, "writes", json_from_writes(view, chapter));
    json_put(chart, "alarms", json_from_alarms(view, chapter));
    json_put(chart, "silences", json_from_silences(review, chapter));
    write_chart(view, &extent, part_id(view->arena, chapter, "chart"), chart);
}

static json_t *json_from_turns(const struct view *view, const struct told_incident *incident)
{
    json_t *writes = json_array();
    for (size_t i = 0; i < incident->turns.count; i++) {
        const struct told_turn *turn = &incident->turns.items[i];
        if (turn->kind != TURN_HARM && turn->kind != TURN_RECOVERED && moment_known(turn->at))
            push_write(view, writes, turn->at,
                       arena_format(view->arena, "%s: %s", turn_label(turn->kind), turn->text),
                       &(text_list){0});
    }
    return writes;
}

void write_incident_chart(const struct review *review, const struct told_incident *incident,
                          const chapter_list *members, const char *id)
{
    const struct view *view = review->view;
    json_t *list = json_array();
    for (size_t i = 0; i < members->count; i++) {
        json_t *member = json_object();
        json_put(member, "title", json_from_input(view, members->items[i]->title));
        json_put(member, "chart", json_from_text(part_id(view->arena, members->items[i], "chart")));
        json_push(list, member);
    }
    struct extent extent = incident_extent(review, incident, members);
    json_t *chart = new_chart(&extent, &(text_list){0});
    json_put(chart, "members", list);
    json_put(chart, "writes", json_from_turns(view, incident));
    write_chart(view, &extent, id, chart);
}

void write_service_chart(const struct review *review, const struct service *service, const char *id,
                         const char *data_id)
{
    struct extent extent = service_extent(review, service);
    write_chart(review->view, &extent, id,
                new_chart(&extent, &(text_list){.items = &data_id, .count = 1}));
}
