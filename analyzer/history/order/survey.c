/* Measures what the evidence covers. A silence in a log is a gap only where something shows that
 * records are missing: leases were being renewed before it, or writes are lost across it. */
#include "base/bisect.h"
#include "history/order/clusters.h"
#include "history/order/moments.h"
#include "history/order/order.h"

static void include(struct interval *interval, struct interval other)
{
    widen(interval, other.from);
    widen(interval, other.until);
}

struct survey {
    struct arena *arena;
    const struct file_placement *placement;
    struct cluster_coverage *coverage;
    struct builder *const *builders; /* of this cluster */
    size_t builder_count;
    LIST(struct log_stretch) stretches;
};

static int by_start(const void *left, const void *right)
{
    const struct log_stretch *a = left, *b = right;
    return a->first != b->first ? COMPARE(a->first, b->first) : COMPARE(a->last, b->last);
}

/* Stretches are measured over all logs that name no cluster, and by their own clocks. So only the
 * parts count in which this cluster's files run. A pause between two of those is no silence. */
static void add_stretch(struct survey *survey, const interval_list *spans,
                        struct log_stretch stretch)
{
    size_t i;
    BISECT(i, spans->count, spans->items[i].until < stretch.first);
    for (bool is_first = true; i < spans->count && spans->items[i].from <= stretch.last; i++) {
        struct log_stretch part = stretch;
        part.first = GREATER(stretch.first, spans->items[i].from);
        part.last = LESSER(stretch.last, spans->items[i].until);
        if (!is_first && part.first - LIST_LAST(survey->stretches).last <= LOG_SILENCE)
            LIST_LAST(survey->stretches).last = part.last;
        else
            LIST_PUSH(survey->arena, survey->stretches, part);
        is_first = false;
    }
}

/* A log that names no cluster serves the named one that its records joined. */
static void gather_stretches(struct survey *survey, const struct evidence *evidence)
{
    bool has_unnamed_log = !survey->coverage->cluster;
    for (size_t i = 0; i < survey->builder_count; i++)
        has_unnamed_log |= survey->builders[i]->has_unnamed_log;
    interval_list spans = survey_log_files(survey->arena, evidence, survey->placement,
                                           survey->coverage, has_unnamed_log);
    for (size_t i = 0; i < evidence->stretches.count; i++) {
        struct log_stretch stretch = evidence->stretches.items[i];
        if (stretch.cluster ? stretch.cluster == name_in_files(survey->coverage) : has_unnamed_log)
            add_stretch(survey, &spans, stretch);
    }
    if (survey->stretches.count)
        widen(&survey->coverage->log, spans.items[0].from);
    LIST_SORT(survey->stretches, by_start);
    for (size_t i = 0; i < survey->stretches.count; i++) {
        struct log_stretch *stretch = &survey->stretches.items[i];
        stretch->last = GREATER(stretch->last, survey->coverage->log.until);
        include(&survey->coverage->log, (struct interval){stretch->first, stretch->last});
    }
    if (survey->stretches.count)
        widen(&survey->coverage->log, LIST_LAST(spans).until);
}

static struct interval silence_after(const struct survey *survey, size_t index)
{
    return (struct interval){survey->stretches.items[index].last,
                             survey->stretches.items[index + 1].first};
}

static int64_t length_of(struct interval interval)
{
    return interval.until - interval.from;
}

/* Blames the longest silence inside a break. */
static void blame_silence(const struct survey *survey, struct interval broken, bool *is_gap)
{
    size_t longest = SIZE_MAX;
    size_t leading;
    BISECT(leading, survey->stretches.count - 1,
           survey->stretches.items[leading].last < broken.from - CLOCK_SLACK);
    for (size_t i = leading; i + 1 < survey->stretches.count &&
                             silence_after(survey, i).until <= broken.until + CLOCK_SLACK;
         i++) {
        if (longest == SIZE_MAX ||
            length_of(silence_after(survey, i)) > length_of(silence_after(survey, longest)))
            longest = i;
    }
    if (longest != SIZE_MAX)
        is_gap[longest] = true;
}

static void find_gaps(struct survey *survey)
{
    if (survey->stretches.count < 2)
        return;
    bool *is_gap = ARENA_ARRAY(survey->arena, bool, survey->stretches.count);
    for (size_t i = 0; i < survey->builder_count; i++) {
        const interval_list *breaks = &survey->builders[i]->breaks;
        for (size_t j = 0; j < breaks->count; j++)
            blame_silence(survey, breaks->items[j], is_gap);
    }
    for (size_t i = 0; i + 1 < survey->stretches.count; i++) {
        struct interval silence = silence_after(survey, i);
        bool is_unnatural =
            survey->stretches.items[i].has_heartbeat && length_of(silence) > HEARTBEAT_SILENCE;
        if (length_of(silence) > 0 && (is_gap[i] || is_unnatural))
            LIST_PUSH(survey->arena, survey->coverage->gaps, silence);
    }
}

