/* `timeline -o json`. Workloads are in the timeline's order, whatever their harm. */
#include "workload_json.h"

#include "history/model.h"
#include "incident_formats.h"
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
    /* A ControllerRevision in a dump has no state before it. */
    moment from = life->kind == KIND_CONTROLLER_REVISION ? life->created : life->states.items[0].at;
    return is_in_window(view, from, life_gone_at(life));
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

static json_t *json_from_scales(const struct view *view, const struct life *life)
{
    json_t *scales = json_array();
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        bool is_news = json_array_size(scales) == 0 || state->replicas != state[-1].replicas;
        if (!is_news || !is_in_window(view, state->at, next_state_at(life, i)))
            continue;
        json_t *scale = json_object();
        json_put(scale, "at", json_from_moment(state->at));
        json_put(scale, "replicas", json_from_amount(state->replicas));
        json_put(scale, "inferred", json_boolean(state->is_inferred));
        json_push(scales, scale);
    }
    return scales;
}

static json_t *json_from_holder(const struct view *view, const struct life *life)
{
    json_t *revisions = json_array();
    int32_t revision = 0;
    for (size_t i = 0; i < life->states.count; i++) {
        const struct state *state = &life->states.items[i];
        if (state->revision && state->revision != revision) {
            revision = state->revision;
            json_push(revisions, json_integer(revision));
        }
    }
    json_t *map = json_from_life(life);
    json_put(map, "revision", json_from_ordinal(revision));
    json_put(map, "revisions", revisions);
    if (life->kind == KIND_REPLICA_SET) {
        json_put(map, "replicas", json_from_amount(life_last_state(life)->replicas));
        json_put(map, "scales", json_from_scales(view, life));
    }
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

static json_t *json_from_pod(const struct view *view, const struct workload *workload,
                             const struct life *pod)
{
    const struct life *owner = NULL;
    amount restarts = AMOUNT_UNKNOWN;
    for (size_t i = 0; i < pod->states.count; i++) {
        const struct state *state = &pod->states.items[i];
        owner = state->owner ? state->owner : owner;
        restarts = GREATER(restarts, pod_restarts(pod, state));
    }
    json_t *map = json_from_life(pod);
    const struct pod_group *group = pod_group_of(pod);
    const char *holder = owner && owner->kind == KIND_REPLICA_SET ? owner->name
                         : group                                  ? group->name
                                                                  : NULL;
    json_put(map, json_holder_key(workload), json_from_text(holder));
    json_put_ordinal(map, workload, pod);
    json_put(map, "node",
             json_from_text(workload->kind->pins_pods ? pod_place(workload, pod) : pod_node(pod)));
    json_put(map, "restarts", json_from_amount(restarts));
    json_put(map, "stages", json_from_stages(view, pod));
    return map;
}

static void put_holders(struct json_writer *writer, const struct view *view,
                        const struct workload *workload)
{
    json_writer_open_list(writer, json_holders_key(workload));
    for (size_t i = 0; i < workload->groups.count; i++) {
        const struct life *holder = workload->groups.items[i]->holder;
        if (holder && lives_in_window(view, holder))
            json_writer_put(writer, NULL, json_from_holder(view, holder));
    }
    json_writer_close(writer);
}

static void put_pods(struct json_writer *writer, const struct view *view,
                     const struct workload *workload)
{
    json_writer_open_list(writer, "pods");
    for (size_t i = 0; i < workload->pods.count; i++) {
        if (lives_in_window(view, workload->pods.items[i]))
            json_writer_put(writer, NULL, json_from_pod(view, workload, workload->pods.items[i]));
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
    json_open_workload(writer, workload);
    json_writer_put(writer, "createdAt", json_from_moment(workload->life->created));
    json_writer_put(writer, "goneAt", json_from_moment(life_gone_at(workload->life)));
    json_put_chapter(writer, chapter);
    json_put_rollouts(writer, view, workload);
    json_put_course(writer, view, workload);
    put_holders(writer, view, workload);
    put_pods(writer, view, workload);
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
    json_put_incidents(&writer, view, story);
    for (size_t k = 0; k < workload_kind_count(); k++) {
        json_writer_open_list(&writer, workload_kind_at(k)->json_list);
        for (size_t i = 0; i < story->by_name.count; i++) {
            if (story->by_name.items[i]->workload->kind == workload_kind_at(k))
                put_workload(&writer, view, story->by_name.items[i]);
        }
        json_writer_close(&writer);
    }
    put_services(&writer, view);
    json_writer_close(&writer);
}
