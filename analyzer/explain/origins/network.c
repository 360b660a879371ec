/* Which write to a NetworkPolicy closed the way from one workload to another. Policies add up, so
 * each edit is judged with all the others as they then stood. What cannot be worked out, such as an
 * ipBlock, is taken to let the traffic through. */
#include "trail.h"

#include "kube/selector.h"

#define POLICY_KIND "NetworkPolicy"
#define NAMESPACE_LABEL "kubernetes.io/metadata.name"

struct endpoint {
    const struct history *history;
    const struct node *template;
    const struct node *namespace_labels;
    bool are_namespace_labels_known; /* else they are only its name */
};

/* The policies of `own`'s namespace decide, by their rules for one direction. */
struct crossing {
    struct arena *arena;
    struct endpoint own, peer;
    const struct node *callee; /* its template, for the ports */
    const char *type, *rules, *peers;
    edit_list edits; /* to all those policies */
};

static bool selects(struct arena *arena, const struct node *selector, const struct node *labels)
{
    struct selector read;
    return !node_count(selector) ||
           (selector_read(arena, selector, &read) && selector_matches(&read, labels));
}

static bool peer_matches(const struct crossing *crossing, const struct node *peer)
{
    const struct endpoint *other = &crossing->peer;
    const struct node *namespaces = node_get(peer, "namespaceSelector");
    if (node_get(peer, "ipBlock"))
        return true;
    bool is_in_namespace = other->history == crossing->own.history;
    if (node_is_set(namespaces)) {
        const struct node *wanted = node_get(namespaces, "matchLabels");
        bool is_by_name = node_get(wanted, NAMESPACE_LABEL) && node_count(wanted) == 1;
        is_in_namespace = selects(crossing->arena, namespaces, other->namespace_labels) ||
                          (!other->are_namespace_labels_known && !is_by_name);
    }
    return is_in_namespace && selects(crossing->arena, node_get(peer, "podSelector"),
                                      node_at(other->template, "metadata.labels"));
}

/* Any port that the callee declares may be the one that is called. */
static bool port_matches(const struct crossing *crossing, const struct node *rule)
{
    const struct node *port = node_get(rule, "port");
    const struct node *containers = node_at(crossing->callee, "spec.containers");
    int64_t first = node_integer_or(port, 0),
            last = node_integer_or(node_get(rule, "endPort"), first);
    bool declares_any = false;
    NODE_EACH (container, containers) {
        const struct node *ports = node_get(container, "ports");
        NODE_EACH (own, ports) {
            int64_t number = node_integer_or(node_get(own, "containerPort"), -1);
            declares_any = true;
            if ((number >= first && number <= last) ||
                (node_string(port) && node_equal(port, node_get(own, "name"))))
                return true;
        }
    }
    return !port || !declares_any;
}

static bool any_or_none(const struct crossing *crossing, const struct node *list,
                        bool (*matches)(const struct crossing *, const struct node *))
{
    NODE_EACH (item, list)
        if (matches(crossing, item))
            return true;
    return !node_count(list);
}

enum effect_of_policy { POLICY_IDLE, POLICY_ISOLATES, POLICY_ALLOWS };

static enum effect_of_policy effect_of(const struct crossing *crossing, const struct node *policy)
{
    const struct node *spec = node_get(policy, "spec"), *types = node_get(spec, "policyTypes");
    const struct node *rules = node_get(spec, crossing->rules);
    bool applies = node_count(types) ? node_list_has(types, crossing->type)
                                     : node_count(rules) || text_equal(crossing->type, "Ingress");
    if (!spec || !applies ||
        !selects(crossing->arena, node_get(spec, "podSelector"),
                 node_at(crossing->own.template, "metadata.labels")))
        return POLICY_IDLE;
    NODE_EACH (rule, rules)
        if (any_or_none(crossing, node_get(rule, crossing->peers), peer_matches) &&
            any_or_none(crossing, node_get(rule, "ports"), port_matches))
            return POLICY_ALLOWS;
    return POLICY_ISOLATES;
}

/* Of the other policies together, as the last edit to each left it. */
static enum effect_of_policy effect_of_others(const struct crossing *crossing,
                                              const struct edit *edit)
{
    struct arena scratch = {0};
    struct table seen = {0};
    edit_list earlier = edits_between(crossing->edits, MOMENT_UNKNOWN, edit->at);
    enum effect_of_policy effect = earlier.count > SEARCH_LIMIT ? POLICY_ALLOWS : POLICY_IDLE;
    for (size_t i = earlier.count; i-- > 0 && effect != POLICY_ALLOWS;) {
        const struct edit *other = earlier.items[i];
        void **slot = table_slot(&scratch, &seen, TABLE_KEY(other->object.name));
        if (!*slot && other->object.name != edit->object.name) {
            enum effect_of_policy own = effect_of(crossing, other->after);
            effect = GREATER(effect, own);
        }
        *slot = &seen;
    }
    arena_free(&scratch);
    return effect;
}

/* A policy that allows is only there to open what another closes, though the log may lack that one.
 */
static enum bearing bearing_on_way(const void *context, const struct edit *edit)
{
    const struct crossing *crossing = context;
    enum effect_of_policy before = effect_of(crossing, edit->before);
    enum effect_of_policy after = effect_of(crossing, edit->after);
    if (before == after || edit_touches(edit, FIELD("spec")) == TRUTH_NO ||
        (!edit->after && edit->effect != EDIT_DELETE))
        return BEARING_NONE;
    enum effect_of_policy others = effect_of_others(crossing, edit);
    bool was_closed = GREATER(before, others) == POLICY_ISOLATES;
    bool is_closed = GREATER(after, others) == POLICY_ISOLATES;
    return bearing_between(TRUTH_YES, truth_of(was_closed), truth_of(is_closed));
}

static struct endpoint endpoint_of(const struct trail *trail, const struct workload *workload,
                                   moment at)
{
    const struct history *history = workload->history;
    life_list lives = journal_lives(trail->journal, journal_history(trail->journal, history, NULL),
                                    kind_name(KIND_NAMESPACE), history->namespace);
    const struct state *state = lives.count ? life_state_at(LIST_LAST(lives), at) : NULL;
    struct node name = node_make(NODE_STRING, text_or(history->namespace, ""));
    return (struct endpoint){
        history, template_at(workload, at),
        node_with(trail->arena, state ? state->labels : NULL, NAMESPACE_LABEL, &name),
        state && state_knows(state, FACT_LABELS)};
}

static bool blame_crossing(struct trail *trail, struct crossing crossing, struct interval window)
{
    crossing.edits = journal_of_kind(trail->journal, crossing.own.history, POLICY_KIND);
    return blame(trail, &(struct inquiry){crossing.edits, window, ROUTE_NETWORK, BASIS_LIKELY,
                                          bearing_on_way, &crossing}) != NULL;
}

/* The API server calls a webhook from outside the pods' network. */
bool follow_network(struct trail *trail, const struct workload *callee, struct interval window)
{
    struct endpoint to = endpoint_of(trail, callee, window.until);
    struct endpoint from = endpoint_of(trail, trail->workload, window.until);
    bool is_from_server = trail->symptom.meaning.sign == SIGN_WEBHOOK_SILENT;
    if (is_from_server)
        from = (struct endpoint){.are_namespace_labels_known = true};
    struct crossing in = {trail->arena, to, from, to.template, "Ingress", "ingress", "from", {0}};
    struct crossing out = {trail->arena, from, to, to.template, "Egress", "egress", "to", {0}};
    return to.template && (blame_crossing(trail, in, window) ||
                           (!is_from_server && blame_crossing(trail, out, window)));
}
