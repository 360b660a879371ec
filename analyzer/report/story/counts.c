/* Gives each entry the counts that its action led to, and keeps them in the order of time. */
#include "telling.h"

static void mark_dip(const struct telling *telling, struct entry *entry)
{
    const struct dip *dip = capacity_dip_at(telling->chapter->capacity, entry->counted_at);
    entry->mark = MARK_NONE;
    if (dip && dip->is_planned)
        entry->mark = MARK_PLANNED_GAP;
    else if (dip)
        entry->mark = entry->ready == 0 ? MARK_OUTAGE : MARK_UNDER_FLOOR;
}

void entry_count_least(const struct telling *telling, struct entry *entry, moment until)
{
    const struct workload *workload = telling->workload;
    const struct sample *sample = workload_sample_at(workload, entry->at);
    const struct sample *end = workload->samples.items + workload->samples.count;
    entry_count_at(telling, entry, entry->at);
    for (; sample && sample < end && sample->at <= until; sample++) {
        if (amount_known(sample->counts.ready) &&
            (!amount_known(entry->ready) || sample->counts.ready < entry->ready))
            entry_count_at(telling, entry, sample->at);
    }
    mark_dip(telling, entry);
}

/* The pods of a scale-down go a moment after the request. */
static void count_after_scale_down(const struct telling *telling, struct entry *entry, moment until)
{
    const struct workload *workload = telling->workload;
    const struct sample *sample = workload_sample_at(workload, entry->at);
    const struct sample *end = workload->samples.items + workload->samples.count;
    for (; sample && sample < end && sample->at <= until && entry->ready > entry->desired &&
           sample->counts.desired == entry->desired;
         sample++)
        if (sample->at > entry->at && amount_known(sample->counts.ready))
            entry_count_at(telling, entry, sample->at);
}

void settle_counts(struct telling *telling)
{
    const entry_list *entries = &telling->chapter->entries;
    moment next = MOMENT_NEVER;
    for (size_t i = entries->count; i-- > 0;) {
        struct entry *entry = entries->items[i];
        if (entry->pod_count && entry->counted_at > next)
            entry_count_least(telling, entry, next);
        if (entry->kind == ENTRY_CHANGE && moment_known(entry->at) &&
            amount_known(entry->desired) && entry->at < telling->workload->deleting_since)
            count_after_scale_down(telling, entry, LESSER(next, entry->at + CACHE_LAG_LIMIT));
        if (entry->kind != ENTRY_STEP && entry->kind != ENTRY_EVENT)
            next = entry->placed_at;
    }
}
