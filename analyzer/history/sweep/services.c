/* How many ready pods each Service selects, through time. Each distinct set of labels is matched
 * once, and only against the selectors whose rarest label it has. */
#include "doc/json.h"
#include "history/order/order.h"
#include "history/sweep/sweep.h"

#include <stdlib.h>

/* Each change to a pod looks at them all. Further ones count as served. */
enum { MOST_NAMED_PORTS = 64 };

/* A port name that some Service of a selection ever targets. */
struct named_port {
    const char *name, *protocol;
    amount ready; /* the pods that have it, or whose ports are unknown */
};

/* The pods that one distinct selector matches. */
struct selection {
    const struct node *selector;
    amount ready;
    amount doubts;  /* pods of unknown readiness, and owners whose pods are not all known */
    bool has_owner; /* a known workload makes such pods */
    const struct life *last_ready;
    LIST(struct named_port) ports;
    LIST(struct endpoint *) endpoints; /* those that have this selector now, in no order */
};

typedef LIST(struct selection *) selection_list;

struct endpoint {
    struct service *service;
    struct selection *selection; /* NULL while its selector is unknown, or once it is gone */
    const struct node *ports;
    size_t place; /* among the selection's endpoints */
};

struct matcher {
    struct builder *builder;
    struct table selections;  /* by the selector's text */
    struct table by_selector; /* the same, by its node: each distinct spec has its own */
    struct table label_uses;  /* how many selectors have each label */
    struct table by_label;    /* selection lists */
    struct table by_labels;   /* selection lists, by the labels' node */
    struct table endpoints;   /* by the Service's life */
    bool sees_all_pods;
};

static void **label_slot(struct matcher *matcher, struct table *table, const struct node *label)
{
    struct arena *scratch = &matcher->builder->scratch;
    const char *key = arena_format(scratch, "%s=%s", label->key, text_or(node_scalar(label), ""));
    return table_slot(scratch, table, key, strlen(key));
}

static const struct node *selector_of(const struct state *state)
{
    const struct node *selector =
        state->spec && !state->is_gone ? node_get(state->spec->root, "selector") : NULL;
    return node_is(selector, NODE_MAP) && node_count(selector) ? selector : NULL;
}

static const char *protocol_of(const struct node *port)
{
    return text_or(node_string(node_get(port, "protocol")), "TCP");
}

/* NULL for a port that targets a number, which no pod need declare. */
static struct named_port *find_port(const struct selection *selection, const struct node *port)
{
    const char *name = node_string(node_get(port, "targetPort"));
    for (size_t i = 0; name && i < selection->ports.count; i++) {
        struct named_port *known = &selection->ports.items[i];
        if (text_equal(known->name, name) && text_equal(known->protocol, protocol_of(port)))
            return known;
    }
    return NULL;
}

static void add_ports(struct matcher *matcher, struct selection *selection,
                      const struct node *ports)
{
    NODE_EACH (port, ports) {
        const struct node *target = node_get(port, "targetPort");
        if (node_is(target, NODE_STRING) && !text_is_empty(target->text) &&
            selection->ports.count < MOST_NAMED_PORTS && !find_port(selection, port))
            LIST_PUSH(&matcher->builder->scratch, selection->ports,
                      (struct named_port){target->text, protocol_of(port), 0});
    }
}

static void add_selection(struct matcher *matcher, const struct node *selector,
                          const struct node *ports)
{
    struct arena *scratch = &matcher->builder->scratch;
    void **known = table_slot(scratch, &matcher->by_selector, TABLE_KEY(selector));
    if (*known)
        return;
    struct buffer json = {0};
    node_to_json(&json, selector);
    const char *text = buffer_finish(&json, scratch);
    void **slot = table_slot(scratch, &matcher->selections, text, strlen(text));
    struct selection *selection = *slot;
    if (!selection) {
        *slot = selection = ARENA_NEW(scratch, struct selection);
        selection->selector = selector;
        NODE_EACH (label, selector) {
            void **uses = label_slot(matcher, &matcher->label_uses, label);
            *uses = *uses ? *uses : ARENA_NEW(scratch, size_t);
            ++*(size_t *)*uses;
        }
    }
    *known = selection;
    add_ports(matcher, selection, ports);
}

static void index_selection(struct matcher *matcher, struct selection *selection)
{
    const struct node *rarest = selection->selector->children;
    size_t fewest = SIZE_MAX;
    NODE_EACH (label, selection->selector) {
        size_t uses = *(size_t *)*label_slot(matcher, &matcher->label_uses, label);
        rarest = uses < fewest ? label : rarest;
        fewest = LESSER(fewest, uses);
    }
    void **slot = label_slot(matcher, &matcher->by_label, rarest);
    selection_list *list = *slot =
        *slot ? *slot : ARENA_NEW(&matcher->builder->scratch, selection_list);
    LIST_PUSH(&matcher->builder->scratch, *list, selection);
}

