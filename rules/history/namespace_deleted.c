#include "base/buffer.h"
#include "explain/removal.h"
#include "support/history_finding.h"

enum { NAMED_WORKLOADS = 8 };

typedef LIST(symbol) name_list;

static void report(struct verdicts *out, const struct history *history,
                   const struct teardown *teardown, name_list victims)
{
    struct buffer names = {0};
    size_t count = victims.count;
    for (size_t i = 0; i < count && i < NAMED_WORKLOADS; i++)
        buffer_join(&names, ", ", victims.items[i]);
    if (count > NAMED_WORKLOADS)
        buffer_format(&names, " and %zu more", count - NAMED_WORKLOADS);

    struct subject subject = {.cluster = history->cluster,
                              .namespace = history->namespace,
                              .name = history->namespace,
                              .kind = kind_name(KIND_NAMESPACE)};
    struct finding *finding = verdict_finding(
        out, subject, "Namespace %s was deleted with %zu workload%s in it: %s", history->namespace,
        count, text_plural((int64_t)count), buffer_text(&names));
    buffer_free(&names);
    finding_harm(out, finding)->is_removal = true;
    finding->at = teardown->at;
    finding_blame(out, finding, teardown->write, "the request");
    finding_cite_record(out, finding, teardown->proof, NULL);
}

static void check(struct verdicts *out, const struct history *history)
{
    name_list *victims = ARENA_ARRAY(out->arena, name_list, history->teardowns.count);
    for (size_t i = 0; i < history->workloads.count; i++) {
        const struct workload *workload = history->workloads.items[i];
        const struct teardown *teardown = teardown_that_took(workload);
        if (teardown)
            LIST_PUSH(out->arena, victims[teardown - history->teardowns.items],
                      workload->life->name);
    }
    for (size_t i = 0; i < history->teardowns.count; i++)
        if (victims[i].count)
            report(out, history, &history->teardowns.items[i], victims[i]);
}

const struct rule rule_namespace_deleted = {
    .id = "namespace-deleted",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_NOTE,
    .summary = "A namespace was deleted while workloads ran in it",
    .why = "Everything in it goes, and often the pods first. This one note stands for all the "
           "outages that follow.",
    .fix = "If it was a mistake, restore from the manifests, and limit who may delete namespaces.",
    .on = ANY_WORKLOAD,
    .needs = KIND_BIT(KIND_DEPLOYMENT),
    .check_namespace = check,
};
