/* What keeps a pod from starting, as its status and its Events show it. */
#include "history/chain.h"
#include "kube/reasons.h"
#include "pod.h"

/* The stages of a pod's start. Each can meet one obstacle; the first sign of it counts. */
enum stage {
    STAGE_SCHEDULING,
    STAGE_ADMITTING,
    STAGE_MOUNTING,
    STAGE_PULLING,
    STAGE_CREATING,
    STAGE_COUNT
};

static const struct obstacle {
    enum sign sign;
    enum stage stage;
    enum cause cause;
} obstacles[] = {
    {SIGN_NO_NODE, STAGE_SCHEDULING, CAUSE_UNSCHEDULABLE},
    {SIGN_CLAIM_UNREADY, STAGE_SCHEDULING, CAUSE_VOLUME},
    {SIGN_CLAIM_IN_USE, STAGE_SCHEDULING, CAUSE_VOLUME},
    {SIGN_KUBELET_REJECTION, STAGE_ADMITTING, CAUSE_REJECTED},
    {SIGN_VOLUME_IN_USE, STAGE_MOUNTING, CAUSE_VOLUME},
    {SIGN_MOUNT_FAILED, STAGE_MOUNTING, CAUSE_VOLUME},
    {SIGN_PULL_FAILED, STAGE_PULLING, CAUSE_IMAGE_PULL},
    {SIGN_CONFIG_ERROR, STAGE_CREATING, CAUSE_CONFIG_ERROR},
};

struct search {
    const struct life *pod;
    moment deleted_at;
    struct explanation found[STAGE_COUNT];
};

static const struct obstacle *obstacle_of(enum sign sign)
{
    for (size_t i = 0; i < COUNT_OF(obstacles); i++)
        if (obstacles[i].sign == sign)
            return &obstacles[i];
    return NULL;
}

static void note_sign(struct search *search, moment at, const struct observation *proof,
                      symbol container, struct meaning meaning)
{
    const struct obstacle *obstacle = obstacle_of(meaning.sign);
    struct explanation *found = obstacle ? &search->found[obstacle->stage] : NULL;
    if (!found || !moment_known(at) || at > search->deleted_at || (found->proof && found->at <= at))
        return;
    *found = explanation_of(obstacle->cause, at, proof);
    found->pod = search->pod;
    found->container = container;
    found->meaning = meaning;
}

static void search_state(struct search *search, const struct state *state)
{
    const struct pod_status *status = state_pod_status(search->pod, state);
    const struct condition *scheduled = status ? status->scheduled : NULL;
    if (scheduled && scheduled->status == TRUTH_NO) {
        bool is_dated = !state->write && moment_known(scheduled->since);
        note_sign(search, is_dated ? scheduled->since : state->at, state->proof, NULL,
                  message_meaning(scheduled->reason, scheduled->message));
    }
    if (pod_is_finished(status)) {
        bool is_dated = !state->write && moment_known(search->pod->created);
        note_sign(search, is_dated ? search->pod->created : state->at, state->proof, NULL,
                  message_meaning(status->reason, status->reason));
    }
    const struct container_status *container;
    for (size_t index = 0; (container = pod_container_at(status, index)); index++) {
        const char *reason = container->waiting_reason;
        if (reason && !text_equal(reason, REASON_CONTAINER_CREATING))
            note_sign(search, state->at, state->proof, container->name,
                      message_meaning(reason, text_or(container->waiting_message, reason)));
    }
}

static void search_event(struct search *search, const struct observation *proof)
{
    const struct event_facts *event = proof->event;
    if (obstacle_of(event->sign))
        note_sign(search, event->first, proof, event->container,
                  message_meaning(event->reason, event->message));
}

static bool has_started(const struct container_status *container, moment since)
{
    const struct termination *end =
        container->terminated ? container->terminated : container->last_terminated;
    return (moment_known(container->running_since) && container->running_since >= since) ||
           (end && moment_known(end->started) && end->started >= since);
}

/* Scheduling and mounting happen once; a pull or a creation is tried again at each restart. */
static bool state_is_past(const struct state *state, enum stage stage,
                          const struct explanation *obstacle)
{
    const struct pod_status *status = state_pod_status(obstacle->pod, state);
    moment since = stage <= STAGE_MOUNTING ? MOMENT_UNKNOWN : moment_whole_second(obstacle->at);
    if (state->standing.ready == TRUTH_YES && state->at >= since)
        return true;
    if (stage == STAGE_SCHEDULING && status && !text_is_empty(status->node))
        return true;
    const struct container_status *container;
    for (size_t index = 0; (container = pod_container_at(status, index)); index++)
        if ((!obstacle->container || container->name == obstacle->container) &&
            has_started(container, since))
            return true;
    return false;
}

static bool event_is_past(const struct event_facts *event, enum stage stage,
                          const struct explanation *obstacle)
{
    if (stage == STAGE_SCHEDULING && event->sign == SIGN_SCHEDULED)
        return true;
    if (stage <= STAGE_MOUNTING)
        return event->container != NULL;
    if (event->last < moment_whole_second(obstacle->at) ||
        (obstacle->container && event->container != obstacle->container))
        return false;
    return event->sign == SIGN_STARTED;
}

static bool is_overcome(const struct search *search, enum stage stage)
{
    const struct life *pod = search->pod;
    const struct explanation *obstacle = &search->found[stage];
    for (enum stage later = stage + 1; stage <= STAGE_MOUNTING && later < STAGE_COUNT; later++)
        if (search->found[later].proof)
            return true;
    for (size_t i = 0; i < pod->states.count; i++)
        if (state_is_past(&pod->states.items[i], stage, obstacle))
            return true;
    for (size_t i = 0; i < pod->events.count; i++)
        if (event_is_past(pod->events.items[i]->event, stage, obstacle))
            return true;
    return false;
}

enum truth obstacle_holds_at(const struct explanation *obstacle, moment at)
{
    const struct state *state = life_state_at(obstacle->pod, at);
    if (!state || state->is_inferred || at > obstacle->pod->history->end || at < obstacle->at)
        return TRUTH_UNKNOWN;
    enum stage stage = obstacle->cause == CAUSE_UNSCHEDULABLE ? STAGE_SCHEDULING
                       : obstacle->cause == CAUSE_VOLUME      ? STAGE_MOUNTING
                                                              : STAGE_CREATING;
    return truth_of(!state_is_leaving(state) && !state_is_past(state, stage, obstacle));
}

/* For a pull only the image, where it is known. */
static const char *detail_of(struct arena *arena, const struct explanation *obstacle)
{
    const struct node *container = pod_container_spec(obstacle->pod, obstacle->container);
    const char *image = node_string(node_get(container, "image"));
    struct span gist = obstacle->meaning.gist;
    if (obstacle->cause == CAUSE_IMAGE_PULL && image)
        return image;
    return gist.data ? arena_text(arena, gist.data, gist.length) : NULL;
}

explanation_list pod_obstacles(struct arena *arena, const struct life *pod)
{
    struct search search = {.pod = pod, .deleted_at = pod_deleted_at(pod)};
    for (size_t i = 0; i < pod->states.count; i++)
        search_state(&search, &pod->states.items[i]);
    for (size_t i = 0; i < pod->events.count; i++)
        search_event(&search, pod->events.items[i]);

    explanation_list list = {0};
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        struct explanation obstacle = search.found[stage];
        if (!obstacle.proof)
            continue;
        obstacle.is_overcome = is_overcome(&search, stage);
        obstacle.detail = detail_of(arena, &obstacle);
        LIST_PUSH(arena, list, obstacle);
    }
    explanations_sort(&list);
    return list;
}
