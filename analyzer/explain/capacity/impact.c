/* How long harm lasted. */
#include "stages.h"

static void measure_sample(const struct workload *workload, const struct dip *dip,
                           const struct sample *sample, struct impact *impact)
{
    const struct counts *counts = &sample->counts;
    moment from = GREATER(sample->at, dip->from);
    int64_t length = GREATER(sample_end(workload, sample) - from, 0);
    if (counts_are_short(counts) != TRUTH_YES) {
        impact->under_floor.is_exact &= length == 0;
        impact->at_zero.is_exact &= length == 0 || counts->ready > 0;
        return;
    }

    impact->is_inferred |= sample->is_inferred;
    impact->under_floor.least += length;
    if (!amount_known(impact->least_ready) || counts->ready < impact->least_ready) {
        impact->least_ready = counts->ready;
        impact->desired = counts->desired;
        impact->floor = counts->floor;
    }
    if (counts->ready > 0)
        return;
    impact->at_zero.least += length;
    impact->outage_count += from == dip->from || sample[-1].counts.ready != 0;
    if (!moment_known(impact->zero_at))
        impact->zero_at = from;
}

/* No sample shows it, and it may have begun sooner. */
static void measure_past(const struct shortfall *past, struct impact *impact)
{
    impact->is_inferred = true;
    impact->under_floor = (struct length){impact->under_floor.least + past->total, false};
    impact->at_zero.is_exact = false;
    if (!amount_known(impact->least_ready) || past->least_ready < impact->least_ready) {
        impact->least_ready = past->least_ready;
        impact->desired = past->desired;
        impact->floor = past->floor;
    }
    if (past->kind != SHORTFALL_OUTAGE)
        return;
    impact->at_zero.least += past->total;
    impact->outage_count++;
    if (!moment_known(impact->zero_at))
        impact->zero_at = past->stretch.at;
}

static void measure_dip(const struct workload *workload, const struct dip *dip,
                        struct impact *impact)
{
    struct sample_range range = dip_samples(workload, dip);
    if (dip->shortfall->is_past)
        measure_past(dip->shortfall, impact);
    for (const struct sample *sample = range.first; !dip->shortfall->is_past && sample < range.end;
         sample++)
        measure_sample(workload, dip, sample, impact);

    /* What was first seen under the floor may have been there for some time. */
    const struct sample *before = workload_sample_at(workload, dip->from - 1);
    if (!before || !amount_known(before->counts.ready)) {
        impact->under_floor.is_exact = false;
        impact->at_zero.is_exact &= range.first->counts.ready > 0;
    }
    if (!moment_known(dip->until)) {
        const struct sample *last = workload_sample_at(workload, workload->history->end - 1);
        impact->under_floor.is_exact = false;
        impact->at_zero.is_exact &=
            last && last->counts.ready > 0 && LIST_LAST(workload->samples).counts.ready != 0;
    }
    impact->is_end_exact =
        range.end > range.first && counts_are_short(&range.end[-1].counts) == TRUTH_YES;
    impact->dip_count++;
    impact->end = dip->end;
    impact->ended_at = dip->until;
    impact->shortfall = graver_shortfall(impact->shortfall, dip->shortfall);
}

/* Dips are one impact while they follow closely and have one cause. */
static bool continues(const struct impact *impact, const struct dip *dip)
{
    enum cause first = impact->shortfall->loss.cause, next = dip->shortfall->loss.cause;
    return dip->from - impact->ended_at <= EPISODE_GAP && dip->is_planned == impact->is_planned &&
           (first == CAUSE_UNKNOWN || next == CAUSE_UNKNOWN || first == next);
}

void measure_impacts(struct arena *arena, struct capacity *capacity)
{
    for (size_t i = 0; i < capacity->dips.count;) {
        const struct dip *first = &capacity->dips.items[i];
        struct impact impact = {
            .started_at = first->from,
            .under_floor.is_exact = true,
            .at_zero.is_exact = true,
            .dips = first,
            .zero_at = MOMENT_UNKNOWN,
            .least_ready = AMOUNT_UNKNOWN,
            .desired = AMOUNT_UNKNOWN,
            .floor = AMOUNT_UNKNOWN,
            .is_planned = first->is_planned,
        };
        do
            measure_dip(capacity->workload, &capacity->dips.items[i++], &impact);
        while (i < capacity->dips.count && continues(&impact, &capacity->dips.items[i]));

        LIST_PUSH(arena, capacity->impacts, impact);
    }
}

int impact_compare(const struct impact *a, const struct impact *b)
{
    if (a->is_planned != b->is_planned)
        return a->is_planned ? 1 : -1;
    if (moment_known(a->zero_at) != moment_known(b->zero_at))
        return moment_known(a->zero_at) ? -1 : 1;
    if ((a->end == DIP_END_ONGOING) != (b->end == DIP_END_ONGOING))
        return a->end == DIP_END_ONGOING ? -1 : 1;
    if (a->at_zero.least != b->at_zero.least)
        return COMPARE(b->at_zero.least, a->at_zero.least);
    return COMPARE(b->under_floor.least, a->under_floor.least);
}
