/* The small things that findings, revisions and incidents all state. */
#include "parts.h"

#include "report/phrase.h"

void write_moment(const struct view *view, moment at)
{
    html_time(view, at, prose_needs_date(view, at) ? TIME_DATE : 0);
}

void write_moment_link(const struct view *view, const char *id, moment at)
{
    if (id)
        html_print(view, "<a href=\"#%s@%s\">", id, moment_format(at).text);
    write_moment(view, at);
    if (id)
        html_print(view, "</a>");
}

void write_tally(const struct view *view, size_t count, const char *noun)
{
    html_print(view, "<span class=\"tally\" data-noun=\"%s\">%s</span>", noun,
               prose_count(view->arena, count, noun));
}

void write_fact(const struct view *view, const char *label, const char *text)
{
    if (!text_is_empty(text))
        html_print(view, "<dt>%s</dt><dd>%s</dd>", label, text);
}

void write_time_fact(const struct view *view, const char *label, moment from, moment until)
{
    if (!moment_known(from))
        return;
    html_print(view, "<dt>%s</dt><dd>", label);
    write_moment(view, from);
    if (moment_known(until) && moment_whole_second(until) > from) {
        html_print(view, " to ");
        write_moment(view, until);
    }
    html_print(view, "</dd>");
}

void write_source(const struct view *view, const struct source *source)
{
    html_print(view, "<code>%s</code>", phrase_source(view, source));
    if (source->audit_id)
        html_print(view, " <span class=\"source\">audit ID <code>%s</code></span>",
                   AUDIT_ID_TEXT(source->audit_id));
}
