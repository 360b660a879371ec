#include "analysis/privacy.h"
#include "analysis/suppression.h"
#include "base/span.h"
#include "base/zone.h"
#include "cli/overwrite.h"
#include "cli/progress.h"
#include "report/phrase.h"
#include "report/trend_formats.h"

#define MOST_SHARDS 100000
#define MOST_SKIPPED_NAMED 10
#define LABEL_PREFIX "label:"

static const struct example examples[] = {
    {"What is broken where, and since when",
     "rollaudit batch --layout '{cluster}/{date}' archive/"},
    {"Each night, reading only the new snapshots",
     "rollaudit batch --layout '{cluster}/{date}' --results results/ archive/"},
    {"What got worse for each team",
     "rollaudit batch --group-by label:team --compare-to 2026-03-01 archive/"},
    {0},
};

static const struct format formats[] = {
    {"text", trend_write_text}, {"json", trend_write_json}, {"ndjson", trend_write_ndjson},
    {"csv", trend_write_csv},   {"html", trend_write_html}, {0},
};

static bool read_shard(struct invocation *call, struct batch_request *request)
{
    const char *typed = call->values[OPTION_SHARD];
    if (!typed)
        return true;
    struct span rest = span_of(typed);
    int64_t index, count;
    if (!span_to_integer(take_until(&rest, '/'), &index) || !span_to_integer(rest, &count) ||
        index < 0 || index >= count || count > MOST_SHARDS)
        return error_set(&call->error,
                         "--shard takes I/N, with I from 0 to N-1 and N up to %d, not \"%s\"",
                         MOST_SHARDS, typed);
    request->shard = (size_t)index;
    request->shard_count = (size_t)count;
    return true;
}

static bool read_grouping(struct invocation *call, struct trend_request *request)
{
    const char *typed = call->values[OPTION_GROUP_BY];
    if (text_starts_with(typed, LABEL_PREFIX) && typed[strlen(LABEL_PREFIX)]) {
        request->grouping = GROUPING_LABEL;
        request->label = typed + strlen(LABEL_PREFIX);
    }
    for (enum grouping grouping = GROUPING_CLUSTER; grouping < GROUPING_LABEL; grouping++)
        if (text_equal(typed, grouping_name(grouping)))
            request->grouping = grouping;
    return !typed || request->grouping != GROUPING_NONE ||
           error_set(&call->error,
                     "--group-by takes cluster, namespace, rule or label:KEY, not \"%s\"", typed);
}

/* A date means its end, as it does for --until. */
static bool read_comparison(struct invocation *call, struct trend_request *request)
{
    const char *typed = call->values[OPTION_COMPARE_TO];
    request->compare_to = MOMENT_UNKNOWN;
    if (!typed)
        return true;
    struct interval named = suppression_read_time(span_of(typed));
    if (!moment_known(named.from))
        return error_set(&call->error,
                         "--compare-to takes a date such as 2026-03-01, or an RFC 3339 time, not "
                         "\"%s\"",
                         typed);
    request->compare_to = named.from == named.until
                              ? named.from
                              : named.until - 1 - zone_offset(call->view.zone, named.until);
    return true;
}

static bool read_layout(struct invocation *call, struct layout **layout)
{
    const char *typed = call->values[OPTION_LAYOUT];
    *layout = typed ? layout_compile(typed, &call->error) : NULL;
    return !typed || *layout || error_set(&call->error, "--layout: %s", call->error.message);
}

static void name_skipped(const struct inventory *inventory)
{
    size_t count = 0;
    for (size_t i = 0; i < inventory->skipped.count; i++) {
        const struct skipped *skipped = &inventory->skipped.items[i];
        if (skipped->is_named && count++ < MOST_SKIPPED_NAMED)
            complain("skipped %s: %s", skipped->path, skipped->reason);
    }
    if (count > MOST_SKIPPED_NAMED)
        complain("skipped %zu more", count - MOST_SKIPPED_NAMED);
}

static bool find_snapshots(struct invocation *call, const struct layout *layout,
                           struct inventory *inventory)
{
    struct inventory_request request = {call->operands.items, call->operands.count, layout,
                                        call->config, call->values[OPTION_RESULTS]};
    if (!inventory_take(&call->arena, &request, inventory, &call->error))
        return false;
    name_skipped(inventory);
    return overwrite_spares_snapshots(call, inventory);
}

static void report_work(struct invocation *call, const struct batch *batch)
{
    invocation_name_problems(call, &batch->evidence.inputs);
    struct ruling ruling =
        policy_apply(&call->arena, &call->policy, &(finding_list){0}, &(unknown_list){0});
    for (size_t i = 0; i < ruling.lapses.count; i++)
        complain("%s: %s", phrase_source(&call->view, &ruling.lapses.items[i].source),
                 ruling.lapses.items[i].message);
    if (batch->remade)
        complain("made %s again", prose_count(call->view.arena, batch->remade, "damaged result"));
    if (call->values[OPTION_RESULTS])
        complain("read %s, and took %zu from %s",
                 prose_count(call->view.arena, batch->read, "snapshot"),
                 batch->reused + batch->remembered, call->values[OPTION_RESULTS]);
}

