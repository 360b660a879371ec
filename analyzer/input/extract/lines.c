/* Goes through an extract's lines in order, since a record belongs to the file named before it. */
#include "extract.h"

#include <inttypes.h>

struct extract_reader {
    struct window *window;
    struct reading *reading;
    struct scanner scanner;
    const struct extracted_file *file;
    uint64_t lines; /* of the extract that has not ended yet; 0 if there is none */
};

const char *extract_form_name(enum source_form form)
{
    static const char *const names[] = {
        [FORM_CHART] = "chart",
        [FORM_PACKED_CHART] = "packedChart",
        [FORM_KUSTOMIZATION] = "kustomization",
        [FORM_JSONNET] = "jsonnet",
        [FORM_HELMFILE] = "helmfile",
    };
    return (size_t)form < COUNT_OF(names) ? names[form] : NULL;
}

static symbol text_in(struct extract_reader *reader, struct span object, const char *key)
{
    struct span text = scan_string(&reader->scanner, scan_member(&reader->scanner, object, key));
    return text.length ? intern_bytes(reader->reading->run->symbols, text.data, text.length) : NULL;
}

static uint64_t count_in(struct extract_reader *reader, struct span object, const char *key)
{
    int64_t count = scan_integer(scan_member(&reader->scanner, object, key), 0);
    return (uint64_t)GREATER(count, 0);
}

/* Files that were saved together share their capture, whichever extracts they come in. */
static struct capture *capture_of(struct reading *reading, const struct extracted_file *file,
                                  struct capture described)
{
    bool is_lone = described.name == file->source.path;
    const uint64_t key[] = {(uintptr_t)described.name, (uintptr_t)described.cluster,
                            (uint64_t)described.taken_at, is_lone ? file->source.bytes : 0};
    void **slot = table_slot(&reading->arena, &reading->extracted_captures, TABLE_KEY(key));
    return *slot = *slot ? *slot : arena_copy(&reading->run->arena, &described, sizeof described);
}

/* Several extracts may be of one file, say one for each namespace. Entered with the lock held. */
static void take_file(struct extract_reader *reader, struct span value, symbol path)
{
    struct reading *reading = reader->reading;
    struct extracted_file file = {
        .source = {.path = path,
                   .recorded_as = path,
                   .bytes = count_in(reader, value, "bytes"),
                   .other_records = count_in(reader, value, "otherRecords")},
        .extract = reader->window->file->path};
    file.source.capture = file.capture =
        capture_of(reading, &file,
                   (struct capture){
                       .name = text_or(text_in(reader, value, "capture"), path),
                       .cluster = text_in(reader, value, "cluster"),
                       .taken_at = moment_parse(span_of(text_in(reader, value, "takenAt"))),
                       .is_whole = span_is(scan_member(&reader->scanner, value, "whole"), "true")});

    const void *key[] = {path, file.capture};
    void **slot = table_slot(&reading->arena, &reading->extracted_files, TABLE_KEY(key));
    struct extracted_file *known = *slot =
        *slot ? *slot : arena_copy(&reading->arena, &file, sizeof file);
    if (text_compare(file.extract, known->extract) < 0)
        known->extract = file.extract;
    reader->file = known;
    reader->window->file->records++;
}

static bool take_not_rendered(struct extract_reader *reader, symbol path, const char *name)
{
    for (enum source_form form = FORM_CHART; extract_form_name(form); form++) {
        if (text_equal(name, extract_form_name(form))) {
            LIST_PUSH(&reader->reading->arena, reader->reading->extracted.unexamined,
                      unexamined_file(form, path));
            return true;
        }
    }
    return false;
}

/* A line about one path. Entered with the lock held. */
static bool take_about_path(struct extract_reader *reader, struct span key, struct span value)
{
    struct arena *arena = &reader->reading->arena;
    struct inputs *noted = &reader->reading->extracted;
    uint64_t line = count_in(reader, value, "line");
    struct source source = {.file = text_in(reader, value, "path"),
                            .line = (uint32_t)LESSER(line, UINT32_MAX)};
    const char *message = text_in(reader, value, "message");
    bool is_named = scan_is_true(scan_member(&reader->scanner, value, "isNamed"));
    if (!source.file)
        return false;
    if (span_is(key, "file"))
        take_file(reader, value, source.file);
    else if (span_is(key, "problem") && message)
        LIST_PUSH(arena, noted->problems,
                  (struct problem){source, message, count_in(reader, value, "count")});
    else if (span_is(key, "cut"))
        LIST_PUSH(arena, noted->cuts, source);
    else if (span_is(key, "skipped") && message)
        LIST_PUSH(arena, noted->skipped, (struct skipped){source.file, message, is_named});
    else
        return span_is(key, "notRendered") &&
               take_not_rendered(reader, source.file, text_in(reader, value, "form"));
    return true;
}

static void note_if_unended(struct extract_reader *reader)
{
    if (reader->lines)
        window_note(reader->window, TROUBLE_CUT,
                    "the extract ends too early, so records are missing; make it again");
}

static bool take_start(struct extract_reader *reader, struct span value)
{
    struct window *window = reader->window;
    int64_t version = scan_integer(value, 0);
    reader->lines--;
    note_if_unended(reader);
    reader->lines = 1;
    reader->file = NULL;
    if (version > EXTRACT_VERSION) {
        file_note(reader->reading, window->file, TROUBLE_LIMIT, 0,
                  "this extract has format %" PRId64
                  ", and this rollaudit reads up to %d; upgrade it",
                  version, EXTRACT_VERSION);
        window->is_past_limit = true;
    }
    return version > 0;
}

static bool take_end(struct extract_reader *reader, struct span value)
{
    if (count_in(reader, value, "lines") != reader->lines)
        window_note(reader->window, TROUBLE_CONTENT,
                    "the extract has lost or gained lines since it was made; make it again");
    reader->lines = 0;
    reader->file = NULL;
    return true;
}

/* The first key says what a line is. */
static bool take_line_of_extract(struct extract_reader *reader, struct span line)
{
    bool is_of_no_file =
        span_starts_with(line, "{\"digests\":") || span_starts_with(line, "{\"loss\":");
    if (is_of_no_file || span_starts_with(line, "{\"line\":") ||
        span_starts_with(line, "{\"stretch\":")) {
        if (is_of_no_file || reader->file)
            window_emit(reader->window, line, PIECE_EXTRACTED,
                        (struct hints){.from = reader->file});
        return is_of_no_file || reader->file;
    }
    struct scan_fault fault;
    if (!scan_load(&reader->scanner, line, &fault))
        return false;
    struct scan_walk first = scan_members(&reader->scanner, reader->scanner.root);
    if (!scan_next(&first))
        return false;
    if (span_is(first.key, "rollauditExtract"))
        return take_start(reader, first.value);
    if (span_is(first.key, "end"))
        return take_end(reader, first.value);

    pthread_mutex_lock(&reader->reading->lock);
    bool is_sound = take_about_path(reader, first.key, first.value);
    pthread_mutex_unlock(&reader->reading->lock);
    return is_sound;
}

void read_extract(struct window *window)
{
    struct extract_reader reader = {.window = window, .reading = window->worker->reading};
    window->file->is_extract = true;
    for (struct span line; !window->is_past_limit && (line = window_line(window, 0)).length;) {
        struct span text = trim_end(line);
        reader.lines += text.length > 0;
        if (text.length && !take_line_of_extract(&reader, text))
            window_note(window, TROUBLE_SYNTAX, EXTRACT_DAMAGED);
        window_pass_line(window, line);
    }
    note_if_unended(&reader);
    scanner_free(&reader.scanner);
}
