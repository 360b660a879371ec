#include "explain/removal.h"
#include "explain/starvation.h"
#include "history/actor.h"
#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

static const char *sequel_text(struct arena *arena, const struct takedown *takedown)
{
    struct stretch stretch = takedown->stretch;
    if (!takedown->is_restored)
        return stretch.is_ongoing ? ", and is not back when the evidence ends" : "";
    return arena_format(arena, ", and was %s%s", takedown->is_deletion ? "gone" : "down",
                        stretch_text(arena, stretch));
}

static struct finding *report(struct verdicts *out, const struct takedown *takedown)
{
    const char *deed = takedown->is_deletion ? "deleted" : "scaled to 0";
    struct finding *finding = life_finding(
        out, takedown->life, "was %s while it had %" PRId64 " ready pod%s%s", deed, takedown->ready,
        text_plural(takedown->ready), sequel_text(out->arena, takedown));
    finding_cover(finding, takedown->stretch);
    finding->harm->kind = HARM_WRITE;
    finding->harm->is_removal = true;
    finding_blame(out, finding, takedown->write,
                  takedown->is_deletion ? "the delete" : "the scaling");
    finding_cite_record(out, finding, takedown->restoration, "it is brought back");
    if (!takedown_was_undone_by_another(takedown))
        return finding;
    finding->severity = SEVERITY_WARNING;
    finding->detail =
        arena_format(out->arena, "%s %s it, and %s %s", actor_short_name(finding->actor),
                     takedown->is_deletion ? "deleted" : "stopped",
                     actor_short_name(actor_user(takedown->restoration->actor)),
                     takedown->is_deletion ? "created it again" : "scaled it up again");
    finding->fix = "Find out why it was taken down while it was still needed, and limit who may "
                   "delete or scale it.";
    return finding;
}

static void check_workload(struct verdicts *out, const struct workload *workload)
{
    takedown_list takedowns = workload_takedowns(out->arena, out->capacity);
    for (size_t i = 0; i < takedowns.count; i++)
        report(out, &takedowns.items[i]);
    evidence_require(out, workload, NEED_SPECS);
}

static void check_services(struct verdicts *out, const struct history *history)
{
    for (size_t i = 0; i < history->services.count; i++) {
        const struct service *service = history->services.items[i];
        bool has_successor = i + 1 < history->services.count &&
                             history->services.items[i + 1]->life->name == service->life->name;
        struct takedown takedown;
        if (!service_takedown(service, has_successor ? history->services.items[i + 1] : NULL,
                              &takedown))
            continue;
        const struct workload *workload = service_workload(service, takedown.stretch.at);
        struct finding *finding = report(out, &takedown);
        if (workload)
            subject_join_workload(&finding->subject, workload->life->kind, workload->life->name);
    }
}

const struct rule rule_taken_down = {
    .id = "taken-down",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_NOTE,
    .summary = "A workload or a Service that had ready pods was deleted, or scaled to 0",
    .why =
        "Kubernetes does as it is told, so nothing looks broken, and yet nothing serves. It is a "
        "warning where another user brought it back, or another workload failed of it.",
    .fix = "If it was not meant to go, apply it again.",
    .on = ANY_WORKLOAD,
    .needs = POD_HISTORY_KINDS,
    .check_workload = check_workload,
    .check_namespace = check_services,
};
