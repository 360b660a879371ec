#include "workload_json.h"

#include "analysis/privacy.h"
#include "history/actor.h"
#include "history/model.h"
#include "report/json_document.h"

void json_open_workload(struct json_writer *writer, const struct workload *workload)
{
    json_open_life(writer, workload->life);
    json_writer_put(writer, "kind", json_from_text(kind_name(workload->life->kind)));
}

const char *json_holder_key(const struct workload *workload)
{
    return workload->kind->revision_kind == KIND_REPLICA_SET ? "replicaSet" : "controllerRevision";
}

const char *json_holders_key(const struct workload *workload)
{
    return workload->kind->revision_kind == KIND_REPLICA_SET ? "replicaSets"
                                                             : "controllerRevisions";
}

void json_put_ordinal(json_t *map, const struct workload *workload, const struct life *pod)
{
    int64_t ordinal;
    if (workload->kind->numbers_pods)
        json_put(map, "ordinal",
                 span_to_integer(span_of(pod_place(workload, pod)), &ordinal)
                     ? json_integer(ordinal)
                     : json_null());
}

static json_t *json_from_hold(const struct hold *hold)
{
    if (!hold->reason)
        return json_null();
    json_t *map = json_object();
    json_put(map, "reason", json_from_text(hold_reason_name(hold->reason)));
    json_put(map, "since", json_from_moment(hold->since));
    json_put(map, "updated", json_from_amount(hold->updated));
    json_put(map, "step", json_from_amount(hold->step));
    json_put(map, "steps", json_from_amount(hold->steps));
    json_put(map, "evidence", json_from_source(&hold->state->proof->source));
    return map;
}

static json_t *json_from_milestone(const struct view *view, const struct milestone *milestone)
{
    json_t *map = json_object();
    json_put(map, "at", json_from_moment(milestone->at));
    json_put(map, "type", json_from_text(milestone_kind_name(milestone->kind)));
    json_put(map, "revision", json_from_ordinal(milestone->state->revision));
    json_put(
        map, "step",
        json_from_amount(milestone->step <= milestone->steps ? milestone->step : AMOUNT_UNKNOWN));
    json_put(map, "steps", json_from_amount(milestone->steps));
    json_put(map, "actor",
             json_from_text(
                 author_describe(view, milestone->write ? milestone->write->actor : NULL).user));
    json_put(map, "analysisRun", json_from_text(milestone->analysis));
    json_put(map, "detail", json_from_text(privacy_text(view->privacy, milestone->detail)));
    json_put(map, "evidence", json_from_source(&milestone->state->proof->source));
    return map;
}

void json_put_course(struct json_writer *writer, const struct view *view,
                     const struct workload *workload)
{
    json_writer_put(writer, "hold", json_from_hold(&workload->hold));
    json_writer_open_list(writer, "milestones");
    for (size_t i = 0; i < workload->milestones.count; i++) {
        const struct milestone *milestone = &workload->milestones.items[i];
        struct interval window = view->filter->window;
        if (!moment_known(milestone->at) ||
            (milestone->at >= window.from && milestone->at <= window.until))
            json_writer_put(writer, NULL, json_from_milestone(view, milestone));
    }
    json_writer_close(writer);
}
