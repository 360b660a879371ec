/* The pods fit no node: who cordoned, tainted, relabelled or removed the last that would have taken
 * them? */
#include "trail.h"

#include "base/bisect.h"
#include "kube/placement.h"

#define CORDON_TAINT "node.kubernetes.io/unschedulable"

struct node_search {
    struct arena *arena;
    struct pod_template pod;
    struct table hosts; /* the nodes that the workload's pods ran on, by name */
};

/* The node controller mirrors a cordon in a taint, a moment later. */
static const struct node *without_mirror(struct arena *arena, const struct node *node)
{
    const struct node *spec = node_get(node, "spec"), *taints = node_get(spec, "taints");
    struct node *kept = ARENA_ARRAY(arena, struct node, node_count(taints));
    struct node list = {.type = NODE_LIST, .children = kept};
    NODE_EACH (taint, taints)
        if (!text_equal(node_string(node_get(taint, "key")), CORDON_TAINT))
            kept[list.length++] = *taint;
    return node_with(arena, node, "spec", node_with(arena, spec, "taints", &list));
}

static enum truth bars(const struct node_search *search, const char *name, const struct node *node)
{
    if (!node)
        return TRUTH_UNKNOWN;
    struct arena scratch = {0};
    struct object object = {.name = name, .root = without_mirror(&scratch, node)};
    bool is_barred = !node_admits_pod(&object, &search->pod);
    arena_free(&scratch);
    return truth_of(is_barred);
}

static bool touches_selected_label(const struct node_search *search, const struct edit *edit)
{
    const struct node *selector = node_get(search->pod.spec, "nodeSelector");
    const struct node *terms =
        node_at(search->pod.spec, "affinity.nodeAffinity." REQUIRED_TERMS ".nodeSelectorTerms");
    NODE_EACH (label, selector)
        if (edit_touches(edit, FIELD("metadata", "labels", label->key)) == TRUTH_YES)
            return true;
    NODE_EACH (term, terms) {
        const struct node *expressions = node_get(term, "matchExpressions");
        NODE_EACH (expression, expressions) {
            const char *key = text_or(node_string(node_get(expression, "key")), "");
            if (edit_touches(edit, FIELD("metadata", "labels", key)) == TRUTH_YES)
                return true;
        }
    }
    return false;
}

/* With the node before unknown: whether the request set the very thing that bars the pods. */
static bool sets_the_bar(const struct node_search *search, const struct edit *edit)
{
    const struct node *after = edit->after;
    if (bars(search, edit->object.name, node_with(search->arena, after, "spec", NULL)) == TRUTH_YES)
        return touches_selected_label(search, edit);
    bool is_cordoned = node_is_true(node_at(after, "spec.unschedulable"));
    return edit_touches(edit, is_cordoned ? FIELD("spec", "unschedulable")
                                          : FIELD("spec", "taints")) == TRUTH_YES;
}

static enum bearing bearing_on_node(const void *context, const struct edit *edit)
{
    const struct node_search *search = context;
    const char *name = edit->object.name;
    bool is_only_node = text_equal(node_string(pod_only_node(&search->pod)), name);
    bool was_host = is_only_node || table_get(&search->hosts, name, strlen(name));
    enum truth before = edit->effect == EDIT_CREATE ? TRUTH_YES : bars(search, name, edit->before);
    enum truth after = edit->effect == EDIT_DELETE ? TRUTH_YES : bars(search, name, edit->after);
    bool is_idle = edit_touches(edit, FIELD("spec")) == TRUTH_NO &&
                   (edit_touches(edit, FIELD("metadata", "labels")) == TRUTH_NO ||
                    (edit->patch && !touches_selected_label(search, edit)));
    if (is_idle || (before == after && after != TRUTH_UNKNOWN))
        return BEARING_NONE;
    if (after == TRUTH_UNKNOWN)
        return is_only_node && edit_touches(edit, FIELD("spec")) != TRUTH_NO ? BEARING_UNKNOWN
                                                                             : BEARING_NONE;
    if (after == TRUTH_NO)
        return BEARING_MENDS;
    bool is_flip = before == TRUTH_NO ||
                   (was_host && (edit->effect == EDIT_DELETE || sets_the_bar(search, edit)));
    return is_flip ? BEARING_HARMS : BEARING_NONE;
}

static void find_hosts(const struct trail *trail, struct node_search *search)
{
    const life_list *pods = &trail->workload->pods;
    size_t end;
    BISECT(end, pods->count, pods->items[end]->states.items[0].at < trail->began);
    for (size_t i = end; i-- > 0 && end - i <= SEARCH_LIMIT;) {
        symbol node = pod_node(pods->items[i]);
        if (node)
            *table_slot(trail->arena, &search->hosts, node, strlen(node)) = search;
    }
}

static bool is_loss(const struct edit *edit)
{
    const struct node *taints = node_at(edit->after, "spec.taints");
    return edit->effect == EDIT_DELETE ||
           node_find(taints, "key", "node.kubernetes.io/unreachable") ||
           node_find(taints, "key", "node.kubernetes.io/not-ready");
}

enum outcome_of_trail follow_placement(struct trail *trail)
{
    bool is_too_big = trail->suspect && trail->symptom.meaning.misfits & MISFIT_RESOURCES;
    if (is_too_big || !trail->template)
        return TRAIL_COLD;
    struct node_search search = {
        trail->arena, pod_template_read(trail->arena, trail->template), {{0}, NULL, 0}};
    find_hosts(trail, &search);
    struct interval window = {last_pod_made(trail->workload, trail->began - SECOND),
                              trail->symptom.at};
    const struct history *cluster = journal_history(trail->journal, trail->workload->history, NULL);
    edit_list edits = edits_between(journal_of_kind(trail->journal, cluster, kind_name(KIND_NODE)),
                                    window.from, window.until);
    struct table reopened = {0};
    for (size_t i = edits.count; i-- > 0 && edits.count - i <= SEARCH_LIMIT;) {
        const struct edit *edit = edits.items[i];
        enum bearing bearing = bearing_on_node(&search, edit);
        void **is_open = table_slot(trail->arena, &reopened, TABLE_KEY(edit->object.name));
        if (bearing == BEARING_MENDS)
            *is_open = trail;
        if (*is_open || bearing == BEARING_NONE)
            continue;
        if (edit_is_by_client(edit))
            blame(trail,
                  &(struct inquiry){edits_of_object(trail, edit->object), window, ROUTE_PLACEMENT,
                                    BASIS_LIKELY, bearing_on_node, &search});
        else if (bearing == BEARING_HARMS && is_loss(edit))
            name_lost_node(trail, edit->object.name, edit->at);
        else if (bearing == BEARING_UNKNOWN)
            continue;
        break;
    }
    return trail->found.count ? TRAIL_RIVAL : TRAIL_COLD;
}
