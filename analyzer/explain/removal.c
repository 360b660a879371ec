#include "explain/removal.h"

#include "history/chain.h"

static bool ran_at(const struct workload *workload, moment at)
{
    const struct state *state = life_state_at(workload->life, at - 1);
    if (state)
        return !state_is_leaving(state);
    /* A log that starts late shows it first as it goes. */
    return workload->deleting_since <= at && workload->life->created < at;
}

const struct teardown *teardown_that_took(const struct workload *workload)
{
    const struct teardown *teardown = life_teardown(workload->life);
    return teardown && moment_known(teardown->at) && ran_at(workload, teardown->at) ? teardown
                                                                                    : NULL;
}
