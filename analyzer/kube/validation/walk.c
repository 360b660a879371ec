/* Holds each field of an object to its schema and its constraint. */
#include "walk.h"

#include "base/buffer.h"
#include "base/span.h"
#include "between.h"
#include "kube/placeholder.h"
#include "kube/quantity.h"
#include "slips.h"

#include <inttypes.h>

/* A field whose value is being checked. */
struct visit {
    const struct frame *at;
    enum api_field field;
    const struct field_schema *schema;
    const struct constraint *constraint;
    bool is_type_only;
    struct names *items; /* what has been seen in its list or map; else NULL */
};

static void check_map(struct frame *at);

static bool has_type(const struct node *node, enum api_type type)
{
    int64_t number;
    switch (type) {
    case API_string:
        return node->type == NODE_STRING;
    case API_boolean:
        return node->type == NODE_BOOLEAN;
    case API_int64:
        return node_integer(node, &number);
    case API_int32:
        return node_integer(node, &number) && number >= INT32_MIN && number <= INT32_MAX;
    case API_IntOrString:
        return node->type == NODE_STRING || has_type(node, API_int32);
    default:
        return node->type == NODE_MAP;
    }
}

static void report_type(const struct visit *visit, const struct node *value, enum api_type type,
                        bool is_list)
{
    static const char *const found[] = {
        [NODE_NULL] = "null",       [NODE_BOOLEAN] = "a boolean", [NODE_NUMBER] = "a number",
        [NODE_STRING] = "a string", [NODE_LIST] = "a list",       [NODE_MAP] = "a map",
    };
    static const char number_fix[] = "Write a whole number, without quotes or a unit.";
    static const struct {
        const char *name, *fix;
    } wanted[] = {
        [API_any] = {"a map",
                     "Give the field a value of that type; look for a missing or stray \"-\"."},
        [API_string] = {"a string", "Put the value in quotes."},
        [API_boolean] = {"true or false", "Write true or false, without quotes."},
        [API_int32] = {"an integer", number_fix},
        [API_int64] = {"an integer", number_fix},
        [API_IntOrString] = {"an integer or a string", number_fix},
        [API_Quantity] = {"a quantity", "Write a quantity such as 250m, 0.5 or 512Mi."},
    };
    if (node_is_placeholder(value))
        return;
    type = is_list || type_is_map(type) ? API_any : type;
    int64_t number;
    struct violation *violation;
    if (type == API_Quantity && node_scalar(value))
        violation = refuse_value(visit->at, visit->field, value, "must be a quantity");
    else if ((type == API_int32 || type == API_IntOrString) && node_integer(value, &number))
        violation = refuse_value(visit->at, visit->field, value, "must fit in 32 bits");
    else
        violation = refuse_part(visit->at, visit->field, value, "is %s, not %s", found[value->type],
                                is_list ? "a list" : wanted[type].name);
    violation->fix = wanted[node_scalar(value) ? type : API_any].fix;
    if (violation->topic != TOPIC_STRATEGY)
        violation->topic = is_watched(visit->at, visit->field) ? TOPIC_SLIP : TOPIC_FIELD;
}

static void check_range(const struct visit *visit, const struct node *value, int64_t number)
{
    const struct constraint *limits = visit->constraint;
    if (!(limits->demands & IN_RANGE) || visit->is_type_only ||
        (number >= limits->least && number <= limits->most) ||
        (number == 0 && (limits->demands & ZERO_IS_ABSENT)))
        return;
    const struct frame *at = visit->at;
    if (limits->most < INT64_MAX)
        refuse_value(at, visit->field, value, "must be from %" PRId64 " to %" PRId64, limits->least,
                     limits->most);
    else if (limits->least > 0)
        refuse_value(at, visit->field, value, "must be above 0");
    else
        refuse_value(at, visit->field, value, "may not be negative");
    if (is_watched(at, visit->field) && text_equal(visit->schema->name, "replicas"))
        LIST_LAST(at->walk->violations).topic = TOPIC_SLIP;
}

