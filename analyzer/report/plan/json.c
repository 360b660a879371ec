#include "report/json_document.h"
#include "report/plan_formats.h"
#include "report/timeline_json.h"

static json_t *json_from_planned_changes(const struct plan *plan)
{
    json_t *list = json_array();
    for (size_t i = 0; i < plan->changes.count; i++) {
        const struct planned_change *planned = &plan->changes.items[i];
        json_t *map = json_from_change(&planned->change);
        json_put(map, "certain", json_boolean(planned->is_sure));
        json_put(map, "source", json_from_source(&planned->source));
        json_push(list, map);
    }
    return list;
}

static json_t *json_from_steps(const struct course *course)
{
    json_t *list = json_array();
    for (size_t i = 0; i < course->steps.count; i++) {
        json_t *map = json_object();
        json_put(map, "old", json_from_amount(course->steps.items[i].old_replicas));
        json_put(map, "new", json_from_amount(course->steps.items[i].new_replicas));
        json_push(list, map);
    }
    return list;
}

static json_t *json_from_peak(const struct plan *plan)
{
    amount memory = plan->peak_memory;
    json_t *map = json_object();
    json_put(map, "pods", json_from_amount(plan->peak_pods));
    json_put(map, "cpuMillicores", json_from_amount(plan->peak_cpu));
    json_put(map, "memoryBytes", json_from_amount(memory > 0 ? (memory - 1) / 1000 + 1 : memory));
    return map;
}

static void put_figures(json_t *map, const struct plan *plan)
{
    json_put(map, "strategy", json_from_text(strategy_type_name(plan->strategy.type)));
    json_put(map, "running", json_from_amount(plan->running));
    json_put(map, "desired", json_from_amount(plan->desired));
    json_put(map, "surge", json_from_amount(plan->bounds.surge));
    json_put(map, "unavailable", json_from_amount(plan->bounds.unavailable));
    json_put(map, "ceiling", json_from_amount(plan->bounds.ceiling));
    json_put(map, "floor", json_from_amount(plan->bounds.floor));
    json_put(map, "peak", json_from_peak(plan));
    json_put(map, "waves", json_from_amount(plan->course.waves));
    json_put(map, "leastSeconds", json_from_amount(plan->least_seconds));
    json_put(map, "steps", json_from_steps(&plan->course));
    json_put(map, "stepsTruncated", json_boolean(plan->course.is_cut));
}

static json_t *json_from_identity(const struct object *object, symbol cluster,
                                  const struct source *source)
{
    json_t *map = json_object();
    json_put(map, "cluster", json_from_text(cluster));
    json_put(map, "scope", json_from_text(object->scope));
    json_put(map, "kind", json_from_text(object->kind_name));
    json_put(map, "namespace", json_from_text(object->namespace));
    json_put(map, "name", json_from_text(object->name));
    json_put(map, "source", json_from_source(source));
    return map;
}

static json_t *json_from_plan(const struct plan *plan)
{
    json_t *map = json_from_identity(plan->object, plan->cluster, &plan->source);
    json_put(map, "action", json_from_text(plan_action_name(plan->action)));
    json_put(map, "restarts", json_from_truth(plan->restarts));
    json_put(map, "basis", json_from_text(apply_basis_name(plan->basis)));
    json_put(map, "changes", json_from_planned_changes(plan));
    put_figures(map, plan);
    json_put(map, "notes", json_from_texts(&plan->notes));
    return map;
}

static json_t *json_from_other(const struct other_change *change)
{
    static const char *const uptakes[] = {[DATA_AT_START] = "at-start",
                                          [DATA_IN_PLACE] = "in-place",
                                          [DATA_BY_RELOADER] = "reloader"};
    json_t *map = json_from_identity(change->object, change->cluster, &change->source);
    json_t *readers = json_array();
    for (size_t i = 0; i < change->readers.count; i++) {
        const struct stale_reader *reader = &change->readers.items[i];
        json_t *item = json_object();
        json_put(item, "kind", json_from_text(reader->workload->kind_name));
        json_put(item, "name", json_from_text(reader->workload->name));
        json_put(item, "uptake", json_from_text(uptakes[reader->uptake]));
        json_push(readers, item);
    }
    json_put(map, "action", json_from_text(other_action_name(change->action)));
    json_put(map, "notRestarted", readers);
    return map;
}

void plan_write_json(const struct view *view)
{
    struct plans plans = plans_to_show(view);
    struct json_writer writer = json_document_open(view, &view->analysis->evidence);
    json_document_put_ruling(&writer, view);
    json_writer_open_list(&writer, "plans");
    for (size_t i = 0; i < plans.workloads.count; i++)
        json_writer_put(&writer, NULL, json_from_plan(&plans.workloads.items[i]));
    json_writer_close(&writer);
    json_writer_open_list(&writer, "otherChanges");
    for (size_t i = 0; i < plans.others.count; i++)
        json_writer_put(&writer, NULL, json_from_other(&plans.others.items[i]));
    json_writer_close(&writer);
    json_writer_close(&writer);
}
