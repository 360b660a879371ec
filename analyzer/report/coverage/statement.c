/* What there is to say of the evidence, in no format yet. */
#include "report/coverage/parts.h"

#include "base/bisect.h"
#include "base/zone.h"

#define MOST_GAPS_LISTED 3

static const char *log_text(const struct cluster_coverage *coverage)
{
    switch (core_levels(coverage)) {
    case 0:
        return "audit log with no write to a workload or a pod";
    case 1U << LEVEL_METADATA:
        return "audit log without bodies";
    case 1U << LEVEL_REQUEST:
        return "audit log with request bodies only";
    case 1U << LEVEL_RESPONSE:
        return "audit log with bodies";
    default:
        return "audit log with some bodies";
    }
}

static int64_t longest_silence(const struct view *view, const struct cluster_coverage *coverage)
{
    const struct evidence *evidence = &view->analysis->evidence;
    int64_t longest = 0;
    for (size_t i = 1; i < evidence->stretches.count; i++) {
        const struct log_stretch *stretch = &evidence->stretches.items[i];
        if (stretch->cluster == coverage->cluster && stretch[-1].cluster == coverage->cluster)
            longest = GREATER(longest, stretch->first - stretch[-1].last);
    }
    return longest;
}

/* Whether some record of a log could not be read. */
static bool has_damaged_log(const struct evidence *evidence)
{
    const struct log_file *logs = evidence->log_files.items;
    for (size_t i = 0; i < evidence->inputs.problems.count; i++) {
        symbol file = evidence->inputs.problems.items[i].source.file;
        size_t place;
        BISECT(place, evidence->log_files.count, text_compare(logs[place].file, file) < 0);
        if (place < evidence->log_files.count && logs[place].file == file)
            return true;
    }
    return false;
}

/* NULL where a cut has said it. */
static const char *gaps_text(const struct view *view, const struct statement *statement)
{
    const struct cluster_coverage *coverage = statement->coverage;
    if (coverage->gaps.count)
        return prose_count(view->arena, coverage->gaps.count, "gap");
    if (statement->lacks_writes)
        return "writes missing";
    if (coverage->cuts.count)
        return NULL;
    if (has_damaged_log(&view->analysis->evidence))
        return "some records damaged";
    return longest_silence(view, coverage) > LONG_SILENCE ? "no known gaps" : "no gaps";
}

static const char *summarise(const struct view *view, const struct statement *statement)
{
    const struct cluster_coverage *coverage = statement->coverage;
    struct arena *arena = view->arena;
    text_list sources = {0};
    if (coverage_has_log(coverage))
        LIST_PUSH(arena, sources, log_text(coverage));
    if (coverage->dumps.count > 0)
        LIST_PUSH(arena, sources, prose_count(arena, coverage->dumps.count, "dump"));
    if (moment_known(coverage->events.from) &&
        (!coverage_has_log(coverage) || coverage->dumped_kinds & KIND_BIT(KIND_EVENT)))
        LIST_PUSH(arena, sources, "events");

    const char *parts[] = {
        sources.count ? prose_list(arena, &sources, sources.count) : "objects",
        moment_known(coverage->span.from)
            ? zone_range(arena, view->zone, coverage->span.from, coverage->span.until)
            : "undated",
        coverage->cuts.count
            ? arena_format(arena, "%s cut off", prose_count(arena, coverage->cuts.count, "file"))
            : NULL,
        coverage_has_log(coverage) ? gaps_text(view, statement) : "no audit log",
    };
    return prose_join(arena, parts, COUNT_OF(parts));
}

static const char *levels_text(struct arena *arena, const struct statement *statement)
{
    const struct cluster_coverage *coverage = statement->coverage;
    struct buffer out = {0};
    for (enum audit_level level = 0; level <= LEVEL_COUNT; level++) {
        text_list names = {0};
        for (size_t i = 0; i < statement->channels.count; i++) {
            enum channel channel = statement->channels.items[i];
            if (channel_level(coverage, channel) == level)
                LIST_PUSH(arena, names, channel_name(channel));
        }
        if (names.count == 0)
            continue;
        buffer_join(&out, "; ", text_or(audit_level_name(level), "no writes"));
        buffer_format(&out, " for %s", prose_list(arena, &names, CHANNEL_COUNT));
    }
    return arena_format(arena, "Audit levels: %s.", buffer_finish(&out, arena));
}

