/* Entries for harm that the workload's own counts do not show, or not as a loss. */
#include "telling.h"

/* The request that deleted it may have its entry already, as an origin. */
static struct entry *tell_service_start(struct telling *telling, const struct finding *finding)
{
    const struct harm *harm = finding->harm;
    if (!harm->is_removal)
        return tell(telling, ENTRY_HARM, finding->at, "Service %s has no pod to send to",
                    finding->subject.name);
    struct entry *told = table_get(&telling->told, TABLE_KEY(harm->write));
    return told ? told
                : tell(telling, ENTRY_HARM, finding->at, "Service %s deleted%s",
                       finding->subject.name, telling_by(telling, harm->write));
}

static void tell_service(struct telling *telling, const struct finding *finding)
{
    struct entry *entry = tell_service_start(telling, finding);
    entry->until = finding->until;
    entry->mark = finding->severity > SEVERITY_NOTE ? MARK_OUTAGE : MARK_NONE;
    entry->source = finding->citations.count ? &finding->citations.items[0].source : NULL;
    entry->actor = finding->actor;
    if (moment_known(finding->until) && finding->until < telling->workload->deleting_since)
        tell(telling, ENTRY_RECOVERY, finding->until, "Service %s is back after %s",
             finding->subject.name, prose_between(telling->arena, finding->at, finding->until));
}

static void tell_return(struct telling *telling, const struct finding *finding)
{
    if (moment_known(finding->until) && finding->until < telling->workload->deleting_since)
        tell(telling, ENTRY_RECOVERY, finding->until, "%s after %s",
             finding->harm->is_removal ? "it has a ready pod again" : "enough pods are ready",
             prose_between(telling->arena, finding->at, finding->until));
}

void tell_findings(struct telling *telling)
{
    const story_findings *findings = &telling->chapter->findings;
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = findings->items[i];
        const struct harm *harm = finding->harm;
        if (!moment_known(finding->at))
            continue;
        if (harm->kind == HARM_WRITE && harm->life->kind == KIND_SERVICE)
            tell_service(telling, finding);
        else if (harm->kind == HARM_SCALE_UP ||
                 (harm->is_removal && harm->life == telling->workload->life))
            tell_return(telling, finding);
    }
}
