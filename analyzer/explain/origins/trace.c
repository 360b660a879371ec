/* From each kind of harm to its origins. */
#include "trail.h"

struct tracer *tracer_new(struct arena *arena, const struct timeline *timeline)
{
    struct tracer *tracer = ARENA_NEW(arena, struct tracer);
    tracer->arena = tracer->labels.arena = arena;
    tracer->timeline = timeline;
    tracer->journal = journal_new(arena, timeline);
    return tracer;
}

struct journal *tracer_journal(struct tracer *tracer)
{
    return tracer->journal;
}

bool origin_is_same(const struct origin *a, const struct origin *b)
{
    return a->edit == b->edit && object_name_equal(a->object, b->object);
}

int origin_compare(const void *left, const void *right)
{
    const struct origin *a = left, *b = right;
    int order = COMPARE(a->role, b->role);
    order = order ? order : COMPARE(a->at, b->at);
    order = order ? order : text_compare(a->object.kind, b->object.kind);
    order = order ? order : text_compare(a->object.namespace, b->object.namespace);
    order = order ? order : text_compare(a->object.name, b->object.name);
    return order ? order : COMPARE(a->route, b->route);
}

void origins_merge(struct arena *arena, origin_list *origins, origin_list more)
{
    for (size_t i = 0; i < more.count; i++) {
        struct origin *new = &more.items[i], *known = NULL;
        for (size_t k = 0; k < origins->count && !known; k++)
            known = origin_is_same(&origins->items[k], new) ? &origins->items[k] : NULL;
        if (!known) {
            LIST_PUSH(arena, *origins, *new);
        } else if (new->role < known->role) {
            bool is_drain = known->route == ROUTE_DRAIN;
            *known = *new;
            known->route = is_drain ? ROUTE_DRAIN : known->route;
            known->basis = is_drain ? BASIS_SHOWN : known->basis;
        }
    }
}

struct trail trail_of(struct tracer *tracer, const struct workload *workload,
                      struct explanation symptom, struct interval during)
{
    return (struct trail){
        .tracer = tracer,
        .arena = tracer->arena,
        .journal = tracer->journal,
        .workload = workload,
        .symptom = symptom,
        .began = moment_known(during.from) ? LESSER(during.from, symptom.at) : symptom.at,
        .until = during.until,
    };
}

/* A drain, or the loss of the node that the pods ran on. */
static bool takes_node(const struct origin *origin)
{
    return origin->route == ROUTE_DRAIN ||
           (origin->route == ROUTE_NODE_LOSS && origin->symptom.cause == CAUSE_NODE_LOST);
}

/* Where another fault is known, what took their node is only the trigger. */
void origins_settle(struct tracer *tracer, origin_list *origins)
{
    size_t faults = 0;
    for (size_t i = 0; i < origins->count; i++)
        faults += origins->items[i].role == ORIGIN_FAULT && !takes_node(&origins->items[i]);
    for (size_t i = 0; i < origins->count; i++) {
        struct origin *origin = &origins->items[i];
        if (takes_node(origin) && faults) {
            origin->role = ORIGIN_TRIGGER;
            origin->mend = NULL;
        }
        journal_find_delivery(tracer->journal, origin->edit);
        journal_find_delivery(tracer->journal, origin->mend);
    }
    LIST_SORT(*origins, origin_compare);
}

/* The rollout that waits is only a try to mend what ails that pod. */
static origin_list trace_stuck_pod(struct trail trail)
{
    explanation_list troubles = explain_pod(trail.arena, trail.symptom.pod);
    const struct life *pod = trail.symptom.pod;
    trail.symptom.cause = CAUSE_NOT_READY;
    if (troubles.count)
        trail.symptom = troubles.items[0];
    trail.began = pod->states.items[0].at;
    return follow_symptom(trail);
}