static bool is_narrower(struct interval part, struct interval whole)
{
    return moment_known(part.from) &&
           (part.from - whole.from > CLOCK_SLACK || whole.until - part.until > LOG_SILENCE);
}

static void add_reach(const struct view *view, struct statement *statement, const char *words,
                      struct interval reach)
{
    LIST_PUSH(view->arena, statement->details,
              arena_format(view->arena, "%s %s.", words,
                           zone_range(view->arena, view->zone, reach.from, reach.until)));
}

static void add_details(const struct view *view, struct statement *statement)
{
    struct arena *arena = view->arena;
    const struct cluster_coverage *coverage = statement->coverage;
    if (is_narrower(coverage->log, coverage->span))
        add_reach(view, statement, "The log covers only", coverage->log);
    if (!coverage_has_log(coverage) && is_narrower(coverage->events, coverage->span))
        add_reach(view, statement, "The events cover only", coverage->events);

    size_t listed = LESSER(coverage->gaps.count, view->verbose ? SIZE_MAX : MOST_GAPS_LISTED);
    for (size_t i = 0; i < listed; i++) {
        struct interval gap = coverage->gaps.items[i];
        if (coverage_epoch_at(coverage, gap.from) == coverage_epoch_at(coverage, gap.until))
            add_reach(view, statement, "The log has no records from", gap);
    }
    if (listed < coverage->gaps.count)
        LIST_PUSH(arena, statement->details,
                  arena_format(arena, "It has %s.",
                               prose_count(arena, coverage->gaps.count - listed, "more gap")));

    uint64_t truncated = view->analysis->evidence.truncated_records;
    if (coverage_has_log(coverage) && truncated > 0)
        LIST_PUSH(arena, statement->details,
                  arena_format(arena, "The API server cut the bodies from %s of the input.",
                               prose_count(arena, truncated, "record")));

    unsigned levels = core_levels(coverage);
    if (coverage_has_log(coverage) && (view->verbose || (levels & (levels - 1)) != 0))
        LIST_PUSH(arena, statement->details, levels_text(arena, statement));
}

/* Deployments count as present where no workload is. */
static void find_channels(struct arena *arena, const struct timeline *timeline,
                          struct statement *statement)
{
    static const enum channel common[] = {CHANNEL_REPLICA_SETS, CHANNEL_PODS, CHANNEL_POD_STATUS,
                                          CHANNEL_SERVICES, CHANNEL_EVENTS};
    for (size_t i = 0; i < timeline->workloads.count; i++) {
        const struct workload *workload = timeline->workloads.items[i];
        if (workload->history->coverage != statement->coverage)
            continue;
        statement->kinds |= KIND_BIT(workload->life->kind);
        statement->lacks_writes |=
            coverage_has_log(statement->coverage) && workload->has_lost_records;
    }
    statement->lacks_writes |=
        statement->coverage->loses_records && !statement->coverage->cuts.count;
    statement->kinds = statement->kinds ? statement->kinds : KIND_BIT(KIND_DEPLOYMENT);
    for (size_t i = 0; i < workload_kind_count(); i++) {
        enum kind kind = workload_kind_at(i)->kind;
        if (kind == KIND_DEPLOYMENT || statement->kinds & KIND_BIT(kind))
            LIST_PUSH(arena, statement->channels, channel_of_kind(kind));
    }
    for (size_t i = 0; i < COUNT_OF(common); i++)
        LIST_PUSH(arena, statement->channels, common[i]);
}

statement_list coverage_statements(const struct view *view)
{
    statement_list statements = {0};
    const struct timeline *timeline = view->analysis ? view->analysis->timeline : NULL;
    for (size_t i = 0; timeline && i < timeline->coverage.clusters.count; i++) {
        const struct cluster_coverage *coverage = timeline->coverage.clusters.items[i];
        if (!filter_names_cluster(view->filter->cluster, coverage->cluster))
            continue;
        struct statement statement = {.coverage = coverage};
        find_channels(view->arena, timeline, &statement);
        statement.summary = summarise(view, &statement);
        statement_add_flaws(view, &statement);
        add_details(view, &statement);
        statement_add_blind_spots(view->arena, &statement);
        LIST_PUSH(view->arena, statements, statement);
    }
    return statements;
}
