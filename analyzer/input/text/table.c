/* A table of audit records as CSV, with a column for each field, as Azure's portal exports one.
 * Each row goes on as a JSON object, with the headings for keys. */
#include "doc/json.h"
#include "sniff.h"

struct csv {
    struct window *window;
    char separator;
    struct arena arena;
    text_list headings; /* each as a JSON string */
    struct buffer cell, row;
};

/* A spreadsheet writes the separator of its locale. */
static char separator_of(struct span headings)
{
    if (span_contains(headings, "\t"))
        return '\t';
    return span_contains(headings, ";") ? ';' : ',';
}

bool opens_audit_table(struct span text)
{
    struct span line = trim_end(take_line(&text));
    char separator = separator_of(line);
    bool has_id = false, has_verb = false;
    while (line.length) {
        struct span heading = take_until(&line, separator);
        has_id |= span_is(heading, "AuditId") || span_is(heading, "\"AuditId\"");
        has_verb |= span_is(heading, "Verb") || span_is(heading, "\"Verb\"");
    }
    return has_id && has_verb;
}

/* The row at the window's start, which goes on past the line ends within quotes. */
static struct span next_row(struct window *window)
{
    size_t length = 0;
    bool is_quoted = false;
    for (struct span line; (line = window_line(window, length)).length;) {
        for (size_t i = 0; i < line.length; i++)
            is_quoted ^= line.data[i] == '"';
        length += line.length;
        if (!is_quoted)
            break;
    }
    return (struct span){window->rest.data, LESSER(length, window->rest.length)};
}

/* Moves the first cell of `row` into `csv->cell`. False if it was the last. */
static bool take_cell(struct csv *csv, struct span *row)
{
    buffer_truncate(&csv->cell, 0);
    while (span_starts_with(*row, "\"")) {
        *row = span_after(*row, 1);
        struct span part = take_until(row, '"');
        buffer_add(&csv->cell, part.data, part.length);
        if (span_starts_with(*row, "\""))
            buffer_add_char(&csv->cell, '"');
    }
    size_t before = row->length;
    struct span bare = take_until(row, csv->separator);
    buffer_add(&csv->cell, bare.data, bare.length);
    return bare.length < before;
}

static struct span without_line_end(struct span row)
{
    row.length -= span_ends_in(row, '\n');
    row.length -= span_ends_in(row, '\r');
    return row;
}

static void read_headings(struct csv *csv, struct span row)
{
    csv->separator = separator_of(row);
    csv->headings.count = 0;
    for (bool has_more = true; has_more;) {
        has_more = take_cell(csv, &row);
        struct buffer key = {0};
        json_text_quote(&key, buffer_span(&csv->cell));
        LIST_PUSH(&csv->arena, csv->headings, buffer_finish(&key, &csv->arena));
    }
}

static void read_row(struct csv *csv, struct span row)
{
    size_t count = 0;
    buffer_truncate(&csv->row, 0);
    buffer_add_char(&csv->row, '{');
    for (bool has_more = true; has_more; count++) {
        has_more = take_cell(csv, &row);
        if (count >= csv->headings.count || !csv->cell.length)
            continue;
        buffer_format(&csv->row, "%s%s:", csv->row.length > 1 ? "," : "",
                      csv->headings.items[count]);
        json_text_quote(&csv->row, buffer_span(&csv->cell));
    }
    buffer_add_char(&csv->row, '}');

    struct window *window = csv->window;
    if (count == csv->headings.count)
        window_emit_copy(window, buffer_span(&csv->row), PIECE_JSON, window_line_number(window));
    else
        window_note(window, TROUBLE_SYNTAX,
                    "a row of the table has not as many cells as there are headings");
}

static bool is_blank_row(const struct csv *csv, struct span row)
{
    for (size_t i = 0; i < row.length; i++)
        if (!is_blank(row.data[i]) && row.data[i] != csv->separator)
            return false;
    return true;
}

void read_audit_table(struct window *window)
{
    struct csv csv = {.window = window};
    for (struct span row; (row = next_row(window)).length;) {
        struct span cells = without_line_end(row);
        if (span_starts_with(cells, UTF8_BOM))
            cells = span_after(cells, strlen(UTF8_BOM));
        /* Exports that were joined each bring their headings. */
        if (opens_audit_table(cells))
            read_headings(&csv, cells);
        else if (csv.headings.count && !is_blank_row(&csv, cells))
            read_row(&csv, cells);
        window_pass(window, row.length, count_newlines(row));
    }
    arena_free(&csv.arena);
    buffer_free(&csv.cell);
    buffer_free(&csv.row);
}
