/* Values that the evidence may leave open. */
#ifndef ROLLAUDIT_BASE_KNOWN_H
#define ROLLAUDIT_BASE_KNOWN_H

#include <stdbool.h>
#include <stdint.h>

/* Unknown is 0, so that a zeroed struct claims nothing. */
enum __attribute__((packed)) truth { TRUTH_UNKNOWN, TRUTH_NO, TRUTH_YES };

static inline enum truth truth_of(bool value)
{
    return value ? TRUTH_YES : TRUTH_NO;
}

/* A number of things, or AMOUNT_UNKNOWN. Test for that before comparing. */
typedef int64_t amount;

#define AMOUNT_UNKNOWN (-1)

static inline bool amount_known(amount value)
{
    return value >= 0;
}

static inline amount amount_add(amount a, amount b)
{
    return amount_known(a) && amount_known(b) ? a + b : AMOUNT_UNKNOWN;
}

#endif
