/* Gives one line of an extract to the sink, as the record that it was. */
#include "doc/json.h"
#include "extract.h"

static uint32_t place_in(struct span value)
{
    int64_t number = scan_integer(value, 0);
    return number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

static symbol symbol_in(struct worker *worker, struct span value)
{
    struct span text = scan_string(&worker->scanners[0], value);
    return text.length ? intern_bytes(worker->reading->run->symbols, text.data, text.length) : NULL;
}

/* The tree is new, and not yet shared. */
static bool place_tree(struct node *node, struct scan_walk *positions)
{
    if (!scan_next(positions))
        return false;
    node->line = place_in(positions->value);
    if (!scan_next(positions))
        return false;
    node->column = place_in(positions->value);
    NODE_EACH (child, node)
        if (!place_tree((struct node *)child, positions))
            return false;
    return true;
}

static bool build_tree(struct worker *worker, struct span positions, struct record *record)
{
    struct scan_walk walk = scan_items(&worker->scanners[0], positions);
    record->tree = node_from_json(&worker->trees, record->json, NULL);
    return record->tree && place_tree((struct node *)record->tree, &walk) && !scan_next(&walk);
}

/* The number after `key`, which takes both off the text; else 0. */
static uint32_t take_place(struct span *text, const char *key)
{
    if (!span_starts_with(*text, key))
        return 0;
    struct span number = {text->data + strlen(key), 0};
    *text = span_after(*text, strlen(key));
    for (; text->length && is_digit(*text->data); *text = span_after(*text, 1))
        number.length++;
    return place_in(number);
}

/* The members between the place and the record, each after a comma. Few lines have any. */
static bool read_hints(struct worker *worker, struct span members, struct record *record)
{
    struct buffer *head = &worker->texts[0];
    struct scanner *scanner = &worker->scanners[0];
    struct scan_fault fault;
    buffer_truncate(head, 0);
    buffer_add_char(head, '{');
    buffer_add(head, members.data + 1, members.length - 1);
    buffer_add_char(head, '}');
    if (*members.data != ',' || !scan_load(scanner, buffer_span(head), &fault))
        return false;

    struct span cluster, kind, version, template, watch, positions;
    SCAN_FIELDS(scanner, scanner->root, {"cluster", &cluster}, {"kind", &kind},
                {"apiVersion", &version}, {"template", &template}, {"watch", &watch},
                {"positions", &positions});
    record->cluster = symbol_in(worker, cluster);
    record->kind_hint = symbol_in(worker, kind);
    record->api_version_hint = symbol_in(worker, version);
    record->template_file = symbol_in(worker, template);
    if (watch.data)
        record->watch = span_is(watch, "\"DELETED\"") ? WATCH_DELETED : WATCH_STORED;
    return !positions.data || build_tree(worker, positions, record);
}

/* Only what stands before the record is parsed here, since the sink parses the rest. */
static bool read_record_line(struct worker *worker, struct span text, struct record *record)
{
    record->source.line = take_place(&text, "{\"line\":");
    record->source.column = take_place(&text, ",\"column\":");
    if (span_starts_with(text, EXTRACT_JOB_POD_KEY)) {
        text = span_after(text, strlen(EXTRACT_JOB_POD_KEY));
        record->job_pod = take_until(&text, '"');
    }
    struct span last =
        span_starts_with(text, EXTRACT_RECORD_KEY) ? text : span_from(text, EXTRACT_RECORD_KEY);
    if (!last.data || !span_ends_in(last, '}'))
        return false;
    record->json = span_after(last, strlen(EXTRACT_RECORD_KEY));
    record->json.length--;
    text.length -= last.length;
    return !text.length || read_hints(worker, text, record);
}

void deliver_extracted(struct delivery *delivery, const struct piece *piece)
{
    struct record record = {.json = piece->text,
                            .is_extracted = true,
                            .is_summary = !span_starts_with(piece->text, "{\"line\":")};
    if (piece->hints.from) {
        record.source.file = piece->hints.from->source.recorded_as;
        record.capture = piece->hints.from->capture;
    }
    bool is_sound = record.is_summary || read_record_line(delivery->worker, piece->text, &record);
    if (!is_sound || delivery_offer(delivery, &record) != UPTAKE_TAKEN)
        delivery_note(delivery, TROUBLE_SYNTAX, piece->line, EXTRACT_DAMAGED);
    arena_reset(&delivery->worker->trees);
}