static void report_illegal(const struct visit *visit, const struct node *value, const char *legal)
{
    struct buffer words = {0};
    for (struct span rest = span_of(legal); rest.length;) {
        struct span word = take_until(&rest, ' ');
        buffer_join(&words, rest.length ? ", " : " or ", "");
        buffer_add(&words, word.data, word.length);
    }
    refuse_value(visit->at, visit->field, value, "must be %s", buffer_text(&words));
    buffer_free(&words);
}

static void check_text(const struct visit *visit, const struct node *value)
{
    const struct frame *at = visit->at;
    const struct constraint *constraint = visit->constraint;
    if (visit->is_type_only ||
        (!value->length && !visit->items && !(constraint->demands & NOT_BLANK)))
        return;
    const char *legal = text_or(constraint->legal, visit->schema->legal);
    if (*legal && !words_hold(legal, span_of(text_or(node_string(value), ""))) &&
        !node_is_placeholder(value))
        report_illegal(visit, value, legal);
    if (constraint->form)
        require_form(at, visit->field, value, constraint->form);
    if ((constraint->demands & UNIQUE) &&
        !names_add(at->walk->arena, visit->items ? visit->items : at->siblings, visit->field,
                   known_text(value)))
        refuse_value(at, visit->field, value, "must differ from the others");
}

/* The server trims a quantity before it reads it. */
static void check_quantity(const struct visit *visit, const struct node *value)
{
    int64_t thousandths;
    const char *text = node_scalar(value);
    if (text && !quantity_parse(text, &thousandths)) {
        struct span trimmed = trim_end(trim_start(span_of(text)));
        text = arena_text(visit->at->walk->arena, trimmed.data, trimmed.length);
        text = quantity_parse(text, &thousandths) ? text : NULL;
    }
    if (text)
        check_range(visit, value, thousandths);
    else
        report_type(visit, value, API_Quantity, false);
}

static void descend(const struct visit *visit, const struct node *map, size_t index)
{
    const struct frame *at = visit->at;
    check_map(&(struct frame){
        .walk = at->walk,
        .parent = at,
        .map = map,
        .type = visit->schema->type,
        .via = visit->field,
        .topic = visit->constraint->topic ? visit->constraint->topic : at->topic,
        .is_type_only = visit->is_type_only,
        .index = index,
        .siblings = visit->items,
    });
}

/* The server reads a null item of a list as an empty one. */
static void check_value(const struct visit *visit, const struct node *value, size_t index)
{
    enum api_type type = visit->schema->type;
    if (value->type == NODE_NULL && type == API_string && visit->schema->shape == SHAPE_LIST)
        check_text(visit, value);
    if (type == API_any || (value->type == NODE_NULL && !type_is_map(type)))
        return;
    if (type == API_Quantity)
        check_quantity(visit, value);
    else if (value->type != NODE_NULL && !has_type(value, type))
        report_type(visit, value, type, false);
    else if (type_is_map(type))
        descend(visit, value, index);
    else if (value->type == NODE_STRING)
        check_text(visit, value);
    else if (value->type == NODE_NUMBER && (visit->constraint->demands & IN_RANGE))
        check_range(visit, value, node_integer_or(value, 0));
}

/* A server-side apply tells items apart by their keys, of which only `protocol` has a default. */
static void check_list_keys(const struct visit *visit, const struct node *item)
{
    struct arena *arena = visit->at->walk->arena;
    const char *identity = "";
    for (struct span keys = span_of(visit->schema->keys); keys.length;) {
        struct span key = take_until(&keys, ' ');
        const char *text = node_scalar(node_get(item, arena_text(arena, key.data, key.length)));
        if (text_is_placeholder(text))
            return;
        identity = arena_format(arena, "%s %s", identity,
                                text_or(text, span_is(key, "protocol") ? "TCP" : ""));
    }
    if (*identity && !names_add(arena, visit->items, visit->field, identity))
        refuse_part(visit->at, visit->field, item,
                    "has the keys (%s) of an earlier item, which a server-side apply does not take",
                    visit->schema->keys);
}