static bool selects(const struct node *selector, const struct node *labels)
{
    NODE_EACH (label, selector) {
        if (!node_equal(label, node_get(labels, label->key)))
            return false;
    }
    return true;
}

static const selection_list *selections_of(struct matcher *matcher, const struct node *labels)
{
    struct arena *scratch = &matcher->builder->scratch;
    selection_list *matched = table_get(&matcher->by_labels, TABLE_KEY(labels));
    if (matched)
        return matched;
    *table_slot(scratch, &matcher->by_labels, TABLE_KEY(labels)) = matched =
        ARENA_NEW(scratch, selection_list);
    NODE_EACH (label, node_is(labels, NODE_MAP) ? labels : NULL) {
        const selection_list *candidates = *label_slot(matcher, &matcher->by_label, label);
        for (size_t i = 0; candidates && i < candidates->count; i++) {
            if (selects(candidates->items[i]->selector, labels))
                LIST_PUSH(scratch, *matched, candidates->items[i]);
        }
    }
    return matched;
}

/* What one state adds to the selections of its pods' labels. */
struct contribution {
    const struct node *labels;
    amount ready, doubts;
    const struct node *pod_spec; /* of a ready pod, where known */
};

static const struct node *template_labels(const struct life *owner, const struct state *state)
{
    const struct state *specified =
        state->spec && state->spec->template ? state : life_last_with_spec(owner);
    return specified ? node_at(specified->spec->template, "metadata.labels") : NULL;
}

static struct contribution contribution_of(const struct life *life, const struct state *state)
{
    if (!state || state->is_gone)
        return (struct contribution){0};
    if (life->kind != KIND_POD)
        return state->is_whole ? (struct contribution){0}
                               : (struct contribution){template_labels(life, state), 0, 1, NULL};
    if (state->standing.ready == TRUTH_NO)
        return (struct contribution){0};
    const struct state *set = state->owner ? life_state_at(state->owner, state->at) : NULL;
    const struct node *labels =
        state->labels || !set ? state->labels : template_labels(state->owner, set);
    return (struct contribution){labels, state->standing.ready == TRUTH_YES,
                                 state->standing.ready == TRUTH_UNKNOWN,
                                 life_pod_spec(life, state->owner)};
}

/* A sidecar's ports count too. */
static bool may_have_port(const struct node *pod_spec, const struct named_port *wanted)
{
    static const char *const lists[] = {"containers", "initContainers"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        NODE_EACH (container, node_get(pod_spec, lists[i])) {
            const struct node *port = node_find(node_get(container, "ports"), "name", wanted->name);
            if (port && text_equal(protocol_of(port), wanted->protocol))
                return true;
        }
    }
    return !node_count(node_get(pod_spec, "containers"));
}

static const struct node *unserved_port(const struct endpoint *endpoint)
{
    NODE_EACH (port, endpoint->selection->ports.count ? endpoint->ports : NULL) {
        const struct named_port *named = find_port(endpoint->selection, port);
        if (named && named->ready == 0)
            return port;
    }
    return NULL;
}

static void take_sample(const struct matcher *matcher, const struct endpoint *endpoint,
                        const struct turn *turn)
{
    const struct selection *selection = endpoint->selection;
    struct service *service = endpoint->service;
    bool is_known =
        selection && !selection->doubts && (selection->has_owner || matcher->sees_all_pods);
    amount ready = is_known ? selection->ready : AMOUNT_UNKNOWN;
    const struct node *unserved = ready > 0 ? unserved_port(endpoint) : NULL;
    if (service->samples.count && LIST_LAST(service->samples).at == turn->at &&
        !LIST_LAST(service->samples).state->write)
        service->samples.count--;
    const struct service_sample *last =
        service->samples.count ? &LIST_LAST(service->samples) : NULL;
    if (last ? last->ready != ready || last->unserved_port != unserved : amount_known(ready))
        LIST_PUSH(matcher->builder->arena, service->samples,
                  (struct service_sample){turn->at, ready, unserved,
                                          selection ? selection->last_ready : NULL, turn->life,
                                          turn->state});
}

static void apply(struct matcher *matcher, const struct life *life,
                  struct contribution contribution, amount sign)
{
    const selection_list *selections = selections_of(matcher, contribution.labels);
    for (size_t i = 0; i < selections->count; i++) {
        struct selection *selection = selections->items[i];
        selection->ready += sign * contribution.ready;
        if (sign * contribution.ready > 0)
            selection->last_ready = life;
        selection->doubts += sign * contribution.doubts;
        for (size_t p = 0; contribution.ready && p < selection->ports.count; p++)
            if (may_have_port(contribution.pod_spec, &selection->ports.items[p]))
                selection->ports.items[p].ready += sign;
    }
}

