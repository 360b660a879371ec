#include "explain/scale_up.h"

#include "explain/steps.h"

/* The request behind the workload's size at that moment. */
static const struct observation *scaling_request(const struct workload *workload, moment at)
{
    const struct observation *write = chain_request(workload, at);
    return write ? write : chain_client_write(workload->life, at, INFERENCE_SLACK);
}

/* Then the rules on rollouts tell of the same pods. */
static bool is_in_troubled_rollout(struct arena *arena, const struct workload *workload,
                                   struct stretch stretch)
{
    const struct rollout *rollout = workload_rollout_at(workload, stretch.at + LASTING_DIP);
    return rollout && (rollout->outcome != OUTCOME_COMPLETE || rollout->ended_at > stretch.at) &&
           (rollout->stall || rollout_troubles(arena, workload, rollout).count);
}

/* Leaves `*index` at the last sample that is short. */
static struct stretch follow(const struct workload *workload, size_t *index, amount *most_ready)
{
    const struct sample *samples = workload->samples.items;
    moment at = samples[*index].at;
    for (; *index < workload->samples.count; ++*index) {
        const struct sample *sample = &samples[*index];
        enum truth is_short = counts_are_short(&sample->counts);
        if (sample->at >= workload->deleting_since)
            break;
        if (is_short == TRUTH_YES) {
            *most_ready = GREATER(*most_ready, sample->counts.ready);
        } else if (is_short == TRUTH_NO) {
            --*index;
            return stretch_ended(at, sample->at);
        } else if (sample_end(workload, sample) - sample->at > ROUTINE_START) {
            return (struct stretch){.at = at, .seen_until = sample->at};
        }
    }
    return stretch_from(workload->history, at, workload->deleting_since);
}

blocked_scale_up_list scale_ups_blocked(struct arena *arena, const struct capacity *capacity)
{
    const struct workload *workload = capacity->workload;
    blocked_scale_up_list list = {0};
    for (size_t i = 1; i < workload->samples.count; i++) {
        const struct sample *sample = &workload->samples.items[i];
        amount before = sample[-1].counts.desired;
        if (!amount_known(before) || sample->counts.desired <= before ||
            !moment_known(sample->at) || capacity_dip_at(capacity, sample->at - 1))
            continue;
        struct blocked_scale_up up = {.from = before, .to = sample->counts.desired};
        up.stretch = follow(workload, &i, &up.most_ready);
        i = GREATER(i, (size_t)(sample - workload->samples.items));
        if (stretch_length(up.stretch) < LASTING_DIP ||
            capacity_dip_at(capacity, up.stretch.at + LASTING_DIP) ||
            is_in_troubled_rollout(arena, workload, up.stretch))
            continue;
        up.troubles = workload_holdups(arena, workload, up.stretch);
        up.write = scaling_request(workload, up.stretch.at);
        if (up.troubles.count)
            LIST_PUSH(arena, list, up);
    }
    return list;
}
