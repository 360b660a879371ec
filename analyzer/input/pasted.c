#include "input/pasted.h"

#include "base/span.h"
#include "base/utf8.h"

enum { APOSTROPHE = 0x2019 };

static bool is_curly_quote(uint32_t code)
{
    return code >= 0x2018 && code <= 0x201f;
}

/* The letters and the colon, as a keyboard for Chinese or Japanese types them. */
static bool is_full_width(uint32_t code)
{
    return code == 0xff1a || (code >= 0xff21 && code <= 0xff3a) ||
           (code >= 0xff41 && code <= 0xff5a);
}

static const char *cause_of(uint32_t code)
{
    if (is_curly_quote(code))
        return "a curly quote stands for a plain one; write \" or ' there";
    if (is_full_width(code))
        return "a full-width character stands for a plain one; type it again";
    if (code == 0xa0 || code == 0x2007 || code == 0x202f)
        return "a no-break space stands there; replace it with a plain space, or delete it";
    if ((code >= 0x2000 && code <= 0x200a) || code == 0x3000)
        return "a typographic space stands there; replace it with a plain space, or delete it";
    if ((code >= 0x200b && code <= 0x200f) || code == 0x2060 || code == 0xfeff || code == 0xad)
        return "a zero-width character stands there; delete it";
    return NULL;
}

const char *pasted_cause(struct span text)
{
    return text.length ? cause_of(utf8_take(&text)) : NULL;
}

/* The character that spoils a key or a value, or 0. Text with spaces or with letters of other
 * scripts is prose, unless curly quotes stand around it where plain ones would. An apostrophe
 * within a word is no quote. */
static uint32_t spoiler_of(struct span text)
{
    uint32_t first = 0, last = 0, found = 0;
    bool is_prose = false;
    while (text.length) {
        bool follows_letter = last < 0x80 && is_letter((char)last);
        last = utf8_take(&text);
        first = first ? first : last;
        if (last == APOSTROPHE && follows_letter && text.length && is_letter(*text.data))
            continue;
        if (cause_of(last))
            found = found ? found : last;
        else
            is_prose |= last <= ' ' || last >= 0x80;
    }
    bool is_quoted = is_curly_quote(first) && is_curly_quote(last);
    bool is_indented = cause_of(first) && !is_curly_quote(first) && !is_full_width(first);
    return is_prose && !is_quoted && !is_indented ? 0 : found;
}

/* Their members hold whatever their owner likes. */
static bool holds_free_text(const struct node *map)
{
    return text_equal(map->key, "annotations") || text_equal(map->key, "data") ||
           text_equal(map->key, "stringData");
}

static const struct node *find_spoilt(const struct node *node, bool is_free, uint32_t *code)
{
    *code = spoiler_of(span_of(node->key));
    if (!*code && !is_free && !text_equal(node->key, "description"))
        *code = spoiler_of(span_of(node_string(node)));
    const struct node *found = *code ? node : NULL;
    for (size_t i = 0; !found && i < node_count(node); i++)
        found = find_spoilt(node_child(node, i), holds_free_text(node), code);
    return found;
}

/* The first such character from the start of a line on, which is `wanted` unless that is 0. */
static struct pasted locate(struct span text, struct pasted place, uint32_t from_line,
                            uint32_t wanted)
{
    while (text.length) {
        uint32_t code = utf8_take(&text);
        if (place.line >= from_line && (!wanted || code == wanted) &&
            (place.cause = cause_of(code)))
            break;
        place.line += code == '\n';
        place.column = code == '\n' ? 1 : place.column + 1;
    }
    return place;
}

struct pasted pasted_in_manifest(const struct node *manifest, struct span text, uint32_t first_line)
{
    uint32_t code;
    const struct node *spoilt =
        node_at(manifest, "metadata.uid") ? NULL : find_spoilt(manifest, false, &code);
    if (!spoilt)
        return (struct pasted){0};
    /* One that the text has only as an escape was meant, and is not found. */
    return locate(text, (struct pasted){NULL, first_line, 1, spoilt->key}, spoilt->line, code);
}

static struct pasted find_indenting_tab(struct span text, uint32_t first_line, uint32_t line)
{
    for (uint32_t passed = first_line; passed < line && text.length; passed++)
        take_line(&text);
    size_t spaces = 0;
    while (spaces < text.length && text.data[spaces] == ' ')
        spaces++;
    if (!span_starts_with(span_after(text, spaces), "\t"))
        return (struct pasted){0};
    return (struct pasted){"a tab indents the line; YAML takes only spaces", line,
                           (uint32_t)spaces + 1, NULL};
}

/* A key that lacks the space after its colon is noticed only on the next line. */
struct pasted pasted_at_fault(struct span text, uint32_t first_line, uint32_t fault_line)
{
    struct pasted found =
        locate(text, (struct pasted){NULL, first_line, 1, NULL}, fault_line - 1, 0);
    return found.cause && found.line <= fault_line
               ? found
               : find_indenting_tab(text, first_line, fault_line);
}
