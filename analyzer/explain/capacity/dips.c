/* When a workload was under its floor. The shortfalls say whether that was harm, and the samples
 * from when until when. */
#include "stages.h"

#include "base/bisect.h"

static int compare_starts(const void *left, const void *right)
{
    const struct shortfall *a = *(const struct shortfall *const *)left;
    const struct shortfall *b = *(const struct shortfall *const *)right;
    if (a->stretch.at != b->stretch.at)
        return COMPARE(a->stretch.at, b->stretch.at);
    return a->kind != b->kind ? COMPARE(b->kind, a->kind) : COMPARE(a, b);
}

struct sweep {
    struct arena *arena;
    struct capacity *capacity;
    LIST(const struct shortfall *) shortfalls; /* by their start */
    size_t next;
    const struct shortfall *standing; /* the last that began */
    struct dip dip;                   /* open if `from` is known */
};

static bool outlasts(const struct shortfall *shortfall, moment at)
{
    struct stretch stretch = shortfall->stretch;
    return stretch.is_ongoing || (stretch.has_ended && stretch.seen_until > at);
}

static void close_dip(struct sweep *sweep, moment until, enum dip_end end)
{
    struct dip dip = sweep->dip;
    sweep->dip = (struct dip){.from = MOMENT_UNKNOWN};
    if (!moment_known(dip.from) || !dip.shortfall)
        return;
    dip.until = until;
    dip.end = end;
    dip.is_planned = dip.shortfall->kind == SHORTFALL_PLANNED;
    if (dip.shortfall->is_past)
        dip = (struct dip){dip.shortfall->stretch.at, dip.shortfall->stretch.seen_until,
                           DIP_END_RECOVERED, false, dip.shortfall};
    dip.shortfall = dip.shortfall->whole;
    LIST_PUSH(sweep->arena, sweep->capacity->dips, dip);
}

/* A shortfall opens a dip too: its loss may lie where the samples are unknown. */
static void take_shortfalls(struct sweep *sweep, moment before, bool may_be_short)
{
    for (; sweep->next < sweep->shortfalls.count; sweep->next++) {
        const struct shortfall *shortfall = sweep->shortfalls.items[sweep->next];
        if (shortfall->stretch.at >= before)
            return;
        sweep->standing = shortfall;
        if (!may_be_short || !moment_known(shortfall->stretch.at))
            continue;
        if (!moment_known(sweep->dip.from))
            sweep->dip.from = shortfall->stretch.at;
        sweep->dip.shortfall = graver_shortfall(sweep->dip.shortfall, shortfall);
    }
}

static void close_last_dip(struct sweep *sweep, moment short_until)
{
    const struct workload *workload = sweep->capacity->workload;
    bool is_said_to_last = sweep->dip.shortfall && sweep->dip.shortfall->stretch.is_ongoing;
    if (moment_known(workload->deleting_since) && short_until >= workload->deleting_since)
        close_dip(sweep, workload->deleting_since, DIP_END_REMOVED);
    else if (is_said_to_last || short_until >= workload->history->end)
        close_dip(sweep, MOMENT_UNKNOWN, DIP_END_ONGOING);
    else
        close_dip(sweep, MOMENT_UNKNOWN, DIP_END_UNKNOWN);
}

void find_dips(struct arena *arena, struct capacity *capacity, shortfall_list parts)
{
    const struct workload *workload = capacity->workload;
    struct sweep sweep = {.arena = arena, .capacity = capacity, .dip.from = MOMENT_UNKNOWN};
    amount last_ready = AMOUNT_UNKNOWN;
    moment short_until = MOMENT_UNKNOWN;
    for (size_t i = 0; i < parts.count; i++)
        LIST_PUSH(arena, sweep.shortfalls, &parts.items[i]);
    LIST_SORT(sweep.shortfalls, compare_starts);

    for (size_t i = 0; i < workload->samples.count; i++) {
        const struct sample *sample = &workload->samples.items[i];
        if (sample->at >= workload->deleting_since)
            break;
        enum truth is_short = counts_are_short(&sample->counts);
        if (is_short == TRUTH_NO)
            close_dip(&sweep, sample->at,
                      sample->counts.desired == 0 ? DIP_END_REMOVED : DIP_END_RECOVERED);
        if (is_short == TRUTH_YES) {
            short_until = sample_end(workload, sample);
            if (!moment_known(sweep.dip.from) && sample->counts.ready < last_ready)
                sweep.dip.from = sample->at;
        }
        take_shortfalls(&sweep, i + 1 < workload->samples.count ? sample[1].at : MOMENT_NEVER,
                        is_short != TRUTH_NO);

        /* One shortfall may cover several dips. */
        if (moment_known(sweep.dip.from) && !sweep.dip.shortfall && sweep.standing &&
            outlasts(sweep.standing, sample->at))
            sweep.dip.shortfall = sweep.standing;
        if (amount_known(sample->counts.ready))
            last_ready = sample->counts.ready;
    }
    close_last_dip(&sweep, short_until);
}

const struct dip *capacity_dip_at(const struct capacity *capacity, moment at)
{
    size_t leading;
    BISECT(leading, capacity->dips.count, capacity->dips.items[leading].from <= at);
    const struct dip *dip = leading > 0 ? &capacity->dips.items[leading - 1] : NULL;
    return dip && (!moment_known(dip->until) || at < dip->until) ? dip : NULL;
}

struct sample_range dip_samples(const struct workload *workload, const struct dip *dip)
{
    const struct sample *first = workload_sample_at(workload, dip->from);
    struct sample_range range = {first ? first : workload->samples.items, NULL};
    const struct sample *last = workload->samples.items + workload->samples.count;
    range.end = range.first;
    while (range.end < last && (!moment_known(dip->until) || range.end->at < dip->until))
        range.end++;
    return range;
}
