/* Why a Service had nothing to answer with: it was deleted or pointed elsewhere, the workload
 * behind it was down, or the way to that was closed. */
#include "trail.h"

#include "base/bisect.h"
#include "kube/selector.h"

enum bearing bearing_of_takedown(const void *context, const struct edit *edit)
{
    (void)context;
    if (edit->effect != EDIT_CHANGE)
        return edit->effect == EDIT_DELETE ? BEARING_HARMS : BEARING_MENDS;
    if (!amount_known(edit->replicas_after) ||
        edit_touches(edit, FIELD("spec", "replicas")) != TRUTH_YES)
        return BEARING_NONE;
    return bearing_between(TRUTH_YES,
                           amount_known(edit->replicas_before) ? truth_of(!edit->replicas_before)
                                                               : TRUTH_UNKNOWN,
                           truth_of(!edit->replicas_after));
}

static workload_list backends_of(const struct trail *trail, const struct history *history,
                                 const struct node *service, moment at)
{
    const struct node *wanted = node_at(service, "spec.selector");
    workload_list backends = {0};
    struct selector selector;
    if (!node_count(wanted) || !selector_read_map(trail->arena, wanted, &selector))
        return backends;
    workload_list candidates = workloads_that_may_have(&trail->tracer->labels, history, wanted);
    for (size_t i = 0; i < candidates.count; i++)
        if (selector_matches(&selector,
                             node_at(template_at(candidates.items[i], at), "metadata.labels")))
            LIST_PUSH(trail->arena, backends, candidates.items[i]);
    return backends;
}

struct service_question {
    const struct trail *trail;
    const struct history *history;
};

static bool keeps_ports(const struct node *before, const struct node *after)
{
    const struct node *ports = node_at(before, "spec.ports");
    NODE_EACH (port, ports) {
        const char *number = node_scalar(node_get(port, "port"));
        const struct node *kept = node_find(node_at(after, "spec.ports"), "port", number);
        if (!kept || !text_equal(text_or(node_scalar(node_get(port, "targetPort")), number),
                                 text_or(node_scalar(node_get(kept, "targetPort")), number)))
            return false;
    }
    return true;
}

static bool selects_ready_pod(const struct service_question *question, const struct node *service,
                              moment at)
{
    workload_list backends = backends_of(question->trail, question->history, service, at);
    for (size_t i = 0; i < backends.count; i++) {
        const struct sample *sample = workload_sample_at(backends.items[i], at);
        if (sample && sample->counts.ready != 0 && life_gone_at(backends.items[i]->life) > at)
            return true;
    }
    return false;
}

/* Pointing it at no ready pod is plain harm. Whether other pods or other ports will do is unknown.
 */
static enum bearing bearing_on_service(const void *context, const struct edit *edit)
{
    if (edit->effect != EDIT_CHANGE)
        return bearing_of_takedown(NULL, edit);
    enum truth repoints = edit_touches(edit, FIELD("spec", "selector"));
    bool moves_port = edit_touches(edit, FIELD("spec", "ports")) == TRUTH_YES &&
                      !(edit->before && edit->after && keeps_ports(edit->before, edit->after));
    if (repoints != TRUTH_YES || !edit->after)
        return moves_port || repoints == TRUTH_YES ? BEARING_UNKNOWN : BEARING_NONE;
    if (!selects_ready_pod(context, edit->after, edit->at))
        return BEARING_HARMS;
    return edit->before && !selects_ready_pod(context, edit->before, edit->at) ? BEARING_MENDS
                                                                               : BEARING_UNKNOWN;
}

static const struct capacity *capacity_of(struct tracer *tracer, const struct workload *workload)
{
    const struct history *history = workload->history;
    if (!table_get(&tracer->capacities, TABLE_KEY(workload))) {
        const struct capacity *all = capacities_measure(tracer->arena, history);
        for (size_t i = 0; i < history->workloads.count; i++)
            *table_slot(tracer->arena, &tracer->capacities, TABLE_KEY(all[i].workload)) =
                (void *)&all[i];
    }
    return table_get(&tracer->capacities, TABLE_KEY(workload));
}

static const struct shortfall *outage_at(struct tracer *tracer, const struct workload *workload,
                                         struct interval window)
{
    const shortfall_list *all = &capacity_of(tracer, workload)->shortfalls;
    size_t end;
    BISECT(end, all->count, all->items[end].stretch.at <= window.until + CALLER_LEAD);
    for (size_t i = end; i-- > 0 && end - i <= SEARCH_LIMIT;) {
        const struct shortfall *shortfall = &all->items[i];
        if (shortfall->stretch.has_ended &&
            shortfall->stretch.seen_until < window.until - ANSWER_TIME)
            break;
        if (shortfall->least_ready == 0 && shortfall->stretch.at > window.from)
            return shortfall;
    }
    return NULL;
}

/* Pods that recovered by themselves while the callee stayed down did not fail of it. */
static bool has_outlasted(const struct trail *trail, moment mended)
{
    const struct workload *workload = trail->workload;
    const struct sample *after = workload_sample_at(workload, trail->until);
    return moment_known(trail->until) && mended > trail->until + CALLER_LEAD &&
           cause_is_fault_of_pods(trail->symptom.cause) && after && after->counts.ready > 0 &&
           after > workload->samples.items && after[-1].counts.ready < after->counts.ready &&
           workload_rollout_at(workload, trail->until) ==
               workload_rollout_at(workload, trail->symptom.at);
}

