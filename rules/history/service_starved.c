#include "kube/selector.h"
#include "support/history_finding.h"
#include "support/needs.h"

#include <inttypes.h>

static const struct node *selector_of(const struct state *state)
{
    return state && state->spec ? node_get(state->spec->root, "selector") : NULL;
}

static const char *selector_text(struct arena *arena, const struct state *state)
{
    struct selector selector;
    return selector_read_map(arena, selector_of(state), &selector)
               ? selector_format(arena, &selector)
               : "nothing";
}

static bool changes_selector(const struct life *life, const struct state *state)
{
    const struct state *before = life_state_before(life, state);
    return selector_of(before) && selector_of(state) && !state->is_gone && !state->is_inferred &&
           !node_equal(selector_of(before), selector_of(state));
}

static struct stretch starvation(const struct service *service, size_t first)
{
    const struct life *life = service->life;
    moment at = service->samples.items[first].at,
           cut = LESSER(life_namespace_deleted_at(life), life_gone_at(life));
    for (size_t i = first; i < service->samples.count; i++) {
        const struct service_sample *sample = &service->samples.items[i];
        if (sample->at >= cut)
            break;
        if (sample->ready > 0)
            return stretch_ended(at, sample->at);
        if (!amount_known(sample->ready) && i + 1 < service->samples.count)
            return (struct stretch){.at = at, .seen_until = sample->at};
    }
    return stretch_from(life->history, at, cut);
}

static void report(struct verdicts *out, const struct service *service, size_t index)
{
    const struct service_sample *sample = &service->samples.items[index];
    const struct state *before = life_state_before(service->life, sample->state);
    struct stretch stretch = starvation(service, index);
    struct finding *finding = life_finding(out, service->life, "selected no ready pod%s",
                                           stretch_text(out->arena, stretch));
    finding_cover(finding, stretch);
    finding->detail = arena_format(
        out->arena, "its selector was changed from %s, which had %" PRId64 " ready pod%s, to %s",
        selector_text(out->arena, before), sample[-1].ready, text_plural(sample[-1].ready),
        selector_text(out->arena, sample->state));
    finding->harm->kind = HARM_WRITE;
    finding_blame(out, finding, sample->state->write, "the change of selector");
    finding_cite_record(out, finding, sample->state->proof, "the new selector");
}

/* Whether each change of selector met pods that could be counted. */
static bool is_decided(const struct service *service)
{
    for (size_t i = 0; i < service->samples.count; i++) {
        const struct service_sample *sample = &service->samples.items[i];
        if (sample->life == service->life && !amount_known(sample->ready) &&
            changes_selector(service->life, sample->state))
            return false;
    }
    return log_has_bodies(service->life->history, CHANNEL_SERVICES);
}

static void judge(struct verdicts *out, const struct service *service)
{
    size_t reported = out->findings.count;
    for (size_t i = 1; i < service->samples.count; i++) {
        const struct service_sample *sample = &service->samples.items[i];
        if (sample->ready == 0 && sample[-1].ready > 0 && sample->life == service->life &&
            changes_selector(service->life, sample->state) &&
            sample->at < life_namespace_deleted_at(service->life))
            report(out, service, i);
    }
    bool has_selector = selector_of(life_last_with_spec(service->life)) != NULL;
    if (reported == out->findings.count && has_selector && !is_decided(service))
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
    .summary = "A change of selector left a Service with no ready pod",
    .why = "A Service switches at once, while pods take a rollout to gain a label. In between it "
           "has no endpoint, although the Deployment looks healthy.",
    .fix = "Roll out the new label first, and change the Service's selector once the pods that "
           "carry it are ready.",
    .needs = KIND_BIT(KIND_SERVICE) | KIND_BIT(KIND_POD),
    .check_namespace = check,
};
