/* From a harm to its symptoms, and from each symptom down the trail that fits it. */
#include "trail.h"

#include "base/bisect.h"
#include "history/actor.h"
#include "kube/reasons.h"

/* How many workloads in a row are followed. */
enum { HOP_LIMIT = 16 };

/* Of one harm. */
enum { MOST_REMOVALS = 8 };

/* A replacement that runs this long without getting ready is in trouble, not just slow, unless it
 * gets ready in the end. */
#define STUCK_TIME (15 * SECOND)

static const struct {
    enum sign sign;
    enum outcome_of_trail (*follow)(struct trail *trail);
} ways[] = {
    {SIGN_CONFIG_ERROR, follow_missing},
    {SIGN_MOUNT_FAILED, follow_missing},
    {SIGN_CLAIM_UNREADY, follow_missing},
    {SIGN_ACCOUNT_MISSING, follow_missing},
    {SIGN_CLASS_MISSING, follow_missing},
    {SIGN_PULL_FAILED, follow_pull},
    {SIGN_QUOTA, follow_quota},
    {SIGN_LIMIT_RANGE, follow_limit_range},
    {SIGN_REFUSED, follow_limit_range},
    {SIGN_POD_SECURITY, follow_pod_security},
    {SIGN_POLICY_DENIED, follow_policy},
    {SIGN_WEBHOOK_DENIED, follow_denial},
    {SIGN_WEBHOOK_SILENT, follow_silence},
    {SIGN_NO_NODE, follow_placement},
};