/* Nothing is known across a restore, however short the silence. An extract may tell of more. */
static void add_known_gaps(struct survey *survey, const log_loss_list *losses)
{
    struct cluster_coverage *coverage = survey->coverage;
    for (size_t i = 0; i < coverage->restores.count; i++)
        LIST_PUSH(survey->arena, coverage->gaps, coverage->restores.items[i]);
    for (size_t i = 0; i < losses->count; i++) {
        struct log_loss loss = losses->items[i];
        if (loss.cluster && coverage->cluster && loss.cluster != coverage->cluster)
            continue;
        if (moment_known(loss.from))
            LIST_PUSH(survey->arena, coverage->gaps, (struct interval){loss.from, loss.until});
        else
            coverage->loses_records = true;
    }
    if (coverage->restores.count || coverage->cuts.count || losses->count)
        intervals_merge(&coverage->gaps);
}

static void add_namespace(struct survey *survey, const struct builder *builder, struct table *dumps)
{
    struct cluster_coverage *coverage = survey->coverage;
    coverage->status_logged |= builder->status_logged;
    coverage->has_set_updates |= builder->has_set_updates;
    include(&coverage->events, builder->event_span);
    include(&coverage->span, (struct interval){builder->start, builder->history->end});
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        for (size_t level = 0; level < LEVEL_COUNT; level++)
            coverage->writes[channel][level] += builder->writes[channel][level];
    }
    for (size_t i = 0; i < builder->snapshots.count; i++) {
        struct dump_view *snapshot = builder->snapshots.items[i];
        void **latest = table_slot(survey->arena, dumps, TABLE_KEY(snapshot->capture));
        if (!*latest || ((struct dump_view *)*latest)->at < snapshot->at)
            *latest = snapshot;
        coverage->dumped_kinds |= snapshot->kinds;
    }
}

static void survey_cluster(struct survey *survey, const struct evidence *evidence)
{
    struct cluster_coverage *coverage = survey->coverage;
    coverage->span = coverage->log = coverage->events = INTERVAL_UNKNOWN;
    gather_stretches(survey, evidence);
    find_gaps(survey);
    add_known_gaps(survey, &evidence->losses);
    include(&coverage->span, coverage->log);

    struct table dumps = {0};
    for (size_t i = 0; i < survey->builder_count; i++)
        add_namespace(survey, survey->builders[i], &dumps);
    for (size_t i = 0; i < dumps.entries.count; i++)
        LIST_PUSH(survey->arena, coverage->dumps,
                  ((struct dump_view *)dumps.entries.items[i].value)->at);
    LIST_SORT(coverage->dumps, by_moment);

    for (size_t i = 0; i < survey->builder_count; i++) {
        const interval_list *breaks = &survey->builders[i]->breaks;
        for (size_t j = 0; j < breaks->count; j++)
            coverage->loses_records |=
                coverage_is_logged(coverage, breaks->items[j].from, breaks->items[j].until);
    }

    /* While the log runs on, its silence about a namespace is knowledge too. */
    for (size_t i = 0; i < survey->builder_count; i++) {
        struct builder *builder = survey->builders[i];
        if (builder->is_logged) {
            builder->loses_records = coverage->loses_records;
            builder_note_time(builder, GREATER(coverage->log.from, builder->history->epoch.from));
            builder_note_time(builder, LESSER(coverage->log.until, builder->history->epoch.until));
        }
    }
}

void measure_coverage(struct run *run, const struct evidence *evidence,
                      const struct partition *partition, struct coverage *coverage)
{
    coverage->span = INTERVAL_UNKNOWN;
    for (size_t i = 0; i < partition->clusters.count; i++) {
        const struct cluster_evidence *cluster = partition->clusters.items[i];
        struct survey survey = {&run->arena,
                                &partition->placement,
                                cluster->coverage,
                                cluster->builders.items,
                                cluster->builders.count,
                                {0}};
        survey_cluster(&survey, evidence);
        include(&coverage->span, cluster->coverage->span);
        LIST_PUSH(&run->arena, coverage->clusters, cluster->coverage);
    }
}
