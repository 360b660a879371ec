#include "report/escape.h"

#include "base/list.h"
#include "base/span.h"
#include "base/utf8.h"

/* `at` points into a terminated text that begins at `start`. */
static void add_markdown(struct buffer *out, const char *start, const char *at)
{
    bool follows_word = at > start && is_letter_or_digit(at[-1]);
    bool starts_link = (*at == ':' && at[1] == '/') ||
                       (*at == '.' && at - start >= 3 && memcmp(at - 3, "www", 3) == 0);
    bool starts_block = at == start && strchr("+-=", *at);
    if (*at == '<' || *at == '>' || *at == '&')
        buffer_add_text(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
    else if (*at == '@' && !follows_word)
        /* Forges find mentions after rendering, so only a word joiner stops one. */
        buffer_add_text(out, "@&#8288;");
    else if (strchr("\\`*_[]|~#$", *at) || starts_link || starts_block)
        buffer_format(out, "\\%c", *at);
    else
        buffer_add_char(out, *at);
}

static void add_xml(struct buffer *out, char byte)
{
    static const char special[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    const char *found = strchr(special, byte);
    if (found)
        buffer_add_text(out, entities[found - special]);
    else
        buffer_add_char(out, byte);
}

static void add_workflow(struct buffer *out, char byte, const char *special)
{
    if (strchr(special, byte))
        buffer_format(out, "%%%02X", (unsigned)byte);
    else
        buffer_add_char(out, byte);
}

/* Some spreadsheets start a new cell at a semicolon, and some trim spaces. */
static void add_csv(struct buffer *out, const char *start, const char *at)
{
    const char *before = at;
    bool starts_formula = strchr("=+-@", *at);
    while (starts_formula && before > start && (before[-1] == ' ' || before[-1] == '"'))
        before--;
    if (starts_formula && (before == start || before[-1] == ';'))
        buffer_add_char(out, '\'');
    if (*at == '"')
        buffer_add_char(out, '"');
    buffer_add_char(out, *at);
}

static void add_printable(struct buffer *out, enum markup markup, const char *start, const char *at)
{
    switch (markup) {
    case MARKUP_MARKDOWN:
    case MARKUP_MARKDOWN_ADVICE:
        add_markdown(out, start, at);
        break;
    case MARKUP_XML:
        add_xml(out, *at);
        break;
    case MARKUP_WORKFLOW_MESSAGE:
        add_workflow(out, *at, "%");
        break;
    case MARKUP_WORKFLOW_PROPERTY:
        add_workflow(out, *at, "%:,");
        break;
    case MARKUP_CSV:
        add_csv(out, start, at);
        break;
    case MARKUP_TERMINAL:
    case MARKUP_MARKDOWN_CODE:
        buffer_add_char(out, *at);
        break;
    }
}

/* Controls, line separators, direction overrides, and what XML forbids. */
static bool is_unsafe(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

static void add_characters(struct buffer *out, enum markup markup, const char *text)
{
    for (struct span rest = span_of(text); rest.length;) {
        const char *at = rest.data;
        uint32_t code = utf8_take(&rest);
        if (code == '\n' || code == '\t')
            buffer_add_text(out, code == '\n' ? "\\n" : "\\t");
        else if (code == UTF8_INVALID || (is_unsafe(code) && code < 0x80))
            buffer_format(out, "\\x%02x", (unsigned char)*at);
        else if (is_unsafe(code))
            buffer_format(out, "\\u%04x", (unsigned)code);
        else if (code < 0x80)
            add_printable(out, markup, text, at);
        else
            buffer_add(out, at, (size_t)(rest.data - at));
    }
}

/* A code span ends at the first run of as many backticks as began it. */
static void add_code_span(struct buffer *out, const char *text)
{
    size_t longest = 0;
    for (const char *at = strchr(text, '`'); at; at = strchr(at, '`')) {
        size_t run = strspn(at, "`");
        longest = GREATER(longest, run);
        at += run;
    }
    const char *padding = longest || !*text ? " " : "";
    for (size_t i = 0; i <= longest; i++)
        buffer_add_char(out, '`');
    buffer_add_text(out, padding);
    add_characters(out, MARKUP_MARKDOWN_CODE, text);
    buffer_add_text(out, padding);
    for (size_t i = 0; i <= longest; i++)
        buffer_add_char(out, '`');
}

struct span advice_command(const char *advice)
{
    for (const char *open = strchr(advice, '`'); open; open = strchr(open + 1, '`')) {
        size_t length = strcspn(open + 1, "`");
        if (length > 0 && open[1 + length] == '`')
            return (struct span){open + 1, length};
    }
    return (struct span){0};
}

static void add_advice(struct buffer *out, const char *advice)
{
    struct arena scratch = {0};
    for (struct span command; (command = advice_command(advice)).data;
         advice = span_end(command) + 1) {
        add_characters(out, MARKUP_MARKDOWN,
                       arena_text(&scratch, advice, (size_t)(command.data - 1 - advice)));
        add_code_span(out, arena_text(&scratch, command.data, command.length));
    }
    add_characters(out, MARKUP_MARKDOWN, advice);
    arena_free(&scratch);
}

static void add_csv_cell(struct buffer *out, const char *text)
{
    const char *quote = strpbrk(text, "\",;") ? "\"" : "";
    buffer_add_text(out, quote);
    add_characters(out, MARKUP_CSV, text);
    buffer_add_text(out, quote);
}

void escape_add(struct buffer *out, enum markup markup, const char *text)
{
    if (markup == MARKUP_MARKDOWN_CODE)
        add_code_span(out, text_or(text, ""));
    else if (markup == MARKUP_MARKDOWN_ADVICE)
        add_advice(out, text_or(text, ""));
    else if (markup == MARKUP_CSV)
        add_csv_cell(out, text_or(text, ""));
    else
        add_characters(out, markup, text);
}

void escape_write(FILE *out, enum markup markup, const char *text)
{
    struct buffer safe = {0};
    escape_add(&safe, markup, text);
    fputs(buffer_text(&safe), out);
    buffer_free(&safe);
}

const char *escaped(struct arena *arena, enum markup markup, const char *text)
{
    struct buffer safe = {0};
    escape_add(&safe, markup, text);
    if (!text_equal(buffer_text(&safe), text))
        return buffer_finish(&safe, arena);
    buffer_free(&safe);
    return text;
}
