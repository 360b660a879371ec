#include "explain/steps.h"

#include "history/model.h"

const struct step *steps_end(const struct workload *workload)
{
    size_t count = workload->steps.count;
    while (count && workload->steps.items[count - 1].at >= workload->deleting_since)
        count--;
    return count ? workload->steps.items + count : workload->steps.items;
}

bool step_is_exact(const struct workload *workload, const struct step *step)
{
    bool follows_inference = step > workload->steps.items && step[-1].is_inferred;
    return step->after && step->after->write && !step->is_inferred && !follows_inference;
}

static bool is_fully_counted(const struct workload *workload, const struct counts *counts)
{
    return amount_known(counts->ceiling) &&
           (amount_known(counts->requested) || workload->kind->revision_kind != KIND_REPLICA_SET) &&
           amount_known(counts->active) && amount_known(counts->terminating);
}

struct step_run steps_while(const struct workload *workload, const struct step *first,
                            bool (*holds)(const struct counts *counts))
{
    const struct step *last = first, *final = &LIST_LAST(workload->steps);
    while (last < final && last[1].at < workload->deleting_since && holds(last[1].counts))
        last++;

    struct step_run run = {last,
                           stretch_from(workload->history, first->at, workload->deleting_since)};
    if (last == final || last[1].at >= workload->deleting_since)
        return run;
    const struct step *next = last + 1;
    bool is_known = is_fully_counted(workload, next->counts);
    run.stretch = (struct stretch){.at = first->at,
                                   .seen_until = next->at,
                                   .has_ended = is_known,
                                   .is_ongoing = !is_known && next == final && !next->life};
    return run;
}

bool workload_may_recreate(const struct workload *workload)
{
    bool is_known = false;
    for (size_t i = 0; i < workload->life->states.count; i++) {
        const struct state *state = &workload->life->states.items[i];
        const struct spec *spec = state->spec;
        if (spec &&
            (spec->strategy.type == STRATEGY_RECREATE || spec->strategy.type == STRATEGY_UNKNOWN ||
             (workload->model->explain_removal && state->replicas == 1)))
            return true;
        is_known |= spec != NULL;
    }
    return !is_known;
}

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
