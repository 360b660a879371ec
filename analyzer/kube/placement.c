#include "kube/placement.h"

#include "kube/placeholder.h"

static const struct node *node_affinity_terms(const struct pod_template *pod)
{
    return node_at(pod->spec, "affinity.nodeAffinity." REQUIRED_TERMS ".nodeSelectorTerms");
}

static const struct node *sole_value(const struct node *expressions, const char *key)
{
    NODE_EACH (expression, expressions) {
        const struct node *values = node_get(expression, "values");
        if (text_equal(node_string(node_get(expression, "key")), key) &&
            text_equal(node_string(node_get(expression, "operator")), "In") &&
            node_count(values) == 1)
            return node_child(values, 0);
    }
    return NULL;
}

/* Terms are alternatives, so all of them must name the same node. */
static const struct node *only_node_by_affinity(const struct pod_template *pod)
{
    const struct node *terms = node_affinity_terms(pod), *only = NULL;
    NODE_EACH (term, terms) {
        const struct node *name = sole_value(node_get(term, "matchExpressions"), HOSTNAME_LABEL);
        if (!name)
            name = sole_value(node_get(term, "matchFields"), "metadata.name");
        if (!name || (only && !node_equal(only, name)))
            return NULL;
        only = only ? only : name;
    }
    return only;
}

const struct node *pod_only_node(const struct pod_template *pod)
{
    const struct node *names[] = {
        node_get(pod->spec, "nodeName"),
        node_get(node_get(pod->spec, "nodeSelector"), HOSTNAME_LABEL),
        only_node_by_affinity(pod),
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!text_is_empty(node_scalar(names[i])))
            return names[i];
    }
    return NULL;
}

const struct node *pod_host_port(const struct pod_template *pod)
{
    bool is_on_host = node_is_true(node_get(pod->spec, "hostNetwork"));
    EACH_CONTAINER (container, pod) {
        for (size_t i = 0; container->role != ROLE_INIT && i < container->port_count; i++) {
            const struct container_port *port = &container->ports[i];
            const struct node *host_port = node_get(port->node, "hostPort");
            if (node_integer_or(host_port, 0) > 0)
                return host_port;
            if (is_on_host && port->number > 0)
                return node_get(port->node, "containerPort");
        }
    }
    return NULL;
}

static enum match term_matches_namespace(const struct node *term, const struct object *object)
{
    const struct node *names = node_get(term, "namespaces");
    const struct node *selector = node_get(term, "namespaceSelector");
    if (node_list_has(names, object->namespace))
        return MATCH_ALL;
    if (node_is_set(selector))
        return node_is(selector, NODE_MAP) && !node_count(selector) ? MATCH_ALL : MATCH_UNKNOWN;
    if (node_count(names) == 0 && !node_is_placeholder(names))
        return MATCH_ALL;
    return object_names_namespace(object) && !node_holds_placeholder(names) ? MATCH_NONE
                                                                            : MATCH_UNKNOWN;
}

enum match term_matches_own_pods(const struct node *term, const struct object *object,
                                 const struct pod_template *pod)
{
    const struct node *node = node_get(term, "labelSelector");
    struct arena scratch = {0};
    struct selector selector;
    enum match match = node_is_placeholder(node) ? MATCH_UNKNOWN : MATCH_NONE;
    struct pod_labels labels = {node_index_of(&scratch, pod->labels), object->kind, object->name};
    if (selector_read(&scratch, node, &selector))
        match = pod_labels_match(&labels, &selector);
    arena_free(&scratch);
    enum match of_namespace = term_matches_namespace(term, object);
    return LESSER(match, of_namespace);
}

/* `value` is the node's for the expression's key, or NULL. */
static bool expression_admits(const struct node *expression, const char *value)
{
    const char *test = node_string(node_get(expression, "operator"));
    const struct node *values = node_get(expression, "values");
    if (node_holds_placeholder(expression))
        return true;
    if (text_equal(test, "In") || text_equal(test, "NotIn"))
        return node_list_has(values, value) == text_equal(test, "In");
    if (text_equal(test, "Exists") || text_equal(test, "DoesNotExist"))
        return (value != NULL) == text_equal(test, "Exists");
    int64_t number, bound;
    if (!value || !span_to_integer(span_of(value), &number) ||
        !span_to_integer(span_of(text_or(node_scalar(node_child(values, 0)), "")), &bound))
        return false;
    return text_equal(test, "Gt") ? number > bound : number < bound;
}

