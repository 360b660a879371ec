/* What an analysis's evidence holds, by count and by name. */
#include "analysis/analysis.h"

#include "analysis/config.h"
#include "base/table.h"

/* Rules look at these only for a refusal, so silence on them says nothing about any rollout. */
#define BYSTANDER_KINDS                                                                            \
    (KIND_BIT(KIND_OTHER) | KIND_BIT(KIND_EVENT) | KIND_BIT(KIND_CONTROLLER_REVISION) |            \
     KIND_BIT(KIND_CONFIG_MAP) | KIND_BIT(KIND_SECRET) | KIND_BIT(KIND_CLAIM))

kind_set analysis_judged_kinds(void)
{
    kind_set kinds = 0;
    for (size_t i = 0; i < rule_count(); i++)
        kinds |= rule_at(i)->group == GROUP_HISTORY ? 0 : rule_at(i)->on;
    return kinds & ~BYSTANDER_KINDS;
}

static struct table index_refused(struct arena *arena, const finding_list *findings)
{
    struct table roots = {0};
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i]->is_refusal)
            *table_slot(arena, &roots, TABLE_KEY(findings->items[i]->root)) = findings->items[i];
    return roots;
}

bool analysis_judges(const struct object *object, kind_set judged_kinds,
                     const struct config *config)
{
    if (object->is_context)
        return false;
    for (size_t i = 0; config && i < config->house_rules.count; i++)
        if (house_rule_covers(config->house_rules.items[i], object))
            return true;
    return !object_is_copy(object) && (judged_kinds & KIND_BIT(object->kind));
}

static bool keeps_object(const struct filter *filter, const struct object *object)
{
    if (!filter_picks_subjects(filter))
        return true;
    struct subject subject = subject_of_object(object);
    return filter_keeps_subject(filter, &subject);
}

size_t analysis_count_checked(const struct analysis *analysis,
                              const struct analysis_request *request, const struct filter *filter)
{
    kind_set judged_kinds = analysis_judged_kinds();
    struct arena scratch = {0};
    struct table refused = index_refused(&scratch, &analysis->findings);
    size_t count = 0;
    for (size_t i = 0; i < analysis->objects.count; i++) {
        const struct object *object = &analysis->objects.items[i];
        bool is_in_timeline = kind_is_workload(object->kind) && object->origin != ORIGIN_MANIFEST;
        if (!is_in_timeline || !request->with_history)
            count += (analysis_judges(object, judged_kinds, request->config) ||
                      table_get(&refused, TABLE_KEY(object->root))) &&
                     keeps_object(filter, object);
    }
    arena_free(&scratch);
    for (size_t i = 0; request->with_history && i < analysis->timeline->workloads.count; i++)
        count += filter_keeps_workload(filter, analysis->timeline->workloads.items[i]);
    return count;
}

static bool keeps_some_object(const struct filter *filter, const object_list *objects)
{
    for (size_t i = 0; i < objects->count; i++)
        if (keeps_object(filter, &objects->items[i]))
            return true;
    return false;
}

bool analysis_has_subject(const struct analysis *analysis, const struct filter *filter)
{
    struct filter timeless = *filter;
    timeless.window = filter_none().window;
    const struct timeline *timeline = analysis->timeline;
    for (size_t i = 0; i < timeline->workloads.count; i++)
        if (filter_keeps_workload(&timeless, timeline->workloads.items[i]))
            return true;
    for (size_t i = 0; i < timeline->histories.count; i++) {
        const struct history *history = timeline->histories.items[i];
        struct subject place = {.cluster = history->cluster, .namespace = history->namespace};
        if (filter_keeps_subject(filter, &place))
            return true;
    }
    return !filter_picks_subjects(filter) || keeps_some_object(filter, &analysis->objects) ||
           keeps_some_object(filter, &analysis->running);
}

static void add_name(struct arena *arena, text_list *names, symbol name)
{
    if (name && (!names->count || LIST_LAST(*names) != name))
        LIST_PUSH(arena, *names, name);
}

static void add_names(struct arena *arena, text_list *names, const object_list *objects,
                      enum filter_field field, kind_set kinds)
{
    for (size_t i = 0; i < objects->count; i++) {
        const struct object *object = &objects->items[i];
        if (field != FILTER_WORKLOAD)
            add_name(arena, names, field == FILTER_CLUSTER ? object->cluster : object->namespace);
        else if (kinds & KIND_BIT(object->kind))
            add_name(arena, names, object->name);
    }
}

static text_list names_of(struct analysis *analysis, enum filter_field field, kind_set kinds)
{
    struct arena *arena = &analysis->run.arena;
    const struct timeline *timeline = analysis->timeline;
    text_list names = {0};
    add_names(arena, &names, &analysis->objects, field, kinds);
    add_names(arena, &names, &analysis->running, field, kinds);
    for (size_t i = 0; field != FILTER_WORKLOAD && i < timeline->histories.count; i++) {
        const struct history *history = timeline->histories.items[i];
        add_name(arena, &names, field == FILTER_CLUSTER ? history->cluster : history->namespace);
    }
    for (size_t i = 0; field == FILTER_WORKLOAD && i < timeline->workloads.count; i++)
        if (kinds & KIND_BIT(timeline->workloads.items[i]->life->kind))
            add_name(arena, &names, timeline->workloads.items[i]->life->name);
    return names;
}

bool analysis_has_name(struct analysis *analysis, const struct filter *filter,
                       enum filter_field field, const char **nearest)
{
    const char *name = filter_name(filter, field);
    text_list names =
        names_of(analysis, field,
                 filter->workload_kind ? KIND_BIT(filter->workload_kind) : workload_kinds());
    for (size_t i = 0; i < names.count; i++)
        if (field == FILTER_CLUSTER ? filter_names_cluster(name, names.items[i])
                                    : text_equal(name, names.items[i]))
            return true;
    *nearest = text_nearest(name, names.items, names.count);
    return false;
}
