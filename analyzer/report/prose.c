#include "report/prose.h"

#include "base/utf8.h"
#include "base/zone.h"
#include "report/escape.h"

#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <wchar.h>

const char *prose_count(struct arena *arena, size_t count, const char *noun)
{
    return arena_format(arena, "%zu %s%s", count, noun, text_plural((int64_t)count));
}

size_t prose_listed(size_t count, size_t most)
{
    return count > 0 && count - 1 > most ? most : count;
}

size_t prose_listed_in(const struct view *view, size_t count, size_t most)
{
    return view->verbose ? count : prose_listed(count, most);
}

const char *prose_list(struct arena *arena, const text_list *items, size_t most)
{
    struct buffer out = {0};
    size_t shown = prose_listed(items->count, most);
    for (size_t i = 0; i < shown; i++)
        buffer_join(&out, i + 1 == items->count ? " and " : ", ", items->items[i]);
    if (shown < items->count)
        buffer_format(&out, " and %zu more", items->count - shown);
    return buffer_finish(&out, arena);
}

const char *prose_join(struct arena *arena, const char *const *items, size_t count)
{
    struct buffer out = {0};
    for (size_t i = 0; i < count; i++) {
        if (items[i])
            buffer_join(&out, ", ", items[i]);
    }
    const char *joined = buffer_finish(&out, arena);
    return *joined ? joined : NULL;
}

const char *prose_prefixed(struct arena *arena, const char *prefix, const char *text)
{
    return text ? arena_format(arena, "%s%s", prefix, text) : NULL;
}

const char *prose_numbered(struct arena *arena, struct table *seen, const char *key)
{
    void **slot = table_slot(arena, seen, key, strlen(key));
    if (!*slot)
        *slot = ARENA_NEW(arena, size_t);
    size_t *count = *slot;
    return ++*count == 1 ? key : arena_format(arena, "%s-%zu", key, *count);
}

const char *prose_between(struct arena *arena, moment from, moment until)
{
    if (!moment_known(from) || !moment_known(until))
        return NULL;
    return arena_format(arena, "%s", duration_format(GREATER(until - from, 0)).text);
}

bool prose_needs_date(const struct view *view, moment at)
{
    struct interval span = view->analysis->timeline->coverage.span;
    struct moment_text date = zone_date(view->zone, at);
    return moment_known(at) && !(text_equal(date.text, zone_date(view->zone, span.from).text) &&
                                 text_equal(date.text, zone_date(view->zone, span.until).text));
}

const char *prose_time(const struct view *view, moment at)
{
    struct moment_text date = zone_date(view->zone, at);
    bool needs_date = prose_needs_date(view, at);
    return arena_format(view->arena, "%s%s%s", needs_date ? date.text : "", needs_date ? " " : "",
                        zone_clock(view->zone, at).text);
}

/* The C library knows characters' widths only in a UTF-8 locale. The user's plays no part. */
static locale_t utf8_locale;

static void open_utf8_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* Takes the first character off `text`, and returns how many columns it fills. */
static size_t take_columns(struct span *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    uint32_t code = utf8_take(text);
    if (code <= SCHAR_MAX || code == UTF8_INVALID)
        return 1;
    pthread_once(&once, open_utf8_locale);
    locale_t previous = uselocale(utf8_locale);
    int columns = wcwidth((wchar_t)code);
    uselocale(previous);
    return columns < 0 ? 1 : (size_t)columns;
}

size_t prose_width(const char *text)
{
    size_t width = 0;
    for (struct span rest = span_of(text); rest.length;)
        width += take_columns(&rest);
    return width;
}

/* Where the first character that does not fit in `width` begins, or the end of the text. */
static const char *skip_columns(const char *text, size_t width)
{
    while (*text) {
        struct span rest = {text, strnlen(text, UTF8_LONGEST)};
        size_t columns = take_columns(&rest);
        if (columns > width)
            break;
        width -= columns;
        text = rest.data;
    }
    return text;
}

const char *prose_shorten(struct arena *arena, const char *text, size_t width)
{
    if (!text || !*skip_columns(text, width))
        return text;
    return arena_format(arena, "%.*s…", (int)(skip_columns(text, width - 1) - text), text);
}

text_list prose_wrap(struct arena *arena, const char *text, size_t width)
{
    text_list lines = {0};
    do {
        const char *limit = skip_columns(text, width);
        const char *end = limit;
        while (*end && end > text && *end != ' ')
            end--;
        if (end == text)
            end = limit + strcspn(limit, " ");
        LIST_PUSH(arena, lines, arena_text(arena, text, (size_t)(end - text)));
        text = end + strspn(end, " ");
    } while (*text);
    return lines;
}

void prose_write_cell(const struct view *view, enum style style, const char *text, size_t width)
{
    size_t used = prose_width(escaped(view->arena, MARKUP_TERMINAL, text));
    style_print(view, style, "%s", text);
    fprintf(view->out, "%*s", used < width ? (int)(width - used) : 0, "");
}

void prose_write(const struct view *view, enum style style, int first, int rest, const char *text)
{
    text_list lines = prose_wrap(view->arena, text, (size_t)(PROSE_WIDTH - GREATER(first, rest)));
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(view->out, "%*s", i == 0 ? first : rest, "");
        style_print(view, style, "%s", lines.items[i]);
        fputc('\n', view->out);
    }
}

void prose_write_markdown(const struct view *view, const char *markup, const char *text,
                          const char *ending)
{
    fputs(markup, view->out);
    escape_write(view->out, MARKUP_MARKDOWN, text);
    fputs(ending, view->out);
}
