/* What a change creates, removes and alters beside the workloads that it keeps. Only the previous
 * render shows that: a dump also holds what others made, and lacks the kinds that were not saved.
 */
#include "kube/workload_kind.h"
#include "planner.h"

#define PRUNING_NOTE                                                                               \
    "Helm removes it, and so does a tool that prunes. A plain kubectl apply leaves it."

/* The objects of one side. */
struct census_by_name {
    struct table placed;   /* by scope, kind, name and namespace */
    struct table unplaced; /* by the first three, those that name no namespace... */
    struct table anywhere; /* ...and all */
};

static struct census_by_name index_objects(struct arena *arena, const object_list *objects)
{
    struct census_by_name index = {0};
    for (size_t i = 0; i < objects->count; i++) {
        struct object *object = &objects->items[i];
        const symbol key[] = {object->scope, object->kind_name, object->name, object->namespace};
        size_t short_size = sizeof key - sizeof *key;
        if (object->is_context || !object->name)
            continue;
        *table_slot(arena, &index.placed, TABLE_KEY(key)) = object;
        *table_slot(arena, &index.anywhere, key, short_size) = object;
        if (!object_names_namespace(object))
            *table_slot(arena, &index.unplaced, key, short_size) = object;
    }
    return index;
}

static const struct object *find_same(const struct census_by_name *index,
                                      const struct object *object)
{
    const symbol key[] = {object->scope, object->kind_name, object->name, object->namespace};
    return table_get(&index->placed, TABLE_KEY(key));
}

static bool is_surely_absent(const struct census_by_name *index, const struct object *object)
{
    const symbol key[] = {object->scope, object->kind_name, object->name};
    const struct table *namesakes =
        object_names_namespace(object) ? &index->unplaced : &index->anywhere;
    return !object->lacks_other_side && !find_same(index, object) &&
           !table_get(namesakes, TABLE_KEY(key));
}

static void add_other(struct planner *planner, const struct object *object,
                      enum other_action action)
{
    LIST_PUSH(planner->arena, planner->plans.others,
              (struct other_change){
                  .object = object,
                  .source = rendering_locate(planner->analysis->rendering, object->source),
                  .action = action,
              });
}

static void add_removed_workload(struct planner *planner, const struct object *object)
{
    const struct node *spec = node_get(object->root, "spec");
    bool has_replicas = kind_keeps_pods(object->kind) && object->kind != KIND_DAEMON_SET;
    struct plan plan = {
        .object = object,
        .source = object->source,
        .action = PLAN_REMOVE,
        .restarts = TRUTH_NO,
        .basis = BASIS_RENDER,
        .running = has_replicas ? replicas_read(spec) : AMOUNT_UNKNOWN,
        .bounds = {AMOUNT_UNKNOWN, AMOUNT_UNKNOWN, AMOUNT_UNKNOWN, AMOUNT_UNKNOWN},
        .wave_seconds = AMOUNT_UNKNOWN,
        .least_seconds = AMOUNT_UNKNOWN,
    };
    plan_note(planner, &plan, PRUNING_NOTE);
    const char *policy =
        node_string(node_at(spec, "persistentVolumeClaimRetentionPolicy.whenDeleted"));
    if (node_count(node_get(spec, "volumeClaimTemplates")))
        plan_note(planner, &plan,
                  text_equal(policy, "Delete") ? "Its volume claims are deleted with it."
                                               : "Its volume claims stay.");
    LIST_PUSH(planner->arena, planner->plans.workloads, plan);
}

static bool is_one_render(const object_list *objects)
{
    for (size_t i = 0; i < objects->count; i++)
        if (objects->items[i].origin != ORIGIN_MANIFEST)
            return false;
    return true;
}

void plan_add_differences(struct planner *planner)
{
    const object_list *old = &planner->analysis->running, *new = &planner->analysis->objects;
    struct arena scratch = {0};
    struct census_by_name before = index_objects(&scratch, old),
                          after = index_objects(&scratch, new);
    for (size_t i = 0; i < before.placed.entries.count; i++) {
        const struct object *object = before.placed.entries.items[i].value;
        if (object->origin != ORIGIN_MANIFEST || !is_surely_absent(&after, object))
            continue;
        if (plan_covers(object, true))
            add_removed_workload(planner, object);
        else
            add_other(planner, object, OTHER_REMOVE);
    }

    bool is_render = is_one_render(old);
    for (size_t i = 0; is_render && i < after.placed.entries.count; i++) {
        const struct object *object = after.placed.entries.items[i].value;
        const struct object *same = find_same(&before, object);
        bool has_data = object->kind == KIND_CONFIG_MAP || object->kind == KIND_SECRET;
        if (plan_covers(object, true))
            continue;
        if (is_surely_absent(&before, object))
            add_other(planner, object, OTHER_CREATE);
        else if (same && !has_data &&
                 !node_equal(node_get(same->root, "spec"), node_get(object->root, "spec")))
            add_other(planner, object, OTHER_CHANGE);
    }
    arena_free(&scratch);
}

const char *other_action_name(enum other_action action)
{
    static const char *const names[] = {
        [OTHER_REMOVE] = "remove", [OTHER_CHANGE] = "change", [OTHER_CREATE] = "create"};
    return names[action];
}
