#include "kube/selector.h"

#include "base/bisect.h"
#include "kube/placeholder.h"

static const char *const OPERATOR_NAMES[] = {
    [SELECTOR_IN] = "In",
    [SELECTOR_NOT_IN] = "NotIn",
    [SELECTOR_EXISTS] = "Exists",
    [SELECTOR_ABSENT] = "DoesNotExist",
};

static bool takes_values(enum selector_operator test)
{
    return test == SELECTOR_IN || test == SELECTOR_NOT_IN;
}

const char *label_value(const struct node *label)
{
    return node_is(label, NODE_NULL) ? "" : node_scalar(label);
}

static int compare_values(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void selector_add(struct arena *arena, struct selector *selector, struct requirement requirement)
{
    const char **values = requirement.values.items;
    size_t count = requirement.values.count;
    requirement.has_placeholder = text_is_placeholder(requirement.key);
    for (size_t i = 0; i < count; i++)
        requirement.has_placeholder |= text_is_placeholder(values[i]);
    requirement.sorted_values =
        count > 1 ? arena_copy(arena, values, count * sizeof *values) : values;
    list_sort(requirement.sorted_values, count, sizeof *values, compare_values);
    LIST_PUSH(arena, selector->requirements, requirement);
}

/* Lists are sized exactly here, since a large input holds tens of thousands of selectors. */
static void reserve_requirements(struct arena *arena, struct selector *selector, size_t count)
{
    *selector = (struct selector){
        .requirements = {ARENA_ARRAY(arena, struct requirement, count), .capacity = count}};
}

static bool add_requirement(struct arena *arena, struct selector *selector, const char *key,
                            enum selector_operator test, const struct node *values, size_t count)
{
    const char **texts = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        texts[i] = label_value(&values[i]);
        if (!texts[i])
            return false;
    }
    selector_add(arena, selector, (struct requirement){key, test, .values = {texts, count, count}});
    return true;
}

static bool add_labels(struct arena *arena, const struct node *map, struct selector *selector)
{
    if (!node_is(map, NODE_MAP))
        return false;
    NODE_EACH (label, map) {
        if (!add_requirement(arena, selector, label->key, SELECTOR_IN, label, 1))
            return false;
    }
    return true;
}

static bool add_expression(struct arena *arena, const struct node *expression,
                           struct selector *selector)
{
    const char *key = node_string(node_get(expression, "key"));
    const char *name = node_string(node_get(expression, "operator"));
    const struct node *values = node_get(expression, "values");
    if (text_is_empty(key) || (node_is_set(values) && !node_is(values, NODE_LIST)))
        return false;
    for (enum selector_operator test = SELECTOR_IN; test <= SELECTOR_ABSENT; test++) {
        if (text_equal(name, OPERATOR_NAMES[test]))
            return takes_values(test) == (node_count(values) > 0) &&
                   add_requirement(arena, selector, key, test, node_child(values, 0),
                                   node_count(values));
    }
    return false;
}

bool selector_read(struct arena *arena, const struct node *node, struct selector *selector)
{
    const struct node *labels = node_get(node, "matchLabels");
    const struct node *expressions = node_get(node, "matchExpressions");
    reserve_requirements(arena, selector, node_count(labels) + node_count(expressions));
    if (!node_is(node, NODE_MAP) || (node_is_set(labels) && !add_labels(arena, labels, selector)))
        return false;
    if (node_is_set(expressions) && !node_is(expressions, NODE_LIST))
        return false;
    NODE_EACH (expression, expressions) {
        if (!add_expression(arena, expression, selector))
            return false;
    }
    /* Labels written straight under the selector must not pass for "everything". */
    return labels || expressions || node_count(node) == 0;
}

bool selector_read_map(struct arena *arena, const struct node *map, struct selector *selector)
{
    reserve_requirements(arena, selector, node_count(map));
    return add_labels(arena, map, selector);
}

static bool lists_value(const struct requirement *requirement, const char *value)
{
    size_t place, count = requirement->values.count;
    BISECT(place, count, strcmp(requirement->sorted_values[place], value) < 0);
    return place < count && strcmp(requirement->sorted_values[place], value) == 0;
}

bool requirement_accepts(const struct requirement *requirement, const char *value)
{
    if (!takes_values(requirement->test))
        return (value != NULL) == (requirement->test == SELECTOR_EXISTS);
    return (value && lists_value(requirement, value)) == (requirement->test == SELECTOR_IN);
}

bool selector_has_placeholder(const struct selector *selector)
{
    for (size_t i = 0; i < selector->requirements.count; i++) {
        if (selector->requirements.items[i].has_placeholder)
            return true;
    }
    return false;
}

bool selector_matches(const struct selector *selector, const struct node *labels)
{
    struct arena scratch = {0};
    struct node_index index = node_index_of(&scratch, labels);
    bool matches = true;
    for (size_t i = 0; matches && i < selector->requirements.count; i++) {
        const struct requirement *requirement = &selector->requirements.items[i];
        matches =
            requirement_accepts(requirement, label_value(node_index_get(&index, requirement->key)));
    }
    arena_free(&scratch);
    return matches;
}

void requirement_format(struct buffer *out, const struct requirement *requirement)
{
    if (requirement->test == SELECTOR_ABSENT)
        buffer_add_char(out, '!');
    buffer_add_text(out, requirement->key);
    if (!takes_values(requirement->test))
        return;
    bool is_in = requirement->test == SELECTOR_IN;
    if (requirement->values.count == 1) {
        buffer_add_text(out, is_in ? "=" : "!=");
        buffer_add_text(out, requirement->values.items[0]);
        return;
    }
    buffer_add_text(out, is_in ? " in (" : " notin (");
    for (size_t i = 0; i < requirement->values.count; i++)
        buffer_format(out, "%s%s", i ? "," : "", requirement->values.items[i]);
    buffer_add_char(out, ')');
}

const char *selector_format(struct arena *arena, const struct selector *selector)
{
    struct buffer out = {0};
    for (size_t i = 0; i < selector->requirements.count; i++) {
        if (i)
            buffer_add_char(&out, ',');
        requirement_format(&out, &selector->requirements.items[i]);
    }
    return buffer_finish(&out, arena);
}