static bool term_admits(const struct node *term, const struct object *node,
                        const struct node_index *labels)
{
    const struct node *expressions = node_get(term, "matchExpressions");
    const struct node *fields = node_get(term, "matchFields");
    NODE_EACH (expression, expressions) {
        const char *key = node_string(node_get(expression, "key"));
        if (!expression_admits(expression, label_value(node_index_get(labels, key))))
            return false;
    }
    NODE_EACH (field, fields) {
        if (!expression_admits(field, node->name))
            return false;
    }
    return node_count(expressions) + node_count(fields) > 0 || node_holds_placeholder(term);
}

static bool labels_admit(const struct object *node, const struct node_index *labels,
                         const struct pod_template *pod)
{
    const struct node *wanted = node_get(pod->spec, "nodeSelector");
    NODE_EACH (label, wanted) {
        if (!node_is_placeholder(label) && !text_is_placeholder(label->key) &&
            !text_equal(label_value(label), label_value(node_index_get(labels, label->key))))
            return false;
    }
    const struct node *terms = node_affinity_terms(pod);
    NODE_EACH (term, terms) {
        if (term_admits(term, node, labels))
            return true;
    }
    return node_count(terms) == 0;
}

static const char *field_text(const struct node *map, const char *key)
{
    return text_or(node_scalar(node_get(map, key)), "");
}

static bool may_say(const struct node *map, const char *key, const char *text)
{
    return text_equal(field_text(map, key), text) || text_is_placeholder(field_text(map, key));
}

/* Gt and Lt hold the taint's value against the toleration's. */
static bool tolerates_value(const struct node *toleration, const char *value)
{
    const char *test = field_text(toleration, "operator"), *own = field_text(toleration, "value");
    if (may_say(toleration, "operator", "Exists") || text_is_placeholder(own))
        return true;
    if (!text_equal(test, "Gt") && !text_equal(test, "Lt"))
        return text_equal(own, value);
    int64_t number, bound;
    return span_to_integer(span_of(value), &number) && span_to_integer(span_of(own), &bound) &&
           (text_equal(test, "Gt") ? number > bound : number < bound);
}

/* Models ToleratesTaint. */
static const struct node *toleration_of(const struct node *spec, const char *key, const char *value,
                                        const char *effect)
{
    const struct node *tolerations = node_get(spec, "tolerations");
    NODE_EACH (each, tolerations) {
        if (node_is_placeholder(each) ||
            ((may_say(each, "effect", "") || may_say(each, "effect", effect)) &&
             (may_say(each, "key", "") || may_say(each, "key", key)) &&
             tolerates_value(each, value)))
            return each;
    }
    return node_is_placeholder(tolerations) ? tolerations : NULL;
}

static bool tolerates(const struct pod_template *pod, const char *key, const char *value,
                      const char *effect)
{
    return toleration_of(pod->spec, key, value, effect) != NULL;
}

/* Models the taint manager, for which the first toleration that fits counts. */
amount taint_evicts_after(const struct node *taint, const struct node *spec)
{
    const char *effect = field_text(taint, "effect");
    if (!text_equal(effect, "NoExecute"))
        return AMOUNT_UNKNOWN;
    const struct node *toleration =
        toleration_of(spec, field_text(taint, "key"), field_text(taint, "value"), effect);
    int64_t seconds = 0;
    if (toleration && !node_integer(node_get(toleration, "tolerationSeconds"), &seconds))
        return AMOUNT_UNKNOWN;
    return GREATER(seconds, 0);
}

bool node_admits_pod(const struct object *node, const struct pod_template *pod)
{
    const char *name = field_text(pod->spec, "nodeName");
    if (*name)
        return text_is_placeholder(name) || text_equal(name, node->name);
    const struct node *spec = node_get(node->root, "spec");
    if (node_is_true(node_get(spec, "unschedulable")) &&
        !tolerates(pod, "node.kubernetes.io/unschedulable", "", "NoSchedule"))
        return false;
    const struct node *taints = node_get(spec, "taints");
    NODE_EACH (taint, taints) {
        const char *effect = field_text(taint, "effect");
        if (!text_equal(effect, "PreferNoSchedule") &&
            !tolerates(pod, field_text(taint, "key"), field_text(taint, "value"), effect))
            return false;
    }
    struct arena scratch = {0};
    struct node_index labels = node_index_of(&scratch, node_at(node->root, "metadata.labels"));
    bool is_admitted = labels_admit(node, &labels, pod);
    arena_free(&scratch);
    return is_admitted;
}
