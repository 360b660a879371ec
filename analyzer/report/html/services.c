/* Services. Each is drawn with the workloads whose pods it selects, or else on its own. */
#include "chart_data.h"

#define MOST_OTHER_SERVICES ((size_t)200)

static const char *service_title(struct arena *arena, const struct service *service)
{
    const struct life *life = service->life;
    return arena_format(arena, "%s/%s", text_or(life->history->namespace, ""), life->name);
}

/* The title alone would not tell apart two clusters, or two lives of one name. */
static const char *service_id(struct arena *arena, const char *kind, const struct service *service)
{
    const struct life *life = service->life;
    const char *name = arena_format(arena, "%s/%s/%s", text_or(life->history->cluster, "-"),
                                    service_title(arena, service),
                                    moment_format(service->samples.items[0].at).text);
    return html_id(arena, kind, name);
}

static void push_sample(const struct review *review, json_t *samples, moment from, moment until,
                        amount ready)
{
    json_t *span = push_span(review, samples, from, until);
    if (span)
        json_put(span, "ready", json_from_amount(ready));
}

static void write_service_data(const struct review *review, const struct service *service,
                               const char *id)
{
    const struct service_sample *items = service->samples.items;
    moment gone = life_gone_at(service->life);
    json_t *samples = json_array();
    push_sample(review, samples, life_born_at(service->life), items[0].at, AMOUNT_UNKNOWN);
    for (size_t i = 0; i < service->samples.count; i++) {
        moment until = i + 1 < service->samples.count ? items[i + 1].at : gone;
        push_sample(review, samples, items[i].at, LESSER(until, gone), items[i].ready);
    }
    json_t *map = json_object();
    json_put(map, "name", json_from_input(review->view, service->life->name));
    json_put(map, "samples", samples);
    html_data(review->view, id, map);
}

/* Rising: the most that shows a workload whose pods it selects. */
enum company { COMPANY_NONE, COMPANY_ROW, COMPANY_CHART };

static enum company give_to_chapters(struct review *review, const struct service *service,
                                     const char *id)
{
    enum company company = COMPANY_NONE;
    for (size_t i = 0; i < service->samples.count; i++) {
        const struct life *life = service->samples.items[i].life;
        const struct workload *workload = life ? history_workload_of(life) : NULL;
        text_list *ids = table_get(&review->service_ids, TABLE_KEY(workload));
        if (ids && (ids->count == 0 || LIST_LAST(*ids) != id)) {
            LIST_PUSH(review->view->arena, *ids, id);
            company = COMPANY_CHART;
        } else if (workload && filter_keeps_workload(review->view->filter, workload)) {
            company = GREATER(company, COMPANY_ROW);
        }
    }
    return company;
}

static void assign_service(struct review *review, const struct service *service)
{
    const struct view *view = review->view;
    if (service->samples.count == 0)
        return;
    const char *id = service_id(view->arena, "service-data", service);
    enum company company = give_to_chapters(review, service, id);
    if (company == COMPANY_ROW)
        return;
    if (company == COMPANY_NONE) {
        struct interval span = service_extent(review, service).span;
        if (!filter_keeps_service(view->filter, service) || span.from >= span.until)
            return;
        LIST_PUSH(view->arena, review->other_services, service);
        if (review->other_services.count > MOST_OTHER_SERVICES)
            return;
    }
    write_service_data(review, service, id);
}

void services_assign(struct review *review)
{
    struct arena *arena = review->view->arena;
    for (size_t i = 0; i < review->charted_count; i++) {
        const struct workload *workload = review->story->chapters.items[i]->workload;
        *table_slot(arena, &review->service_ids, TABLE_KEY(workload)) = ARENA_NEW(arena, text_list);
    }
    const struct timeline *timeline = review->view->analysis->timeline;
    for (size_t h = 0; h < timeline->histories.count; h++) {
        const struct history *history = timeline->histories.items[h];
        for (size_t i = 0; i < history->services.count; i++)
            assign_service(review, history->services.items[i]);
    }
}

bool is_charted(const struct review *review, const struct chapter *chapter)
{
    return table_get(&review->service_ids, TABLE_KEY(chapter->workload)) != NULL;
}

void write_other_services(const struct review *review)
{
    const struct view *view = review->view;
    if (review->other_services.count == 0)
        return;
    html_print(view, "<section id=\"services\" class=\"needs-script\" data-counts=\"#services "
                     ".chapter\">\n<h2>Other Services</h2>\n");
    for (size_t i = 0; i < LESSER(review->other_services.count, MOST_OTHER_SERVICES); i++) {
        const struct service *service = review->other_services.items[i];
        const char *title = service_title(view->arena, service);
        html_print(view, "<details class=\"card chapter group\" id=\"%s\" data-title=\"%s\"",
                   service_id(view->arena, "service", service), title);
        const struct history *history = service->life->history;
        html_facets(view, (struct facets){.cluster = history->cluster,
                                          .namespace = history->namespace,
                                          .kind = kind_name(KIND_SERVICE)});
        html_print(view, "><summary><h3>%s</h3></summary>\n", title);
        write_service_chart(review, service, service_id(view->arena, "service-chart", service),
                            service_id(view->arena, "service-data", service));
        html_print(view, "</details>\n");
    }
    if (review->other_services.count > MOST_OTHER_SERVICES)
        html_print(view,
                   "<p class=\"detail\">These are the first %zu of %zu. Narrow them with <code>-n "
                   "NAMESPACE</code>.</p>\n",
                   MOST_OTHER_SERVICES, review->other_services.count);
    html_print(view, "</section>\n");
}
