/* `state`: the tree of workloads, revisions and pods at one moment. */
#include "base/zone.h"
#include "explain/nodes.h"
#include "history/model.h"
#include "report/coverage.h"
#include "report/json_document.h"
#include "report/review.h"
#include "report/stage.h"
#include "report/story.h"
#include "workload_json.h"

#define STAGE_WIDTH 20
#define MOST_NODES_NAMED 20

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

/* The pods of one revision, as they stood. The holder's `life` is NULL where the evidence lacks it,
 * and its `state` where the evidence shows it only later. */
struct subtree {
    const char *name;
    struct branch holder;
    branch_list pods;
};

typedef LIST(struct subtree) tree_list;

static tree_list trees_of_sets(const struct view *view, const struct workload *workload)
{
    tree_list trees = {0};
    branch_list sets = owned_at(view, workload->life);
    for (size_t i = 0; i < sets.count; i++)
        LIST_PUSH(view->arena, trees,
                  (struct subtree){sets.items[i].life->name, sets.items[i],
                                   owned_at(view, sets.items[i].life)});
    return trees;
}

static void add_if_owned(const struct view *view, const struct workload *workload,
                         const struct life *pod, branch_list *pods)
{
    const struct state *state = life_state_at(pod, view->at);
    if (state && !state->is_gone && state->owner == workload->life)
        LIST_PUSH(view->arena, *pods, (struct branch){pod, state});
}

/* Pods of an unknown revision come first, under no name. */
static tree_list trees_of_groups(const struct view *view, const struct workload *workload)
{
    tree_list trees = {0};
    struct subtree rest = {0};
    for (size_t i = 0; i < workload->pods.count; i++) {
        if (!pod_group_of(workload->pods.items[i]))
            add_if_owned(view, workload, workload->pods.items[i], &rest.pods);
    }
    if (rest.pods.count)
        LIST_PUSH(view->arena, trees, rest);
    for (size_t i = 0; i < workload->groups.count; i++) {
        const struct pod_group *group = workload->groups.items[i];
        const struct state *state = group->holder ? life_state_at(group->holder, view->at) : NULL;
        struct subtree tree = {.name = group->name, .holder = {group->holder, state}};
        for (size_t j = 0; j < group->pods.count; j++)
            add_if_owned(view, workload, group->pods.items[j], &tree.pods);
        if (tree.pods.count || (state && !state->is_gone && state->owner == workload->life))
            LIST_PUSH(view->arena, trees, tree);
    }
    return trees;
}

static bool has_replica_sets(const struct workload *workload)
{
    return workload->kind->revision_kind == KIND_REPLICA_SET;
}

static tree_list trees_of(const struct view *view, const struct workload *workload)
{
    return has_replica_sets(workload) ? trees_of_sets(view, workload)
                                      : trees_of_groups(view, workload);
}

/* Where no record of the holder is that early, the rollout of the time may still tell. */
static int32_t number_of(const struct view *view, const struct workload *workload,
                         const struct subtree *tree)
{
    if (tree->holder.state)
        return tree->holder.state->revision;
    const struct rollout *rollout = workload_rollout_at(workload, view->at);
    bool is_own = rollout && tree->holder.life && rollout_holder(rollout) == tree->holder.life;
    return is_own ? rollout->revision : 0;
}

/* One that was created before the moment exists, even if the evidence shows it only later. */
static bool is_shown(const struct view *view, const struct workload *workload)
{
    const struct life *life = workload->life;
    const struct state *state = life_state_at(life, view->at);
    struct interval epoch = workload->history->epoch;
    return (state ? !state->is_gone : life->created <= view->at) && epoch.from <= view->at &&
           view->at <= epoch.until && filter_keeps_workload(view->filter, workload);
}

