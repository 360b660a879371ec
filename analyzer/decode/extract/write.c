/* Writes an extract: lines of JSON, in one frame of zstd. */
#include "base/memory.h"
#include "base/utf8.h"
#include "doc/json.h"
#include "material.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

/* Higher levels are no quicker to read. A window that fits the processor's cache is. */
enum { LEVEL = 1, WINDOW_BITS = 19, FLUSH_SIZE = 128 * 1024, DIGESTS_IN_LINE = 4096 };

struct writer {
    const struct extract_scope *scope;
    const struct key_set *job_pods;
    FILE *stream;
    ZSTD_CCtx *compressor;
    struct buffer text;
    uint64_t lines;
    struct arena arena;
    struct table parts; /* by file and capture */
};

/* What there is of one file. */
struct part {
    LIST(const struct record_block *) blocks;
    LIST(struct log_stretch) stretches;
};

static void compress(struct writer *writer, ZSTD_EndDirective directive)
{
    char packed[32 * 1024];
    ZSTD_inBuffer input = {buffer_text(&writer->text), writer->text.length, 0};
    size_t left;
    do {
        ZSTD_outBuffer output = {packed, sizeof packed, 0};
        left = ZSTD_compressStream2(writer->compressor, &output, &input, directive);
        if (ZSTD_isError(left))
            memory_exhausted();
        fwrite(packed, 1, output.pos, writer->stream);
    } while (directive == ZSTD_e_end ? left != 0 : input.pos < input.size);
    buffer_truncate(&writer->text, 0);
}

static void end_line(struct writer *writer, const char *closing)
{
    buffer_add_text(&writer->text, closing);
    buffer_add_char(&writer->text, '\n');
    writer->lines++;
    if (writer->text.length > FLUSH_SIZE)
        compress(writer, ZSTD_e_continue);
}

/* `opening` ends with the member's key. Nothing is added for NULL. */
static void add_text(struct writer *writer, const char *opening, const char *text)
{
    if (!text)
        return;
    struct buffer repaired = {0};
    utf8_add_repaired(&repaired, span_of(text));
    buffer_add_text(&writer->text, opening);
    json_text_quote(&writer->text, buffer_span(&repaired));
    buffer_free(&repaired);
}

static void add_moment(struct writer *writer, const char *opening, moment at)
{
    if (moment_known(at))
        add_text(writer, opening, moment_format(at).text);
}

static struct part *part_of(struct writer *writer, symbol file, const struct capture *capture)
{
    const void *key[] = {file, capture};
    void **slot = table_slot(&writer->arena, &writer->parts, TABLE_KEY(key));
    return *slot = *slot ? *slot : ARENA_NEW(&writer->arena, struct part);
}

static bool is_plain(symbol name)
{
    return name &&
           strspn(name, "abcdefghijklmnopqrstuvwxyz-." DECIMAL_DIGITS) == symbol_span(name).length;
}

/* The line of a record, but for its end; NULL if it is left out. */
static const char *line_of(struct writer *writer, struct arena *arena,
                           const struct stored_record *record)
{
    const struct stored_head *head = &record->head;
    if (!writer->scope->keeps(writer->scope->context, &head->subject) ||
        (head->incidental_to && key_set_has(writer->job_pods, head->incidental_to)))
        return NULL;
    struct buffer line = {0};
    buffer_format(&line, "{\"line\":%" PRIu32 ",\"column\":%" PRIu32, head->line, head->column);
    if (head->job_pod && is_plain(head->subject.namespace) && is_plain(head->subject.name))
        buffer_format(&line, EXTRACT_JOB_POD_KEY "%s/%s\"", head->subject.namespace,
                      head->subject.name);
    else if (head->job_pod)
        buffer_add_text(&line, EXTRACT_JOB_POD_KEY "\"");
    if (head->cluster) {
        buffer_add_text(&line, ",\"cluster\":");
        json_text_quote(&line, symbol_span(head->cluster));
    }
    buffer_add(&line, record->members.data, record->members.length);
    buffer_add_text(&line, EXTRACT_RECORD_KEY);
    buffer_add(&line, record->text.data, record->text.length);
    return buffer_finish(&line, arena);
}

static uint64_t place_of(uint32_t line, uint32_t column)
{
    return (uint64_t)line << 32 | column;
}

static uint64_t place_of_block(const struct record_block *block)
{
    return place_of(block->line, block->column);
}

