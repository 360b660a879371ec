/* How long harm lasted, and how soon someone answered it. */
#include "telling.h"

#include "analysis/privacy.h"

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

static void measure_dip(const struct workload *workload, const struct dip *dip,
                        struct impact *impact)
{
    struct sample_range range = dip_samples(workload, dip);
    for (const struct sample *sample = range.first; sample < range.end; sample++)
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
    impact->finding = graver_harm(impact->finding, dip->finding);
}

/* Dips are one impact while they follow closely and have one cause. */
static bool continues(const struct impact *impact, const struct dip *dip)
{
    return dip->from - impact->ended_at <= EPISODE_GAP && dip->is_planned == impact->is_planned &&
           (!dip->finding->cause || !impact->finding->cause ||
            text_equal(dip->finding->cause, impact->finding->cause));
}

static bool is_in_window(const struct filter *filter, const struct impact *impact)
{
    return impact->started_at <= filter->window.until &&
           (!moment_known(impact->ended_at) || impact->ended_at >= filter->window.from);
}

void measure_impacts(struct telling *telling)
{
    struct chapter *chapter = telling->chapter;
    for (size_t i = 0; i < chapter->dips.count;) {
        const struct dip *first = &chapter->dips.items[i];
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
            measure_dip(telling->workload, &chapter->dips.items[i++], &impact);
        while (i < chapter->dips.count && continues(&impact, &chapter->dips.items[i]));

        impact.finding = privacy_finding(telling->view->privacy, impact.finding);
        if (is_in_window(telling->view->filter, &impact))
            LIST_PUSH(telling->arena, chapter->impacts, impact);
    }
    for (size_t i = 0; i < chapter->impacts.count; i++) {
        if (!chapter->impact || impact_compare(&chapter->impacts.items[i], chapter->impact) < 0)
            chapter->impact = &chapter->impacts.items[i];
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

/* Pods that crash by turns are often all ready just when someone replaces their revision. */
static bool answers(const struct chapter *chapter, const struct entry *entry,
                    const struct impact *impact)
{
    return entry->is_remedy && moment_known(entry->at) &&
           (chapter_dip_at(chapter, entry->at - 1) ||
            (entry->kind == ENTRY_REVISION && is_fault_of_pods(impact->finding)));
}

void find_actions(struct telling *telling)
{
    struct chapter *chapter = telling->chapter;
    const entry_list *entries = &chapter->entries;
    size_t next = 0;
    for (size_t i = 0; i < chapter->impacts.count; i++) {
        struct impact *impact = &chapter->impacts.items[i];
        bool has_end = moment_known(impact->ended_at);
        moment limit = has_end ? impact->ended_at + EPISODE_GAP : MOMENT_NEVER;
        if (i + 1 < chapter->impacts.count)
            limit = LESSER(limit, impact[1].started_at);
        while (next < entries->count && entries->items[next]->placed_at <= impact->started_at)
            next++;
        for (; next < entries->count && entries->items[next]->placed_at < limit; next++) {
            if (!impact->action && !impact->is_planned &&
                answers(chapter, entries->items[next], impact))
                impact->action = entries->items[next];
        }
        const struct history *history = telling->workload->history;
        impact->is_action_known =
            impact->action || coverage_is_logged(history->coverage, impact->started_at,
                                                 has_end ? impact->ended_at : history->end);
    }
}
