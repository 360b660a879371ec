/* When a cluster's own log files run, by the corrected clock, and which of its files are cut. */
#include "base/bisect.h"
#include "history/order/clusters.h"

struct file_survey {
    const struct file_placement *placement;
    struct cluster_coverage *coverage;
    bool has_unnamed_log;
    symbol cluster;     /* that its files go by */
    struct table skews; /* by file */
    struct table logs;  /* a file to its `struct interval`, or to `foreign` */
};

static const struct interval foreign;

/* A file that nothing places may be any cluster's. */
static bool is_placed_elsewhere(const struct file_survey *survey, symbol name)
{
    const struct unnamed_file *file = table_get(&survey->placement->files, TABLE_KEY(name));
    return file && file->cluster && !file->is_ambiguous && file->cluster != survey->cluster;
}

static bool is_own(const struct file_survey *survey, const struct log_file *log)
{
    return log->cluster ? log->cluster == survey->cluster
                        : survey->has_unnamed_log && !is_placed_elsewhere(survey, log->file);
}

static interval_list gather_spans(struct arena *arena, struct file_survey *survey,
                                  const struct evidence *evidence)
{
    const struct cluster_coverage *coverage = survey->coverage;
    for (size_t i = 0; i < coverage->skews.count; i++)
        *table_slot(arena, &survey->skews, TABLE_KEY(coverage->skews.items[i].file)) =
            &coverage->skews.items[i];
    interval_list spans = {0};
    for (size_t i = 0; i < evidence->log_files.count; i++) {
        const struct log_file *log = &evidence->log_files.items[i];
        void **slot = table_slot(arena, &survey->logs, TABLE_KEY(log->file));
        if (!is_own(survey, log)) {
            *slot = *slot ? *slot : (void *)&foreign;
            continue;
        }
        const struct skew *skew = table_get(&survey->skews, TABLE_KEY(log->file));
        int64_t ahead = skew ? skew->ahead : 0;
        struct interval span = {log->first - ahead, log->last - ahead};
        *slot = arena_copy(arena, &span, sizeof span);
        if (coverage->mixture && coverage->mixture->is_separated)
            span = (struct interval){GREATER(span.from, coverage->own_records.from),
                                     LESSER(span.until, coverage->own_records.until)};
        if (span.from <= span.until)
            LIST_PUSH(arena, spans, span);
    }
    intervals_merge(&spans);
    return spans;
}

/* Where no other file runs on, a cut begins a gap, however soon the next file starts. */
static void note_cut(struct arena *arena, struct file_survey *survey, const interval_list *spans,
                     struct source source)
{
    struct cluster_coverage *coverage = survey->coverage;
    const struct interval *own = table_get(&survey->logs, TABLE_KEY(source.file));
    if (own == &foreign || is_placed_elsewhere(survey, source.file))
        return;
    LIST_PUSH(arena, coverage->cuts, (struct file_cut){source, own ? own->until : MOMENT_UNKNOWN});
    size_t next;
    BISECT(next, spans->count, own && spans->items[next].until <= own->until);
    if (own && next < spans->count && spans->items[next].from > own->until)
        LIST_PUSH(arena, coverage->gaps, (struct interval){own->until, spans->items[next].from});
    else if (next < spans->count)
        coverage->loses_records = true;
}

interval_list survey_log_files(struct arena *arena, const struct evidence *evidence,
                               const struct file_placement *placement,
                               struct cluster_coverage *coverage, bool has_unnamed_log)
{
    struct file_survey survey = {placement, coverage, has_unnamed_log,
                                 .cluster = name_in_files(coverage)};
    interval_list spans = gather_spans(arena, &survey, evidence);
    for (size_t i = 0; i < evidence->inputs.cuts.count; i++)
        note_cut(arena, &survey, &spans, evidence->inputs.cuts.items[i]);
    return spans;
}
