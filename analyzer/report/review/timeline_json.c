/* `timeline -o json`. Deployments are in the timeline's order, whatever their harm. */
#include "report/timeline_json.h"

#include "report/coverage.h"
#include "report/json_document.h"
#include "report/review.h"
#include "report/stage.h"

/* Whether what holds from `from` until `next` is in force at some time in the window. */
static bool is_in_window(const struct view *view, moment from, moment next)
{
    return from <= view->filter->window.until && next > view->filter->window.from;
}

static bool lives_in_window(const struct view *view, const struct life *life)
{
    return is_in_window(view, life->states.items[0].at, life_gone_at(life));
}

static moment next_state_at(const struct life *life, size_t index)
{
    return index + 1 < life->states.count ? life->states.items[index + 1].at : MOMENT_NEVER;
}

static json_t *json_from_life(const struct life *life)
{
    json_t *map = json_object();
    json_put(map, "name", json_from_text(life->name));
    json_put(map, "uid", json_from_text(life->uid));
    json_put(map, "createdAt", json_from_moment(life->created));
    json_put(map, "goneAt", json_from_moment(life_gone_at(life)));
    return map;
}

static json_t *json_from_replica_set(const struct view *view, const struct life *life)
{
    json_t *scales = json_array();
    json_t *revisions = json_array();
    int32_t revision = 0;
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        if (state->revision && state->revision != revision) {
            revision = state->revision;
            json_push(revisions, json_integer(revision));
        }
        bool is_news = json_array_size(scales) == 0 || state->replicas != state[-1].replicas;
        if (!is_news || !is_in_window(view, state->at, next_state_at(life, i)))
            continue;
        json_t *scale = json_object();
        json_put(scale, "at", json_from_moment(state->at));
        json_put(scale, "replicas", json_from_amount(state->replicas));
        json_put(scale, "inferred", json_boolean(state->is_inferred));
        json_push(scales, scale);
    }

    json_t *map = json_from_life(life);
    json_put(map, "revision", json_from_ordinal(revision));
    json_put(map, "revisions", revisions);
    json_put(map, "replicas", json_from_amount(life_last_state(life)->replicas));
    json_put(map, "scales", scales);
    return map;
}

static json_t *json_from_stages(const struct view *view, const struct life *pod)
{
    json_t *stages = json_array();
    for (size_t i = 0; i < pod->states.count; i++) {
        const struct state *state = &pod->states.items[i];
        enum stage stage = pod_stage(pod, state);
        const char *trouble = pod_trouble(pod, state);
        bool is_news = json_array_size(stages) == 0 || stage != pod_stage(pod, state - 1) ||
                       !text_equal(trouble, pod_trouble(pod, state - 1));
        if (!is_news || !is_in_window(view, state->at, next_state_at(pod, i)))
            continue;
        json_t *map = json_object();
        json_put(map, "at", json_from_moment(state->at));
        json_put(map, "stage", json_from_text(stage_name(stage)));
        json_put(map, "reason", json_from_text(trouble));
        json_put(map, "inferred", json_boolean(state->is_inferred));
        json_push(stages, map);
    }
    return stages;
}

static json_t *json_from_pod(const struct view *view, const struct life *pod)
{
    const struct life *owner = NULL;
    amount restarts = AMOUNT_UNKNOWN;
    for (size_t i = 0; i < pod->states.count; i++) {
        const struct state *state = &pod->states.items[i];
        owner = state->owner ? state->owner : owner;
        restarts = GREATER(restarts, pod_restarts(pod, state));
    }
    json_t *map = json_from_life(pod);
    json_put(map, "replicaSet", json_from_text(owner ? owner->name : NULL));
    json_put(map, "node", json_from_text(pod_node(pod)));
    json_put(map, "restarts", json_from_amount(restarts));
    json_put(map, "stages", json_from_stages(view, pod));
    return map;
}

static void put_lives(struct json_writer *writer, const struct view *view, const char *key,
                      const life_list *lives,
                      json_t *(*convert)(const struct view *, const struct life *))
{
    json_writer_open_list(writer, key);
    for (size_t i = 0; i < lives->count; i++) {
        if (lives_in_window(view, lives->items[i]))
            json_writer_put(writer, NULL, convert(view, lives->items[i]));
    }
    json_writer_close(writer);
}

static void put_samples(struct json_writer *writer, const struct view *view,
                        const struct workload *workload)
{
    json_writer_open_list(writer, "samples");
    for (size_t i = 0; i < workload->samples.count; i++) {
        const struct sample *sample = &workload->samples.items[i];
        if (!is_in_window(view, sample->at,
                          i + 1 < workload->samples.count ? sample[1].at : MOMENT_NEVER))
            continue;
        json_t *map = json_object();
        json_put(map, "at", json_from_moment(sample->at));
        json_put_counts(map, sample);
        json_writer_put(writer, NULL, map);
    }
    json_writer_close(writer);
}

static void put_workload(struct json_writer *writer, const struct view *view,
                         const struct chapter *chapter)
{
    const struct workload *workload = chapter->workload;
    json_open_life(writer, workload->life);
    json_writer_put(writer, "createdAt", json_from_moment(workload->life->created));
    json_writer_put(writer, "goneAt", json_from_moment(life_gone_at(workload->life)));
    json_put_chapter(writer, chapter);
    json_put_rollouts(writer, view, workload);
    put_lives(writer, view, "replicaSets", &workload->replica_sets, json_from_replica_set);
    put_lives(writer, view, "pods", &workload->pods, json_from_pod);
    put_samples(writer, view, workload);
    json_writer_close(writer);
}

static void put_service(struct json_writer *writer, const struct view *view,
                        const struct service *service)
{
    json_open_life(writer, service->life);
    json_writer_open_list(writer, "samples");
    for (size_t i = 0; i < service->samples.count; i++) {
        const struct service_sample *sample = &service->samples.items[i];
        if (!is_in_window(view, sample->at,
                          i + 1 < service->samples.count ? sample[1].at : MOMENT_NEVER))
            continue;
        json_t *map = json_object();
        json_put(map, "at", json_from_moment(sample->at));
        json_put(map, "ready", json_from_amount(sample->ready));
        json_writer_put(writer, NULL, map);
    }
    json_writer_close(writer);
    json_writer_close(writer);
}

static void put_services(struct json_writer *writer, const struct view *view)
{
    const struct timeline *timeline = view->analysis->timeline;
    json_writer_open_list(writer, "services");
    for (size_t h = 0; h < timeline->histories.count; h++) {
        const struct history *history = timeline->histories.items[h];
        for (size_t i = 0; i < history->services.count; i++) {
            if (filter_keeps_service(view->filter, history->services.items[i]))
                put_service(writer, view, history->services.items[i]);
        }
    }
    json_writer_close(writer);
}

void timeline_write_json(const struct view *view)
{
    /* The zone is for people: the same evidence gives the same JSON whatever it is. */
    struct view in_utc = *view;
    in_utc.zone = NULL;
    const struct story *story = story_tell(&in_utc, true);

    struct json_writer writer = json_document_open(view, &view->analysis->evidence);
    json_writer_put(&writer, "coverage", coverage_json(view));
    json_put_story(&writer, story);
    json_writer_open_list(&writer, "deployments");
    for (size_t i = 0; i < story->by_name.count; i++)
        put_workload(&writer, view, story->by_name.items[i]);
    json_writer_close(&writer);
    put_services(&writer, view);
    json_writer_close(&writer);
}
