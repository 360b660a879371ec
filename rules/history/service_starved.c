#include "explain/starvation.h"
#include "kube/selector.h"
#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

static const char *selector_text(struct arena *arena, const struct state *state)
{
    struct selector selector;
    return selector_read_map(arena, service_selector(state), &selector)
               ? selector_format(arena, &selector)
               : "nothing";
}

static const char *port_text(struct arena *arena, const struct starvation *starvation)
{
    const char *name = node_string(node_get(starvation->sample->unserved_port, "targetPort"));
    if (starvation->rollout)
        return arena_format(arena, "the pods of %s of %s declare no port named %s",
                            rollout_title(arena, starvation->rollout),
                            starvation->workload->life->name, name);
    return arena_format(arena, "%s a port named %s",
                        starvation->workload ? "the pods that are left do not declare"
                                             : "it was changed, and its pods do not declare",
                        name);
}

static const char *selection_text(struct arena *arena, const struct life *service,
                                  const struct starvation *starvation)
{
    const struct state *state = starvation->sample->state;
    if (starvation->rollout)
        return arena_format(arena, "the pods of %s of %s no longer match its selector, %s",
                            rollout_title(arena, starvation->rollout),
                            starvation->workload->life->name,
                            selector_text(arena, life_state_at(service, state->at)));
    return arena_format(
        arena, "its selector was changed from %s, which had %" PRId64 " ready pod%s, to %s",
        selector_text(arena, life_state_before(service, state)), starvation->ready_before,
        text_plural(starvation->ready_before), selector_text(arena, state));
}

static void report(struct verdicts *out, const struct service *service,
                   const struct starvation *starvation)
{
    struct arena *arena = out->arena;
    const struct node *port = starvation->sample->unserved_port;
    const char *length = stretch_text(arena, starvation->stretch);
    struct finding *finding =
        port ? life_finding(out, service->life, "had no ready pod behind its port %s%s",
                            text_or(node_scalar(node_get(port, "port")), UNNAMED), length)
             : life_finding(out, service->life, "selected no ready pod%s", length);
    const struct workload *workload = service_workload(service, starvation->stretch.at);
    if (workload)
        subject_join_workload(&finding->subject, workload->life->kind, workload->life->name);
    finding_cover(finding, starvation->stretch);
    finding->detail =
        port ? port_text(arena, starvation) : selection_text(arena, service->life, starvation);
    if (port && !starvation->workload)
        finding->fix =
            "Give targetPort a name that the pods declare, or roll out the new name first.";
    else if (port)
        finding->fix =
            "Keep the port's old name beside the new one until the Service targets the new one.";
    else if (starvation->rollout)
        finding->fix = "Keep the label on the pods until the Service no longer selects by it.";
    finding->harm->kind = HARM_WRITE;
    finding_blame(out, finding, starvation->write, "the change");
    finding_cite_record(out, finding, starvation->sample->state->proof, "nothing is left to serve");
}

/* Whether each change of selector met pods that could be counted. */
static bool is_decided(const struct service *service)
{
    for (size_t i = 0; i < service->samples.count; i++) {
        const struct service_sample *sample = &service->samples.items[i];
        if (sample->life == service->life && !amount_known(sample->ready) &&
            service_changes_selector(service->life, sample->state))
            return false;
    }
    return log_has_bodies(service->life->history, CHANNEL_SERVICES);
}

static void judge(struct verdicts *out, const struct service *service)
{
    starvation_list starvations = service_starvations(out->arena, service);
    for (size_t i = 0; i < starvations.count; i++)
        report(out, service, &starvations.items[i]);
    bool has_selector = service_selector(life_last_with_spec(service->life)) != NULL;
    if (!starvations.count && has_selector && !is_decided(service))
        evidence_lack(out, service->life,
                      "an audit log with the bodies of writes to Services and pods");
}

static void check(struct verdicts *out, const struct history *history)
{
    for (size_t i = 0; i < history->services.count; i++)
        judge(out, history->services.items[i]);
}

const struct rule rule_service_starved = {
    .id = "service-starved",
    .group = GROUP_HISTORY,
    .severity = SEVERITY_ERROR,
    .summary = "A change of selector, labels or port left a Service with no ready pod",
    .why = "A Service switches at once, while pods take a rollout to gain a label or a port. In "
           "between it "
           "has no endpoint, although the workload looks healthy.",
    .fix = "Roll out the new label first, and change the Service's selector once the pods that "
           "carry it are ready.",
    .on = ANY_WORKLOAD,
    .needs = KIND_BIT(KIND_SERVICE) | KIND_BIT(KIND_POD),
    .check_namespace = check,
};
