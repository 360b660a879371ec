/* Questions to a frame, and the wording of its refusals. */
#include "base/buffer.h"
#include "kube/placeholder.h"
#include "values/value.h"
#include "walk.h"

bool is_absent(const struct frame *at, enum api_field field)
{
    const struct node *value = value_of(at, field);
    return !value || ((value->type == NODE_STRING || value->type == NODE_LIST) && !value->length);
}

bool is_given(const struct frame *at, enum api_field field)
{
    return !is_absent(at, field) && !node_is_placeholder(value_of(at, field));
}

const char *known_text(const struct node *node)
{
    return node_is(node, NODE_STRING) && !text_is_placeholder(node->text) ? node->text : NULL;
}

const char *word_of(const struct frame *at, enum api_field field, const char *fallback)
{
    return is_absent(at, field) ? fallback : known_text(value_of(at, field));
}

int64_t number_of(const struct frame *at, enum api_field field, int64_t fallback)
{
    const struct node *value = value_of(at, field);
    return value ? node_integer_or(value, UNKNOWN_NUMBER) : fallback;
}

bool is_on(const struct frame *at, enum api_field field)
{
    return node_is_true(value_of(at, field));
}

bool is_off(const struct frame *at, enum api_field field)
{
    const struct node *value = value_of(at, field);
    return !value || (value->type == NODE_BOOLEAN && !node_is_true(value));
}

bool is_none_of(const char *word, const char *words)
{
    return word && !words_hold(words, span_of(word));
}

const struct frame *enclosing(const struct frame *at, enum api_type type)
{
    while (at && at->type != type)
        at = at->parent;
    return at;
}

bool is_older_than(const struct frame *at, int minor)
{
    return at->walk->settings.kube_minor && at->walk->settings.kube_minor < minor;
}

void check_type_only(struct frame *at, enum api_field field)
{
    at->type_only_fields |= UINT64_C(1) << (field - TYPE_SCHEMAS[at->type].first);
}

static struct span key_of(struct arena *arena, enum api_field field, const char *text)
{
    return span_of(arena_format(arena, "%u %s", field, text));
}

bool names_have(struct arena *arena, const struct names *names, enum api_field field,
                const char *text)
{
    for (size_t i = 0; text && i < names->count; i++) {
        if (names->few[i].field == field && strcmp(names->few[i].text, text) == 0)
            return true;
    }
    if (!text || !names->others.entries.count)
        return false;
    struct span key = key_of(arena, field, text);
    return table_get(&names->others, key.data, key.length) != NULL;
}

bool names_add(struct arena *arena, struct names *names, enum api_field field, const char *text)
{
    if (names_have(arena, names, field, text))
        return false;
    if (text && names->count < COUNT_OF(names->few)) {
        names->few[names->count++] = (struct name){field, text};
    } else if (text) {
        struct span key = key_of(arena, field, text);
        *table_slot(arena, &names->others, key.data, key.length) = names;
    }
    return true;
}

static void add_path(struct buffer *path, const struct frame *at)
{
    enum { LONGEST_NAME = 63 };
    if (!at->parent)
        return;
    add_path(path, at->parent);
    buffer_join(path, ".", FIELD_SCHEMAS[at->via].name);
    if (!at->siblings)
        return;
    enum api_field name_field = field_named(at->type, "name");
    const struct node *name = name_field ? value_of(at, name_field) : NULL;
    if (name && value_may_name_item(node_string(name)) && name->length &&
        name->length <= LONGEST_NAME)
        buffer_format(path, "[%s]", name->text);
    else
        buffer_format(path, "[%zu]", at->index);
}

const char *frame_path(const struct frame *at)
{
    struct buffer path = {0};
    add_path(&path, at);
    return buffer_finish(&path, at->walk->arena);
}

static struct violation *add_refusal(const struct frame *at, enum api_field field,
                                     const struct node *part, const char *fault)
{
    struct walk *walk = at->walk;
    const struct node *value = field ? value_of(at, field) : NULL;
    struct buffer path = {0};
    add_path(&path, at);
    if (field)
        buffer_join(&path, ".", FIELD_SCHEMAS[field].name);
    if (part && part != value && node_is(value, NODE_LIST))
        buffer_format(&path, "[%td]", part - value->children);
    else if (part && part != value)
        buffer_join(&path, ".", part->key);

    part = part ? part : value;
    struct violation violation = {
        .topic = CONSTRAINTS[field].topic ? CONSTRAINTS[field].topic : at->topic,
        .is_refusal = true,
        .field = part ? part : at->map,
        .path = buffer_finish(&path, walk->arena),
        .fault = fault,
    };
    LIST_PUSH(walk->arena, walk->violations, violation);
    return &LIST_LAST(walk->violations);
}

struct violation *refuse(const struct frame *at, enum api_field field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *fault = arena_vformat(at->walk->arena, format, arguments);
    va_end(arguments);
    return add_refusal(at, field, NULL, fault);
}

struct violation *refuse_part(const struct frame *at, enum api_field field, const struct node *part,
                              const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *fault = arena_vformat(at->walk->arena, format, arguments);
    va_end(arguments);
    return add_refusal(at, field, part, fault);
}

struct violation *refuse_value(const struct frame *at, enum api_field field,
                               const struct node *part, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *fault = arena_vformat(at->walk->arena, format, arguments);
    va_end(arguments);
    struct violation *violation = add_refusal(at, field, part, fault);
    violation->is_of_value = node_scalar(violation->field) != NULL;
    return violation;
}

void forbid(const struct frame *at, enum api_field field, const char *reason)
{
    if (is_given(at, field))
        refuse(at, field, "may not be set %s", reason);
}

void require(const struct frame *at, enum api_field field, const char *reason)
{
    if (is_absent(at, field))
        refuse(at, field, "is required%s%s", *reason ? " " : "", reason);
}

void require_form(const struct frame *at, enum api_field field, const struct node *part,
                  enum form form)
{
    const struct node *value = part ? part : value_of(at, field);
    bool is_text = node_is(value, NODE_STRING);
    if ((is_text || node_is(value, NODE_NULL)) &&
        !form_accepts(form, is_text ? (struct span){value->text, value->length} : span_of("")) &&
        !node_is_placeholder(value))
        refuse_value(at, field, value, "must be %s", form_phrase(form));
}

/* A member that the table lacks may be a choice that is newer than the table. */
static bool has_stranger(const struct frame *at)
{
    NODE_EACH (member, at->map) {
        if (node_is(member, NODE_MAP) && !field_named(at->type, member->key))
            return true;
    }
    return false;
}

void choose_one(const struct frame *at, bool is_needed, const enum api_field *fields, size_t count)
{
    enum api_field chosen = NO_FIELD;
    for (size_t i = 0; i < count; i++) {
        if (is_absent(at, fields[i]))
            continue;
        is_needed = false;
        if (!is_given(at, fields[i]))
            continue;
        if (chosen)
            refuse(at, fields[i], "may not be set beside %s", FIELD_SCHEMAS[chosen].name);
        else
            chosen = fields[i];
    }
    if (!is_needed || has_stranger(at))
        return;
    struct buffer names = {0};
    for (size_t i = 0; i < count; i++)
        buffer_join(&names, i + 1 < count ? ", " : " or ", FIELD_SCHEMAS[fields[i]].name);
    refuse(at, NO_FIELD, "needs %s", buffer_text(&names));
    buffer_free(&names);
}
