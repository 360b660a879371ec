/* Writing markup in which text stays text. */
#include "report/html.h"

#include "doc/json_writer.h"
#include "report/escape.h"
#include "report/phrase.h"
#include "report/prose.h"

#include <assert.h>

void html_print(const struct view *view, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = strchr(format, '%'); at; at = strchr(format, '%')) {
        fwrite(format, 1, (size_t)(at - format), view->out);
        format = at + 2;
        if (at[1] == 's') {
            escape_write(view->out, MARKUP_XML, va_arg(arguments, const char *));
        } else if (at[1] == 'd') {
            fprintf(view->out, "%d", va_arg(arguments, int));
        } else {
            assert(text_starts_with(at, "%zu"));
            fprintf(view->out, "%zu", va_arg(arguments, size_t));
            format++;
        }
    }
    fputs(format, view->out);
    va_end(arguments);
}

const char *html_id(struct arena *arena, const char *kind, const char *name)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-./";
    struct buffer id = {0};
    buffer_format(&id, "%s/", kind);
    for (const char *at = name; *at; at++) {
        if (strchr(plain, *at))
            buffer_add_char(&id, *at);
        else
            buffer_format(&id, "_%02x", (unsigned char)*at);
    }
    return buffer_finish(&id, arena);
}

/* Inside a script element "</script" and "<!--" mean something to the parser, so no "<" is left. */
void html_data(const struct view *view, const char *id, json_t *value)
{
    struct buffer text = {0};
    json_add_compact(&text, value);
    html_print(view, "<script type=\"application/json\" id=\"%s\">", id);
    const char *rest = buffer_text(&text);
    for (const char *at = strchr(rest, '<'); at; at = strchr(rest, '<')) {
        fwrite(rest, 1, (size_t)(at - rest), view->out);
        fputs("\\u003c", view->out);
        rest = at + 1;
    }
    fprintf(view->out, "%s</script>\n", rest);
    buffer_free(&text);
    json_decref(value);
}

void html_facets(const struct view *view, struct facets facets)
{
    const struct labelled all[] = {{"cluster", facets.cluster},
                                   {"namespace", facets.namespace},
                                   {"kind", facets.kind},
                                   {"severity", facets.severity},
                                   {"state", facets.state}};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (!text_is_empty(all[i].text))
            html_print(view, " data-%s=\"%s\"", all[i].label, all[i].text);
    }
}

enum tone tone_of_severity(enum severity severity)
{
    static const enum tone tones[] = {
        [SEVERITY_NOTE] = TONE_PLAIN,
        [SEVERITY_WARNING] = TONE_WARNING,
        [SEVERITY_ERROR] = TONE_ERROR,
    };
    return tones[severity];
}

void html_badge(const struct view *view, enum tone tone, const char *text)
{
    static const char *const classes[] = {
        [TONE_PLAIN] = "",           [TONE_ACCENT] = " accent", [TONE_GOOD] = " good",
        [TONE_WARNING] = " warning", [TONE_ERROR] = " error",
    };
    html_print(view, "<span class=\"badge%s\">%s</span>", classes[tone], text);
}