struct tracer *tracer_new(struct arena *arena, const struct timeline *timeline)
{
    struct tracer *tracer = ARENA_NEW(arena, struct tracer);
    tracer->arena = arena;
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

/* One write can both set a harm off and make it last, as a drain does of the only node. */
static void merge(struct arena *arena, origin_list *origins, origin_list more)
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

static struct trail trail_of(struct tracer *tracer, const struct workload *workload,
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

/* Why pods did not come up, or did not stay up. */
static origin_list follow_symptom(struct trail trail)
{
    if (!moment_known(trail.symptom.at))
        return trail.found;
    trail_find_template(&trail);
    enum outcome_of_trail outcome = TRAIL_COLD;
    if (cause_is_fault_of_pods(trail.symptom.cause))
        outcome = follow_reading(&trail);
    else
        for (size_t i = 0; i < COUNT_OF(ways); i++)
            if (ways[i].sign == trail.symptom.meaning.sign)
                outcome = ways[i].follow(&trail);
    if (!trail.suspect || outcome == TRAIL_SOLE)
        return trail.found;

    struct origin *own = name_rollout(&trail, trail.suspect, ORIGIN_FAULT);
    if (outcome == TRAIL_RIVAL || cause_is_fault_of_pods(trail.symptom.cause))
        own->basis = BASIS_LIKELY;
    if (outcome == TRAIL_RIVAL)
        mark_alternatives(&trail);
    return trail.found;
}

/* The first of each kind of trouble. */
static void follow_troubles(struct trail trail, explanation_list troubles, origin_list *origins)
{
    bool is_followed[CAUSE_COUNT][SIGN_COUNT] = {0};
    for (size_t i = 0; i < troubles.count; i++) {
        const struct explanation *trouble = &troubles.items[i];
        enum sign sign = cause_is_fault_of_pods(trouble->cause) ? SIGN_NONE : trouble->meaning.sign;
        if (is_followed[trouble->cause][sign])
            continue;
        is_followed[trouble->cause][sign] = true;
        trail.symptom = *trouble;
        struct trail node = trail;
        if (trouble->cause == CAUSE_NODE_LOST && trouble->node)
            name_lost_node(&node, trouble->node, trouble->at);
        bool is_removal = cause_info(trouble->cause)->class == CLASS_REMOVAL;
        merge(trail.arena, origins, is_removal ? node.found : follow_symptom(trail));
    }
}

/* The loss that counts, and one more for each other user or node that had a part in it. */
static void follow_removals(struct trail trail, explanation_list losses, origin_list *origins)
{
    struct explanation lead = trail.symptom;
    struct table followed = {0};
    for (size_t i = 0; i <= losses.count && followed.entries.count < MOST_REMOVALS; i++) {
        struct trail own = trail;
        own.symptom = i ? losses.items[i - 1] : lead;
        const struct observation *write = own.symptom.write;
        if (i && (own.symptom.cause == CAUSE_ROLLOUT || !moment_known(own.symptom.at) ||
                  cause_info(own.symptom.cause)->class != CLASS_REMOVAL))
            continue;
        const void *key[] = {actor_user(write ? write->actor : NULL), own.symptom.node};
        void **slot = table_slot(trail.arena, &followed, TABLE_KEY(key));
        if (!*slot) {
            follow_removal(&own);
            *slot = arena_copy(trail.arena, &own.found, sizeof own.found);
        }
        const origin_list *found = *slot;
        if (i && found->count)
            found->items[0].pod_count++;
    }
    for (size_t i = 0; i < followed.entries.count; i++)
        merge(trail.arena, origins, *(origin_list *)followed.entries.items[i].value);
}

/* Not being ready is no trouble that a pod reports. */
static void follow_stuck_start(struct trail trail, origin_list *origins)
{
    struct start_range range = starts_between(&trail, trail.began, trail.until);
    for (const struct start *start = range.first;
         start < range.end && start - range.first < SEARCH_LIMIT; start++) {
        if (start->outcome == START_NEVER_READY && !start->has_failed &&
            start->span >= STUCK_TIME) {
            const struct state *state = life_state_at(start->pod, start->at + start->span - 1);
            trail.symptom = explanation_of(CAUSE_NOT_READY, start->at, state ? state->proof : NULL);
            trail.symptom.pod = start->pod;
            merge(trail.arena, origins, follow_symptom(trail));
            return;
        }
    }
}

/* Only an Event says why a volume cannot be mounted. Without one, the pod just never starts. */
static void follow_unstarted(struct trail trail, origin_list *origins)
{
    const life_list *pods = &trail.workload->pods;
    size_t first;
    BISECT(first, pods->count, pods->items[first]->states.items[0].at < trail.began);
    for (size_t i = first;
         moment_known(trail.began) && i < LESSER(pods->count, first + MOST_REMOVALS); i++) {
        const struct life *pod = pods->items[i];
        moment stuck_by = pod->states.items[0].at + STUCK_TIME;
        const struct state *state = life_state_at(pod, stuck_by);
        const struct pod_status *status = state_pod_status(pod, state);
        const struct container_status *container = pod_container_at(status, 0);
        if (stuck_by > LESSER(trail.until, pod->history->end) || state_is_leaving(state) ||
            !container || container->restarts ||
            !(text_equal(container->waiting_reason, REASON_CONTAINER_CREATING) ||
              text_equal(container->waiting_reason, "PodInitializing")))
            continue;
        trail.symptom = explanation_of(CAUSE_VOLUME, pod->states.items[0].at, state->proof);
        trail.symptom.pod = pod;
        trail_find_template(&trail);
        follow_mounts(&trail);
        merge(trail.arena, origins, trail.found);
        return;
    }
}

/* Pods that fail by themselves were called for by the rollout that they belong to. */
static void add_rolling_trigger(struct trail trail, origin_list *origins)
{
    const struct life *pod = trail.symptom.pod;
    const struct rollout *rollout = pod ? rollout_of_pod(trail.workload, pod) : NULL;
    if (!origins->count || !rollout || rollout->trigger == TRIGGER_CREATE || !rollout->write ||
        !failing_start(&trail) || follows_same_failure(&trail, rollout) ||
        !rollout_is_under_way(rollout, pod->created))
        return;
    name_rollout(&trail, rollout, ORIGIN_TRIGGER);
    merge(trail.arena, origins, trail.found);
}

static origin_list trace_shortfall(struct tracer *tracer, const struct workload *workload,
                                   const struct shortfall *shortfall)
{
    struct stretch stretch = shortfall->stretch;
    struct interval during = {moment_known(shortfall->short_since) ? shortfall->short_since
                                                                   : stretch.at,
                              stretch.has_ended ? stretch.seen_until : MOMENT_NEVER};
    struct trail trail = trail_of(tracer, workload, shortfall->loss, during);
    origin_list origins = {0};
    if (shortfall->loss.cause == CAUSE_NOT_READY && !shortfall->failed &&
        moment_known(shortfall->loss.at)) {
        struct trail own = trail;
        trail_find_template(&own);
        follow_unreadiness(&own);
        origins = own.found;
    } else if (cause_info(shortfall->loss.cause)->class != CLASS_REMOVAL) {
        origins = follow_symptom(trail);
        add_rolling_trigger(trail, &origins);
    } else if (moment_known(shortfall->loss.at)) {
        follow_removals(trail, shortfall->losses, &origins);
        follow_stuck_start(trail, &origins);
    }
    if (!moment_known(trail.began))
        trail.began = stretch.at;
    follow_troubles(trail, shortfall->troubles, &origins);
    if (!shortfall->troubles.count)
        follow_unstarted(trail, &origins);
    return origins;
}

/* Where another fault is known, the drain that also left no node is only the trigger. */
static void settle(struct tracer *tracer, origin_list *origins)
{
    size_t faults = 0;
    for (size_t i = 0; i < origins->count; i++)
        faults += origins->items[i].role == ORIGIN_FAULT;
    for (size_t i = 0; i < origins->count; i++) {
        struct origin *origin = &origins->items[i];
        if (origin->route == ROUTE_DRAIN && faults > (origin->role == ORIGIN_FAULT)) {
            origin->role = ORIGIN_TRIGGER;
            origin->mend = NULL;
        }
        journal_find_delivery(tracer->journal, origin->edit);
        journal_find_delivery(tracer->journal, origin->mend);
    }
    LIST_SORT(*origins, origin_compare);
}

origin_list origins_of_shortfall(struct tracer *tracer, const struct workload *workload,
                                 const struct shortfall *shortfall)
{
    const int64_t key[] = {(intptr_t)workload, shortfall->stretch.at, shortfall->kind};
    origin_list *origins = table_get(&tracer->traced, TABLE_KEY(key));
    if (origins || tracer->depth == HOP_LIMIT)
        return origins ? *origins : (origin_list){0};
    *table_slot(tracer->arena, &tracer->traced, TABLE_KEY(key)) = origins =
        ARENA_NEW(tracer->arena, origin_list);
    tracer->depth++;
    origin_list found = trace_shortfall(tracer, workload, shortfall);
    tracer->depth--;
    settle(tracer, &found);
    *origins = found;
    return found;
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
    merge(trail.arena, &origins, trail.found);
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
    merge(trail.arena, &origins, trail.found);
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
    settle(tracer, &origins);
    return origins;
}
