#include "base/span.h"
#include "cli/reviewing.h"
#include "report/prose.h"

#define MOST_REVISIONS_NAMED 20

static bool read_revision(struct span text, int32_t *revision)
{
    int64_t value = 0;
    if (!span_to_integer(text, &value) || value < 1 || value > INT32_MAX)
        return false;
    *revision = (int32_t)value;
    return true;
}

static bool read_pair(struct invocation *call, int32_t revisions[2])
{
    const char *text = call->values[OPTION_DIFF];
    struct span rest = span_of(text);
    if (read_revision(take_until(&rest, ','), &revisions[0]) && read_revision(rest, &revisions[1]))
        return true;
    return error_set(&call->error, "--diff \"%s\" is not two revisions, as in 2,3", text);
}

/* Of several that had one name, the last. */
static const struct workload *choose_workload(struct invocation *call)
{
    const struct timeline *timeline = call->analysis.timeline;
    const struct workload *chosen = NULL;
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        const struct workload *workload = timeline->workloads.items[i];
        if (!filter_keeps_workload(&call->filter, workload))
            continue;
        if (chosen && (chosen->history != workload->history || chosen->kind != workload->kind ||
                       chosen->life->name != workload->life->name)) {
            error_set(&call->error, "--diff needs one workload; choose with --workload among %s",
                      reviewing_names(call, &call->filter));
            return NULL;
        }
        chosen = workload;
    }
    if (!chosen)
        error_set(&call->error, "--diff needs one workload, and there is none to show");
    return chosen;
}

static bool has_template(const struct rollout *rollout)
{
    return rollout && rollout->spec && rollout->spec->template;
}

static bool choose_rollout(struct invocation *call, const struct workload *workload,
                           int32_t revision, const struct rollout **chosen)
{
    *chosen = workload_rollout(workload, revision);
    if (has_template(*chosen))
        return true;

    text_list known = {0};
    for (size_t i = 0; i < workload->rollouts.count; i++) {
        const struct rollout *rollout = &workload->rollouts.items[i];
        if (rollout->revision && has_template(rollout))
            LIST_PUSH(&call->arena, known, arena_format(&call->arena, "%d", rollout->revision));
    }
    return error_set(&call->error, "the evidence has no %srevision %d of %s; it has %s",
                     *chosen ? "template for " : "", revision, workload->life->name,
                     known.count ? prose_list(&call->arena, &known, MOST_REVISIONS_NAMED)
                                 : "no template at all");
}

static bool choose_comparison(struct invocation *call, const int32_t revisions[2])
{
    struct revision_pair *pair = ARENA_NEW(&call->arena, struct revision_pair);
    call->view.comparison = pair;
    pair->workload = choose_workload(call);
    return pair->workload && choose_rollout(call, pair->workload, revisions[0], &pair->from) &&
           choose_rollout(call, pair->workload, revisions[1], &pair->to);
}

static enum exit_status run(struct invocation *call)
{
    bool compares = call->values[OPTION_DIFF] != NULL;
    int32_t revisions[2] = {0};
    if (compares && !read_pair(call, revisions))
        return STATUS_TROUBLE;
    if (!reviewing_read(call) || (compares && !choose_comparison(call, revisions)))
        return STATUS_TROUBLE;
    return status_of(invocation_write(call));
}

static const struct example examples[] = {
    {"List every revision, pruned ones too", "rollaudit history -d shop/web audit.log"},
    {"Compare two templates", "rollaudit history -d shop/web --diff 2,3 audit.log"},
    {"The revisions of a StatefulSet", "rollaudit history --workload sts/db dump.json"},
    {0},
};

static const struct format formats[] = {
    {"text", history_write_text},
    {"json", history_write_json},
    {0},
};

const struct command command_history = {
    .name = "history",
    .usage = "[flags] PATH...",
    .summary = "List revisions: who, when, what changed, and the outcome",
    .description = "Revisions that have been pruned are there too, where a log has "
                   "them. --diff compares the pod templates of any two, field by field.",
    .examples = examples,
    .formats = formats,
    .options = REVIEWING_OPTIONS | TAKES_WINDOW | TAKES(DIFF),
    .reads_paths = true,
    .run = run,
};
