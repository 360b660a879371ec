/* What keeps a pod from starting, as its status and its Events show it. */
#include "history/chain.h"
#include "kube/reasons.h"
#include "pod.h"

/* The stages of a pod's start. Each can meet one obstacle; the first sign of it counts. */
enum stage { STAGE_SCHEDULING, STAGE_MOUNTING, STAGE_PULLING, STAGE_CREATING, STAGE_COUNT };

struct sign {
    const char *reason, *part; /* `part` must be in an Event's message; may be NULL */
    enum stage stage;
};

static const struct sign waiting_signs[] = {
    {"ErrImagePull", NULL, STAGE_PULLING},
    {"ImagePullBackOff", NULL, STAGE_PULLING},
    {"ErrImageNeverPull", NULL, STAGE_PULLING},
    {"InvalidImageName", NULL, STAGE_PULLING},
    {"ImageInspectError", NULL, STAGE_PULLING},
    {"RegistryUnavailable", NULL, STAGE_PULLING},
    {"SignatureValidationFailed", NULL, STAGE_PULLING},
    {"CreateContainerConfigError", NULL, STAGE_CREATING},
    {"CreateContainerError", NULL, STAGE_CREATING},
};

static const struct sign event_signs[] = {
    {REASON_FAILED_SCHEDULING, NULL, STAGE_SCHEDULING},
    {"FailedMount", NULL, STAGE_MOUNTING},
    {"FailedAttachVolume", NULL, STAGE_MOUNTING},
    {"FailedMapVolume", NULL, STAGE_MOUNTING},
    {"Failed", "Failed to pull image", STAGE_PULLING},
    {"Failed", "ErrImage", STAGE_PULLING},
    {"Failed", "ImagePullBackOff", STAGE_PULLING},
    {"Failed", "InvalidImageName", STAGE_PULLING},
    {REASON_BACK_OFF, "pulling image", STAGE_PULLING},
    {"ErrImageNeverPull", NULL, STAGE_PULLING},
    {"InspectFailed", NULL, STAGE_PULLING},
    {"Failed", "Error: secret \"", STAGE_CREATING},
    {"Failed", "Error: configmap \"", STAGE_CREATING},
    {"Failed", "Error: couldn't find key", STAGE_CREATING},
    {"Failed", "runAsNonRoot", STAGE_CREATING},
};

struct search {
    const struct life *pod;
    moment deleted_at;
    struct explanation found[STAGE_COUNT];
};

static enum cause cause_at(enum stage stage, const char *message)
{
    static const enum cause causes[] = {CAUSE_UNSCHEDULABLE, CAUSE_VOLUME, CAUSE_IMAGE_PULL,
                                        CAUSE_CONFIG_ERROR};
    bool is_about_claim = text_contains(message, "PersistentVolumeClaim") ||
                          text_contains(message, "persistentvolumeclaim");
    return stage == STAGE_SCHEDULING && is_about_claim ? CAUSE_VOLUME : causes[stage];
}

/* The kubelet's own limit on pulls, its cache warming up, and the scheduler's note on a pod that is
 * going. */
static bool is_routine(const char *message)
{
    return text_contains(message, "pull QPS exceeded") ||
           text_contains(message, "failed to sync configmap cache") ||
           text_contains(message, "failed to sync secret cache") ||
           text_contains(message, "skip schedule deleting pod");
}

static void note_sign(struct search *search, enum stage stage, moment at,
                      const struct observation *proof, symbol container, const char *message)
{
    struct explanation *found = &search->found[stage];
    if (!moment_known(at) || at > search->deleted_at || is_routine(message) ||
        (found->proof && found->at <= at))
        return;
    *found = explanation_of(cause_at(stage, message), at, proof);
    found->pod = search->pod;
    found->container = container;
    found->detail = message;
}

static void search_state(struct search *search, const struct state *state)
{
    const struct pod_status *status = state_pod_status(search->pod, state);
    const struct condition *scheduled = status ? status->scheduled : NULL;
    if (scheduled && scheduled->status == TRUTH_NO &&
        text_equal(scheduled->reason, "Unschedulable")) {
        bool is_dated = !state->write && moment_known(scheduled->since);
        note_sign(search, STAGE_SCHEDULING, is_dated ? scheduled->since : state->at, state->proof,
                  NULL, scheduled->message);
    }
    const struct container_status *container;
    for (size_t index = 0; (container = pod_container_at(status, index)); index++) {
        const char *reason = container->waiting_reason;
        if (!reason || text_equal(reason, REASON_CONTAINER_CREATING))
            continue;
        for (size_t i = 0; i < COUNT_OF(waiting_signs); i++)
            if (text_equal(reason, waiting_signs[i].reason))
                note_sign(search, waiting_signs[i].stage, state->at, state->proof, container->name,
                          text_or(container->waiting_message, reason));
    }
}

static void search_event(struct search *search, const struct observation *proof)
{
    const struct event_facts *event = proof->facts->event;
    if (!event->is_warning && !text_equal(event->reason, REASON_BACK_OFF))
        return;
    for (size_t i = 0; i < COUNT_OF(event_signs); i++)
        if (text_equal(event->reason, event_signs[i].reason) &&
            (!event_signs[i].part || text_contains(event->message, event_signs[i].part)))
            note_sign(search, event_signs[i].stage, event->first, proof, event->container,
                      event->message);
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
    if (stage == STAGE_SCHEDULING && text_equal(event->reason, REASON_SCHEDULED))
        return true;
    if (stage <= STAGE_MOUNTING)
        return event->container != NULL;
    if (event->last < moment_whole_second(obstacle->at) ||
        (obstacle->container && event->container != obstacle->container))
        return false;
    return text_equal(event->reason, REASON_STARTED) ||
           (stage == STAGE_PULLING && text_equal(event->reason, REASON_PULLED));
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
        if (event_is_past(pod->events.items[i]->facts->event, stage, obstacle))
            return true;
    return false;
}

/* Without the scheduler's account of preemption, and for a pull only the image where it is known.
 */
static const char *shorten_detail(struct arena *arena, enum stage stage,
                                  const struct explanation *obstacle)
{
    static const char *const tails[] = {" no new claims to deallocate", " preemption: "};
    const char *text = obstacle->detail;
    if (stage == STAGE_PULLING) {
        const struct node *container = pod_container_spec(obstacle->pod, obstacle->container);
        return text_or(node_string(node_get(container, "image")), text);
    }
    if (text_starts_with(text, "Error: "))
        return text + strlen("Error: ");
    for (size_t i = 0; text && stage == STAGE_SCHEDULING && i < COUNT_OF(tails); i++) {
        const char *tail = strstr(text, tails[i]);
        if (tail && tail > text)
            return arena_text(arena, text, (size_t)(tail - text) - (tail[-1] == '.'));
    }
    return text;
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
        obstacle.detail = shorten_detail(arena, stage, &obstacle);
        LIST_PUSH(arena, list, obstacle);
    }
    explanations_sort(&list);
    return list;
}
