/* The pods' lanes: what each pod was doing, and when it crashed. */
#include "chart_data.h"

#include "analysis/privacy.h"
#include "report/stage.h"

/* The ReplicaSet that last owned it; NULL if the evidence shows none. */
static const struct life *set_of(const struct life *pod, const struct table *sets)
{
    for (size_t i = pod->states.count; i-- > 0;) {
        const struct life *owner = pod->states.items[i].owner;
        if (owner && table_get(sets, TABLE_KEY(owner)))
            return owner;
    }
    return NULL;
}

static bool look_alike(const struct life *pod, const struct state *a, const struct state *b)
{
    return pod_stage(pod, a) == pod_stage(pod, b) && a->is_inferred == b->is_inferred &&
           a->owner == b->owner && text_equal(pod_trouble(pod, a), pod_trouble(pod, b));
}

static json_t *json_from_stages(const struct review *review, const struct life *pod,
                                const struct life *set, moment end)
{
    json_t *stages = json_array();
    const struct state *past = pod->states.items + pod->states.count;
    for (const struct state *state = pod->states.items, *next; state < past; state = next) {
        for (next = state + 1; next < past && look_alike(pod, state, next);)
            next++;
        enum stage stage = pod_stage(pod, state);
        if (stage == STAGE_GONE || (set && state->owner != set))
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

static void push_pod(const struct review *review, json_t *pods, const struct life *pod,
                     const struct life *set, moment end)
{
    json_t *stages = json_from_stages(review, pod, set, end);
    if (json_array_size(stages) == 0) {
        json_decref(stages);
        return;
    }
    json_t *map = json_object();
    json_put(map, "name", json_from_input(review->view, text_or(pod->name, "(name unknown)")));
    json_put(map, "node", json_from_input(review->view, pod_node(pod)));
    json_put(map, "stages", stages);
    json_put(map, "crashes", json_from_crashes(review, pod));
    json_push(pods, map);
}

static json_t *new_set(const struct view *view, const struct life *set)
{
    json_t *map = json_object();
    json_put(map, "name", json_from_input(view, set ? set->name : NULL));
    json_put(map, "revisions", json_array());
    json_put(map, "pods", json_array());
    return map;
}

static void add_revisions(const struct review *review, const struct workload *workload,
                          const struct table *sets)
{
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        json_t *set = table_get(sets, TABLE_KEY(rollout->replica_set));
        if (!set || !rollout->revision)
            continue;
        json_t *revision = json_object();
        json_put(revision, "number", json_integer(rollout->revision));
        json_put(revision, "at", json_from_instant(rollout->started_at));
        if (harm_done_by(review, rollout))
            json_put(revision, "culprit", json_true());
        json_push(json_object_get(set, "revisions"), revision);
    }
}

json_t *json_from_lanes(const struct review *review, const struct workload *workload, moment end)
{
    struct arena *arena = review->view->arena;
    json_t *list = json_array();
    struct table sets = {0};
    for (size_t i = 0; i < workload->replica_sets.count; i++) {
        const struct life *set = workload->replica_sets.items[i];
        json_t *map = new_set(review->view, set);
        *table_slot(arena, &sets, TABLE_KEY(set)) = map;
        json_push(list, map);
    }
    add_revisions(review, workload, &sets);

    json_t *strays = new_set(review->view, NULL);
    json_push(list, strays);
    for (size_t i = 0; i < workload->pods.count; i++) {
        const struct life *pod = workload->pods.items[i];
        const struct life *set = set_of(pod, &sets);
        json_t *map = set ? table_get(&sets, TABLE_KEY(set)) : strays;
        push_pod(review, json_object_get(map, "pods"), pod, set, end);
    }
    return list;
}