static uint64_t place_of_reader(const struct block_reader *reader)
{
    return place_of(reader->record.head.line, reader->record.head.column);
}

static int by_place(const void *left, const void *right)
{
    return COMPARE(place_of_block(*(const struct record_block *const *)left),
                   place_of_block(*(const struct record_block *const *)right));
}

typedef LIST(struct block_reader) block_readers;

/* Records within one envelope share their place, so there the text gives the order. */
static void write_records_at(struct writer *writer, struct arena *scratch, block_readers *readers,
                             uint64_t place)
{
    text_list lines = {0};
    for (size_t i = readers->count; i-- > 0;) {
        struct block_reader *reader = &readers->items[i];
        bool has_more = true;
        for (; has_more && place_of_reader(reader) == place; has_more = block_next(reader)) {
            const char *line = line_of(writer, scratch, &reader->record);
            if (line)
                LIST_PUSH(scratch, lines, line);
        }
        if (!has_more)
            *reader = readers->items[--readers->count];
    }
    text_list_sort(&lines);
    for (size_t i = 0; i < lines.count; i++) {
        if (i && text_equal(lines.items[i - 1], lines.items[i]))
            continue;
        buffer_add_text(&writer->text, lines.items[i]);
        end_line(writer, "}");
    }
    arena_reset(scratch);
}

/* Merges the blocks. Only those that overlap are open at once, which is a few for each thread. */
static void write_records(struct writer *writer, struct part *part)
{
    block_readers readers = {0};
    struct arena scratch = {0};
    LIST_SORT(part->blocks, by_place);
    for (size_t next = 0; next < part->blocks.count || readers.count;) {
        uint64_t place = UINT64_MAX;
        for (size_t i = 0; i < readers.count; i++)
            place = LESSER(place, place_of_reader(&readers.items[i]));
        if (next < part->blocks.count && place_of_block(part->blocks.items[next]) <= place) {
            LIST_PUSH(NULL, readers, block_open(part->blocks.items[next++]));
            block_next(&LIST_LAST(readers));
        } else {
            write_records_at(writer, &scratch, &readers, place);
        }
    }
    free(readers.items);
    arena_free(&scratch);
}

/* One that begins too late still shows that the log ran on until the scope ends. */
static void write_stretch(struct writer *writer, struct log_stretch stretch)
{
    stretch.first = LESSER(stretch.first, writer->scope->until);
    stretch.last = LESSER(stretch.last, writer->scope->until);
    add_moment(writer, "{\"stretch\":{\"first\":", stretch.first);
    add_moment(writer, ",\"last\":", stretch.last);
    add_text(writer, ",\"cluster\":", stretch.cluster);
    end_line(writer, stretch.has_heartbeat ? ",\"hasHeartbeat\":true}}" : "}}");
}

/* The stretches come last, so that an extract which is cut short does not claim them. */
static void write_file(struct writer *writer, const struct source_file *file)
{
    add_text(writer, "{\"file\":{\"path\":", file->path);
    buffer_format(&writer->text, ",\"bytes\":%" PRIu64 ",\"otherRecords\":%" PRIu64, file->bytes,
                  file->other_records);
    add_text(writer, ",\"capture\":", file->capture->name);
    add_text(writer, ",\"cluster\":", file->capture->cluster);
    add_moment(writer, ",\"takenAt\":", file->capture->taken_at);
    end_line(writer, file->capture->is_whole ? ",\"whole\":true}}" : "}}");

    struct part *part = part_of(writer, file->recorded_as, file->capture);
    write_records(writer, part);
    const struct log_stretch *stretches = part->stretches.items;
    for (size_t i = 0; i < part->stretches.count; i++)
        if (!i || stretches[i - 1].last < writer->scope->until ||
            stretches[i - 1].cluster != stretches[i].cluster)
            write_stretch(writer, stretches[i]);
    *part = (struct part){0};
}

static void add_place(struct writer *writer, const char *opening, struct source source)
{
    add_text(writer, opening, source.file);
    buffer_format(&writer->text, ",\"line\":%" PRIu32, source.line);
}

