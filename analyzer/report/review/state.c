/* `state`: the tree of Deployments, ReplicaSets and pods at one moment. */
#include "base/zone.h"
#include "report/coverage.h"
#include "report/json_document.h"
#include "report/review.h"
#include "report/stage.h"
#include "report/story.h"
#include "report/timeline_json.h"

#define STAGE_WIDTH 20

/* An object as it stood at the moment. */
struct branch {
    const struct life *life;
    const struct state *state;
};

typedef LIST(struct branch) branch_list;

static branch_list owned_at(const struct view *view, const struct life *owner)
{
    branch_list branches = {0};
    for (size_t i = 0; i < owner->owned.count; i++) {
        const struct life *life = owner->owned.items[i];
        const struct state *state = life_state_at(life, view->at);
        if (state && !state->is_gone && state->owner == owner)
            LIST_PUSH(view->arena, branches, (struct branch){life, state});
    }
    return branches;
}

/* One that was created before the moment exists, even if the evidence shows it only later. */
static bool is_shown(const struct view *view, const struct workload *workload)
{
    const struct life *life = workload->life;
    const struct state *state = life_state_at(life, view->at);
    return (state ? !state->is_gone : life->created <= view->at) &&
           filter_keeps_workload(view->filter, workload);
}

static const char *node_at_moment(struct branch pod)
{
    const struct pod_status *status = state_pod_status(pod.life, pod.state);
    return status && !text_is_empty(status->node) ? status->node : NULL;
}

static void write_pod(const struct view *view, struct branch pod, size_t name_width)
{
    struct arena *arena = view->arena;
    enum stage stage = pod_stage(pod.life, pod.state);
    amount restarts = pod_restarts(pod.life, pod.state);
    const char *remarks[] = {
        pod_trouble(pod.life, pod.state),
        restarts > 0 ? prose_count(arena, (size_t)restarts, "restart") : NULL,
        prose_prefixed(arena, "on ", node_at_moment(pod)),
        pod.state->is_inferred ? "inferred" : NULL,
    };
    const char *remark = prose_join(arena, remarks, COUNT_OF(remarks));
    fputs("    ", view->out);
    prose_write_cell(view, STYLE_PLAIN, text_or(pod.life->name, "?"), name_width + 2);
    prose_write_cell(view, stage == STAGE_READY ? STYLE_GOOD : STYLE_WARNING,
                     text_or(stage_text(stage), "unknown"), remark ? STAGE_WIDTH : 0);
    style_print(view, STYLE_PLAIN, "%s", text_or(remark, ""));
    fputc('\n', view->out);
}

static void write_replica_set(const struct view *view, struct branch set, const branch_list *pods)
{
    struct arena *arena = view->arena;
    style_print(
        view, STYLE_PLAIN, "  %s   revision %s, %s requested%s", text_or(set.life->name, "?"),
        amount_text(arena, set.state->revision ? set.state->revision : AMOUNT_UNKNOWN),
        amount_text(arena, set.state->replicas), set.state->is_inferred ? ", inferred" : "");
    fputc('\n', view->out);
    size_t width = 0;
    for (size_t i = 0; i < pods->count; i++)
        width = GREATER(width, prose_width(text_or(pods->items[i].life->name, "?")));
    for (size_t i = 0; i < pods->count; i++)
        write_pod(view, pods->items[i], width);
}

static void write_workload(const struct view *view, const struct workload *workload)
{
    struct arena *arena = view->arena;
    struct sample sample = sample_shown_at(workload, view->at);
    const struct state *state = life_state_at(workload->life, view->at);
    fputc('\n', view->out);
    style_print(view, STYLE_STRONG, "%s", workload_title(view, workload));
    fprintf(view->out, "   ready %s/%s, floor %s; requested %s, ceiling %s%s%s%s\n",
            amount_text(arena, sample.counts.ready), amount_text(arena, sample.counts.desired),
            amount_text(arena, sample.counts.floor), amount_text(arena, sample.counts.requested),
            amount_text(arena, sample.counts.ceiling),
            state && state->spec && state->spec->strategy.paused ? "; paused" : "",
            view->at >= workload->deleting_since ? "; being deleted" : "",
            sample.is_inferred ? " (inferred)" : "");

    branch_list sets = owned_at(view, workload->life);
    size_t idle = 0;
    for (size_t i = sets.count; i-- > 0;) {
        branch_list pods = owned_at(view, sets.items[i].life);
        if (pods.count == 0 && sets.items[i].state->replicas == 0 && !view->verbose)
            idle++;
        else
            write_replica_set(view, sets.items[i], &pods);
    }
    if (idle > 0)
        fprintf(view->out, "  %s at 0 (-v lists them)\n", prose_count(arena, idle, "ReplicaSet"));
    if (!amount_known(sample.counts.active))
        fputs("  The evidence may not show every pod of this moment.\n", view->out);
}

