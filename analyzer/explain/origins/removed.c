/* The pods were evicted, deleted or lost with their node: whose request was it, or whose taint? */
#include "trail.h"

#include "history/actor.h"
#include "kube/placement.h"

static edit_list edits_of_node(const struct trail *trail, const char *node)
{
    return edits_of_object(trail, (struct object_name){kind_name(KIND_NODE), NULL, node});
}

/* When it last stopped being ready, up to `by`; unknown if it is ready then, or that is not known.
 */
static moment unready_since(const struct life *node, moment by, const struct observation **proof)
{
    moment since = MOMENT_UNKNOWN;
    const struct state *last = life_state_at(node, by), *state = last;
    for (; state && last - state < SEARCH_LIMIT; state = life_state_before(node, state)) {
        const struct condition *ready = state->facts->node ? state->facts->node->ready : NULL;
        if (ready && ready->status == TRUTH_YES)
            break;
        if (ready) {
            since = state->write || !moment_known(ready->since) ? state->at : ready->since;
            *proof = state->proof;
        }
    }
    return since;
}

static const struct life *node_named(const struct trail *trail, const char *name)
{
    const struct history *cluster = journal_history(trail->journal, trail->workload->history, NULL);
    return cluster && name ? history_find(cluster, KIND_NODE, name) : NULL;
}

void name_lost_node(struct trail *trail, const char *name, moment at)
{
    const struct life *node = node_named(trail, name);
    const struct observation *proof = NULL;
    moment since = node ? unready_since(node, at + ANSWER_TIME, &proof) : MOMENT_UNKNOWN;
    struct origin *origin =
        name_object(trail, (struct object_name){kind_name(KIND_NODE), NULL, name}, ROUTE_NODE_LOSS);
    origin->at = moment_known(since) ? since : at;
    origin->symptom.proof = proof ? proof : origin->symptom.proof;
}

/* The control plane's own taints say that the node is lost, and are no one's doing. */
static enum truth has_evicting_taint(const struct node *node, const struct node *spec)
{
    const struct node *taints = node_at(node, "spec.taints");
    NODE_EACH (taint, taints) {
        const char *key = node_string(node_get(taint, "key"));
        if (amount_known(taint_evicts_after(taint, spec)) &&
            !text_equal(key, "node.kubernetes.io/unreachable") &&
            !text_equal(key, "node.kubernetes.io/not-ready"))
            return TRUTH_YES;
    }
    return node ? TRUTH_NO : TRUTH_UNKNOWN;
}

static enum bearing bearing_on_taint(const void *context, const struct edit *edit)
{
    if (edit->effect != EDIT_CHANGE ||
        (!edit->after && !text_equal(edit->manager, "kubectl-taint")))
        return BEARING_NONE;
    return bearing_between(edit_touches(edit, FIELD("spec", "taints")),
                           has_evicting_taint(edit->before, context),
                           has_evicting_taint(edit->after, context));
}

static struct inquiry taint_inquiry(const struct trail *trail, const char *node)
{
    moment at = trail->symptom.at;
    return (struct inquiry){edits_of_node(trail, node),
                            {at - NODE_REQUEST_REACH, at + SECOND},
                            ROUTE_TAINT,
                            BASIS_SHOWN,
                            bearing_on_taint,
                            node_get(template_at(trail->workload, at), "spec")};
}

/* A drain is a cordon, and then evictions or deletions by the same user. */
static const struct edit *cordon_before(const struct trail *trail, const struct edit *removal)
{
    symbol node = trail->symptom.pod ? pod_node(trail->symptom.pod) : NULL;
    edit_list edits =
        edits_between(edits_of_node(trail, node), removal->at - DRAIN_REACH, removal->at);
    for (size_t i = edits.count; node && i-- > 0 && edits.count - i <= SEARCH_LIMIT;) {
        const struct edit *edit = edits.items[i];
        if (edit_touches(edit, FIELD("spec", "unschedulable")) != TRUTH_YES)
            continue;
        bool cordons =
            node_is_true(node_at(edit->after ? edit->after : edit->patch, "spec.unschedulable"));
        bool is_drain = removal->record->subresource == SUBRESOURCE_EVICTION ||
                        removal->at - edit->at < ANSWER_TIME;
        return cordons && is_drain && edit_user(edit) == edit_user(removal) ? edit : NULL;
    }
    return NULL;
}

/* The uncordon mends a drain where no pod could start before it. */
static const struct edit *awaited_uncordon(const struct trail *trail, const struct edit *cordon)
{
    edit_list edits =
        edits_between(edits_of_node(trail, cordon->object.name), trail->symptom.at, trail->until);
    struct start_range starts = starts_between(trail, trail->symptom.at, trail->until);
    for (size_t i = 0; starts.first && i < LESSER(edits.count, SEARCH_LIMIT); i++) {
        const struct edit *edit = edits.items[i];
        if (edit_is_by_client(edit) &&
            edit_touches(edit, FIELD("spec", "unschedulable")) == TRUTH_YES)
            return edit->at < starts.first->at && pod_node(starts.first->pod) == cordon->object.name
                       ? edit
                       : NULL;
    }
    return NULL;
}

static void add_request(struct trail *trail, const struct edit *edit)
{
    enum kind kind = edit->record->kind;
    const struct edit *cordon = kind == KIND_POD ? cordon_before(trail, edit) : NULL;
    if (kind == KIND_NODE && edit->effect == EDIT_CHANGE) {
        struct inquiry inquiry = taint_inquiry(trail, edit->object.name);
        find_mend(trail, &inquiry, name_edit(trail, edit, ROUTE_TAINT));
    } else if (kind == KIND_NODE) {
        name_edit(trail, edit, ROUTE_NODE_LOSS);
    } else if (kind_is_workload(kind) && edit->effect != EDIT_DELETE) {
        bool is_scaling = edit_touches(edit, FIELD("spec", "template")) == TRUTH_NO;
        name_edit(trail, edit, is_scaling ? ROUTE_SCALING : ROUTE_TEMPLATE)->role = ORIGIN_TRIGGER;
    } else {
        struct origin *origin =
            name_edit(trail, cordon ? cordon : edit, cordon ? ROUTE_DRAIN : ROUTE_REMOVAL);
        origin->role = ORIGIN_TRIGGER;
        origin->mend = cordon ? awaited_uncordon(trail, cordon) : NULL;
    }
}

static bool is_by_taint_manager(const struct explanation *loss)
{
    return loss->proof && (actor_role(loss->proof->actor) == ROLE_NODE_CONTROLLER ||
                           loss->meaning.sign == SIGN_TAINT_EVICTION);
}

void follow_removal(struct trail *trail)
{
    const struct explanation *loss = &trail->symptom;
    const struct history *history = trail->workload->history;
    symbol node = loss->pod ? pod_node(loss->pod) : NULL;
    if (loss->pod && loss->pod->name)
        journal_of_object(trail->journal, history, kind_name(KIND_POD), loss->pod->name);
    const struct edit *edit = journal_edit_by(trail->journal, history, loss->write);
    if (loss->cause == CAUSE_PREEMPTED) {
        follow_preemption(trail);
    } else if (edit && edit_is_by_client(edit)) {
        add_request(trail, edit);
    } else if (loss->cause == CAUSE_NODE_LOST && node) {
        name_lost_node(trail, node, loss->at);
    } else if (node && is_by_taint_manager(loss)) {
        struct inquiry inquiry = taint_inquiry(trail, node);
        blame(trail, &inquiry);
    }
}
