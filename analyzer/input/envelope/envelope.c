#include "envelope.h"

#include "../text/marks.h"
#include "base/span.h"
#include "doc/json.h"

#define ENVELOPE(key, open)                                                                        \
    {                                                                                              \
        {key, sizeof(key) - 1}, open                                                               \
    }

static const struct {
    struct span key; /* an object with this key may be one */
    bool (*open)(struct parcel *parcel, struct span object);
} envelopes[] = {
    ENVELOPE("items", open_list),
    ENVELOPE("object", open_watch_event),
    ENVELOPE("logEvents", open_cloudwatch_subscription),
    ENVELOPE("awslogs", open_cloudwatch_for_lambda),
    ENVELOPE("protoPayload", open_cloud_logging_audit),
    ENVELOPE("jsonPayload", open_cloud_logging_event),
    ENVELOPE("AuditId", open_azure_row),
    ENVELOPE("columns", open_azure_table),
    ENVELOPE("resourceId", open_azure_entry),
    ENVELOPE("_ResourceId", open_azure_entry),
    ENVELOPE("resourceLogs", open_opentelemetry_logs),
};

/* Values are mostly visited in order, so each newline is counted once. */
static struct source source_of(struct parcel *parcel, struct span value)
{
    const struct record *outer = parcel->outer;
    struct source source = outer->source;
    if (!outer->in_place)
        return source;
    if (!parcel->counted_to || value.data < parcel->counted_to) {
        parcel->counted_to = parcel->line_start = outer->json.data;
        parcel->line = source.line;
    }
    for (const char *newline;
         (newline = memchr(parcel->counted_to, '\n', (size_t)(value.data - parcel->counted_to)));) {
        parcel->counted_to = parcel->line_start = newline + 1;
        parcel->line += parcel->line < UINT32_MAX;
    }
    parcel->counted_to = value.data;

    uint32_t first_column = parcel->line_start == outer->json.data ? source.column : 1;
    source.line = parcel->line;
    source.column = first_column + (uint32_t)(value.data - parcel->line_start);
    return source;
}

static void offer(struct parcel *parcel, struct span value, struct span json)
{
    struct record record = *parcel->outer;
    record.json = json;
    record.source = source_of(parcel, value);
    record.in_place = record.in_place && json.data == value.data;
    if (!record.in_place)
        record.source.column = 0;
    record.cluster = parcel->cluster;
    record.kind_hint = parcel->hints.kind;
    record.api_version_hint = parcel->hints.api_version;
    record.watch = parcel->watch;
    deliver_json(parcel->delivery, &record, parcel->depth + 1);
}

void parcel_offer(struct parcel *parcel, struct span value)
{
    offer(parcel, value, value);
}

struct buffer *parcel_rewrite(struct parcel *parcel)
{
    struct buffer *rewrite = &parcel->delivery->worker->texts[parcel->depth];
    buffer_truncate(rewrite, 0);
    return rewrite;
}

void parcel_offer_rewrite(struct parcel *parcel, struct span value)
{
    offer(parcel, value, buffer_span(&parcel->delivery->worker->texts[parcel->depth]));
}

void rewrite_key(struct buffer *out, const char *key)
{
    buffer_add_text(out, span_ends_in(buffer_span(out), '{') ? "\"" : ",\"");
    buffer_add_text(out, key);
    buffer_add_text(out, "\":");
}

void rewrite_member(struct buffer *out, const char *key, struct span json)
{
    if (!scan_is_set(json))
        return;
    rewrite_key(out, key);
    buffer_add(out, json.data, json.length);
}

void rewrite_text(struct buffer *out, const char *key, struct span text)
{
    if (!text.length)
        return;
    rewrite_key(out, key);
    json_text_quote(out, text);
}

/* The record may follow a prefix, as it does in the line that was shipped. */
static void search_string(struct parcel *parcel, struct span value)
{
    const char *brace = memchr(value.data, '{', value.length);
    if (!brace)
        return;
    struct span escaped = {brace, (size_t)(span_end(value) - 1 - brace)};
    bool is_prefixed = brace != value.data + 1;
    if (is_prefixed && (brace[-1] != ' ' || !span_starts_with(escaped, "{\\\"")))
        return;
    if (!mentions_record(escaped))
        return;

    struct buffer *rewrite = parcel_rewrite(parcel);
    buffer_reserve(rewrite, escaped.length);
    struct span json = {rewrite->data,
                        scan_unescape(parcel->scanner->path, escaped, rewrite->data)};
    /* A message that quotes some JSON, and goes on, is no damaged record. */
    if (!is_prefixed || span_ends_in(trim_end(json), '}'))
        offer(parcel, value, json);
}

static bool marks_record(struct scanner *scanner, const struct scan_walk *member)
{
    if (span_is(member->key, "auditID"))
        return scan_is_string(member->value);
    return (span_is(member->key, "involvedObject") || span_is(member->key, "regarding")) &&
           scan_is_string(scan_member(scanner, member->value, "kind"));
}

/* What an envelope says holds only within it. */
static bool try_envelope(struct parcel *parcel, size_t index, struct span object)
{
    struct parcel before = *parcel;
    bool is_opened = envelopes[index].open(parcel, object);
    parcel->cluster = before.cluster;
    parcel->hints = before.hints;
    parcel->watch = before.watch;
    return is_opened;
}

static void search_object(struct parcel *parcel, struct span object)
{
    bool is_candidate[COUNT_OF(envelopes)] = {0};
    bool is_nested = object.data != parcel->scanner->root.data;
    SCAN_MEMBERS (member, parcel->scanner, object) {
        if (is_nested && marks_record(parcel->scanner, &member)) {
            parcel_offer(parcel, object);
            return;
        }
        for (size_t i = 0; i < COUNT_OF(envelopes); i++)
            if (member.key.length == envelopes[i].key.length)
                is_candidate[i] |=
                    memcmp(member.key.data, envelopes[i].key.data, member.key.length) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(envelopes); i++)
        if (is_candidate[i] && try_envelope(parcel, i, object))
            return;
    parcel_search_members(parcel, object);
}

void parcel_search_members(struct parcel *parcel, struct span object)
{
    SCAN_MEMBERS (member, parcel->scanner, object)
        parcel_search(parcel, member.value);
}

void parcel_search(struct parcel *parcel, struct span value)
{
    if (scan_is_string(value))
        search_string(parcel, value);
    else if (scan_is_object(value))
        search_object(parcel, value);
    else
        SCAN_ITEMS (item, parcel->scanner, value)
            parcel_search(parcel, item.value);
}

void open_envelopes(struct delivery *delivery, const struct record *record, unsigned depth)
{
    struct parcel parcel = {.delivery = delivery,
                            .scanner = &delivery->worker->scanners[depth],
                            .symbols = delivery->worker->reading->run->symbols,
                            .outer = record,
                            .depth = depth,
                            .cluster = record->cluster};
    struct span root = parcel.scanner->root;
    if (!scan_is_array(root)) {
        parcel_search(&parcel, root);
        return;
    }
    /* `jq -s` over several arrays of objects makes one of arrays. */
    SCAN_ITEMS (item, parcel.scanner, root) {
        if (scan_member(parcel.scanner, item.value, "metadata").data)
            parcel_offer(&parcel, item.value);
        else
            parcel_search(&parcel, item.value);
    }
}
