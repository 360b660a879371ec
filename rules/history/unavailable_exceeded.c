#include "support/needs.h"
#include "support/shortfall_text.h"

#include <inttypes.h>

static void check(struct verdicts *out, const struct workload *workload)
{
    shortfall_list shortfalls = out->capacity->shortfalls;
    for (size_t i = 0; i < shortfalls.count; i++) {
        const struct shortfall *dip = &shortfalls.items[i];
        if (dip->kind != SHORTFALL_UNDER_FLOOR)
            continue;
        /* With no loss to show, a dump looks the same after a scale-up. */
        const char *verb = dip->is_standing && !dip->losses.count ? "had only" : "fell to";
        struct finding *finding = life_finding(out, workload->life,
                                               "%s %" PRId64 " of %" PRId64
                                               " ready pods, and was under its floor of %" PRId64
                                               " (the fewest that its strategy allows)%s",
                                               verb, dip->least_ready, dip->desired, dip->floor,
                                               shortfall_length_text(out->arena, dip));
        if (dip->loss.cause != CAUSE_ROLLOUT)
            finding->severity = dip->is_grave ? SEVERITY_WARNING : SEVERITY_NOTE;
        shortfall_describe(out, finding, workload, dip);
    }
    evidence_require_serving(out, workload);
}

const struct rule rule_unavailable_exceeded = {
    .id = "unavailable-exceeded",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_ERROR,
    .summary = "The loss of a ready pod left fewer than replicas minus maxUnavailable",
    .why = "The floor is the capacity that a rollout promises to keep. It is an error where the "
           "controller's own scale-down went below it, a warning where something else did so "
           "during a rollout, for long, or down to under half; else a note.",
    .fix = "Find what took the pods in the timeline, and keep enough replicas to bear it.",
    .thresholds = THRESHOLDS(
        {"Outside a rollout it is a warning once it has lasted", LASTING_DIP, false},
        {"It is also a warning once under half of the pods have been ready for", LASTING_HALF,
         false},
        {"Dips with one cause are one finding if they are closer than", DIP_GAP, false},
        {"A loss takes the blame for the controller's scale-down if it comes within", SETTLING_TIME,
         false},
        {"Until it observes a new spec, the controller may keep to the old one for up to",
         CACHE_LAG_LIMIT, false}),
    .on = ANY_WORKLOAD,
    .needs = POD_HISTORY_KINDS,
    .is_shown_by_dumps = true,
    .check_workload = check,
};
