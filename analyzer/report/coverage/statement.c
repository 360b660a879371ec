/* What there is to say of the evidence, in no format yet. */
#include "report/coverage.h"

#include "base/bisect.h"
#include "base/zone.h"

#define MOST_GAPS_LISTED 3

#define NEEDS_LOG "an audit log"
#define NEEDS_BODIES "the RequestResponse level (see 'rollaudit collect --audit-policy')"
#define NEEDS_EVENTS "events ('kubectl get events -o json'), which are kept for about an hour"

const char *channel_name(enum channel channel)
{
    return channel == CHANNEL_POD_STATUS ? "pods/status" : kind_resource((enum kind)channel);
}

/* LEVEL_COUNT if the log has no write to the channel. */
static enum audit_level level_of(const struct cluster_coverage *coverage, enum channel channel)
{
    enum audit_level level = LEVEL_COUNT;
    return coverage_level(coverage, channel, &level) ? level : LEVEL_COUNT;
}

static const char *const level_names[LEVEL_COUNT + 1] = {[LEVEL_METADATA] = "Metadata",
                                                         [LEVEL_REQUEST] = "Request",
                                                         [LEVEL_RESPONSE] = "RequestResponse"};

const char *channel_level_name(const struct cluster_coverage *coverage, enum channel channel)
{
    return level_names[level_of(coverage, channel)];
}

bool channel_is_logged(const struct cluster_coverage *coverage, enum channel channel)
{
    return level_of(coverage, channel) != LEVEL_COUNT;
}

static bool has_log(const struct cluster_coverage *coverage)
{
    return moment_known(coverage->log.from);
}

static unsigned level_bit(const struct cluster_coverage *coverage, enum channel channel)
{
    return channel_is_logged(coverage, channel) ? 1U << level_of(coverage, channel) : 0;
}

static unsigned owners_levels(const struct cluster_coverage *coverage)
{
    unsigned levels = level_bit(coverage, CHANNEL_REPLICA_SETS);
    for (size_t i = 0; i < workload_kind_count(); i++)
        levels |= level_bit(coverage, channel_of_kind(workload_kind_at(i)->kind));
    return levels;
}

/* The levels at which the channels that a timeline is made of were logged, one bit each. */
static unsigned core_levels(const struct cluster_coverage *coverage)
{
    unsigned pods = level_bit(coverage, CHANNEL_PODS) | level_bit(coverage, CHANNEL_POD_STATUS);
    return pods | owners_levels(coverage);
}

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
    if (has_log(coverage))
        LIST_PUSH(arena, sources, log_text(coverage));
    if (coverage->dumps.count > 0)
        LIST_PUSH(arena, sources, prose_count(arena, coverage->dumps.count, "dump"));
    if (moment_known(coverage->events.from) &&
        (!has_log(coverage) || coverage->dumped_kinds & KIND_BIT(KIND_EVENT)))
        LIST_PUSH(arena, sources, "events");

    const char *parts[] = {
        sources.count ? prose_list(arena, &sources, sources.count) : "objects",
        moment_known(coverage->span.from)
            ? zone_range(arena, view->zone, coverage->span.from, coverage->span.until)
            : "undated",
        coverage->cuts.count
            ? arena_format(arena, "%s cut off", prose_count(arena, coverage->cuts.count, "file"))
            : NULL,
        has_log(coverage) ? gaps_text(view, statement) : "no audit log",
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
            if (level_of(coverage, channel) == level)
                LIST_PUSH(arena, names, channel_name(channel));
        }
        if (names.count == 0)
            continue;
        buffer_join(&out, "; ", text_or(level_names[level], "no writes"));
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
    if (!has_log(coverage) && is_narrower(coverage->events, coverage->span))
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
    if (has_log(coverage) && truncated > 0)
        LIST_PUSH(arena, statement->details,
                  arena_format(arena, "The API server cut the bodies from %s of the input.",
                               prose_count(arena, truncated, "record")));

    unsigned levels = core_levels(coverage);
    if (has_log(coverage) && (view->verbose || (levels & (levels - 1)) != 0))
        LIST_PUSH(arena, statement->details, levels_text(arena, statement));
}

static void add_blind_spot(struct arena *arena, struct statement *statement, const char *question,
                           const char *needs)
{
    LIST_PUSH(arena, statement->blind_spots, (struct open_question){question, needs});
}

static void add_blind_spots_of_log(struct arena *arena, struct statement *statement)
{
    const struct cluster_coverage *coverage = statement->coverage;
    if (owners_levels(coverage) & 1U << LEVEL_METADATA)
        add_blind_spot(arena, statement, "what each write changed, nor exact counts", NEEDS_BODIES);
    else if (level_of(coverage, CHANNEL_POD_STATUS) == LEVEL_METADATA)
        add_blind_spot(arena, statement, "exactly when pods were ready", NEEDS_BODIES);
    else if (owners_levels(coverage) & 1U << LEVEL_REQUEST ||
             level_of(coverage, CHANNEL_PODS) == LEVEL_REQUEST)
        add_blind_spot(arena, statement, "for certain what the server stored", NEEDS_BODIES);

    if (channel_is_logged(coverage, CHANNEL_PODS) &&
        !channel_is_logged(coverage, CHANNEL_POD_STATUS))
        add_blind_spot(arena, statement, "exactly when pods were ready",
                       "an audit policy that logs pods/status");
    if (coverage->cuts.count)
        add_blind_spot(arena, statement, "what the part that is cut off held",
                       "a whole copy of that file");
    if (coverage->gaps.count > coverage->restores.count || statement->lacks_writes)
        add_blind_spot(arena, statement,
                       coverage->gaps.count ? "what happened in a gap"
                                            : "the writes that it has lost",
                       "the log's other rotations, from every API server");
    if (coverage->log.from - coverage->span.from > CLOCK_SLACK)
        add_blind_spot(arena, statement, "who changed what before the log begins",
                       "its earlier rotations");
}

static const char *dump_of(struct arena *arena, kind_set kinds)
{
    struct buffer resources = {0};
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (kinds & KIND_BIT(kind))
            buffer_join(&resources, ",", kind_resource(kind));
    }
    return arena_format(arena, "a dump ('kubectl get %s -o json')",
                        buffer_finish(&resources, arena));
}

static void add_blind_spots(struct arena *arena, struct statement *statement)
{
    const struct cluster_coverage *coverage = statement->coverage;
    bool has_events = moment_known(coverage->events.from);
    if (has_log(coverage)) {
        add_blind_spots_of_log(arena, statement);
        if (!has_events && core_levels(coverage) != 0)
            add_blind_spot(arena, statement, "which probes or mounts failed", NEEDS_EVENTS);
        return;
    }

    add_blind_spot(arena, statement, "who made a change, nor exact past counts", NEEDS_LOG);
    if (!has_events)
        add_blind_spot(arena, statement, "what happened to pods that are gone", NEEDS_EVENTS);
    kind_set tree = KIND_BIT(KIND_POD);
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        if (statement->kinds & KIND_BIT(kind->kind))
            tree |= KIND_BIT(kind->kind) | KIND_BIT(kind->revision_kind);
    }
    if ((coverage->dumped_kinds & tree) != tree)
        add_blind_spot(arena, statement, "the whole of what runs now", dump_of(arena, tree));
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
        statement->lacks_writes |= has_log(statement->coverage) && workload->has_lost_records;
    }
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
        add_blind_spots(view->arena, &statement);
        LIST_PUSH(view->arena, statements, statement);
    }
    return statements;
}
