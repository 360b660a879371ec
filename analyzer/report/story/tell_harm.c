/* Entries for outages, recoveries, and the stretches that the evidence does not show. */
#include "telling.h"

#include "base/bisect.h"

/* Past these, the outages of one impact are summed up. */
#define MOST_OUTAGES_TOLD 4

static bool is_at_zero(const struct sample *sample)
{
    return sample->counts.ready == 0 && counts_are_short(&sample->counts) == TRUTH_YES;
}

/* `first` to `end` are at zero. */
static void tell_outage(struct telling *telling, const struct dip *dip, const struct sample *first,
                        const struct sample *end)
{
    const struct workload *workload = telling->workload;
    moment from = GREATER(first->at, dip->from);
    moment until = GREATER(sample_end(workload, end - 1), from);
    bool has_start = first > workload->samples.items && amount_known(first[-1].counts.ready);
    bool has_end = until >= workload->deleting_since ||
                   (end <= &LIST_LAST(workload->samples) && amount_known(end->counts.ready));
    bool is_ongoing = !has_end && until >= workload->history->end;

    struct length length = {until - from, has_start && has_end};
    const char *how_long =
        length_is_known(length) ? length_text(telling->arena, length, first->is_inferred) : NULL;
    struct entry *entry = tell(telling, ENTRY_HARM, from, "no ready pod%s%s",
                               text_or(prose_prefixed(telling->arena, " for ", how_long), ""),
                               is_ongoing ? ", to the evidence's end" : "");
    entry->until = is_ongoing ? MOMENT_UNKNOWN : until;
    entry->mark = dip->is_planned ? MARK_PLANNED_GAP : MARK_OUTAGE;
}

/* No sample has its counts. */
static void tell_past(struct telling *telling, const struct shortfall *past)
{
    bool is_outage = past->kind == SHORTFALL_OUTAGE;
    struct entry *entry =
        tell(telling, ENTRY_HARM, past->stretch.at, "%s by now, for at least %s",
             is_outage ? "no ready pod" : "too few ready pods", duration_format(past->total).text);
    entry->until = past->stretch.seen_until;
    entry->mark = is_outage ? MARK_OUTAGE : MARK_UNDER_FLOOR;
    entry->ready = past->least_ready;
    entry->desired = past->desired;
    entry->is_inferred = true;
    entry->source = &past->loss.proof->source;
}

static void tell_outages(struct telling *telling, const struct impact *impact)
{
    size_t count = 0;
    for (const struct dip *dip = impact->dips; dip < impact->dips + impact->dip_count; dip++) {
        struct sample_range range = dip_samples(telling->workload, dip);
        if (dip->shortfall->is_past) {
            tell_past(telling, dip->shortfall);
            continue;
        }
        for (const struct sample *sample = range.first; sample < range.end; sample++) {
            if (!is_at_zero(sample))
                continue;
            const struct sample *first = sample;
            while (sample + 1 < range.end && is_at_zero(sample + 1))
                sample++;
            if (count++ == MOST_OUTAGES_TOLD && !telling->with_routine) {
                struct entry *rest =
                    tell(telling, ENTRY_HARM, first->at, "%s; %s at zero in all",
                         prose_count(telling->arena, impact->outage_count - MOST_OUTAGES_TOLD,
                                     impact->is_planned ? "more gap" : "more outage"),
                         length_text(telling->arena, impact->at_zero, impact->is_inferred));
                rest->until = impact->ended_at;
                rest->mark = impact->is_planned ? MARK_PLANNED_GAP : MARK_OUTAGE;
                return;
            }
            tell_outage(telling, dip, first, sample + 1);
        }
    }
}

/* Whether one of the first `count` entries, which are sorted, already shows that the dip began. */
static bool is_start_told(const entry_list *entries, size_t count, const struct dip *dip,
                          moment earliest)
{
    size_t leading;
    BISECT(leading, count, entries->items[leading]->placed_at < earliest);
    for (; leading < count && entries->items[leading]->placed_at <= dip->from + BURST; leading++) {
        if (entries->items[leading]->mark > MARK_STALLED)
            return true;
    }
    return false;
}

static void tell_recovery(struct telling *telling, const struct impact *impact,
                          const struct dip *dip, bool sums_up)
{
    if (dip->end != DIP_END_RECOVERED)
        return;
    const struct sample *before = workload_sample_at(telling->workload, dip->until - 1);
    if (dip->shortfall->is_past)
        tell(telling, ENTRY_RECOVERY, dip->until, "recovered");
    else if (!before || counts_are_short(&before->counts) == TRUTH_UNKNOWN)
        tell(telling, ENTRY_RECOVERY, dip->until, "recovered by now; when is not known");
    else if (sums_up)
        tell(telling, ENTRY_RECOVERY, dip->until,
             "recovered; too few were ready for %s in %zu dips",
             length_text(telling->arena, impact->under_floor, impact->is_inferred),
             impact->dip_count);
    else
        tell(telling, ENTRY_RECOVERY, dip->until, "recovered after %s",
             prose_between(telling->arena, dip->from, dip->until));
}

static void tell_dips(struct telling *telling, const struct impact *impact, size_t sorted_count)
{
    bool sums_up = impact->dip_count > 1 && !telling->with_routine;
    for (size_t i = 0; i < impact->dip_count; i++) {
        const struct dip *dip = &impact->dips[i];
        moment earliest = GREATER(dip->from - BURST, i > 0 ? dip[-1].until : MOMENT_UNKNOWN);
        if ((i == 0 || !sums_up) &&
            !is_start_told(&telling->chapter->entries, sorted_count, dip, earliest)) {
            struct entry *entry =
                tell(telling, ENTRY_HARM, dip->from, "too few pods are ready%s", i ? " again" : "");
            entry->until = dip->until;
            entry->mark = dip->is_planned ? MARK_PLANNED_GAP : MARK_UNDER_FLOOR;
        }
        if (i + 1 == impact->dip_count || !sums_up)
            tell_recovery(telling, impact, dip, sums_up);
    }
}

/* That a dump has no past is no news. */
static bool is_watched(const struct workload *workload, moment at)
{
    const struct cluster_coverage *coverage = workload->history->coverage;
    return moment_known(coverage->log.from) ||
           (moment_known(coverage->events.from) && at >= coverage->events.from);
}

static void tell_gaps(struct telling *telling)
{
    const struct workload *workload = telling->workload;
    struct interval gap;
    for (size_t cursor = 0; next_uncounted(workload, &cursor, &gap);) {
        if ((gap.until - gap.from >= SHORTEST_GAP_TOLD && is_watched(workload, gap.from)) ||
            telling->with_routine)
            tell(telling, ENTRY_GAP, gap.from, "ready pods cannot be counted for %s",
                 duration_format(gap.until - gap.from).text)
                ->until = gap.until;
    }
}

void tell_harm(struct telling *telling)
{
    struct chapter *chapter = telling->chapter;
    for (size_t i = 0; i < chapter->impacts.count; i++)
        tell_outages(telling, chapter->impacts.items[i].impact);
    entries_sort(telling->arena, &chapter->entries);

    size_t sorted_count = chapter->entries.count;
    for (size_t i = 0; i < chapter->impacts.count; i++)
        tell_dips(telling, chapter->impacts.items[i].impact, sorted_count);
    tell_gaps(telling);
}