static origin_list trace_rollout(struct trail trail, const struct harm *harm)
{
    const struct rollout *rollout = harm->rollout;
    origin_list origins = {0};
    if (harm->lead.cause == CAUSE_STUCK_POD)
        return trace_stuck_pod(trail);
    trail.rollout = rollout;
    if (rollout && moment_known(rollout->started_at))
        trail.began = rollout->started_at;
    if (harm->lead.cause != CAUSE_UNKNOWN)
        origins = follow_symptom(trail);
    else
        follow_unstarted(trail, &origins);
    if (rollout && origins.count && follows_same_failure(&trail, rollout))
        return origins;
    const struct edit *edit = journal_edit_by(trail.journal, trail.workload->history, harm->write);
    if (rollout && (rollout->write || origins.count))
        name_rollout(&trail, rollout, ORIGIN_TRIGGER);
    else if (edit && edit_is_by_client(edit))
        name_edit(&trail, edit, ROUTE_TEMPLATE)->role = ORIGIN_TRIGGER;
    origins_merge(trail.arena, &origins, trail.found);
    return origins;
}

static origin_list trace_scale_up(struct trail trail, const struct harm *harm)
{
    const struct edit *edit = journal_edit_by(trail.journal, trail.workload->history, harm->write);
    if (edit)
        trail.began = LESSER(trail.began, edit->at);
    origin_list origins = follow_symptom(trail);
    if (edit && edit_is_by_client(edit))
        name_edit(&trail, edit, ROUTE_SCALING)->role = ORIGIN_TRIGGER;
    origins_merge(trail.arena, &origins, trail.found);
    return origins;
}

/* The last change to the object's spec before the harm ended is what ended it. */
static const struct edit *last_change(edit_list edits)
{
    for (size_t i = edits.count; i-- > 0 && edits.count - i <= SEARCH_LIMIT;)
        if (edit_touches(edits.items[i], FIELD("spec")) == TRUTH_YES)
            return edits.items[i];
    return NULL;
}

static origin_list trace_write(struct trail trail, const struct harm *harm)
{
    const struct edit *edit = journal_edit_by(trail.journal, harm->life->history, harm->write);
    if (!edit || !edit_is_by_client(edit))
        return trail.found;
    edit_list edits =
        journal_of_object(trail.journal, edit->history, edit->object.kind, edit->object.name);
    bool is_takedown = harm->is_removal || bearing_of_takedown(NULL, edit) == BEARING_HARMS;
    enum route route = is_takedown                          ? ROUTE_TAKEDOWN
                       : edit->record->kind == KIND_SERVICE ? ROUTE_SERVICE
                       : edit_touches(edit, FIELD("spec", "replicas")) == TRUTH_YES
                           ? ROUTE_SCALING
                           : ROUTE_TEMPLATE;
    struct origin *origin = name_edit(&trail, edit, route);
    trail.workload = NULL;
    if (is_takedown)
        find_mend(&trail,
                  &(struct inquiry){.edits = edits,
                                    .window = {edit->at, edit->at},
                                    .bearing = bearing_of_takedown},
                  origin);
    else if (moment_known(trail.until))
        origin->mend = last_change(edits_between(edits, edit->at, trail.until));
    return trail.found;
}

origin_list origins_of_harm(struct tracer *tracer, const struct harm *harm, struct interval during)
{
    const struct workload *workload = harm->life ? history_workload_of(harm->life) : NULL;
    struct trail trail = trail_of(tracer, workload, harm->lead, during);
    origin_list origins = {0};
    if (harm->kind == HARM_WRITE && harm->life)
        origins = trace_write(trail, harm);
    else if (harm->kind == HARM_LOSS && workload && harm->shortfall)
        return origins_of_shortfall(tracer, workload, harm->shortfall);
    else if (harm->kind == HARM_ROLLOUT && workload)
        origins = trace_rollout(trail, harm);
    else if (harm->kind == HARM_SCALE_UP && workload)
        origins = trace_scale_up(trail, harm);
    origins_settle(tracer, &origins);
    return origins;
}
