/* Small things that the stages do with times. */
#ifndef ROLLAUDIT_HISTORY_MOMENTS_H
#define ROLLAUDIT_HISTORY_MOMENTS_H

#include "history/coverage.h"

typedef LIST(moment) moment_list;

/* For LIST_SORT, of moments or of lengths of time. */
static inline int by_moment(const void *left, const void *right)
{
    return COMPARE(*(const moment *)left, *(const moment *)right);
}

/* Makes an interval, which may be unknown, hold a time if that is known. */
static inline void widen(struct interval *interval, moment at)
{
    if (!moment_known(at))
        return;
    interval->from = moment_known(interval->from) ? LESSER(interval->from, at) : at;
    interval->until = GREATER(interval->until, at);
}

#endif
