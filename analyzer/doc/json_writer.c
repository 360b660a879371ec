#include "doc/json_writer.h"

#include "base/list.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/utf8.h"
#include "doc/json.h"

#define FLUSH_SIZE (1 << 16)

/* A thread takes a share of a list at a time, and one round of shares is in memory. */
enum { ITEMS_PER_SHARE = 128, SHARES_PER_ROUND = 16 };

static void flush(struct json_writer *writer)
{
    fwrite(writer->pending.data, 1, writer->pending.length, writer->out);
    buffer_truncate(&writer->pending, 0);
}

static void start_line(struct json_writer *writer)
{
    buffer_add_char(&writer->pending, '\n');
    for (size_t depth = 0; depth < writer->closers.length; depth++)
        buffer_add(&writer->pending, "  ", 2);
}

static void start_member(struct json_writer *writer, const char *key)
{
    if (writer->has_member)
        buffer_add_char(&writer->pending, ',');
    if (writer->closers.length)
        start_line(writer);
    if (key)
        buffer_format(&writer->pending, "\"%s\": ", key);
}

static void open_container(struct json_writer *writer, const char *key, char opener, char closer)
{
    start_member(writer, key);
    buffer_add_char(&writer->pending, opener);
    buffer_add_char(&writer->closers, closer);
    writer->has_member = false;
}

void json_writer_open_map(struct json_writer *writer, const char *key)
{
    open_container(writer, key, '{', '}');
}

void json_writer_open_list(struct json_writer *writer, const char *key)
{
    open_container(writer, key, '[', ']');
}

void json_writer_close(struct json_writer *writer)
{
    char closer = writer->closers.data[writer->closers.length - 1];
    buffer_truncate(&writer->closers, writer->closers.length - 1);
    if (writer->has_member)
        start_line(writer);
    buffer_add_char(&writer->pending, closer);
    writer->has_member = true;
    if (writer->closers.length)
        return;
    buffer_add_char(&writer->pending, '\n');
    flush(writer);
    buffer_free(&writer->pending);
    buffer_free(&writer->closers);
}

void json_writer_finish(struct json_writer *writer)
{
    while (writer->closers.length)
        json_writer_close(writer);
}

/* What stands after a key, and between two members. */
struct spacing {
    struct span colon, comma;
};

static const struct spacing spaced = {{": ", 2}, {", ", 2}}, compact = {{":", 1}, {",", 1}};

static void add_value(struct buffer *out, json_t *value, const struct spacing *spacing);

static void add_members(struct buffer *out, json_t *map, const struct spacing *spacing)
{
    buffer_add_char(out, '{');
    for (void *member = json_object_iter(map); member;) {
        json_text_quote(out, span_of(json_object_iter_key(member)));
        buffer_add(out, spacing->colon.data, spacing->colon.length);
        add_value(out, json_object_iter_value(member), spacing);
        member = json_object_iter_next(map, member);
        if (member)
            buffer_add(out, spacing->comma.data, spacing->comma.length);
    }
    buffer_add_char(out, '}');
}

static void add_items(struct buffer *out, json_t *list, const struct spacing *spacing)
{
    buffer_add_char(out, '[');
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (i)
            buffer_add(out, spacing->comma.data, spacing->comma.length);
        add_value(out, json_array_get(list, i), spacing);
    }
    buffer_add_char(out, ']');
}

/* jansson's own dump decodes every character and tracks every container against cycles. That is a
 * sixth of the work of linting 30,000 objects, and our values have sound text and no cycles. */
