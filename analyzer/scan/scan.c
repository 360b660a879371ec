/* Loading a text, and walking it by its index. The text is known to be sound by then, so the walk
 * checks nothing. */
#include "base/memory.h"
#include "paths.h"
#include "scan/lexeme.h"

#include <stdlib.h>

void scan_reserve_ends(struct scanner *scanner, size_t containers)
{
    scanner->end_capacity = 2 * containers + 1;
    scanner->ends = memory_resize(scanner->ends, scanner->end_capacity, sizeof *scanner->ends);
}

static void reserve_blocks(struct scanner *scanner, size_t count)
{
    if (count <= scanner->block_capacity)
        return;
    scanner->block_capacity = count *= 2;
    scanner->marks = memory_resize(scanner->marks, count, sizeof(uint64_t));
    scanner->quotes = memory_resize(scanner->quotes, count, sizeof(uint64_t));
    scanner->openers = memory_resize(scanner->openers, count, sizeof(uint64_t));
    scanner->openers_before = memory_resize(scanner->openers_before, count, sizeof(uint32_t));
}

void scanner_free(struct scanner *scanner)
{
    free(scanner->marks);
    free(scanner->quotes);
    free(scanner->openers);
    free(scanner->openers_before);
    free(scanner->ends);
    arena_free(&scanner->unescaped);
    *scanner = (struct scanner){.path = scanner->path};
}

/* A scalar ends at `limit` at the latest. */
static inline struct span value_at(const struct scanner *scanner, const char *first,
                                   const char *limit)
{
    const char *last = first;
    if (*first == '"')
        last = scan_closing_quote(scanner, first);
    else if (*first == '{' || *first == '[')
        last = scan_closing_bracket(scanner, first);
    else
        while (last + 1 != limit && !ends_scalar(last[1]))
            last++;
    return (struct span){first, (size_t)(last + 1 - first)};
}

static bool find_root(struct scanner *scanner, struct span text, struct scan_fault *fault)
{
    struct span trimmed = trim_start(text), root = value_at(scanner, trimmed.data, span_end(text));
    struct span rest = trim_start(span_after(trimmed, root.length));
    if (rest.length)
        return scan_explain(text, (size_t)(rest.data - text.data), fault);
    scanner->root = root;
    return true;
}

bool scan_load(struct scanner *scanner, struct span text, struct scan_fault *fault)
{
    scanner->root = (struct span){0};
    if (text.length > INT32_MAX) {
        *fault = (struct scan_fault){.cause = "the value is larger than 2 GiB"};
        return false;
    }
    if (!scanner->path)
        scanner->path = scan_path_default();
    reserve_blocks(scanner, text.length / SCAN_BLOCK + SCAN_SPARE_BLOCKS);
    arena_reset(&scanner->unescaped);
    scanner->text = text.data;
    scanner->has_space = false;
    text = trim_end(text);
    size_t offset = text.length ? scanner->path->index(scanner, text, true) : 0;
    if (offset < text.length)
        offset = scanner->path->index(scanner, text, false);
    return offset == SCAN_SOUND ? find_root(scanner, text, fault)
                                : scan_explain(text, offset, fault);
}

struct span scan_decoded(struct scanner *scanner, struct span escaped)
{
    char *text = arena_alloc(&scanner->unescaped, escaped.length, 1);
    return (struct span){text, scan_unescape(scanner->path, escaped, text)};
}

bool scan_any_next(struct scan_walk *walk)
{
    struct scanner *scanner = walk->scanner;
    const char *at = scan_next_token(scanner, walk->next + 1);
    if (*at == '}' || *at == ']')
        return false;
    if (walk->in_object) {
        const char *quote = scan_closing_quote(scanner, at);
        walk->key = (struct span){at + 1, (size_t)(quote - at - 1)};
        if (quote != scan_next_mark(scanner, at + 1))
            walk->key = scan_decoded(scanner, walk->key);
        at = scan_next_token(scanner, scan_next_token(scanner, quote + 1) + 1);
    }
    walk->value = value_at(scanner, at, NULL);
    at = scan_next_token(scanner, at + walk->value.length);
    walk->next = *at == ',' ? at : NULL;
    return true;
}

int64_t scan_integer(struct span value, int64_t fallback)
{
    int64_t number;
    return value.data && span_to_whole_number(value, &number) ? number : fallback;
}

struct span scan_member(struct scanner *scanner, struct span object, const char *key)
{
    size_t length = strlen(key);
    struct span value = {0};
    SCAN_MEMBERS (member, scanner, object)
        if (member.key.length == length && memcmp(member.key.data, key, length) == 0)
            value = member.value;
    return value;
}

struct span scan_compact(struct scanner *scanner, struct span value)
{
    if (!scanner->has_space || (!scan_is_object(value) && !scan_is_array(value)))
        return value;
    const char *end = value.data + value.length, *kept = value.data;
    char *copy = NULL;
    size_t length = 0;
    for (const char *at = value.data; at < end;) {
        if (*at == '"') {
            at = scan_closing_quote(scanner, at) + 1;
        } else if (*at > ' ') {
            at++;
        } else {
            copy = copy ? copy : arena_alloc(&scanner->unescaped, value.length, 1);
            memcpy(copy + length, kept, (size_t)(at - kept));
            length += (size_t)(at - kept);
            kept = at = scan_next_mark(scanner, at);
        }
    }
    if (!copy)
        return value;
    memcpy(copy + length, kept, (size_t)(end - kept));
    return (struct span){copy, length + (size_t)(end - kept)};
}
