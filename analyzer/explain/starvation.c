#include "explain/starvation.h"

#include "base/bisect.h"
#include "history/chain.h"
#include "kube/selector.h"

const struct node *service_selector(const struct state *state)
{
    return state && state->spec ? node_get(state->spec->root, "selector") : NULL;
}

bool service_changes_selector(const struct life *service, const struct state *state)
{
    const struct node *before = service_selector(life_state_before(service, state));
    return before && service_selector(state) && !state->is_gone && !state->is_inferred &&
           !node_equal(before, service_selector(state));
}

const struct workload *service_workload(const struct service *service, moment at)
{
    /* A Service seldom changes many times in a row with no pod to select. */
    enum { REACH = 16 };
    size_t end;
    BISECT(end, service->samples.count, service->samples.items[end].at <= at);
    for (size_t i = end; i-- > 0 && end - i <= REACH;) {
        if (service->samples.items[i].pod)
            return history_workload_of(service->samples.items[i].pod);
    }
    return NULL;
}

static bool serves(const struct service_sample *sample)
{
    return sample->ready > 0 && !sample->unserved_port;
}

/* Leaves `*index` at its last sample. */
static struct stretch follow(const struct service *service, size_t *index)
{
    const struct life *life = service->life;
    const struct service_sample *first = &service->samples.items[*index];
    moment cut = LESSER(life_namespace_deleted_at(life), life_gone_at(life));
    for (; *index + 1 < service->samples.count; ++*index) {
        const struct service_sample *next = &service->samples.items[*index + 1];
        if (next->at >= cut)
            break;
        if (first->unserved_port ? serves(next) : next->ready > 0)
            return stretch_ended(first->at, next->at);
        if (!amount_known(next->ready) && *index + 2 < service->samples.count &&
            next[1].at > next->at + SECOND)
            return (struct stretch){.at = first->at, .seen_until = next->at};
    }
    return stretch_from(life->history, first->at, cut);
}

/* A port that the Service has just gained never served. */
static bool had_port(const struct life *service, const struct service_sample *served,
                     const struct node *port)
{
    const struct state *state = life_state_at(service, served->at);
    NODE_EACH (old, state && state->spec ? node_get(state->spec->root, "ports") : NULL)
        if (node_equal(node_get(old, "port"), node_get(port, "port")))
            return true;
    return false;
}

static bool selects_template(struct arena *arena, const struct node *map,
                             const struct rollout *rollout)
{
    struct selector selector;
    return selector_read_map(arena, map, &selector) &&
           selector_matches(&selector, node_at(rollout->spec->template, "metadata.labels"));
}

/* Whether the rollout dropped a label that the Service selects, and went on to have ready pods. */
static bool moves_pods_away(struct arena *arena, const struct life *service,
                            const struct starvation *starvation)
{
    const struct rollout *rollout = starvation->rollout;
    const struct workload *workload = starvation->workload;
    moment at = starvation->sample->at;
    const struct node *selector = service_selector(life_state_at(service, at));
    const struct sample *pods = workload_sample_at(workload, at);
    return rollout && rollout > workload->rollouts.items && rollout->spec && rollout[-1].spec &&
           pods && (pods->counts.ready > 0 || rollout->outcome == OUTCOME_COMPLETE) &&
           selects_template(arena, selector, rollout - 1) &&
           !selects_template(arena, selector, rollout);
}

/* `served` is the last sample in which it did. */
static bool begins(struct arena *arena, const struct service *service,
                   const struct service_sample *served, struct starvation *starvation)
{
    const struct service_sample *sample = starvation->sample;
    if (sample->life == service->life) {
        starvation->write = sample->state->write;
        if (sample->ready == 0)
            return sample[-1].ready > 0 && service_changes_selector(service->life, sample->state);
    } else {
        starvation->workload = sample->life ? history_workload_of(sample->life) : NULL;
        if (starvation->workload)
            starvation->rollout = workload_rollout_at(starvation->workload, sample->at);
        if (starvation->rollout && starvation->rollout->outcome == OUTCOME_COMPLETE &&
            starvation->rollout->ended_at < sample->at - INFERENCE_SLACK)
            starvation->rollout = NULL;
        starvation->write = starvation->rollout ? starvation->rollout->write : NULL;
        if (sample->ready == 0)
            return starvation->workload && sample[-1].ready > 0 &&
                   moves_pods_away(arena, service->life, starvation);
    }
    return sample->unserved_port && served &&
           had_port(service->life, served, sample->unserved_port);
}

starvation_list service_starvations(struct arena *arena, const struct service *service)
{
    starvation_list list = {0};
    const struct service_sample *served = NULL;
    for (size_t i = 0; i < service->samples.count; i++) {
        const struct service_sample *sample = &service->samples.items[i];
        if (sample->at >= life_namespace_deleted_at(service->life))
            break;
        if (serves(sample))
            served = sample;
        if (i == 0 || serves(sample) || !amount_known(sample->ready))
            continue;
        struct starvation starvation = {.sample = sample, .ready_before = sample[-1].ready};
        if (!begins(arena, service, served, &starvation))
            continue;
        starvation.stretch = follow(service, &i);
        served = NULL;
        LIST_PUSH(arena, list, starvation);
    }
    return list;
}