static void add_value(struct buffer *out, json_t *value, const struct spacing *spacing)
{
    if (json_is_object(value))
        add_members(out, value, spacing);
    else if (json_is_array(value))
        add_items(out, value, spacing);
    else if (json_is_string(value))
        json_text_quote(out, (struct span){json_string_value(value), json_string_length(value)});
    else if (json_is_null(value))
        buffer_add_text(out, "null");
    else if (json_is_boolean(value))
        buffer_add_text(out, json_is_true(value) ? "true" : "false");
    else if (json_is_integer(value))
        buffer_format(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else
        buffer_format(out, "%.15g", json_real_value(value));
}

void json_add_compact(struct buffer *out, json_t *value)
{
    add_value(out, memory_checked(value), &compact);
}

static void add_member(struct json_writer *writer, const char *key, json_t *value)
{
    start_member(writer, key);
    add_value(&writer->pending, memory_checked(value), &spaced);
    json_decref(value);
    writer->has_member = true;
}

void json_writer_put(struct json_writer *writer, const char *key, json_t *value)
{
    add_member(writer, key, value);
    if (writer->pending.length >= FLUSH_SIZE)
        flush(writer);
}

struct round {
    const struct json_writer *writer;
    const struct json_items *items;
    size_t first;
    struct buffer texts[SHARES_PER_ROUND];
};

static void print_share(void *context, size_t index, unsigned worker)
{
    (void)worker;
    struct round *round = context;
    size_t first = round->first + index * ITEMS_PER_SHARE;
    struct json_writer share = {
        .pending = round->texts[index], .closers = round->writer->closers, .has_member = first > 0};
    buffer_truncate(&share.pending, 0);
    for (size_t i = first; i < LESSER(first + ITEMS_PER_SHARE, round->items->count); i++)
        add_member(&share, NULL, round->items->make(round->items->context, i));
    round->texts[index] = share.pending;
}

void json_writer_put_list(struct json_writer *writer, const char *key, struct json_items items,
                          unsigned jobs)
{
    json_writer_open_list(writer, key);
    flush(writer);
    struct round round = {.writer = writer, .items = &items};
    size_t most = jobs > 1 ? SHARES_PER_ROUND : 1;
    while (round.first < items.count) {
        size_t shares = LESSER((items.count - round.first - 1) / ITEMS_PER_SHARE + 1, most);
        pool_for_each(jobs, shares, print_share, &round);
        for (size_t i = 0; i < shares; i++)
            fwrite(round.texts[i].data, 1, round.texts[i].length, writer->out);
        round.first += shares * ITEMS_PER_SHARE;
    }
    for (size_t i = 0; i < SHARES_PER_ROUND; i++)
        buffer_free(&round.texts[i]);
    writer->has_member = items.count > 0;
    json_writer_close(writer);
}

void json_put(json_t *map, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(map, key, value) != 0)
        memory_exhausted();
}

void json_push(json_t *list, json_t *value)
{
    if (json_array_append_new(list, value) != 0)
        memory_exhausted();
}

json_t *json_from_text(const char *text)
{
    if (!text)
        return json_null();
    struct span span = span_of(text);
    if (utf8_is_valid(span))
        return json_stringn_nocheck(span.data, span.length);
    struct buffer repaired = {0};
    utf8_add_repaired(&repaired, span);
    json_t *value = json_stringn_nocheck(repaired.data, repaired.length);
    buffer_free(&repaired);
    return value;
}

json_t *json_from_moment(moment at)
{
    return moment_known(at) ? json_string_nocheck(moment_format(at).text) : json_null();
}

json_t *json_from_amount(amount value)
{
    return amount_known(value) ? json_integer(value) : json_null();
}

json_t *json_from_truth(enum truth value)
{
    return value == TRUTH_UNKNOWN ? json_null() : json_boolean(value == TRUTH_YES);
}

json_t *json_from_ordinal(int64_t value)
{
    return value > 0 ? json_integer(value) : json_null();
}

json_t *json_from_source(const struct source *source)
{
    json_t *map = json_object();
    json_put(map, "file", json_from_text(source->file));
    json_put(map, "line", json_from_ordinal(source->line));
    json_put(map, "column", json_from_ordinal(source->column));
    json_put(map, "auditID", json_from_text(AUDIT_ID_TEXT(source->audit_id)));
    return map;
}