static void write_troubles(struct writer *writer, const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->problems.count; i++) {
        const struct problem *problem = &inputs->problems.items[i];
        add_place(writer, "{\"problem\":{\"path\":", problem->source);
        add_text(writer, ",\"message\":", problem->message);
        buffer_format(&writer->text, ",\"count\":%" PRIu64, problem->count);
        end_line(writer, "}}");
    }
    for (size_t i = 0; i < inputs->cuts.count; i++) {
        add_place(writer, "{\"cut\":{\"path\":", inputs->cuts.items[i]);
        end_line(writer, "}}");
    }
    for (size_t i = 0; i < inputs->skipped.count; i++) {
        const struct skipped *skipped = &inputs->skipped.items[i];
        add_text(writer, "{\"skipped\":{\"path\":", skipped->path);
        add_text(writer, ",\"message\":", skipped->reason);
        end_line(writer, skipped->is_named ? ",\"isNamed\":true}}" : "}}");
    }
    for (size_t i = 0; i < inputs->unexamined.count; i++) {
        const struct unexamined *unexamined = &inputs->unexamined.items[i];
        if (!unexamined->form)
            continue; /* it follows from the objects */
        add_text(writer, "{\"notRendered\":{\"path\":", unexamined->source.file);
        add_text(writer, ",\"form\":", extract_form_name(unexamined->form));
        end_line(writer, "}}");
    }
}

static void write_loss(struct writer *writer, struct log_loss loss)
{
    buffer_add_text(&writer->text, loss.cluster ? "{\"loss\":{" : "{\"loss\":{\"cluster\":null");
    add_text(writer, "\"cluster\":", loss.cluster);
    add_moment(writer, ",\"from\":", loss.from);
    add_moment(writer, ",\"until\":", loss.until);
    end_line(writer, "}}");
}

static void write_digests(struct writer *writer, const struct digest_set *set)
{
    for (size_t first = 0; first < set->count; first += DIGESTS_IN_LINE) {
        add_text(writer, "{\"digests\":{\"of\":", set->of);
        add_text(writer, ",\"kind\":", set->kind_name);
        buffer_format(&writer->text, ",\"sampleBits\":%u,\"hex\":\"", set->sample_bits);
        for (size_t i = first; i < LESSER(set->count, first + DIGESTS_IN_LINE); i++)
            for (int shift = 60; shift >= 0; shift -= 4)
                buffer_add_char(&writer->text, "0123456789abcdef"[set->digests[i] >> shift & 0xf]);
        end_line(writer, "\"}}");
    }
}

static void sort_into_parts(struct writer *writer, const struct extract_material *material)
{
    for (size_t i = 0; i < material->blocks.count; i++) {
        const struct record_block *block = &material->blocks.items[i];
        struct part *part = part_of(writer, block->file, block->capture);
        LIST_PUSH(&writer->arena, part->blocks, block);
    }
    for (size_t i = 0; i < material->stretches.count; i++) {
        const struct open_stretch *open = &material->stretches.items[i];
        struct part *part = part_of(writer, open->file, open->capture);
        LIST_PUSH(&writer->arena, part->stretches, open->stretch);
    }
}

void extract_write(const struct evidence *evidence, const struct extract_scope *scope, FILE *out)
{
    const struct extract_material *material = evidence->for_extract;
    struct writer writer = {.scope = scope,
                            .job_pods = &material->job_pods,
                            .stream = out,
                            .compressor = memory_checked(ZSTD_createCCtx())};
    ZSTD_CCtx_setParameter(writer.compressor, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(writer.compressor, ZSTD_c_windowLog, WINDOW_BITS);
    ZSTD_CCtx_setParameter(writer.compressor, ZSTD_c_checksumFlag, 1);
    sort_into_parts(&writer, material);

    buffer_format(&writer.text, EXTRACT_START "%d", EXTRACT_VERSION);
    add_text(&writer, ",\"madeBy\":", "rollaudit " ROLLAUDIT_VERSION);
    end_line(&writer, "}");
    write_troubles(&writer, &evidence->inputs);
    for (size_t i = 0; i < evidence->inputs.sources.count; i++)
        if (!evidence->inputs.sources.items[i].is_extract)
            write_file(&writer, &evidence->inputs.sources.items[i]);
    for (size_t i = 0; i < scope->losses.count; i++)
        write_loss(&writer, scope->losses.items[i]);
    for (size_t i = 0; i < material->digests.count; i++)
        write_digests(&writer, &material->digests.items[i]);
    buffer_format(&writer.text, "{\"end\":{\"lines\":%" PRIu64, writer.lines + 1);
    end_line(&writer, "}}");

    compress(&writer, ZSTD_e_end);
    ZSTD_freeCCtx(writer.compressor);
    buffer_free(&writer.text);
    arena_free(&writer.arena);
}
