#include "delivery.h"

#include "envelope/envelope.h"
#include "extract/extract.h"
#include "input/pasted.h"
#include "text/sniff.h"

enum uptake delivery_offer(struct delivery *delivery, const struct record *record)
{
    struct worker *worker = delivery->worker;
    const struct record_sink *sink = worker->reading->sink;
    enum uptake uptake = sink->take(sink->context, worker->number, record, &worker->error);
    delivery->records += uptake == UPTAKE_TAKEN;
    delivery->accounted += uptake == UPTAKE_TAKEN;
    return uptake;
}

void delivery_count_list(struct delivery *delivery)
{
    delivery->records++;
    delivery->accounted++;
}

void delivery_note(struct delivery *delivery, enum trouble trouble, uint32_t line,
                   const char *message)
{
    file_note(delivery->worker->reading, delivery->file, trouble, line, "%s", message);
    delivery->accounted++;
}

static void note_fault(struct delivery *delivery, const struct record *record,
                       const struct scan_fault *fault)
{
    struct reading *reading = delivery->worker->reading;
    uint64_t line = record->source.line;
    if (record->in_place)
        line += count_newlines((struct span){record->json.data, fault->offset});
    line = LESSER(line, UINT32_MAX);

    if (fault->is_cut && record->in_place)
        file_note_cut_value(reading, delivery->file, (uint32_t)line);
    if (fault->is_too_deep)
        file_note(reading, delivery->file, TROUBLE_LIMIT, (uint32_t)line, "%s", fault->cause);
    else
        file_note(reading, delivery->file, TROUBLE_SYNTAX, (uint32_t)line, "damaged JSON: %s",
                  text_or(pasted_cause(span_after(record->json, fault->offset)), fault->cause));
    delivery->accounted++;
}

static bool has_keys_of_record(struct scanner *scanner)
{
    SCAN_MEMBERS (member, scanner, scanner->root)
        if (span_is(member.key, "kind") || span_is(member.key, "metadata") ||
            span_is(member.key, "auditID") || span_is(member.key, "involvedObject") ||
            span_is(member.key, "regarding") || span_is(member.key, "apiVersion"))
            return true;
    return false;
}

static void open_foreign(struct delivery *delivery, const struct record *record, unsigned depth)
{
    uint64_t before = delivery->accounted;
    open_envelopes(delivery, record, depth);
    if (delivery->accounted != before)
        return;

    struct scanner *scanner = &delivery->worker->scanners[depth];
    struct span kind, version, metadata, spec;
    SCAN_FIELDS(scanner, scanner->root, {"kind", &kind}, {"apiVersion", &version},
                {"metadata", &metadata}, {"spec", &spec});
    if (!scan_is_string(kind) && version.data && (metadata.data || spec.data)) {
        delivery_note(delivery, TROUBLE_CONTENT, record->source.line,
                      "an object has an apiVersion but no kind");
    } else {
        delivery->other_records++;
        delivery->accounted++;
    }
}

/* False, with nothing noted, if the text is not JSON. */
static bool try_json(struct delivery *delivery, const struct record *record, unsigned depth,
                     struct scan_fault *fault)
{
    struct worker *worker = delivery->worker;
    struct scanner *scanner = &worker->scanners[depth];

    /* In a file of envelopes, the sink would read each one only to turn it down. */
    bool is_loaded = depth == 0 && delivery->expects_envelope;
    if (is_loaded && !scan_load(scanner, record->json, fault))
        return false;
    enum uptake uptake = is_loaded && !has_keys_of_record(scanner)
                             ? UPTAKE_FOREIGN
                             : delivery_offer(delivery, record);
    if (depth == 0)
        delivery->expects_envelope = uptake == UPTAKE_FOREIGN;
    if (uptake == UPTAKE_TAKEN)
        return true;

    if (!is_loaded && !scan_load(scanner, record->json, fault))
        return false;
    if (uptake == UPTAKE_FOREIGN)
        open_foreign(delivery, record, depth);
    else
        delivery_note(delivery, TROUBLE_CONTENT, record->source.line,
                      text_or(worker->error.message, "a record cannot be used"));
    return true;
}

void deliver_json(struct delivery *delivery, const struct record *record, unsigned depth)
{
    struct scan_fault fault;
    if (depth == WRAPPING_LIMIT)
        delivery_note(delivery, TROUBLE_LIMIT, record->source.line,
                      "a record is wrapped more often than the limit of 7 times");
    else if (!try_json(delivery, record, depth, &fault))
        note_fault(delivery, record, &fault);
}

static void cut_again(struct delivery *delivery, const struct piece *line, struct span part)
{
    struct piece piece = *line;
    piece.column += (uint32_t)(part.data - line->text.data);
    piece.text = part;
    struct window window = window_on_piece(delivery->worker, delivery->file, &piece);
    read_json_stream(&window);
}

/* A line that is not one value may be several, a list with one bad item, or a record that a crash
 * cut short with the next one straight after it. */
static void salvage_line(struct delivery *delivery, const struct piece *line)
{
    struct span rest = line->text;
    while (rest.length) {
        struct span next = span_from(span_after(rest, 1), AUDIT_RECORD_START);
        size_t compared = LESSER(rest.length - next.length, strlen(AUDIT_RECORD_START));
        if (memcmp(rest.data, AUDIT_RECORD_START, compared) != 0)
            next = (struct span){0}; /* it is a record within an envelope */
        cut_again(delivery, line, (struct span){rest.data, rest.length - next.length});
        rest = next;
    }
}

static void deliver_piece(struct delivery *delivery, const struct piece *piece)
{
    if (piece->form == PIECE_EXTRACTED) {
        deliver_extracted(delivery, piece);
        return;
    }
    struct record record = {
        .source = {.file = delivery->file->path, .line = piece->line, .column = piece->column},
        .in_place = piece->column != 0,
        .capture = delivery->file->capture,
        .kind_hint = piece->hints.kind,
        .api_version_hint = piece->hints.api_version,
        .template_file = piece->hints.template_file};
    if (piece->form == PIECE_YAML) {
        deliver_yaml(delivery, piece, record);
        return;
    }
    record.json = piece->text;
    uint64_t other_records = delivery->other_records;
    struct scan_fault fault;
    if (try_json(delivery, &record, 0, &fault)) {
        if (piece->form == PIECE_SHELL)
            delivery->other_records = other_records;
    } else if (piece->form == PIECE_LINE && !fault.is_too_deep) {
        salvage_line(delivery, piece);
    } else {
        note_fault(delivery, &record, &fault);
    }
}

void deliver_pieces(struct worker *worker, struct input_file *file, const struct piece *pieces,
                    size_t count)
{
    struct delivery delivery = {.worker = worker, .file = file};
    for (size_t i = 0; i < count; i++)
        deliver_piece(&delivery, &pieces[i]);
    if (delivery.accounted)
        file_count(worker->reading, file, delivery.records, delivery.other_records);
}
