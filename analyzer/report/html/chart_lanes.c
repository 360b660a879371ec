/* The pods' lanes: what each pod was doing, and when it crashed. */
#include "chart_data.h"

#include "analysis/privacy.h"
#include "history/model.h"
#include "kube/workload_kind.h"
#include "report/stage.h"

static bool look_alike(const struct life *pod, const struct state *a, const struct state *b)
{
    return pod_stage(pod, a) == pod_stage(pod, b) && a->is_inferred == b->is_inferred &&
           a->owner == b->owner && text_equal(pod_trouble(pod, a), pod_trouble(pod, b));
}

/* Only while it had that owner, unless that is NULL. */
static json_t *json_from_stages(const struct review *review, const struct life *pod,
                                const struct life *owner, moment end)
{
    json_t *stages = json_array();
    const struct state *past = pod->states.items + pod->states.count;
    for (const struct state *state = pod->states.items, *next; state < past; state = next) {
        for (next = state + 1; next < past && look_alike(pod, state, next);)
            next++;
        enum stage stage = pod_stage(pod, state);
        if (stage == STAGE_GONE || (owner && state->owner != owner))
            continue;
        json_t *span = push_span(review, stages, state->at, next < past ? next->at : end);
        if (!span)
            continue;
        json_put(span, "stage", json_from_text(text_or(stage_name(stage), "unknown")));
        if (state->is_inferred)
            json_put(span, "inferred", json_true());
        const char *trouble = pod_trouble(pod, state);
        if (trouble)
            json_put(span, "trouble", json_from_input(review->view, trouble));
    }
    return stages;
}

static json_t *json_from_crashes(const struct review *review, const struct life *pod)
{
    const struct view *view = review->view;
    json_t *crashes = json_array();
    explanation_list failures = pod_failures(view->arena, pod);
    for (size_t i = 0; i < failures.count; i++) {
        const struct explanation *failure = &failures.items[i];
        if (failure->at < view->filter->window.from || failure->at > view->filter->window.until)
            continue;
        const char *parts[] = {cause_phrase(failure->cause, 1),
                               privacy_text(view->privacy, failure->detail)};
        json_t *crash = json_object();
        json_put(crash, "at", json_from_instant(failure->at));
        json_put(crash, "text",
                 json_from_input(view, prose_join(view->arena, parts, COUNT_OF(parts))));
        json_push(crashes, crash);
    }
    return crashes;
}

/* NULL if nothing of it is in the window. */
static json_t *json_from_pod(const struct review *review, const struct workload *workload,
                             const struct life *pod, const struct life *owner, moment end)
{
    json_t *stages = json_from_stages(review, pod, owner, end);
    if (json_array_size(stages) == 0) {
        json_decref(stages);
        return NULL;
    }
    json_t *map = json_object();
    json_put(map, "name", json_from_input(review->view, text_or(pod->name, "(name unknown)")));
    json_put(map, "node", json_from_input(review->view, pod_node(pod)));
    if (pod_place(workload, pod))
        json_put(map, "place", json_from_input(review->view, pod_place(workload, pod)));
    json_put(map, "stages", stages);
    json_put(map, "crashes", json_from_crashes(review, pod));
    return map;
}

static json_t *new_group(const struct view *view, const struct workload *workload, const char *name)
{
    const char *holder = kind_name(workload->kind->revision_kind);
    json_t *map = json_object();
    json_put(map, "name",
             json_from_input(view, name ? arena_format(view->arena, "%s %s", holder, name) : NULL));
    json_put(map, "revisions", json_array());
    json_put(map, "pods", json_array());
    return map;
}

static void add_revisions(const struct review *review, const struct workload *workload,
                          const struct table *maps)
{
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        json_t *group = table_get(maps, TABLE_KEY(rollout->group));
        if (!group || !rollout->revision)
            continue;
        json_t *revision = json_object();
        json_put(revision, "number", json_integer(rollout->revision));
        json_put(revision, "at", json_from_instant(rollout->started_at));
        if (harm_done_by(review, rollout))
            json_put(revision, "culprit", json_true());
        json_push(json_object_get(group, "revisions"), revision);
    }
}

json_t *json_from_groups(const struct review *review, const struct workload *workload, moment end)
{
    struct arena *arena = review->view->arena;
    json_t *list = json_array();
    struct table maps = {0};   /* by group */
    struct table groups = {0}; /* by pod: the last that it was in */
    for (size_t i = 0; i < workload->groups.count; i++) {
        struct pod_group *group = workload->groups.items[i];
        json_t *map = new_group(review->view, workload, group->name);
        *table_slot(arena, &maps, TABLE_KEY(group)) = map;
        json_push(list, map);
        for (size_t p = 0; p < group->pods.count; p++) {
            const struct life *pod = group->pods.items[p];
            void **slot = table_slot(arena, &groups, TABLE_KEY(pod));
            if (!*slot || pod_group_of(pod) == group)
                *slot = group;
        }
    }
    add_revisions(review, workload, &maps);

    json_t *strays = new_group(review->view, workload, NULL);
    json_push(list, strays);
    bool owns_pods = kind_owned_by(workload->life->kind) == KIND_POD;
    for (size_t i = 0; i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        const struct pod_group *group = table_get(&groups, TABLE_KEY(pod));
        const struct life *owner = owns_pods ? workload->life : group ? group->holder : NULL;
        json_t *map = json_from_pod(review, workload, pod, owner, end);
        if (map)
            json_push(json_object_get(group ? table_get(&maps, TABLE_KEY(group)) : strays, "pods"),
                      map);
    }
    return list;
}