static void check_items(const struct visit *visit, const struct node *list)
{
    const struct frame *at = visit->at;
    unsigned most = visit->constraint->most_items;
    if (most && list->length > most && !visit->is_type_only)
        refuse(at, visit->field, "may have at most %u items", most);
    for (size_t i = 0; i < list->length; i++) {
        size_t before = at->walk->violations.count;
        check_value(visit, &list->children[i], i);
        if (at->walk->settings.is_server_side && at->walk->violations.count == before)
            check_list_keys(visit, &list->children[i]);
    }
}

static void check_members(const struct visit *visit, const struct node *map)
{
    const struct frame *at = visit->at;
    enum form key_form = visit->is_type_only ? FORM_ANY : visit->constraint->key_form;

    /* From the last, which is the one that counts. */
    for (const struct node *member = map->children + map->length; member-- > map->children;) {
        if (map->length > 1 && !names_add(at->walk->arena, visit->items, NO_FIELD, member->key)) {
            report_repeat(at, visit->field, member);
            continue;
        }
        if (!form_accepts(key_form, span_of(member->key)) && !text_is_placeholder(member->key))
            refuse_part(at, visit->field, member, "has a key that must be %s",
                        form_phrase(key_form));
        check_value(visit, member, 0);
    }
}

static void check_field(const struct frame *at, enum api_field field, const struct node *value)
{
    struct visit visit = {at, field, &FIELD_SCHEMAS[field], &CONSTRAINTS[field], false, NULL};
    visit.is_type_only = at->is_type_only || (visit.constraint->demands & TYPE_ONLY) ||
                         (at->type_only_fields >> (field - TYPE_SCHEMAS[at->type].first) & 1);
    if (visit.constraint->since && is_older_than(at, visit.constraint->since))
        refuse(at, field, "needs Kubernetes 1.%u or later", visit.constraint->since);
    if (visit.schema->shape == SHAPE_ONE) {
        check_value(&visit, value, 0);
        return;
    }
    bool is_list = visit.schema->shape == SHAPE_LIST;
    struct names items = {0};
    visit.items = &items;
    if (value->type != (is_list ? NODE_LIST : NODE_MAP))
        report_type(&visit, value, API_any, is_list);
    else if (is_list)
        check_items(&visit, value);
    else if (value->length)
        check_members(&visit, value);
}

static void check_required(const struct frame *at)
{
    for (const uint16_t *field = required_fields(at->type); *field; field++) {
        bool is_mistyped =
            node_is(value_of(at, *field), NODE_LIST) && FIELD_SCHEMAS[*field].shape != SHAPE_LIST;
        if (!is_mistyped)
            require(at, *field, "");
    }
}

static void check_map(struct frame *at)
{
    const struct type_schema *type = &TYPE_SCHEMAS[at->type];
    const struct node *values[FIELDS_PER_TYPE];
    enum api_field written[FIELDS_PER_TYPE];
    size_t count = 0;
    at->values = memset(values, 0, (type->end - type->first) * sizeof *values);

    bool has_others = false;
    uint64_t seen = 0;
    for (size_t i = 0; i < node_count(at->map); i++) {
        const struct node *member = &at->map->children[i];
        enum api_field field = field_named(at->type, member->key);
        uint64_t bit = field ? UINT64_C(1) << (field - type->first) : 0;
        if (field)
            values[field - type->first] = node_is_set(member) ? member : NULL;
        if (bit & ~seen)
            written[count++] = field;
        else
            has_others = true;
        seen |= bit;
    }
    if (has_others)
        check_other_members(at);
    if (!at->parent)
        validate_identity(at);
    if (!at->is_type_only && RULES_BETWEEN[at->type])
        RULES_BETWEEN[at->type](at);
    if (!at->is_type_only)
        check_required(at);
    for (size_t i = 0; i < count; i++) {
        if (values[written[i] - type->first])
            check_field(at, written[i], values[written[i] - type->first]);
    }
    at->values = NULL;
}

violation_list object_validate(struct arena *arena, const struct object *object,
                               struct validation_settings settings)
{
    struct walk walk = {.arena = arena, .object = object, .settings = settings};
    struct frame root = {.walk = &walk, .map = object->root, .type = type_of_object(object)};
    if (root.type != API_any && node_is(object->root, NODE_MAP))
        check_map(&root);
    return walk.violations;
}