static void add_outage(struct trail *trail, const struct workload *callee,
                       const struct shortfall *outage, moment by)
{
    if (has_outlasted(trail, outage->stretch.has_ended ? outage->stretch.seen_until : MOMENT_NEVER))
        return;
    origin_list origins = origins_of_shortfall(trail->tracer, callee, outage);
    struct object_name name = object_name_of(callee->life);
    for (size_t i = 0; i < origins.count; i++) {
        struct origin origin = origins.items[i];
        if (origin.at > by && origin.route != ROUTE_NODE_LOSS)
            continue;
        origin.via.capacity = origin.via.count; /* so that the shared list is copied to grow */
        if (!object_name_equal(origin.object, name))
            LIST_PUSH(trail->arena, origin.via, name);
        LIST_PUSH(trail->arena, trail->found, origin);
    }
}

static bool blame_takedown(struct trail *trail, const struct inquiry *inquiry)
{
    const struct origin *origin = blame(trail, inquiry);
    if (origin && origin->basis == BASIS_SHOWN &&
        has_outlasted(trail, origin->mend ? origin->mend->at : MOMENT_NEVER)) {
        trail->found.count--;
        return false;
    }
    return origin != NULL;
}

/* One workload that still serves keeps the Service up. */
static bool follow_backends(struct trail *trail, workload_list backends, struct interval window)
{
    size_t known = trail->found.count;
    for (size_t i = 0; i < backends.count; i++) {
        const struct workload *callee = backends.items[i];
        const struct life *life = callee->life;
        if (callee == trail->workload || life->created > window.until)
            continue;
        if (blame_takedown(trail, &(struct inquiry){edits_of_object(trail, object_name_of(life)),
                                                    window, ROUTE_TAKEDOWN, BASIS_SHOWN,
                                                    bearing_of_takedown, NULL}))
            continue;
        const struct shortfall *outage = outage_at(trail->tracer, callee, window);
        const struct sample *sample = workload_sample_at(callee, window.until);
        if (outage) {
            add_outage(trail, callee, outage, window.until);
        } else if (life_gone_at(life) > window.until && sample && sample->counts.ready > 0) {
            trail->found.count = known;
            break;
        }
    }
    return trail->found.count > known;
}

static const struct node *service_at(const struct trail *trail, const struct history *history,
                                     const char *name, moment at)
{
    life_list lives = journal_lives(trail->journal, history, kind_name(KIND_SERVICE), name);
    size_t count;
    BISECT(count, lives.count, count == 0 || lives.items[count]->created <= at);
    const struct spec *spec = count ? spec_near(lives.items[count - 1], at) : NULL;
    return spec ? node_with(trail->arena, NULL, "spec", spec->root) : NULL;
}

/* The control plane deletes all that a namespace holds, so the write is the one to the Namespace.
 */
static bool blame_teardown(struct trail *trail, const struct history *history,
                           struct interval window)
{
    struct object_name namespace = {kind_name(KIND_NAMESPACE), NULL, history->namespace};
    return history != trail->workload->history &&
           blame_takedown(trail, &(struct inquiry){edits_of_object(trail, namespace), window,
                                                   ROUTE_TAKEDOWN, BASIS_SHOWN, bearing_of_takedown,
                                                   NULL});
}

/* What is plainly harm comes before a change that only may be. */
static bool find_origins(struct trail *trail, const struct history *history, const char *name,
                         struct interval window)
{
    struct service_question question = {trail, history};
    struct inquiry own = {journal_of_object(trail->journal, history, kind_name(KIND_SERVICE), name),
                          window,
                          ROUTE_SERVICE,
                          BASIS_SHOWN,
                          bearing_on_service,
                          &question};
    struct origin doubtful = {0};
    if (journal_lives(trail->journal, history, kind_name(KIND_SERVICE), name).count &&
        blame_teardown(trail, history, window))
        return true;
    if (blame_takedown(trail, &own)) {
        struct origin *origin = &LIST_LAST(trail->found);
        if (origin->edit && origin->edit->effect == EDIT_DELETE)
            origin->route = ROUTE_TAKEDOWN;
        if (origin->basis == BASIS_SHOWN)
            return true;
        doubtful = trail->found.items[--trail->found.count];
    }
    workload_list backends =
        backends_of(trail, history, service_at(trail, history, name, window.until), window.until);
    if (follow_backends(trail, backends, window))
        return true;
    for (size_t i = 0; i < backends.count; i++)
        if (follow_network(trail, backends.items[i], window))
            return true;
    if (doubtful.object.name)
        LIST_PUSH(trail->arena, trail->found, doubtful);
    return doubtful.object.name != NULL;
}

bool follow_service(struct trail *trail, const struct history *history, const char *name,
                    struct interval window)
{
    size_t known = trail->found.count;
    if (!history || !name || !find_origins(trail, history, name, window))
        return false;
    struct object_name service = {kind_name(KIND_SERVICE), history->namespace, name};
    for (size_t i = known; i < trail->found.count; i++)
        if (!object_name_equal(trail->found.items[i].object, service))
            LIST_PUSH(trail->arena, trail->found.items[i].via, service);
    return true;
}
