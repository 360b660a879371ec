/* When a Deployment was under its floor. The rules decide whether that was harm, so the story never
 * disagrees with `check`; the samples say from when until when. */
#include "telling.h"

#include "base/bisect.h"
#include "rules/rule.h"

enum truth counts_are_short(const struct counts *counts)
{
    if (!amount_known(counts->ready))
        return TRUTH_UNKNOWN;
    if (amount_known(counts->desired) && (counts->ready == 0 || counts->ready >= counts->desired))
        return truth_of(counts->ready < counts->desired);
    return amount_known(counts->floor) ? truth_of(counts->ready < counts->floor) : TRUTH_UNKNOWN;
}

moment sample_end(const struct workload *workload, const struct sample *sample)
{
    moment next = sample < &LIST_LAST(workload->samples) ? sample[1].at : workload->history->end;
    return GREATER(sample->at, LESSER(next, workload->deleting_since));
}

/* 0 for a finding of any other kind. */
static int harm_rank(const struct finding *finding)
{
    static const char *const rules[] = {RULE_PLANNED_GAP, RULE_UNDER_FLOOR, RULE_OUTAGE};
    for (size_t i = 0; finding && i < COUNT_OF(rules); i++) {
        if (text_equal(finding->rule->id, rules[i]))
            return (int)i + 1;
    }
    return 0;
}

bool finding_is_harm(const struct finding *finding)
{
    return harm_rank(finding) > 0;
}

const struct finding *graver_harm(const struct finding *first, const struct finding *second)
{
    return harm_rank(second) > harm_rank(first) ? second : first;
}

static int compare_starts(const void *left, const void *right)
{
    const struct finding *a = *(const struct finding *const *)left;
    const struct finding *b = *(const struct finding *const *)right;
    if (a->at != b->at)
        return COMPARE(a->at, b->at);
    return harm_rank(a) != harm_rank(b) ? harm_rank(b) - harm_rank(a)
                                        : text_compare(a->message, b->message);
}

struct sweep {
    struct telling *telling;
    size_t next_harm;
    const struct finding *standing; /* the last that began */
    struct dip dip;                 /* open if `from` is known */
};

static void close_dip(struct sweep *sweep, moment until, enum dip_end end)
{
    struct dip dip = sweep->dip;
    sweep->dip = (struct dip){.from = MOMENT_UNKNOWN};
    if (!moment_known(dip.from) || !dip.finding)
        return;
    dip.until = until;
    dip.end = end;
    dip.is_planned = text_equal(dip.finding->rule->id, RULE_PLANNED_GAP);
    LIST_PUSH(sweep->telling->arena, sweep->telling->chapter->dips, dip);
}

/* A finding opens a dip too: its loss may lie where the samples are unknown. */
static void take_findings(struct sweep *sweep, moment before, bool may_be_short)
{
    const story_findings *harms = &sweep->telling->harms;
    for (; sweep->next_harm < harms->count; sweep->next_harm++) {
        const struct finding *finding = harms->items[sweep->next_harm];
        if (finding->at >= before)
            return;
        sweep->standing = finding;
        if (!may_be_short || !moment_known(finding->at))
            continue;
        if (!moment_known(sweep->dip.from))
            sweep->dip.from = finding->at;
        sweep->dip.finding = graver_harm(sweep->dip.finding, finding);
    }
}

static void close_last_dip(struct sweep *sweep, moment short_until)
{
    const struct workload *workload = sweep->telling->workload;
    bool is_said_to_last = sweep->dip.finding && sweep->dip.finding->is_ongoing;
    if (moment_known(workload->deleting_since) && short_until >= workload->deleting_since)
        close_dip(sweep, workload->deleting_since, DIP_END_REMOVED);
    else if (is_said_to_last || short_until >= workload->history->end)
        close_dip(sweep, MOMENT_UNKNOWN, DIP_END_ONGOING);
    else
        close_dip(sweep, MOMENT_UNKNOWN, DIP_END_UNKNOWN);
}

void find_dips(struct telling *telling)
{
    const struct workload *workload = telling->workload;
    struct sweep sweep = {.telling = telling, .dip.from = MOMENT_UNKNOWN};
    amount last_ready = AMOUNT_UNKNOWN;
    moment short_until = MOMENT_UNKNOWN;
    LIST_SORT(telling->harms, compare_starts);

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
        take_findings(&sweep, i + 1 < workload->samples.count ? sample[1].at : MOMENT_NEVER,
                      is_short != TRUTH_NO);

        /* One finding may cover several dips. */
        if (moment_known(sweep.dip.from) && !sweep.dip.finding && sweep.standing &&
            (sweep.standing->is_ongoing || sweep.standing->until > sample->at))
            sweep.dip.finding = sweep.standing;
        if (amount_known(sample->counts.ready))
            last_ready = sample->counts.ready;
    }
    close_last_dip(&sweep, short_until);
}

const struct dip *chapter_dip_at(const struct chapter *chapter, moment at)
{
    size_t leading;
    BISECT(leading, chapter->dips.count, chapter->dips.items[leading].from <= at);
    const struct dip *dip = leading > 0 ? &chapter->dips.items[leading - 1] : NULL;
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
