/* When a workload's ready pods cannot be counted, so that harm may have gone unseen. */
#include "stages.h"

bool next_uncounted(const struct workload *workload, size_t *cursor, struct interval *stretch)
{
    const struct sample *samples = workload->samples.items;
    while (*cursor < workload->samples.count) {
        const struct sample *first = &samples[(*cursor)++];
        if (amount_known(first->counts.ready))
            continue;
        while (*cursor < workload->samples.count && !amount_known(samples[*cursor].counts.ready))
            ++*cursor;
        moment until = sample_end(workload, &samples[*cursor - 1]);
        *stretch = (struct interval){first->at, LESSER(until, workload->deleting_since)};
        if (moment_known(stretch->from) && stretch->until > stretch->from)
            return true;
    }
    return false;
}

int64_t uncounted_time(const struct workload *workload, struct interval window)
{
    int64_t sum = 0;
    struct interval stretch;
    for (size_t cursor = 0; next_uncounted(workload, &cursor, &stretch);) {
        moment from = GREATER(stretch.from, window.from);
        moment until = LESSER(stretch.until, window.until);
        sum += until > from ? until - from : 0;
    }
    return sum;
}

bool readiness_is_followed(const struct workload *workload, struct interval window)
{
    enum audit_level level;
    return coverage_level(workload->history->coverage, CHANNEL_POD_STATUS, &level) &&
           uncounted_time(workload, window) < SECOND;
}