static void sample_all(struct matcher *matcher, const struct node *labels, const struct turn *turn)
{
    const selection_list *selections = selections_of(matcher, labels);
    for (size_t i = 0; i < selections->count; i++) {
        for (size_t j = 0; j < selections->items[i]->endpoints.count; j++)
            take_sample(matcher, selections->items[i]->endpoints.items[j], turn);
    }
}

static void move_endpoint(struct matcher *matcher, struct endpoint *endpoint, struct selection *to)
{
    struct selection *from = endpoint->selection;
    if (from) {
        struct endpoint *last = from->endpoints.items[--from->endpoints.count];
        last->place = endpoint->place;
        from->endpoints.items[last->place] = last;
    }
    endpoint->selection = to;
    if (to) {
        endpoint->place = to->endpoints.count;
        LIST_PUSH(&matcher->builder->scratch, to->endpoints, endpoint);
    }
}

static void take_turn(struct matcher *matcher, const struct turn *turn)
{
    if (turn->life->kind == KIND_SERVICE) {
        struct endpoint *endpoint = table_get(&matcher->endpoints, TABLE_KEY(turn->life));
        const struct node *selector = selector_of(turn->state);
        endpoint->ports = selector ? node_get(turn->state->spec->root, "ports") : NULL;
        move_endpoint(matcher, endpoint, table_get(&matcher->by_selector, TABLE_KEY(selector)));
        take_sample(matcher, endpoint, turn);
        return;
    }
    struct contribution before =
        contribution_of(turn->life, life_state_before(turn->life, turn->state));
    struct contribution after = contribution_of(turn->life, turn->state);
    if (before.labels == after.labels && before.ready == after.ready &&
        before.doubts == after.doubts)
        return;
    apply(matcher, turn->life, before, -1);
    apply(matcher, turn->life, after, 1);
    sample_all(matcher, before.labels, turn);
    sample_all(matcher, after.labels, turn);
}

static void add_service(struct matcher *matcher, const struct life *life)
{
    struct builder *builder = matcher->builder;
    struct endpoint *endpoint = ARENA_NEW(&builder->scratch, struct endpoint);
    endpoint->service = ARENA_NEW(builder->arena, struct service);
    endpoint->service->life = life;
    LIST_PUSH(builder->arena, builder->history->services, endpoint->service);
    *table_slot(&builder->scratch, &matcher->endpoints, TABLE_KEY(life)) = endpoint;
    for (size_t i = 0; i < life->states.count; i++) {
        const struct node *selector = selector_of(&life->states.items[i]);
        if (selector)
            add_selection(matcher, selector, node_get(life->states.items[i].spec->root, "ports"));
    }
}

/* Pods that no record mentions can be ruled out by a dump, or if all here began within the log. */
static bool sees_all_pods(const struct builder *builder)
{
    const struct history *history = builder->history;
    bool is_all_logged = history->kinds & KIND_BIT(KIND_POD);
    for (size_t i = 0; i < history->lives.count; i++) {
        const struct life *life = history->lives.items[i];
        if (life->kind == KIND_POD && working_of(life)->sightings.count)
            return true;
        is_all_logged &= life->states.items[0].write && is_creation(life->states.items[0].write);
    }
    return is_all_logged;
}

void sweep_services(struct builder *builder)
{
    const life_list *lives = &builder->history->lives;
    struct matcher matcher = {.builder = builder};
    for (size_t i = 0; i < lives->count; i++) {
        if (lives->items[i]->kind == KIND_SERVICE)
            add_service(&matcher, lives->items[i]);
    }
    if (!matcher.selections.entries.count)
        return;
    for (size_t i = 0; i < matcher.selections.entries.count; i++)
        index_selection(&matcher, matcher.selections.entries.items[i].value);
    matcher.sees_all_pods = sees_all_pods(builder);

    turn_list turns = {0};
    for (size_t i = 0; i < lives->count; i++) {
        const struct life *life = lives->items[i];
        if (kind_is_counted(life->kind))
            turns_add(&turns, life);
        const selection_list *made =
            selections_of(&matcher, kind_owned_by(life->kind) == KIND_POD
                                        ? template_labels(life, life_last_state(life))
                                        : NULL);
        for (size_t j = 0; j < made->count; j++)
            made->items[j]->has_owner = true;
    }
    turns_sort(&turns);
    for (size_t i = 0; i < turns.count; i++)
        take_turn(&matcher, &turns.items[i]);
    free(turns.items);
}
