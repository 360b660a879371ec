/* The pods were preempted: which pod took their place, and who asked for it? */
#include "trail.h"

#include "base/span.h"

/* A pod that the scheduler first turned down, and then placed. */
struct placed_pod {
    const struct life *pod;
    moment refused_at, placed_at;
};

typedef LIST(struct placed_pod) placed_pods;

struct pod_index {
    struct table by_uid, by_node;
};

static void index_pod(struct arena *arena, struct pod_index *index, const struct life *pod)
{
    struct placed_pod placed = {pod, MOMENT_NEVER, MOMENT_NEVER};
    symbol node = pod_node(pod);
    if (pod->uid)
        *table_slot(arena, &index->by_uid, pod->uid, strlen(pod->uid)) = (void *)pod;
    for (size_t i = 0; node && i < pod->states.count && placed.placed_at == MOMENT_NEVER; i++) {
        const struct state *state = &pod->states.items[i];
        const struct pod_status *status = state_pod_status(pod, state);
        if (status && !text_is_empty(status->node))
            placed.placed_at = state->at;
        else if (status && status->scheduled && status->scheduled->status == TRUTH_NO)
            placed.refused_at = LESSER(placed.refused_at, state->at);
    }
    if (placed.refused_at == MOMENT_NEVER)
        return;
    void **slot = table_slot(arena, &index->by_node, TABLE_KEY(node));
    if (!*slot)
        *slot = ARENA_NEW(arena, placed_pods);
    LIST_PUSH(arena, *(placed_pods *)*slot, placed);
}

static const struct pod_index *pods_of_cluster(struct tracer *tracer, symbol cluster)
{
    void **slot = table_slot(tracer->arena, &tracer->placed_pods, TABLE_KEY(cluster));
    if (*slot)
        return *slot;
    struct pod_index *index = *slot = ARENA_NEW(tracer->arena, struct pod_index);
    for (size_t h = 0; h < tracer->timeline->histories.count; h++) {
        const struct history *history = tracer->timeline->histories.items[h];
        for (size_t i = 0; history->cluster == cluster && i < history->lives.count; i++)
            if (history->lives.items[i]->kind == KIND_POD)
                index_pod(tracer->arena, index, history->lives.items[i]);
    }
    return index;
}

static const struct life *named_preemptor(struct trail *trail, const struct pod_index *index)
{
    const struct life *victim = trail->symptom.pod;
    for (size_t i = 0; i < victim->events.count; i++) {
        const struct event_facts *event = victim->events.items[i]->event;
        struct meaning meaning = message_meaning(event->reason, event->message);
        if (meaning.sign != SIGN_PREEMPTED)
            continue;
        trail->symptom.proof = victim->events.items[i];
        if (meaning.part.length)
            return table_get(&index->by_uid, meaning.part.data, meaning.part.length);
        const struct history *history = journal_history(trail->journal, victim->history,
                                                        span_text(trail->arena, meaning.namespace));
        if (history && meaning.name.length)
            return history_find(history, KIND_POD, span_text(trail->arena, meaning.name));
    }
    return NULL;
}

static const char *class_of(const struct life *pod)
{
    const struct workload *workload = history_workload_of(pod);
    const struct node *spec =
        workload ? node_get(template_at(workload, pod->created), "spec") : life_pod_spec(pod, NULL);
    return node_string(node_get(spec, "priorityClassName"));
}

/* With no Event: a pod of another priority class that waited then, and got that node next. Where
 * pods of several owners did, the evidence does not say which it was. */
static const struct life *likely_preemptor(const struct trail *trail, const struct pod_index *index)
{
    const struct explanation *loss = &trail->symptom;
    symbol node = pod_node(loss->pod);
    const placed_pods *placed = table_get(&index->by_node, TABLE_KEY(node));
    const struct life *found = NULL;
    for (size_t i = 0; placed && i < placed->count; i++) {
        const struct placed_pod *each = &placed->items[i];
        if (each->refused_at > loss->at + CLOCK_SLACK || each->placed_at < loss->at - CLOCK_SLACK ||
            each->placed_at > loss->at + HANDOVER_TIME ||
            history_workload_of(each->pod) == trail->workload ||
            (history_workload_of(each->pod) &&
             text_equal(class_of(each->pod), class_of(loss->pod))))
            continue;
        if (found &&
            life_last_state(found)->facts->owner != life_last_state(each->pod)->facts->owner)
            return NULL;
        found = found ? found : each->pod;
    }
    return found;
}

/* A pod that only replaces a lost one, or that an autoscaler asked for, is no one's request. */
static const struct edit *request_for(struct trail *trail, const struct life *pod)
{
    const struct workload *workload = history_workload_of(pod);
    const struct owner *owner = life_last_state(pod)->facts->owner;
    struct object_name maker = object_name_of(workload ? workload->life : pod);
    if (!workload && owner)
        maker = (struct object_name){owner->kind, maker.namespace, owner->name};
    if (!moment_known(pod->created))
        return NULL;
    const struct rollout *rollout = workload ? rollout_of_pod(workload, pod) : NULL;
    edit_list edits = edits_between(edits_of_object(trail, maker), pod->created - RESIZE_REACH,
                                    pod->created + SECOND);
    bool is_rolling = rollout && rollout_is_under_way(rollout, pod->created);
    for (size_t i = edits.count; i-- > 0 && edits.count - i <= SEARCH_LIMIT;) {
        const struct edit *edit = edits.items[i];
        bool grows = amount_known(edit->replicas_before)
                         ? edit->replicas_after > edit->replicas_before
                         : edit->record->subresource == SUBRESOURCE_SCALE;
        if (edit->effect == EDIT_CREATE || grows || (rollout && edit->record == rollout->write))
            return edit;
    }
    return is_rolling ? journal_edit_by(trail->journal, pod->history, rollout->write) : NULL;
}

static enum bearing bearing_on_room(const void *context, const struct edit *edit)
{
    (void)context;
    bool shrinks =
        amount_known(edit->replicas_after) && edit->replicas_after < edit->replicas_before;
    return edit->effect == EDIT_DELETE || shrinks ? BEARING_MENDS : BEARING_NONE;
}

void follow_preemption(struct trail *trail)
{
    if (!trail->symptom.pod)
        return;
    const struct pod_index *index =
        pods_of_cluster(trail->tracer, trail->workload->history->cluster);
    const struct life *named = named_preemptor(trail, index);
    const struct life *pod = named ? named : likely_preemptor(trail, index);
    const struct edit *edit = pod ? request_for(trail, pod) : NULL;
    const struct workload *workload = pod ? history_workload_of(pod) : NULL;
    struct origin *origin = NULL;
    if (edit) {
        origin = name_edit(trail, edit, ROUTE_PREEMPTION);
        find_mend(trail,
                  &(struct inquiry){.edits = edits_of_object(trail, edit->object),
                                    .window = {edit->at, trail->symptom.at},
                                    .bearing = bearing_on_room},
                  origin);
    } else if (named) {
        origin =
            name_object(trail, object_name_of(workload ? workload->life : pod), ROUTE_PREEMPTION);
    }
    if (!origin)
        return;
    origin->basis = named ? BASIS_SHOWN : BASIS_LIKELY;
    if (!object_name_equal(origin->object, object_name_of(pod)))
        LIST_PUSH(trail->arena, origin->via, object_name_of(pod));
}