void state_write_text(const struct view *view)
{
    const struct timeline *timeline = view->analysis->timeline;
    size_t shown = 0;
    coverage_write_text(view);
    fputc('\n', view->out);
    prose_write(view, STYLE_STRONG, 0, 0,
                arena_format(view->arena, "State at %s", zone_stamp(view->zone, view->at).text));
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        if (!is_shown(view, timeline->workloads.items[i]))
            continue;
        write_workload(view, timeline->workloads.items[i]);
        shown++;
    }
    if (shown == 0)
        fputs("\nNo Deployment is seen to exist then.\n", view->out);
}

static json_t *json_from_pod(struct branch pod)
{
    json_t *map = json_object();
    json_put(map, "name", json_from_text(pod.life->name));
    json_put(map, "uid", json_from_text(pod.life->uid));
    json_put(map, "ready", json_from_truth(pod.state->standing.ready));
    json_put(map, "terminating", json_from_truth(pod.state->standing.terminating));
    json_put(map, "stage", json_from_text(stage_name(pod_stage(pod.life, pod.state))));
    json_put(map, "reason", json_from_text(pod_trouble(pod.life, pod.state)));
    json_put(map, "restarts", json_from_amount(pod_restarts(pod.life, pod.state)));
    json_put(map, "node", json_from_text(node_at_moment(pod)));
    json_put(map, "inferred", json_boolean(pod.state->is_inferred));
    json_put(map, "evidence", json_from_source(&pod.state->proof->source));
    return map;
}

static void put_replica_set(struct json_writer *writer, const struct view *view, struct branch set)
{
    json_writer_open_map(writer, NULL);
    json_writer_put(writer, "name", json_from_text(set.life->name));
    json_writer_put(writer, "uid", json_from_text(set.life->uid));
    json_writer_put(writer, "revision", json_from_ordinal(set.state->revision));
    json_writer_put(writer, "replicas", json_from_amount(set.state->replicas));
    json_writer_put(writer, "inferred", json_boolean(set.state->is_inferred));
    json_writer_open_list(writer, "pods");
    branch_list pods = owned_at(view, set.life);
    for (size_t i = 0; i < pods.count; i++)
        json_writer_put(writer, NULL, json_from_pod(pods.items[i]));
    json_writer_close(writer);
    json_writer_close(writer);
}

static void put_workload(struct json_writer *writer, const struct view *view,
                         const struct workload *workload)
{
    struct sample sample = sample_shown_at(workload, view->at);
    json_t *counts = json_object();
    json_put_counts(counts, &sample);
    json_open_life(writer, workload->life);
    json_writer_put(writer, "counts", counts);
    json_writer_open_list(writer, "replicaSets");
    branch_list sets = owned_at(view, workload->life);
    for (size_t i = 0; i < sets.count; i++)
        put_replica_set(writer, view, sets.items[i]);
    json_writer_close(writer);
    json_writer_close(writer);
}

void state_write_json(const struct view *view)
{
    const struct timeline *timeline = view->analysis->timeline;
    struct json_writer writer = json_document_open(view, &view->analysis->evidence);
    json_writer_put(&writer, "coverage", coverage_json(view));
    json_writer_put(&writer, "at", json_from_moment(view->at));
    json_writer_open_list(&writer, "deployments");
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        if (is_shown(view, timeline->workloads.items[i]))
            put_workload(&writer, view, timeline->workloads.items[i]);
    }
    json_writer_close(&writer);
    json_writer_close(&writer);
}
