#include "analysis/house_rule.h"

#include "doc/json.h"
#include "rules/object_finding.h"

/* How many of an object's fields at fault one finding names. */
#define MOST_NAMED 5

/* Reads the step in brackets that `text` starts with. Returns its length, or 0. */
static size_t read_bracket(struct arena *arena, const char *text, struct field_step *step)
{
    if (text[1] == '"' || text[1] == '\'') {
        const char *end = strchr(text + 2, text[1]);
        if (!end || end[1] != ']')
            return 0;
        step->key = arena_text(arena, text + 2, (size_t)(end - text) - 2);
        return (size_t)(end - text) + 2;
    }
    struct span inside = {text + 1, strcspn(text + 1, "]")};
    int64_t index = 0;
    if (span_is(inside, "*"))
        step->type = FIELD_EVERY;
    else if (span_to_integer(inside, &index) && index >= 0)
        *step = (struct field_step){.type = FIELD_INDEX, .index = (size_t)index};
    else
        return 0;
    return inside.data[inside.length] ? inside.length + 2 : 0;
}

static size_t read_key(struct arena *arena, const char *text, struct field_step *step)
{
    size_t dot = *text == '.';
    size_t length = strcspn(text + dot, ".[]* \\");
    step->key = arena_text(arena, text + dot, length);
    return length ? dot + length : 0;
}

bool field_path_parse(struct arena *arena, const char *text, field_path *path, struct error *error)
{
    for (const char *rest = text; *rest;) {
        struct field_step step = {.type = FIELD_KEY};
        size_t length = *rest == '['                   ? read_bracket(arena, rest, &step)
                        : *rest == '.' || rest == text ? read_key(arena, rest, &step)
                                                       : 0;
        if (!length)
            return error_set(error,
                             "cannot read the field path from \"%s\" on; write it like "
                             "spec.containers[*].image or metadata.labels[\"example.com/team\"]",
                             rest);
        if (path->count == NODE_DEPTH_LIMIT)
            return error_set(error, "a field path has at most %d steps", NODE_DEPTH_LIMIT);
        LIST_PUSH(arena, *path, step);
        rest += length;
    }
    return true;
}

bool house_rule_covers(const struct house_rule *rule, const struct object *object)
{
    if (object_is_copy(object))
        return false;
    for (size_t i = 0; i < rule->kinds.count; i++)
        if (text_equal(rule->kinds.items[i], object->kind_name))
            return true;
    return false;
}

struct search {
    struct arena *arena;
    const struct house_rule *rule;
    struct buffer trail;     /* the path to the node in hand */
    const struct node *item; /* the last that a `*` picked on the way, or NULL */
    size_t item_end;         /* where its own path ends in `trail` */
    field_list fields;
    struct buffer faults;
    size_t fault_count;
    const struct node *first_fault;
    const char *needs;
};

static void add_step(struct buffer *trail, const struct field_step *step)
{
    if (step->type == FIELD_INDEX)
        buffer_format(trail, "[%zu]", step->index);
    else if (strchr(step->key, '.'))
        buffer_format(trail, "[\"%s\"]", step->key);
    else
        buffer_join(trail, ".", step->key);
}

/* The value is left out, since it may be a credential. */
static void note_fault(struct search *search, const struct node *place, const char *what,
                       const char *expression)
{
    const char *below = buffer_text(&search->trail) + search->item_end;
    below += *below == '.';
    LIST_PUSH(
        search->arena, search->fields,
        (struct field_reference){search->item, arena_text(search->arena, below, strlen(below))});
    if (!search->fault_count++)
        search->first_fault = place;
    if (search->fault_count <= MOST_NAMED)
        buffer_format(&search->faults, "%s%s %s%s", search->faults.length ? "; " : "",
                      buffer_text(&search->trail), what, expression);
}

static void judge_value(struct search *search, const struct node *value)
{
    const struct house_rule *rule = search->rule;
    struct buffer text = {0};
    if (node_scalar(value))
        buffer_add(&text, value->text, value->length);
    else
        node_to_json(&text, value);
    enum truth matches = pattern_match(rule->pattern, buffer_span(&text), NULL, 0);
    if (matches == TRUTH_UNKNOWN)
        search->needs = "a simpler pattern: this one passed PCRE2's match limit";
    else if (matches != truth_of(rule->must_match) && text_contains(node_string(value), "${"))
        search->needs = "the manifest with its placeholders filled in";
    else if (matches != truth_of(rule->must_match))
        note_fault(search, value, rule->must_match ? "does not match " : "matches ",
                   rule->expression);
    buffer_free(&text);
}

/* `place` is the last node on the way that exists. */
static void follow(struct search *search, size_t depth, const struct node *node,
                   const struct node *place)
{
    place = node ? node : place;
    if (depth == search->rule->field.count) {
        if (node_is_set(node))
            judge_value(search, node);
        else if (search->rule->must_match)
            note_fault(search, place, "is not set", "");
        return;
    }
    struct field_step step = search->rule->field.items[depth];
    bool is_every = step.type == FIELD_EVERY;
    size_t trail_length = search->trail.length;
    for (size_t i = 0; i < (is_every ? node_count(node) : 1); i++) {
        const struct node *child;
        if (is_every) {
            child = node_child(node, i);
            step = (struct field_step){child->key ? FIELD_KEY : FIELD_INDEX, child->key, i};
        } else if (step.type == FIELD_KEY) {
            child = node_get(node, step.key);
        } else {
            child = node_is(node, NODE_LIST) ? node_child(node, step.index) : NULL;
        }
        add_step(&search->trail, &step);
        if (is_every) {
            search->item = child;
            search->item_end = search->trail.length;
        }
        follow(search, depth + 1, child, place);
        buffer_truncate(&search->trail, trail_length);
    }
}

/* The input is read without it, so that it would seem never to be set. */
static bool is_about_dropped_data(const struct house_rule *rule, const struct object *object)
{
    const char *key = rule->field.items[0].key;
    return (object->kind == KIND_SECRET || object->kind == KIND_CONFIG_MAP) &&
           (text_equal(key, "data") || text_equal(key, "stringData") ||
            text_equal(key, "binaryData"));
}

void house_rule_judge(const struct house_rule *rule, const struct object *object,
                      struct verdicts *out)
{
    struct search search = {.arena = out->arena, .rule = rule};
    if (is_about_dropped_data(rule, object))
        search.needs = "another tool: the data of Secrets and ConfigMaps is never kept";
    else
        follow(&search, 0, object->root, NULL);
    buffer_free(&search.trail);

    out->rule = &rule->rule;
    if (!search.fault_count) {
        if (search.needs)
            verdict_unknown(out, subject_of_object(object), search.needs);
        return;
    }
    if (search.fault_count > MOST_NAMED)
        buffer_format(&search.faults, "; and %zu more", search.fault_count - MOST_NAMED);
    struct finding *finding = object_finding(out, object, search.first_fault,
                                             "breaks a house rule: %s", rule->rule.summary);
    finding->fields = search.fields;
    finding->detail = buffer_finish(&search.faults, out->arena);
}