/* A mistyped name must not read as a quiet archive. */
static bool check_filter(struct invocation *call, const struct batch *batch)
{
    const struct filter *filter = &call->filter;
    bool has_cluster = false, has_read = false, has_kept = false;
    for (size_t i = 0; i < batch->snapshots.count; i++) {
        const struct snapshot *snapshot = batch->snapshots.items[i];
        if (!filter_names_cluster(filter->cluster, snapshot->cluster))
            continue;
        has_cluster = true;
        has_read |= !snapshot->failure;
        has_kept |= snapshot->has_kept;
    }
    if (!has_cluster)
        return error_set(&call->error, "the input has no cluster \"%s\"", filter->cluster);
    if (has_read && !has_kept && filter_picks_subjects(filter))
        return error_set(&call->error,
                         "no object that a rule judges in any snapshot fits the filters");
    if (has_read && !batch->checked)
        complain("nothing was checked: the snapshots have no object that a rule judges");
    return true;
}

static enum exit_status show_trend(struct invocation *call, struct batch *batch,
                                   const struct trend_request *request)
{
    report_work(call, batch);
    if (!batch->snapshots.count && !request->is_shard)
        return invocation_fail(call, "there is no snapshot in %s%s",
                               words_join(&call->arena, call->operands, ", "),
                               call->values[OPTION_LAYOUT] ? " that fits the layout" : "");
    struct when_context times = {&call->arena, call->view.zone, batch_span(batch), 0};
    if (!request->is_shard && (!check_filter(call, batch) || !invocation_read_window(call, times)))
        return STATUS_TROUBLE;
    call->view.trend = trend_build(batch, request);
    if (!invocation_write(call))
        return STATUS_TROUBLE;
    if (batch->failed == batch->snapshots.count && !request->is_shard)
        return invocation_fail(call, "no snapshot could be read");
    if (call->is_strict && batch->evidence.inputs.problems.count)
        return invocation_fail(call, "part of the input could not be read, and --strict is given");
    return trend_fails(call->view.trend, &call->gate) ? STATUS_FINDINGS : STATUS_CLEAN;
}

static enum exit_status audit_snapshots(struct invocation *call, struct batch_request *request,
                                        const struct trend_request *questions)
{
    struct progress *progress = progress_begin("reading", "snapshots");
    request->progress = progress ? progress_update : NULL;
    request->context = progress;
    struct batch batch;
    bool is_done = batch_run(&batch, request, &call->error);
    progress_end(progress);
    enum exit_status status = is_done ? show_trend(call, &batch, questions) : STATUS_TROUBLE;
    batch_end(&batch);
    return status;
}

/* Stored results outlive the reader who asked to see values. */
static enum disclosure disclosure_of(const struct invocation *call)
{
    enum disclosure asked = privacy_disclosure(call->view.privacy);
    if (asked != DISCLOSE_VALUES || !call->values[OPTION_RESULTS])
        return asked;
    complain("values stay hidden, since --results never stores them");
    return DISCLOSE_DEFAULT;
}

static enum exit_status run(struct invocation *call)
{
    struct inventory inventory;
    struct batch_request request = {.inventory = &inventory,
                                    .results = call->values[OPTION_RESULTS],
                                    .analysis = call->request,
                                    .policy = &call->policy,
                                    .word_origins = trend_word_origins,
                                    .disclosure = disclosure_of(call)};
    struct trend_request questions = {.filter = &call->filter,
                                      .now = call->values[OPTION_NOW] ? call->policy.now
                                                                      : MOMENT_UNKNOWN,
                                      .are_dumps_whole = call->values[OPTION_WHOLE] != NULL,
                                      .is_shard = call->values[OPTION_SHARD] != NULL};
    struct layout *layout = NULL;
    bool is_ready = read_shard(call, &request) && read_grouping(call, &questions) &&
                    read_comparison(call, &questions) && read_layout(call, &layout) &&
                    find_snapshots(call, layout, &inventory);
    request.layout = layout;
    enum exit_status status =
        is_ready ? audit_snapshots(call, &request, &questions) : STATUS_TROUBLE;
    layout_free(layout);
    return status;
}

const struct command command_batch = {
    .name = "batch",
    .usage = "[flags] PATH...",
    .summary = "Check each of many snapshots, and show the trend",
    .description =
        "Each entry of a folder is a snapshot, as is a file given by name. A finding is new, open, "
        "resolved or unknown in its cluster's newest snapshot, and missing evidence never reads as "
        "a fix. The exit status follows the new and the open findings, and those that stood when "
        "last seen. Without --whole, a plain dump that lacks an object resolves nothing.",
    .examples = examples,
    .formats = formats,
    .options = TAKES_OUTPUT | TAKES_INPUT | TAKES_FILTERS | TAKES_WINDOW | TAKES_RULES |
               TAKES_GATE | TAKES(STRICT) | TAKES(BASELINE) | TAKES(LAYOUT) | TAKES(RESULTS) |
               TAKES(SHARD) | TAKES(GROUP_BY) | TAKES(COMPARE_TO) | TAKES(WHOLE),
    .reads_paths = true,
    .run = run,
};
