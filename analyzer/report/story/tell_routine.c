/* Entries for what controllers and kubelets do all day, and for Kubernetes' own Events. */
#include "telling.h"

#include "history/chain.h"
#include "report/stage.h"

static bool is_created(const struct state *state)
{
    return state->write && state->write->verb == VERB_CREATE;
}

static const char *pod_news(struct arena *arena, const struct step *step)
{
    const struct life *pod = step->life;
    enum stage stage = pod_stage(pod, step->after);
    const char *trouble = pod_trouble(pod, step->after);
    if (step->before && stage == pod_stage(pod, step->before) &&
        (!trouble || text_equal(trouble, pod_trouble(pod, step->before))))
        return NULL;
    if (!step->before && is_created(step->after))
        return "created";

    const char *news = text_or(stage_text(stage), "in an unknown state");
    return trouble ? arena_format(arena, "%s (%s)", news, trouble) : news;
}

static const char *replica_set_news(struct telling *telling, const struct step *step)
{
    const struct state *before = step->before;
    const struct state *after = step->after;
    if (write_is_by_client(after->write) && before)
        return NULL;
    if (after->is_gone)
        return "removed";
    if (!amount_known(after->replicas) || (before && before->replicas == after->replicas))
        return NULL;
    if (before && amount_known(before->replicas))
        return arena_format(telling->arena, "scaled %d → %d", before->replicas, after->replicas);
    return arena_format(telling->arena, "%s %d", is_created(after) ? "created with" : "at",
                        after->replicas);
}

static void tell_step(struct telling *telling, const struct step *step)
{
    bool is_pod = step->life->kind == KIND_POD;
    const char *news = is_pod ? pod_news(telling->arena, step) : replica_set_news(telling, step);
    if (!news)
        return;
    struct entry *entry = tell(telling, ENTRY_STEP, step->at, "%s %s %s",
                               is_pod ? "pod" : "ReplicaSet", text_or(step->life->name, "?"), news);
    entry->ready = step->counts->ready;
    entry->desired = step->counts->desired;
    entry->is_inferred = step->is_inferred;
    entry->revision = revision_of(telling->workload, step->life, step->at);
    entry->source = &step->after->proof->source;
    entry->node = is_pod ? pod_node(step->life) : NULL;
    entry->pod_count = is_pod;
}

/* Normal Events repeat what the steps say. */
static void tell_warnings(struct telling *telling, const struct life *life)
{
    struct table seen = {0};
    for (size_t i = life->events.count; i-- > 0;) {
        const struct observation *record = life->events.items[i];
        const struct event_facts *event = record->facts ? record->event : NULL;
        if (!event || !event->is_warning)
            continue;

        /* The newest version of an Event sums up the others. */
        symbol key[] = {record->name, event->reason};
        void **slot = table_slot(telling->arena, &seen, TABLE_KEY(key));
        if (*slot)
            continue;
        struct entry *entry = tell(telling, ENTRY_EVENT, event->first, "event %s on %s",
                                   text_or(event->reason, "?"), text_or(life->name, "?"));
        *slot = entry;
        if (event->count > 1) {
            entry->text = arena_format(telling->arena, "%s, %lld times", entry->text,
                                       (long long)event->count);
            entry->until = event->last;
        }
        entry->source = &record->source;
        tell_detail(telling, entry, event->message);
    }
}

void tell_routine(struct telling *telling)
{
    const struct workload *workload = telling->workload;
    for (size_t i = 0; i < workload->steps.count; i++) {
        const struct step *step = &workload->steps.items[i];
        if (step->life && step->life != workload->life)
            tell_step(telling, step);
    }
    tell_warnings(telling, workload->life);
    for (size_t i = 0; i < workload->replica_sets.count; i++)
        tell_warnings(telling, workload->replica_sets.items[i]);
    for (size_t i = 0; i < workload->pods.count; i++)
        tell_warnings(telling, workload->pods.items[i]);
}
