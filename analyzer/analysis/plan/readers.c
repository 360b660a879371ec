/* A ConfigMap or a Secret that changes restarts nothing by itself. */
#include "kube/data_digest.h"
#include "kube/references.h"
#include "planner.h"

#define RELOADER_DOMAIN "reloader.stakater.com/"

static void **slot_of(struct planner *planner, symbol cluster, const struct object *beside,
                      const char *kind, const char *name)
{
    const char *key = arena_format(planner->arena, "%s\n%s\n%s\n%s\n%s", text_or(cluster, ""),
                                   text_or(beside->scope, ""), text_or(beside->namespace, ""), kind,
                                   text_or(name, ""));
    return table_slot(planner->arena, &planner->changed_data, key, strlen(key));
}

void plan_add_changed_data(struct planner *planner, const struct transition *transition)
{
    const struct object *object = transition->proposed->object;
    if ((object->kind != KIND_CONFIG_MAP && object->kind != KIND_SECRET) ||
        data_differs(transition->running->object, object) != TRUTH_YES)
        return;
    size_t index = planner->plans.others.count;
    *slot_of(planner, transition->cluster, object, object->kind_name, object->name) =
        arena_copy(planner->arena, &index, sizeof index);
    LIST_PUSH(planner->arena, planner->plans.others,
              (struct other_change){
                  .object = object,
                  .source = rendering_locate(planner->analysis->rendering, object->source),
                  .cluster = transition->cluster,
                  .action = OTHER_CHANGE,
              });
}

static bool asks_for_reloader(const struct object *workload)
{
    const struct node *annotations = node_at(workload->root, "metadata.annotations");
    NODE_EACH (annotation, annotations)
        if (text_contains(annotation->key, RELOADER_DOMAIN) &&
            !text_equal(node_scalar(annotation), "false"))
            return true;
    return false;
}

/* The kubelet updates the files of a volume, but for those mounted one by one. */
static enum uptake_of_data uptake_of(const struct object *workload, const struct node *spec,
                                     const struct reference *reference)
{
    if (asks_for_reloader(workload))
        return DATA_BY_RELOADER;
    if (reference->use == USE_VARIABLES)
        return DATA_AT_START;
    const struct node *container =
        node_find(node_get(spec, "containers"), "name", text_or(reference->container, ""));
    const struct node *mount =
        node_find(node_get(container, "volumeMounts"), "name", text_or(reference->volume, ""));
    bool has_sub_path = !text_is_empty(node_string(node_get(mount, "subPath"))) ||
                        !text_is_empty(node_string(node_get(mount, "subPathExpr")));
    return container && !has_sub_path ? DATA_IN_PLACE : DATA_AT_START;
}

static void add_reader(struct planner *planner, struct other_change *change,
                       struct stale_reader reader)
{
    if (change->readers.count && LIST_LAST(change->readers).workload == reader.workload)
        LIST_LAST(change->readers).uptake =
            LESSER(LIST_LAST(change->readers).uptake, reader.uptake);
    else
        LIST_PUSH(planner->arena, change->readers, reader);
}

static void follow_references(struct planner *planner, const struct plan *plan)
{
    const struct object *workload = plan->object;
    const struct node *spec = node_get(pod_template_node(workload), "spec");
    reference_list references = pod_references(planner->arena, spec);
    for (size_t i = 0; i < references.count; i++) {
        const struct reference *reference = &references.items[i];
        if (reference->use != USE_VARIABLES && reference->use != USE_VOLUME)
            continue;
        const size_t *index =
            *slot_of(planner, plan->cluster, workload, reference->kind, reference->name);
        struct other_change *change = index ? &planner->plans.others.items[*index] : NULL;
        if (change && plan->restarts == TRUTH_NO)
            add_reader(planner, change,
                       (struct stale_reader){workload, uptake_of(workload, spec, reference)});
        else if (change)
            change->has_restarting_reader = true;
    }
}

void plan_find_stale_readers(struct planner *planner)
{
    for (size_t i = 0; planner->plans.others.count && i < planner->plans.workloads.count; i++) {
        const struct plan *plan = &planner->plans.workloads.items[i];
        bool is_brief = plan->object->kind == KIND_JOB || plan->object->kind == KIND_CRON_JOB;
        if (!is_brief && plan->action != PLAN_CREATE && plan->running != 0 && plan->desired != 0)
            follow_references(planner, plan);
    }
}