static const char *node_at_moment(struct branch pod)
{
    const struct pod_status *status = state_pod_status(pod.life, pod.state);
    return !status ? NULL : text_is_empty(status->node) ? status->pinned_to : status->node;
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

static void write_tree(const struct view *view, const struct workload *workload,
                       const struct subtree *tree)
{
    struct arena *arena = view->arena;
    const struct state *state = tree->holder.state;
    int32_t revision = number_of(view, workload, tree);
    style_print(view, STYLE_PLAIN, "  %s   revision %s", text_or(tree->name, "?"),
                amount_text(arena, revision ? revision : AMOUNT_UNKNOWN));
    if (has_replica_sets(workload))
        style_print(view, STYLE_PLAIN, ", %s requested%s", amount_text(arena, state->replicas),
                    state->is_inferred ? ", inferred" : "");
    fputc('\n', view->out);
    const branch_list *pods = &tree->pods;
    size_t width = 0;
    for (size_t i = 0; i < pods->count; i++)
        width = GREATER(width, prose_width(text_or(pods->items[i].life->name, "?")));
    for (size_t i = 0; i < pods->count; i++)
        write_pod(view, pods->items[i], width);
}

static void write_trees(const struct view *view, const struct workload *workload)
{
    tree_list trees = trees_of(view, workload);
    bool has_sets = has_replica_sets(workload);
    size_t idle = 0;
    for (size_t i = trees.count; i-- > 0;) {
        const struct subtree *tree = &trees.items[i];
        if (!tree->pods.count && !(has_sets && tree->holder.state->replicas) && !view->verbose)
            idle++;
        else
            write_tree(view, workload, tree);
    }
    if (idle > 0)
        fprintf(view->out, "  %s %s (-v lists them)\n",
                prose_count(view->arena, idle, kind_name(workload->kind->revision_kind)),
                has_sets ? "at 0" : "with no pod");
}

static text_list bare_nodes(const struct view *view, const struct workload *workload)
{
    struct time_index nodes = time_index_of_nodes(view->arena, workload);
    return nodes_without_ready_pod(&nodes, workload, view->at);
}

static void write_workload(const struct view *view, const struct workload *workload)
{
    struct arena *arena = view->arena;
    struct sample sample = sample_shown_at(workload, view->at);
    const struct state *state = life_state_at(workload->life, view->at);
    bool has_sets = has_replica_sets(workload);
    fputc('\n', view->out);
    style_print(view, STYLE_STRONG, "%s", workload_title(view, workload));
    fprintf(view->out, "   ready %s/%s, floor %s; %s %s, ceiling %s%s%s%s\n",
            amount_text(arena, sample.counts.ready), amount_text(arena, sample.counts.desired),
            amount_text(arena, sample.counts.floor), has_sets ? "requested" : "active",
            amount_text(arena, has_sets ? sample.counts.requested : sample.counts.active),
            amount_text(arena, sample.counts.ceiling),
            state && state->spec && state->spec->strategy.paused ? "; paused" : "",
            view->at >= workload->deleting_since ? "; being deleted" : "",
            sample.is_inferred ? " (inferred)" : "");

    text_list nodes = bare_nodes(view, workload);
    if (nodes.count)
        prose_write(view, STYLE_WARNING, 2, 4,
                    arena_format(
                        arena, "No ready pod on %s.",
                        prose_list(arena, &nodes, view->verbose ? nodes.count : MOST_NODES_NAMED)));
    write_trees(view, workload);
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
        if (shown++ == 0)
            prose_write(view, STYLE_FAINT, 0, 0,
                        "The floor is the fewest ready pods that a strategy allows, and the "
                        "ceiling the most pods.");
        write_workload(view, timeline->workloads.items[i]);
    }
    if (shown == 0)
        fputs("\nNo workload is seen to exist then.\n", view->out);
}

static json_t *json_from_pod(const struct workload *workload, struct branch pod)
{
    json_t *map = json_object();
    json_put(map, "name", json_from_text(pod.life->name));
    json_put(map, "uid", json_from_text(pod.life->uid));
    json_put_ordinal(map, workload, pod.life);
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

static void put_tree(struct json_writer *writer, const struct view *view,
                     const struct workload *workload, const struct subtree *tree)
{
    struct branch holder = tree->holder;
    json_writer_open_map(writer, NULL);
    json_writer_put(writer, "name", json_from_text(tree->name));
    json_writer_put(writer, "uid", json_from_text(holder.life ? holder.life->uid : NULL));
    json_writer_put(writer, "revision", json_from_ordinal(number_of(view, workload, tree)));
    if (has_replica_sets(workload))
        json_writer_put(writer, "replicas", json_from_amount(holder.state->replicas));
    json_writer_put(writer, "inferred", json_boolean(!holder.state || holder.state->is_inferred));
    json_writer_open_list(writer, "pods");
    for (size_t i = 0; i < tree->pods.count; i++)
        json_writer_put(writer, NULL, json_from_pod(workload, tree->pods.items[i]));
    json_writer_close(writer);
    json_writer_close(writer);
}

static void put_workload(struct json_writer *writer, const struct view *view,
                         const struct workload *workload)
{
    struct sample sample = sample_shown_at(workload, view->at);
    json_t *counts = json_object();
    json_put_counts(counts, &sample);
    json_open_workload(writer, workload);
    json_writer_put(writer, "counts", counts);
    if (workload->kind->pins_pods) {
        text_list nodes = bare_nodes(view, workload);
        json_writer_open_list(writer, "nodesWithoutReadyPod");
        for (size_t i = 0; i < nodes.count; i++)
            json_writer_put(writer, NULL, json_from_text(nodes.items[i]));
        json_writer_close(writer);
    }
    json_writer_open_list(writer, json_holders_key(workload));
    tree_list trees = trees_of(view, workload);
    for (size_t i = 0; i < trees.count; i++)
        put_tree(writer, view, workload, &trees.items[i]);
    json_writer_close(writer);
    json_writer_close(writer);
}

void state_write_json(const struct view *view)
{
    const struct timeline *timeline = view->analysis->timeline;
    struct json_writer writer = json_document_open(view, &view->analysis->evidence);
    json_writer_put(&writer, "coverage", coverage_json(view));
    json_writer_put(&writer, "at", json_from_moment(view->at));
    for (size_t k = 0; k < workload_kind_count(); k++) {
        json_writer_open_list(&writer, workload_kind_at(k)->json_list);
        for (size_t i = 0; i < timeline->workloads.count; i++) {
            const struct workload *workload = timeline->workloads.items[i];
            if (workload->kind == workload_kind_at(k) && is_shown(view, workload))
                put_workload(&writer, view, workload);
        }
        json_writer_close(&writer);
    }
    json_writer_close(&writer);
}
